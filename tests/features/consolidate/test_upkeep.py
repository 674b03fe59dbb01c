"""A queue that takes minutes: like items joined, no nagging, and a request for missing reasons."""

import shlex

import pytest

LATER = "2026-09-10T12:00:00Z"
RULES = "# Shop\n\n" + "".join(
    f"- {rule}\n" for rule in ("Write short commit messages", "Keep functions small", "Ask before deleting data")
)


@pytest.fixture
def file(store):
    return lambda name, claim, **more: store.file(claim, category="finding", source="Runbook", id=name, **more)


@pytest.fixture
def run(cli):
    def run(line):
        ran = cli(*shlex.split(line)[1:])
        assert ran.status == 0, ran.err

    return run


def groups(store):
    return [(each["kind"], len(each["ids"])) for each in store.consolidate()["groups"]]


@pytest.mark.parametrize("choice", range(5))
def test_an_import_is_one_item_that_any_of_its_commands_settles(store, repo, cli, clock, run, choice):
    (repo / "AGENTS.md").write_text(RULES)
    cli("import", "agents", "AGENTS.md")
    clock(LATER)
    queue = store.consolidate()
    (item,) = queue["groups"]
    assert len(queue["proposals"]) == 3
    assert item["why"] == "3 entries from AGENTS.md are assumed, and unchecked for 90 days or more"
    assert [each["command"] for each in item["choices"][:2]] == [
        "strata follow AGENTS.md",
        "strata confirm --origin AGENTS.md --status settled",
    ]
    run(item["choices"][choice]["command"])
    assert groups(store) == []


def test_a_command_for_a_group_reaches_no_other_entry(store, repo, cli, clock):
    (repo / "AGENTS.md").write_text(RULES + "- Name tests after behaviour\n")
    cli("import", "agents", "AGENTS.md")
    clock(LATER)
    checked, *others = store.list()
    store.confirm(checked.id)
    (item,) = store.consolidate()["groups"]
    assert set(shlex.split(item["choices"][2]["command"])[2:]) == {each.id for each in others}


def test_what_matters_leads_and_stands_alone(store, file, clock, cli):
    for name in ("Apples", "Bread", "Cheese", "Dates"):
        file(name, f"{name} sell well")
    file("RESTS", "We order more bread", depends_on=["Bread"], status="settled")
    file("ONE", "The upload limit is 20 MB", status="settled")
    file("TWO", "The upload limit is 75 MB", status="settled")
    clock(LATER)
    assert groups(store) == [("rival", 2), ("assumption", 1), ("assumption", 3)]
    assert "strata confirm Apples Cheese Dates --status settled  # for all: " in cli("consolidate").out


def test_an_assumption_that_the_code_bears_out_is_left_alone(store, repo, file, git, clock):
    (repo / "terms.py").write_text("NET_DAYS = 30\n")
    git("add", "terms.py")
    git("commit", "-m", "Add terms")
    file("HELD", "`NET_DAYS` in `terms.py` is 30")
    file("LOOSE", "Customers pay on time")
    clock(LATER)
    assert [each["ids"] for each in store.consolidate()["groups"]] == [["LOOSE"]]


def test_doubts_with_one_cause_are_one_item(store, file, run):
    file("ROOT", "The warehouse is open")
    for name in ("Apples", "Bread", "Cheese"):
        file(name, f"{name} ship today", depends_on=["ROOT"])
    store.bury("ROOT", reason="It closed")
    (item,) = store.consolidate()["groups"]
    assert item["why"] == "3 entries rest on ROOT, which does not hold"
    run(item["command"])
    assert groups(store) == []


def test_a_missing_reason_is_asked_for(store, file, write, cli):
    write("finding/OLD.md", "---\norigin: 0001-print.md\n---\n# Reports are printed")
    store.commit()
    store.supersede("OLD", "Summaries go out by mail", source="Ops", id="NEW")
    file("OWN", "Lunch is at noon")
    store.supersede("OWN", "We eat at our desks", source="Ops")
    file("ENDED", "The sale is on", valid_from="2026-01-01", valid_until="2026-02-01")
    (item,) = store.consolidate()["groups"]
    assert (item["kind"], item["command"]) == ("reason", "strata supersede OLD --by NEW --reason WHY")
    assert cli("consolidate", "--interactive", stdin="1\nThe printer is gone\n").status == 0
    assert store.show("OLD").reason == "The printer is gone"
    assert groups(store) == []


@pytest.mark.parametrize("status", ["rejected", "retired", "disproven"])
def test_a_burial_from_a_document_can_be_given_its_reason(store, write, run, status):
    write("decision/D.md", f"---\ncategory: decision\nstatus: {status}\n---\n# We rewrite it all\n")
    (item,) = store.consolidate()["groups"]
    run(item["command"].replace("WHY", "Costly"))
    assert (store.show("D").status, store.show("D").reason) == (status, "Costly")
