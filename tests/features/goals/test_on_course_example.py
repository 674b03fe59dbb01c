import runpy
from pathlib import Path

from strata import Store

EXAMPLE = Path(__file__).parents[3] / "examples" / "on_course" / "run.py"


def test_the_example_ends_as_it_says(tmp_path):
    runpy.run_path(str(EXAMPLE))["main"](tmp_path)
    assert {fact.id: (fact.status, fact.standing) for fact in Store(tmp_path).list()} == {
        "COM-NET-30": ("settled", "live"),
        "HYP-GZIP": ("disproven", "dead"),
        "DEC-DISK": ("assumed", "doubt"),
        "PRO-RELEASE": ("superseded", "dead"),
        "PRO-RELEASE-2": ("assumed", "live"),
    }
