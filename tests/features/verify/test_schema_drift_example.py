import runpy
from pathlib import Path

from strata import Store

EXAMPLE = Path(__file__).parents[3] / "examples" / "schema_drift" / "run.py"


def test_the_migration_puts_exactly_the_affected_facts_in_doubt(tmp_path, capfd):
    runpy.run_path(str(EXAMPLE))["main"](tmp_path)
    facts = Store(tmp_path).list()
    affected = {"DEF-DUE-AT", "DEC-OVERDUE-REPORT", "DEC-ONE-REMINDER"}
    assert {fact.id for fact in facts if fact.standing != "live"} == affected
    current, _, doubted = capfd.readouterr().out.partition("$ strata brief")[2].lower().partition("## in doubt")
    assert {fact.id for fact in facts if fact.id.lower() in doubted} == affected
    assert "probe failed" in doubted
    assert "def-total-cents" in current
