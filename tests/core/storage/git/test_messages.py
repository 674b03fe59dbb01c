import pytest

from strata.core.model.change import Change
from strata.core.storage.git.messages import message_of, read_message
from strata.core.storage.git.settings import GitSettings


@pytest.mark.parametrize(
    ("claim", "written"),
    [
        ("Docs commits carry [skip ci] or [CI SKIP]", "Docs commits carry (skip ci) or (CI SKIP)"),
        ("Nothing fixes #12 or Closes: acme/app#3", "Nothing fixes (#12) or Closes: (acme/app#3)"),
        ("BREAKING CHANGE: tokens expire", "BREAKING_CHANGE: tokens expire"),
        ("Co-authored-by: a bot", "> Co-authored-by: a bot"),
        ("The fix is in release #12", "The fix is in release #12"),
    ],
)
def test_a_claim_gives_no_order_to_a_forge(claim, written):
    assert message_of(Change("file", "file X", (claim,))).splitlines()[2] == written


def test_a_long_act_fits_the_line_length_and_loses_no_word():
    change = Change("supersede", f"supersede {'A' * 50} -> {'B' * 50}", ("word " * 60,), ("A",))
    text = message_of(change, GitSettings(subject="chore(memory): {act}", line_length=72))
    assert text.startswith("chore(memory): supersede A")
    assert max(map(len, text.splitlines())) <= 72
    assert (text.count("word"), "B" * 50 in text, read_message(text).acts) == (60, True, ["supersede"])
