import json

import pytest

from strata import StrataError

OLD = "An invoice is overdue 14 days after issue"


@pytest.fixture
def terms(store):
    store.file(
        OLD, "definition", "Terms", id="DEF-14", status="settled", valid_from="2026-01-05", topics="billing", core=True
    )
    store.file("Reminders go out on day 15", "decision", "Planning", id="DEC-R", depends_on="def-14")
    return store


def refused(call, *arguments, **options):
    with pytest.raises(StrataError) as caught:
        call(*arguments, **options)
    return caught.value


def test_a_supersession_is_one_commit_of_its_own_paths_that_tells_the_story(terms, repo, git):
    (repo / "code.py").write_text("x = 1\n")
    git("add", "code.py")
    result = terms.supersede(
        "DEF-14",
        "Overdue after 30 days",
        "PR #12",
        id="DEF-30",
        reason="Net 30\n\nStrata-Act: x",
        valid_from="2026-03-01",
    )
    assert git("status", "--porcelain") == "A  code.py"
    assert git("show", "--format=", "--name-only", result.commit).split() == [
        "store/definition/DEF-14.md",
        "store/definition/DEF-30.md",
    ]
    assert git("log", "-1", "--format=%B") == (
        f"supersede DEF-14 -> DEF-30\n\nwas: {OLD}\nnow: Overdue after 30 days\nreason: Net 30 Strata-Act: x\n\n"
        "Strata-Act: supersede\nStrata-Entry: DEF-30\nStrata-Entry: DEF-14\nStrata-At: 2026-06-01T12:00:01Z"
    )
    new = result.entries[0]
    assert (new.category, new.topics, new.core, new.status, new.source) == (
        "definition",
        ("billing",),
        True,
        "settled",
        "PR #12",
    )
    assert [fact.id for fact in result.doubted] == ["DEC-R"]
    assert [act["act"] for act in terms.log("DEF-14")] == ["supersede", "file"]


def test_superseding_inherits_a_dead_premise_unless_others_are_given(terms):
    terms.bury("DEF-14", "Misread")
    assert terms.supersede("DEC-R", "Reminders go out on day 16", "Me", id="R2").entries[0].standing == "doubt"
    assert terms.supersede("R2", "Reminders go out weekly", "Me", depends_on=[]).entries[0].standing == "live"


def test_a_retry_changes_nothing(terms, git):
    head = git("rev-parse", "HEAD")
    again = terms.file(OLD, "DEF", "Terms", topics=["Billing"])
    assert (again.entries[0].id, again.commit, again.paths) == ("DEF-14", None, ())
    assert git("rev-parse", "HEAD") == head
    assert "DEF-14 already says this" in terms.file(OLD, "definition", "Another source").warnings[0]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["file", "x", "-c", "decison", "-s", "s"], "unknown-category", "Did you mean decision?"),
        (["file", "x", "-c", "risk", "-s", "s", "--id", "def-14"], "id-taken", "definition/DEF-14.md"),
        (["file", "x", "-c", "risk", "-s", "s", "--id", "../../x"], "bad-id", "is a path"),
        (["file", "x", "-c", "risk", "-s", "s", "--id", "NUL"], "bad-id", "reserved"),
        (["file", "x", "-c", "risk", "-s", "s", "--valid-from", "2026-02-30"], "bad-date", "no such day"),
        (
            ["file", "x", "-c", "risk", "-s", "s", "--valid-from", "03/04/2026"],
            "ambiguous-date",
            "2026-04-03 or 2026-03-04",
        ),
        (["file", "x", "-c", "risk", "-s", "s", "--valid-until", "2026-01-01"], "bad-period", "before it starts"),
        (["file", "x", "-c", "risk", "-s", "s", "--depends-on", "DEF-41"], "unknown-id", "Did you mean DEF-14?"),
        (["file", "x", "-c", "risk", "-s", "s", "--status", "setled"], "unknown-status", "Did you mean settled?"),
        (["file", "x", "-c", "risk", "-s", " "], "no-source", "-s"),
        (["file", "x" * 301, "-c", "risk", "-s", "s"], "claim-too-long", "300"),
        (["file", " ", "-c", "risk", "-s", "s"], "no-claim", "one fact"),
        (["file", "x", "-c", "risk", "-s", "s", "--body", "ghp_" + "a1" * 18], "credential", "GitHub token"),
        (["file", "x", "-c", "risk", "-s", "s", "--body", "<<<<<<< HEAD"], "conflict", "unreadable"),
        (["bury", "DEF-14", "--reason", "postgres://app:" + "hunter2x" + "@db/x"], "credential", "password in a URL"),
        (["bury", "DEF-1", "--reason", "r"], "unknown-id", "Did you mean DEF-14?"),
        (["bury", "DEF-14", "--reason", " "], "no-reason", "--reason"),
        (["supersede", "DEF-14", "--by", "DEF-14"], "supersession-cycle", "itself"),
        (["revive", "DEF-14", "--reason", "r"], "not-dead", "not buried"),
        (["confirm", "DEF-14", "--status", "retired"], "unknown-status", "strata bury"),
    ],
)
def test_bad_input_gets_one_clear_message_and_writes_nothing(terms, cli, git, arguments, code, words):
    head = git("rev-parse", "HEAD")
    ran = cli(*arguments, "--json")
    error = ran.json["error"]
    assert (ran.status, error["code"]) == (1, code)
    assert words in f"{error['message']} {error['hint']}"
    assert (git("rev-parse", "HEAD"), git("status", "--porcelain")) == (head, "")


def test_superseding_twice_names_the_live_end_and_a_cycle_is_refused(terms):
    terms.supersede("DEF-14", "Overdue after 30 days", "s", id="DEF-30")
    terms.supersede("DEF-30", "Overdue after 45 days", "s", id="DEF-45")
    assert "DEF-45" in refused(terms.supersede, "DEF-14", "Overdue after 60 days", "s").message
    assert refused(terms.supersede, "DEF-45", by="DEF-14").code == "supersession-cycle"
    assert refused(terms.revive, "DEF-14", "r").code == "successor-live"


def test_the_guard_refuses_a_dead_claim_until_despite(terms):
    terms.supersede("DEF-14", "An invoice is overdue 30 days after issue", "s", id="DEF-30", reason="Net 30")
    error = refused(terms.file, "Fourteen days after issue, invoices are overdue.", "finding", "s")
    assert error.code == "dead-claim"
    assert all(words in str(error) for words in ("Net 30", "DEF-30", "--despite DEF-14"))
    assert refused(terms.supersede, "DEF-30", OLD, "s").code == "dead-claim"
    assert refused(terms.file, OLD, "finding", "s", despite="DEC-R").code == "dead-claim"
    assert terms.file("An invoice is not overdue 14 days after issue", "finding", "s").commit
    assert terms.supersede("DEF-30", OLD, "s", despite="DEF-14").commit
    assert terms.file(OLD, "finding", "A live entry states it now").commit


def test_file_points_out_a_rival_and_suggests_premises_with_commands_that_work(terms, cli):
    import shlex

    (rival,) = terms.file("An invoice is overdue 21 days after issue", "definition", "s", id="DEF-21").rivals
    assert rival.details["command"] == "strata supersede DEF-14 --by DEF-21"
    assert cli(*shlex.split(rival.details["command"])[1:]).status == 0
    (premise,) = terms.file("Overdue invoices get a fee", "decision", "s", id="FEE").suggested_premises
    assert cli(*shlex.split(premise.details["command"])[1:]).status == 0
    assert terms.show("FEE").depends_on == ("DEF-21",)
    for entry in terms.sweep():
        assert cli(*shlex.split(entry.details["command"])[1:]).status == 0
    assert (terms.sweep(), terms.show("DEC-R").depends_on) == ([], ("DEF-21",))


def test_burying_a_successor_never_revives_its_predecessor_and_reviving_unlinks(terms, write):
    write("definition/DEF-30.md", "---\nsupersedes: DEF-14\nvalid-from: 2026-03-01\n---\n# Overdue after 30 days\n")
    terms.bury("DEF-30", "Never signed", status="rejected")
    assert terms.show("DEF-14").standing == "dead"
    terms.revive("DEF-14", "Back to the old terms")
    old = terms.show("DEF-14")
    assert (old.standing, old.status, old.valid_until, old.superseded_by) == ("live", "settled", None, ())
    assert (terms.show("DEF-30").supersedes, terms.show("DEC-R").standing) == ((), "live")


def test_an_open_successor_is_a_proposal_until_it_is_confirmed(terms):
    terms.supersede("DEF-14", "Overdue after 30 days", "s", id="P1", status="open")
    terms.bury("P1", "No")
    terms.supersede("DEF-14", "Overdue after 45 days", "s", id="P2", status="open")
    assert terms.show("DEF-14").standing == "live"
    terms.confirm("P2", status="settled")
    assert (terms.show("DEF-14").status, terms.show("DEF-14").superseded_by) == ("superseded", ("P2",))


def test_merging_keeps_sources_and_dependents_follow_without_doubt(terms):
    terms.file("Invoices turn overdue in two weeks", "definition", "Wiki", id="DUP", topics="tax")
    assert terms.merge("DEF-14", into="DUP").doubted == ()
    kept = terms.show("DUP")
    assert (kept.details["fields"]["evidence"], kept.topics, kept.core) == (("Terms",), ("tax", "billing"), True)
    assert (terms.show("DEC-R").standing, terms.show("DEC-R").depends_on) == ("live", ("DUP",))
    assert [fact.id for fact in terms.brief("14 days after issue").entries if fact.category == "definition"] == ["DUP"]
    assert terms.check() == []


def batch(path, *items):
    path.write_text("\n".join(item if isinstance(item, str) else json.dumps(item) for item in items) + "\n")
    return path


def test_a_batch_links_forward_is_one_commit_and_can_be_run_again(store, tmp_path, git):
    path = batch(
        tmp_path / "facts.jsonl",
        {"id": "DEP", "claim": "Remind on day 15", "depends_on": "A"},
        {"id": "B", "claim": "Overdue at 30", "supersedes": ["A"], "valid-from": "2026-03-01"},
        '{"id": "A", "claim": "Overdue at 14", "valid-from": "2026-01-01", "version": 1.10, "body": "Text"}',
    )
    defaults = {"category": "finding", "source": "Import"}
    store.file_batch(path, defaults=defaults)
    assert [fact.standing for fact in store.list()] == ["dead", "live", "doubt"]
    assert store.show("A").details["fields"]["version"] == "1.10"
    assert store.file_batch(path, defaults=defaults).commit is None
    assert git("log", "--format=%s").split("\n") == ["file 3 entries", "init store"]
    assert store.check() == []


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("{not json", "bad-json"),
        ("[1]", "bad-json"),
        ('{"claim": "a", "claim": "b"}', "duplicate-key"),
        ('{"claim": "b", "category": "nope"}', "unknown-category"),
        ('{"claim": "b", "id": "a"}', "id-taken"),
        ('{"claim": "b", "depends-on": "GONE"}', "unknown-id"),
        ('{"claim": "b", "topics": {"a": 1}}', "bad-value"),
        ('{"claim": "b", "id": "B", "supersedes": "B"}', "supersession-cycle"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_filed(store, tmp_path, line, code):
    path = batch(tmp_path / "facts.jsonl", {"id": "A", "claim": "Fine"}, "", line)
    error = refused(store.file_batch, path, defaults={"category": "finding", "source": "s"})
    assert (error.code, store.list()) == (code, [])
    assert "facts.jsonl:3: " in error.message


def test_the_order_of_rival_lines_in_a_batch_is_kept(store):
    lines = [{"id": name, "claim": f"The API port is {port}"} for name, port in (("Z", 80), ("A", 81))]
    (rival,) = store.file_batch(lines, defaults={"category": "finding", "source": "s"}).rivals
    assert rival.details["command"] == "strata supersede Z --by A"
    assert store.consolidate()["proposals"][0]["ids"] == ["Z", "A"]


def test_a_large_batch_leaves_the_users_index_alone(store, repo, git):
    (repo / "code.py").write_text("x = 1\n")
    git("add", "code.py")
    store.file_batch({"claim": f"Host {n} is up", "category": "finding", "source": "s"} for n in range(120))
    assert git("status", "--porcelain") == "A  code.py"
    assert len(git("show", "--format=", "--name-only").split()) == 120


def test_edit_files_what_the_editor_saved_and_keeps_the_text_of_a_refusal(store, cli, tmp_path, monkeypatch):
    import re
    import sys
    from pathlib import Path

    editor = tmp_path / "editor.py"
    editor.write_text(
        "import sys, pathlib\np = pathlib.Path(sys.argv[1])\n"
        "p.write_text(p.read_text().replace('The claim, in one sentence', 'Typed\\n\\nBody')"
        ".replace('source:', 'source: PR #7'))"
    )
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{editor}"')
    failed = cli("file", "--edit")
    kept = Path(re.search(r"kept in (.*)\.\n", failed.err)[1])
    assert (failed.status, "Typed" in kept.read_text()) == (1, True)
    kept.unlink()
    assert cli("file", "--edit", "-c", "risk", "--id", "R").status == 0
    assert (store.show("R").claim, store.show("R").source, store.show("R").body) == ("Typed", "PR #7", "Body")
