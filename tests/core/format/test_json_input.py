import pytest

from strata import StrataError
from strata.core.format.json_input import objects_in_text

A = '{"claim": "Terms are net 30", "category": "finding", "source": "Me"}'
B = '{"claim": "Money is held in cents", "category": "finding", "source": "Me"}'
FORMS = [f"{A},\n{B},\n", f"[{A},\n{B}]", f"```json\n{A}\n{B}\n```\n", f"\ufeff{A}\n\n\ufeff{B}\x1a"]


@pytest.mark.parametrize("command", [("file", "--batch"), ("import", "jsonl")])
@pytest.mark.parametrize("text", FORMS)
def test_every_command_takes_the_same_forms(store, cli, command, text):
    assert cli(*command, "-", stdin=text).status == 0
    assert sorted(each.claim for each in store.list()) == ["Money is held in cents", "Terms are net 30"]


@pytest.mark.parametrize(
    ("text", "line"),
    [(f"{A}\n{A[:-1]}\n{B}", 2), ('{\n "a": 1\n "b": 2\n}', 3), ('\n{"a": 1, "a": 2}', 2), (f"{A}\n3", 2)],
)
def test_an_error_names_the_line_at_fault(text, line):
    with pytest.raises(StrataError, match=f"^facts:{line}: "):
        objects_in_text(text, "facts")
