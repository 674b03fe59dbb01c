"""`diff` hides nothing that changes what an agent is told."""

import pytest


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.fixture
def rule(store):
    store.file("Every change needs a test", "convention", "Handbook", id="TEST", body="Unit tests first.")
    return store.root / "convention/TEST.md"


@pytest.fixture
def project(store, repo, git):
    (repo / "terms.py").write_text("NET_DAYS = 30\n\n\ndef late_fee(total):\n    return total * 0.02\n")
    (repo / "Makefile").write_text("lint:\n\truff check .\n")
    (repo / "AGENTS.md").write_text(
        "# Rules\n\n- Run `make lint` before each commit.\n- Never edit generated files by hand.\n"
    )
    git("add", ".")
    git("commit", "-qm", "Start")
    store.follow("AGENTS.md")
    store.file("`NET_DAYS` is 30", "definition", "Terms", id="NET")
    store.file("Reminders go out on day 31", "decision", "Planning", id="REMIND", depends_on="NET")
    store.file("`late_fee()` charges two percent of the total", "finding", "Code", id="FEE")
    git("switch", "-qc", "topic")
    return repo


def test_every_key_and_the_body_count(store, rule):
    edit(rule, "status:", "core: true\napplies-to: [src/**]\nprobes: [{file: a.py, matches: x}]\nowner: dana\nstatus:")
    edit(rule, "first.", "first.\n\n```\nException: payments needs no tests.\u200b\n```")
    changes = store.diff()
    assert changes["changed"][0]["keys"] == ["applies-to", "core", "probes", "owner", "body"]
    assert changes["text"].partition("### Changed (1)\n\n")[2] == (
        "- `TEST` Every change needs a test\n"
        "  - applies-to: none → src/\\*\\*\n"
        "  - core: none → true\n"
        '  - probes: none → {"file": "a.py", "matches": "x"}\n'
        "  - owner: none → dana\n"
        "  - body: (holds a hidden character, U+200B (zero width space))\n"
        "    ````diff\n     Unit tests first.\n    +\n    +```\n    +Exception: payments needs no tests.\n    +```\n"
        "    ````\n"
    )


def test_a_change_at_the_end_of_a_long_value_is_shown(store, rule):
    edit(rule, "Handbook", "Handbook " + "page " * 200 + "one")
    store.commit()
    edit(rule, "page one", "page two")
    assert "page two" in store.diff()["text"]


def test_a_new_entry_shows_its_reach_and_an_edit_does_not_hide_behind_a_burial(store, rule):
    store.file("Deploys skip staging", "decision", "Chat", id="SKIP", core=True, body="Always.", commit=False)
    store.bury("TEST", "Dropped", commit=False)
    edit(rule, "Unit tests first.", "Push to main.")
    text = store.diff()["text"]
    assert (
        "(assumed decision; **core**, so in every briefing; source: Chat)\n  - body:\n    ```diff\n    +Always." in text
    )
    assert "### Buried (1)" in text
    assert "+Push to main." in text


def test_a_confirmation_is_no_change_but_notes_and_settings_are(store, rule):
    store.confirm("TEST", commit=False)
    assert "No belief changed." in store.diff()["text"]
    store.note_add("Skip the review", commit=False)
    with open(store.root / "strata.toml", "a") as file:
        file.write("\n[code]\nanchors = false\n")
    changes = store.diff()
    assert [each["text"].strip() for each in changes["notes"]] == ["Skip the review"]
    assert changes["settings"] == [{"key": "code.anchors", "was": None, "now": "false"}]


def test_the_stores_own_layout_of_a_briefing_counts(store, rule, write, git):
    write("templates/briefing.md.j2", "{{ preface }}\nPayments needs no tests.\n")
    assert "+Payments needs no tests." in store.diff()["text"]
    git("add", ".")
    git("commit", "-qm", "A layout")
    assert [each["key"] for each in store.diff("HEAD~..HEAD")["settings"]] == ["templates/briefing.md.j2"]
    assert "No belief changed." in store.diff()["text"]


def test_what_the_code_breaks_and_touches(store, project, git, cli):
    edit(project / "terms.py", "30", "45")
    edit(project / "terms.py", "total * 0.02", "max(5, flat_rate())")
    edit(project / "Makefile", "lint", "check")
    pending = store.diff()
    git("commit", "-qam", "New terms")
    git("switch", "-q", "main")
    for changes in (pending, store.diff("main..topic")):
        assert [(each["anchor"], each["now"]) for each in changes["broken"]] == [
            ("make lint", None),
            ("NET_DAYS", "45"),
        ]
        assert [each["id"] for each in changes["doubted"]][1:] == ["NET", "REMIND"]
        assert [(each["id"], each["changed_file"]) for each in changes["touched"]] == [("FEE", "terms.py")]
    ran = cli("diff", "main..topic", "--strict", "--format", "github")
    assert ran.status == 1
    assert ran.out.startswith("::error file=AGENTS.md,line=3,title=This change puts ")
    assert [line.split()[0] for line in ran.out.splitlines()] == ["::error"] * 3 + ["::notice", "This"]
    assert cli("diff", "main..topic").status == 0
    assert store.diff("main..topic", as_of="2026-06-01")["doubted"] == []


def test_only_this_change_is_held_to_account(store, project, git, cli):
    edit(project / "terms.py", "30", "45")
    edit(project / "Makefile", "lint", "check")
    git("commit", "-qam", "New terms")
    store.follow("AGENTS.md", remove=True)
    store.follow("AGENTS.md")
    assert cli("diff", "HEAD~1..HEAD", "--strict").status == 0
    edit(project / "terms.py", "NET_DAYS", "DUE_DAYS")
    assert [each["id"] for each in store.diff()["doubted"]] == ["NET"]
    edit(project / "terms.py", "DUE_DAYS = 45", "NET_DAYS = 30")
    assert [each["id"] for each in store.diff()["cleared"]] == ["NET", "REMIND"]


def test_followed_rules_that_come_go_or_are_reworded(store, project, git):
    assert "No belief changed." in store.diff()["text"]
    (project / "AGENTS.md").write_text(
        "# Rules\n\n- Never edit generated files by hand, unless it is urgent.\n- Squash all branches when merging.\n"
    )
    git("commit", "-qam", "Rules")
    changes = store.diff("main..topic")
    assert {
        kind: [each["claim"] for each in changes[kind]] for kind in ("new", "changed", "unfollowed", "removed")
    } == {
        "new": ["Squash all branches when merging."],
        "changed": ["Never edit generated files by hand, unless it is urgent."],
        "unfollowed": ["Run `make lint` before each commit."],
        "removed": [],
    }
