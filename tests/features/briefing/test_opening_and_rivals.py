"""The map that a briefing opens with, followed and dropped entries, and rivals side by side."""

import subprocess
import sys

import pytest

RULES = """\
# Shop

## Backend

- The request timeout is 30 seconds
- Run the tests with pytest

## Frontend

- The request timeout is 5 seconds
- Run the tests with vitest
"""


@pytest.fixture
def file(store):
    return lambda name, claim, **more: store.file(claim, category="finding", source="Runbook", id=name, **more)


@pytest.fixture
def rules(store, repo):
    (repo / "AGENTS.md").write_text(RULES)
    store.follow(["AGENTS.md"])


def sections(briefing):
    return {entry.id: entry.details["section"] for entry in briefing.entries}


def test_with_no_core_a_briefing_maps_the_store_and_tells_the_latest_changes(store, file, rules, clock):
    for day, name in enumerate("ABCDEFG", 1):
        file(name, f"The {name} report is printed", valid_from=f"2026-05-0{day}")
    store.supersede("A", "The A report is mailed", source="Ops", id="A2", reason="No printer", valid_from="2026-05-20")
    store.bury("B", reason="Never was")
    store.drop("G", reason="Noise")
    briefing = store.brief()
    assert "- In the store: 5 findings, 2 headstones; on report, printed\n" in briefing.text
    assert "- In AGENTS.md: " in briefing.text
    assert sections(briefing) == {"A2": "recent", "F": "recent", "E": "recent", "D": "recent", "B": "headstones"}
    assert "replaces: A, now dead" in briefing.text
    assert "The A report is printed" not in briefing.text


def test_a_core_or_a_topic_takes_the_place_of_the_map(store, file):
    file("A", "Reports are printed")
    assert "What is known" not in store.brief("reports").text
    file("B", "Invoices are mailed", core=True)
    assert sections(store.brief()) == {"B": "core"}
    assert "What is known" not in store.brief().text


@pytest.mark.parametrize("budget", [40, 80, 150, 300])
def test_the_map_and_the_marks_fit_the_budget(store, file, budget):
    file("ONE", "The upload limit is 20 MB")
    file("TWO", "The upload limit is 75 MB")
    assert store.brief(budget=budget).tokens <= budget
    assert store.brief("upload", budget=budget).tokens <= budget


def test_rivals_are_marked_and_stay_current(store, file):
    file("ONE", "The session timeout is 30 minutes", valid_from="2026-01-01")
    file("TWO", "Sessions expire after 2 hours")
    file("OTHER", "Sessions are stored in Redis")
    briefing = store.brief("sessions")
    assert {entry.id: entry.details.get("rivals") for entry in briefing.entries} == {
        "ONE": ["TWO"],
        "TWO": ["ONE"],
        "OTHER": None,
    }
    assert set(sections(briefing).values()) == {"current"}
    assert 'disagrees with the newer TWO, so check which holds: another value: "30 minutes" against "2 hours"' in (
        briefing.text
    )


def test_entries_that_are_told_apart_are_not_marked(store, file):
    file("ONE", "The upload limit is 20 MB", applies_to=["web/"])
    file("TWO", "The upload limit is 75 MB", applies_to=["api/"])
    assert "disagrees" not in store.brief("upload limit").text


def test_the_items_of_one_document_are_no_rivals(store, rules):
    assert "disagrees" not in store.brief("request timeout, tests").text
    assert [each for each in store.consolidate()["proposals"] if each["kind"] == "rival"] == []


def test_the_grammar_is_not_loaded_for_entries_that_only_share_a_topic(store, file):
    file("ONE", "Invoices are rendered as PDF by the nightly worker")
    file("TWO", "A customer may dispute an invoice through the billing portal")
    code = "import sys, strata; b = strata.Store().brief('invoice')\n"
    code += "print(len(b.entries), 'strata.core.claims' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "2 False\n"


def test_a_followed_rule_shows_its_line_and_says_when_that_is_out_of_date(store, rules):
    (rule,) = [entry for entry in store.list() if "pytest" in entry.claim]
    assert "followed since 2026-06-01, source: AGENTS.md:6" in store.brief("pytest").text
    store.bury(rule.id, status="retired", reason="We moved to unittest")
    assert "caution: AGENTS.md:6 still says this, and is out of date" in store.brief("pytest").text


def test_context_stands_apart_from_the_claim(store, write):
    write("decision/D.md", "---\ncategory: decision\norigin-context: Draft saving\n---\n# Save after 500 ms\n")
    text = store.brief("save").text
    assert "] Save after 500 ms\n" in text
    assert "\n  under: Draft saving\n" in text


def test_a_dropped_entry_is_neither_briefed_nor_counted_nor_scanned_for(store, file):
    file("NOISE", "The build passed on the first try")
    store.drop("NOISE", reason="Not worth keeping")
    briefing = store.brief("build passed")
    assert (briefing.entries, briefing.omitted) == ((), 0)
    assert "nothing on this topic" in briefing.text
    assert store.scan(text="The build passed on the first try.")["matches"] == []


def test_the_map_names_the_subjects_of_entries_without_topics(store, file):
    for name, claim in enumerate(
        ("Invoices are numbered", "An invoice has a date", "We check invoices", "We check in")
    ):
        file(f"F{name}", claim)
    assert "- In the store: 4 findings; on invoices\n" in store.brief().text


def test_the_detail_of_a_cut_claim_goes_on_from_the_cut(store, write):
    write(
        "convention/C.md",
        "# Tag the smoke tests. …\n\nTag the smoke tests. Keep them:\n- quick\n- few.\n\n| a | b |\n|-|-|",
    )
    assert "detail: Keep them: quick; few. a, b;\n" in store.brief("smoke tests").text


def test_the_map_names_a_place_by_its_topics_if_most_entries_have_one(store, tmp_path):
    rules = [
        f"## {topic}\n\n- Keep {n} small\n- Keep {n} tidy" for n, topic in enumerate(("Billing", "Search", "Mail"))
    ]
    aside = "## Notes\n\n- Say parcel\n- Spell parcel out\n- Weigh each parcel"
    (tmp_path / "AGENTS.md").write_text("\n\n".join([*rules, aside]))
    store.import_agents(tmp_path / "AGENTS.md")
    assert "; on billing, mail, search\n" in store.brief().text
