import random
import shlex

import pytest

from strata import StrataError


def adr(title, decision, status="Accepted", day="2024-01-10"):
    return f"# {title}\n\nDate: {day}\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n"


CRON, TIMERS = adr("1. Jobs", "Use cron."), adr("2. Clocks", "Use timers.", day="2024-06-01")


@pytest.fixture
def put(source):
    return lambda files: source(files, "project")


@pytest.fixture
def run(store, put):
    """Changes the source and imports it; the store must then be sound, and a second run must change nothing."""

    def run(files, form="adr", **options):
        root = put({f"docs/{name}" if form != "agents" else name: text for name, text in files.items()})
        path = root / ("docs" if form != "agents" else "CLAUDE.md")
        result = getattr(store, f"import_{form}")(path, **options)
        assert getattr(store, f"import_{form}")(path, **options).paths == ()
        assert [problem for problem in store.check() if problem.severity == "error"] == []
        return result

    return run


def in_context(fact):
    return f"{fact.context}: {fact.claim}" if fact.context else fact.claim


def beliefs(store):
    return sorted((in_context(fact), fact.standing) for fact in store.list())


def named(store, claim):
    return next(fact.id for fact in store.list() if claim in (fact.claim, in_context(fact)))


def test_one_commit_with_origins_and_no_path_of_this_machine(store, run, git, tmp_path):
    result = run({"0001-jobs.md": CRON, "0002-clocks.md": TIMERS.replace("Accepted", "Supersedes ADR-1")})
    assert git("log", "--format=%s", "-2").split("\n")[0] == "import adr docs: 2 added"
    assert git("rev-list", "--count", "HEAD") == "2"
    old = store.show("DEC-0001-JOBS")
    assert (old.status, old.valid_until, old.superseded_by) == ("superseded", "2024-06-01", ("DEC-0002-CLOCKS",))
    assert (old.origin, old.source) == ("0001-jobs.md", "docs/0001-jobs.md")
    assert result.details["counts"] == {"added": 2, "superseded": 0, "updated": 0, "unchanged": 0}
    assert str(tmp_path) not in git("log", "-p")


def test_a_dry_run_writes_nothing_and_names_the_same_ids(store, put):
    file = put({"CLAUDE.md": "- Use tabs\n- Avoid globals"}) / "CLAUDE.md"
    planned = store.import_agents(file, dry_run=True)
    assert not store.list()
    assert planned.paths == store.import_agents(file, commit=False).paths


def test_a_changed_claim_is_a_supersession_and_its_dependents_are_in_doubt(store, run):
    run({"0001-jobs.md": CRON})
    store.confirm("DEC-0001-JOBS", status="assumed")
    store.file("Nightly reports need a crontab", category="finding", source="s", depends_on=["DEC-0001-JOBS"])
    result = run({"0001-jobs.md": CRON.replace("cron", "a queue")})
    assert result.entries[0].supersedes == ("DEC-0001-JOBS",)
    assert [fact.claim for fact in result.doubted] == ["Nightly reports need a crontab"]
    assert store.show("DEC-0001-JOBS").valid_until == result.entries[0].valid_from == "2026-06-01"
    run({"0001-jobs.md": CRON})
    assert beliefs(store)[:3] == [
        ("Jobs: Use a queue.", "dead"),
        ("Jobs: Use cron.", "dead"),
        ("Jobs: Use cron.", "live"),
    ]


def test_a_changed_status_or_link_is_followed_both_ways(store, run, clock):
    run({"0001-jobs.md": CRON, "0002-clocks.md": TIMERS.replace("Accepted", "Proposed\n\nSupersedes ADR-1")})
    assert store.show("DEC-0001-JOBS").standing == "live"
    clock("2026-06-05T12:00:00Z")
    run({"0002-clocks.md": TIMERS.replace("Accepted", "Accepted\n\nSupersedes ADR-1")})
    assert store.show("DEC-0001-JOBS").status == "superseded"
    assert store.show("DEC-0001-JOBS", known_at="2026-06-02").standing == "live"
    run({"0002-clocks.md": TIMERS.replace("Accepted", "Deprecated")})
    assert beliefs(store) == [("Clocks: Use timers.", "dead"), ("Jobs: Use cron.", "live")]


def test_a_reworded_proposal_still_ends_nothing(store, run):
    proposal = TIMERS.replace("Accepted", "Proposed\n\nSupersedes ADR-1")
    run({"0001-jobs.md": CRON, "0002-clocks.md": proposal})
    result = run({"0002-clocks.md": proposal.replace("timers", "alarms")})
    assert store.show("DEC-0001-JOBS").standing == "live"
    assert store.show("DEC-0002-CLOCKS").standing == "dead"
    assert set(result.entries[0].supersedes) == {"DEC-0001-JOBS", "DEC-0002-CLOCKS"}


@pytest.mark.parametrize("change", [CRON, CRON.replace("cron", "a queue"), CRON.replace("Accepted", "Proposed")])
def test_a_burial_is_never_undone(store, run, change):
    run({"0001-jobs.md": CRON})
    store.bury("DEC-0001-JOBS", reason="It never ran")
    result = run({"0001-jobs.md": change})
    assert result.paths == ()
    assert [notice["id"] for notice in result.details["kept"]] == ["DEC-0001-JOBS"]


def test_a_revival_is_never_undone(store, run):
    run({"0001-jobs.md": CRON, "0002-clocks.md": TIMERS.replace("Accepted", "Supersedes ADR-1")})
    store.bury("DEC-0002-CLOCKS", reason="Too new")
    store.revive("DEC-0001-JOBS", reason="Back to it")
    assert run({}).paths == ()
    assert store.show("DEC-0001-JOBS").standing == "live"


def test_an_edit_stays_while_other_fields_follow(store, run):
    page = "---\ntitle: Fees\ndescription: Two percent.\nowner: dana\ntags: [money]\nold: x\n---\nText."
    run({"fees.md": page}, "markdown")
    file = store.root / store.show("FEES").path
    file.write_text(file.read_text().replace("Text.", "My notes.").replace("topics:", "mine: kept\ntopics:"))
    result = run(
        {"fees.md": page.replace("Text", "New text").replace("dana", "lee").replace("old: x\n", "")}, "markdown"
    )
    text = file.read_text().split("history:")[0]
    assert ("owner: lee" in text, "mine: kept" in text, "old: x" in text) == (True, True, False)
    assert store.show("FEES").body == "My notes."
    assert "body" in result.details["kept"][0]["message"]


def test_a_hand_reworded_entry_stops_nothing(store, run, put):
    root = put({"docs/0001-jobs.md": CRON})
    store.import_adr(root / "docs")
    file = store.root / store.show("DEC-0001-JOBS").path
    file.write_text(file.read_text().replace(f"# {store.show('DEC-0001-JOBS').claim}", "# Cron it is"))
    put({"docs/0001-jobs.md": CRON.replace("cron", "at"), "docs/0002-clocks.md": TIMERS})
    result = store.import_adr(root / "docs")
    assert [fact.id for fact in result.entries] == ["DEC-0002-CLOCKS"]
    assert "strata commit" in result.details["kept"][0]["message"]


def test_what_is_removed_is_offered_for_burial_and_revives_nothing(store, run, repo, cli):
    run({"0001-jobs.md": CRON, "0002-it's.md": TIMERS.replace("Accepted", "Supersedes ADR-1")})
    (repo / "docs" / "0002-it's.md").unlink()
    (offer,) = run({}).details["removed"]
    assert beliefs(store) == [("Clocks: Use timers.", "live"), ("Jobs: Use cron.", "dead")]
    assert cli(*shlex.split(offer["command"])[1:]).status == 0
    assert run({}).details["removed"] == []


def test_one_file_of_a_set_leaves_the_others_and_their_links_alone(store, run, repo):
    run({"0001-jobs.md": CRON, "0002-clocks.md": TIMERS.replace("Accepted", "Accepted\n\nSupersedes ADR-1")})
    for name in ("0001-jobs.md", "0002-clocks.md"):
        result = store.import_adr(repo / "docs" / name)
        assert (result.paths, result.details["removed"]) == ((), [])


def test_the_guard_is_bypassed_and_a_claim_alone_matches_nothing(store, run):
    mine = store.file("Jobs: Use cron.", category="decision", source="s", id="DEC-0001-JOBS").entries[0]
    store.bury(mine.id, reason="No")
    assert run({"0001-jobs.md": CRON}).entries[0].id != mine.id
    assert run({}, name="another").details["counts"]["added"] == 1


def test_rules_are_matched_by_wording_and_not_by_line(store, run):
    run({"CLAUDE.md": "## Build\n- Install with npm\n- Deploy on Fridays\n## Tests\n- Seed them all"}, "agents")
    result = run({"CLAUDE.md": "Be brief.\n\n## Build\n- Install with pnpm\n## Testing\n- Seed them all"}, "agents")
    assert result.details["counts"] == {"added": 1, "superseded": 1, "updated": 1, "unchanged": 0}
    assert [notice["message"].rpartition(": ")[2] for notice in result.details["removed"]] == ["Deploy on Fridays"]
    assert [claim for claim, standing in beliefs(store) if standing == "dead"] == ["Build: Install with npm"]


def test_a_buried_rule_stays_buried_when_retyped(store, run):
    run({"CLAUDE.md": "- Always deploy the billing servise by hand on Fridays"}, "agents")
    store.bury(store.list()[0].id, reason="No")
    assert run({"CLAUDE.md": "- Always deploy the billing service by hand on Fridays"}, "agents").paths == ()


@pytest.mark.parametrize("plain_first", [False, True])
def test_history_and_plain_imports_agree_in_any_order(store, run, put, repo, dated_git, plain_first):
    for day, text in (("2025-01-05", "- Install with npm\n- Deploy on Fridays"), ("2025-02-05", "- Install with pnpm")):
        put({"CLAUDE.md": text})
        dated_git(repo, "add", "CLAUDE.md")
        dated_git(repo, "commit", "-m", "Go faster", day=day)
        if plain_first:
            run({}, "agents")
    run({}, "agents", history=True)
    assert run({}, "agents").paths == ()
    assert beliefs(store) == [
        ("Deploy on Fridays", "dead"),
        ("Install with npm", "dead"),
        ("Install with pnpm", "live"),
    ]
    old = store.show(named(store, "Install with npm"))
    assert (old.valid_from, old.valid_until, old.reason) == ("2025-01-05", "2025-02-05", "Go faster")
    assert store.show(named(store, "Install with pnpm"), as_of="2025-03-01").standing == "live"


def test_an_undated_record_takes_its_day_from_git(store, run, put, repo, dated_git):
    put({"docs/0001-jobs.md": "# Jobs\n\n## Decision\n\nUse cron."})
    dated_git(repo, "add", "docs")
    dated_git(repo, "commit", "-m", "Decide", day="2023-04-05")
    assert run({}).entries[0].valid_from == "2023-04-05"


def test_a_split_is_no_fork(store, run):
    run(
        {
            "1-a.md": adr("A", "Use a.", "Superseded by ADR-2 and ADR-3"),
            "2-b.md": adr("B", "Use b."),
            "3-c.md": adr("C", "Use c."),
        }
    )
    assert [standing for _, standing in beliefs(store)] == ["dead", "live", "live"]


def test_a_credential_is_left_out_and_the_rest_comes_in(store, run, git):
    token = "ghp_" + "a1B2" * 9
    result = run({"CLAUDE.md": f"- Use tabs\n- Push with {token} only"}, "agents")
    assert [fact.claim for fact in result.entries] == ["Use tabs", "Push with [masked] only"]
    assert result.details["masked"][0]["line"] == 2
    assert "a1b2" not in (git("log", "-p") + str(result.to_dict())).lower()


def test_odd_pages_do_not_sink_the_import(store, run):
    result = run(
        {
            "con.md": "A reserved name on Windows.",
            "???.md": "No letters in its name.",
            "a/Same.md": "One of two pages.",
            "b/same.md": "The other of two.",
            "keys.md": f"---\nhuge: {'x' * 50_000}\nreview-by: soon\n'a b': {{c: [d]}}\ncore: true\n---\nOdd keys.",
            "long.md": "Long page text. " * 70_000,
        },
        "markdown",
    )
    assert len(result.entries) == 6
    assert not any(fact.core for fact in result.entries)
    assert {notice["origin"] for notice in result.details["skipped"]} == {"keys.md", "long.md"}


def test_sets_outside_the_repository(store, source):
    def project(word):
        return {f"000{n}-record.md": adr(f"{word} {n}", f"Use {word}.") for n in range(1, 6)}

    assert store.import_adr(source(project("cron"), "shop/docs/adr")).details["sets"] == ["shop/docs/adr"]
    assert store.import_adr(source(project("cron"), "shop-copy/docs/adr")).paths == ()
    with pytest.raises(StrataError, match="next to nothing in common"):
        store.import_adr(source(project("sql"), "elsewhere/shop/docs/adr"))
    assert store.import_adr(source(project("sql"), "mail/docs/adr")).details["counts"]["added"] == 5


@pytest.mark.parametrize("seed", [1, 28, 35])
def test_after_any_run_of_edits_the_store_believes_what_a_fresh_import_would(store, run, seed):
    chance = random.Random(seed)
    for _ in range(5):
        statuses = ["Accepted", "Accepted", "Proposed", "Deprecated", "Rejected"]
        records = {
            n: [chance.choice(statuses), chance.choice(["cron", "sql"]), chance.randrange(n * 2)] for n in range(1, 6)
        }
        files = {
            f"000{n}-r.md": adr(f"Topic{n}", f"Use {tool}.", status + f"\n\nSupersedes ADR-{old}" * (0 < old < n))
            for n, (status, tool, old) in records.items()
        }
        run(files, commit=False)
        ended = {old for n, (status, _, old) in records.items() if old < n and status in ("Accepted", "Deprecated")}
        live = [n for n, (status, _, _) in records.items() if status in ("Accepted", "Proposed") and n not in ended]
        assert [belief for belief in beliefs(store) if belief[1] != "dead"] == [
            (f"Topic{n}: Use {records[n][1]}.", "live") for n in live
        ]


def test_a_proposal_that_was_itself_replaced_ends_nothing(store, run):
    proposal = adr("B", "Use b.", "Proposed\n\nSupersedes ADR-1")
    run({"1-a.md": adr("A", "Use a."), "2-b.md": proposal, "3-c.md": adr("C", "Use c.", "Supersedes ADR-2")})
    assert [standing for _, standing in beliefs(store)] == ["live", "dead", "live"]
