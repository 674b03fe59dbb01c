import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from strata.core.model.errors import FormatError
from strata.features.agents.setup.jsontext import JsonText

LEAVES = st.none() | st.integers(0, 9) | st.sampled_from(["", "a // b", '"},[', "é/*"])
VALUES = st.recursive(
    LEAVES, lambda v: st.lists(v, max_size=2) | st.dictionaries(st.sampled_from("ab"), v), max_leaves=5
)


@given(st.dictionaries(st.sampled_from("abc"), VALUES), VALUES, st.sampled_from([None, 2, 4, "\t"]), st.booleans())
def test_a_value_goes_in_as_json_would_lay_it_out_and_comes_out_without_a_trace(before, value, indent, crlf):
    def saved(data):
        return (json.dumps(data, indent=indent, ensure_ascii=False) + "\n").replace("\n", "\r\n" if crlf else "\n")

    settings = JsonText(saved(before), comments=True)
    settings.put(["new", "list", 0], value)
    assert json.loads(settings.text) == {**before, "new": {"list": [value]}}
    assert not before or settings.text == saved({**before, "new": {"list": [value]}})
    settings.remove(["new"])
    assert settings.text == saved(before)


@pytest.mark.parametrize("at", range(3))
def test_any_element_can_be_removed(at):
    settings = JsonText(json.dumps({"a": [0, 1, 2]}, indent=2))
    settings.remove(["a", at])
    assert settings.text == json.dumps({"a": [n for n in range(3) if n != at]}, indent=2)


@pytest.mark.parametrize(
    "text",
    [
        '// mine\n{\n  "a": 1 // why, {really}\n  /* last */\n}\n',
        "{\n  // nothing yet\n}\n",
        '{ "a": "http://x" /* , */ }',
    ],
)
def test_comments_stay_where_they_were(text):
    settings = JsonText(text, comments=True)
    settings.put(["b"], {"c": 2})
    assert JsonText(settings.text, comments=True).get(["b", "c"]) == 2
    settings.remove(["b"])
    assert settings.text == text


def test_removing_after_a_line_comment_leaves_the_brace_outside_it():
    settings = JsonText('{"a": 1, // why\n "b": 2}', comments=True)
    settings.remove(["b"])
    assert JsonText(settings.text, comments=True).get() == {"a": 1}


def test_of_two_members_with_one_key_the_last_is_changed():
    settings = JsonText('{"a": [1], "a": [2]}')
    settings.put(["a", 1], 3)
    assert settings.text == '{"a": [1], "a": [2, 3]}'


@pytest.mark.parametrize("text", ['{"a": 1,}', "{ // no\n}", "[]", '{"a": NaN}', "[" * 100_000], ids=range(5))
def test_what_the_agent_could_not_read_is_refused(text):
    with pytest.raises(FormatError, match="JSON"):
        JsonText(text)
