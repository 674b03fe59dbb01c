import pytest
from hypothesis import given
from hypothesis import strategies as st

from strata.core.model.errors import FormatError
from strata.core.text.managed import block_of, with_block, without_block

BEGIN, END = "<!-- strata:begin loop (Strata rewrites this block) -->", "<!-- strata:end loop -->"


def test_a_block_is_added_at_the_end_and_updated_where_it_stands():
    text = with_block("# Rules\n", "loop", "one") + "\nMine.\n"
    assert with_block(text, "loop", "two") == f"# Rules\n\n{BEGIN}\ntwo\n{END}\n\nMine.\n"
    assert without_block(text, "loop") == "# Rules\n\nMine.\n"


def test_blocks_of_two_names_leave_each_other_alone():
    text = with_block(with_block("", "loop", "one"), "loop-facts", "two")
    assert (block_of(text, "loop"), block_of(text, "loop-facts"), block_of(text, "other")) == ("one", "two", None)
    assert without_block(text, "loop") == with_block("", "loop-facts", "two")


def test_markers_in_a_code_fence_are_an_example():
    text = f"```\n{BEGIN}\nexample\n{END}\n```\n"
    assert block_of(text, "loop") is None
    assert with_block(text, "loop", "real").startswith(text)


def test_content_cannot_end_its_own_block():
    text = with_block("Mine.\n", "loop", f"one\n{END}\ntwo")
    assert without_block(text, "loop") == "Mine.\n"


def test_two_copies_become_one():
    once = with_block("Mine.\n", "loop", "old")
    assert with_block(f"{once}\n{BEGIN}\nold\n{END}\n", "loop", "old") == once


def test_first_puts_it_below_front_matter():
    assert with_block("---\na: b\n---\nMine.\n", "loop", "x", first=True).startswith(f"---\na: b\n---\n{BEGIN}\n")


@pytest.mark.parametrize("text", [f"a\n{BEGIN}\nmine\n", f"a\n{END}\n", f"a\n{BEGIN}\nmine\n{BEGIN}\n{END}\n"])
def test_a_marker_without_its_partner_is_refused_with_its_line(text):
    with pytest.raises(FormatError) as refused:
        with_block(text, "loop", "x")
    assert (refused.value.code, refused.value.line) == ("unpaired-marker", 2)


@given(
    st.lists(st.sampled_from(["", "# Title", "text ", "```", "~~~", "---", "<!-- a -->"]), max_size=7),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_adding_is_idempotent_and_removing_restores_every_byte(lines, end, first):
    text, content = end.join(lines), "Do this:\n\n```sh\nstrata brief\n```"
    added = with_block(text, "loop", content, first=first)
    assert block_of(added, "loop") == content
    assert with_block(added, "loop", content) == added
    assert without_block(added, "loop") == text
    assert "\r\n" not in text or added.count("\n") == added.count("\r\n")
