import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from strata.core.text.markdown import Fences, classified, heading

LINES = ["```", "````", "~~~", "~~~~", "```sh", "```x```", "``` ", "~~~ `a`", "# Title", "text", "", "  ```"]


@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_code_is_what_commonmark_takes_for_code(lines):
    tokens = MarkdownIt().parse("".join(f"{line}\n" for line in lines))
    expected = {number for token in tokens if token.type == "fence" for number in range(*token.map)}
    assert {number for number, _, kind in classified(lines) if kind in ("fence", "code")} == expected


def test_a_fence_in_a_comment_and_a_comment_in_a_fence_open_nothing():
    lines = ["<!--", "```", "-->", "```", "<!--", "```", "text"]
    assert [kind for _, _, kind in classified(lines)] == [*["comment"] * 3, "fence", "code", "fence", "text"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [("## Terms ##\r\n", (2, "Terms")), ("# Use C#", (1, "Use C#")), ("#tag", None), ("    # code", None)],
)
def test_headings(line, expected):
    assert heading(line) == expected


def test_a_heading_inside_a_longer_fence_is_no_claim(store, write):
    write("finding/X.md", "````md\n```\n# not a heading\n```\n````\n# The claim\n")
    assert store.show("X").claim == "The claim"


def test_a_fence_may_open_an_item_or_stand_in_a_quotation():
    lines = ["- ```Py {1}", "  - ```", "  > ```", "  ```", "> ~~~", "> # a", "> ~~~", "> ```", "# b"]
    fences = Fences()
    assert (fences.read(lines[0]), fences.language) == ("fence", "py")
    kinds = ["code", "code", "fence", "fence", "code", "fence", "fence", "text"]
    assert [fences.read(line) for line in lines[1:]] == kinds
