"""The example store shows what its README and the project's README say that it shows."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from strata import Store
from strata.core.model.entry import CATEGORIES, STATUSES

EXAMPLE = Path(__file__).parent.parent / "store"


@pytest.fixture
def example(repo):
    shutil.copytree(EXAMPLE, repo / "store", ignore=shutil.ignore_patterns(".strata"))
    return Store(repo / "store")


def test_check_is_clean(example):
    assert example.check() == []


def test_every_category_and_status_is_shown(example):
    entries = example.list()
    assert {entry.category for entry in entries} == set(CATEGORIES)
    assert {entry.status for entry in entries} == set(STATUSES)


def test_the_overdue_briefing_is_short_and_has_a_fact_a_doubt_and_a_headstone(example):
    briefing = example.brief("overdue invoices")
    sections = {entry.id: entry.details["section"] for entry in briefing.entries}
    assert {name: section for name, section in sections.items() if section not in ("core", "goals")} == {
        "DEF-OVERDUE-30": "current",
        "DEC-REMINDER": "doubt",
        "FIN-LATE-FEE": "doubt",
        "DEF-OVERDUE-14": "headstones",
    }
    assert len(sections) <= 8
    headstone = briefing.text[briefing.text.index("- DEF-OVERDUE-14") :]
    for words in ("2026-01-05", "2026-03-01", "Terms changed to net 30", "DEF-OVERDUE-30"):
        assert words in headstone


def test_the_code_doubts_one_fact_and_an_edit_of_it_another(example, repo):
    def changes():
        return {(entry.id, doubt.now) for entry in example.sweep() for doubt in entry.doubts if doubt.kind == "code"}

    assert changes() == {("FIN-LATE-FEE", "3")}
    terms = repo / "store/code/terms.py"
    terms.write_text(terms.read_text(encoding="utf-8").replace("= 30", "= 45"), encoding="utf-8")
    assert changes() == {("FIN-LATE-FEE", "3"), ("DEF-OVERDUE-30", "45")}


def test_standings_do_not_change_with_the_day(example, clock):
    june = [entry.to_dict() for entry in example.list()]
    clock("2036-06-01T12:00:00Z")
    assert [entry.to_dict() for entry in example.list()] == june


def test_doubt_reaches_three_deep_and_spares_a_premise_with_an_alternative(example):
    assert example.show("ASM-BAD-DEBT").doubts[0].chain == ("DEC-SUSPEND", "DEC-REMINDER", "DEF-OVERDUE-14")
    assert example.show("CTX-BANK-FILE").standing == "dead"
    assert example.show("COM-TRANSFER").standing == "live"
    assert [doubt.kind for doubt in example.show("COM-ERASURE").doubts] == ["contradiction"]


def test_the_correction_rewrites_the_past_but_not_what_was_believed(example):
    def rate(known_at):
        live = example.list(as_of="2026-02-01", known_at=known_at, standing="live")
        return [entry.id for entry in live if entry.id.startswith("FIN-RATE")]

    assert rate("2026-03-01") == ["FIN-RATE-100"]
    assert rate(None) == ["FIN-RATE-25"]


def test_the_commands_in_its_readme_run(example, cli):
    commands = re.findall(r"^\| `strata (.+?)` \|", (EXAMPLE / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert commands
    for command in commands:
        if "--serve" not in command:
            ran = cli(*shlex.split(command))
            assert ran.status == 0, ran.err
            assert re.search(r"\b[A-Z]{3}-[A-Z]", ran.out), command
