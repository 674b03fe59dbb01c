"""Telling a prompt's subject from the words that only steer the agent, such as "thanks, that works" or "keep going"."""

from __future__ import annotations

import re

from strata.core.text.wordlists import STOP
from strata.services.search.query import clip

# Each of these stands in many entries, and a search for nothing else would find them.
_STEERING = frozenset(STOP) | frozenset(
    """
    agree agreed ahead almost alright anyway approve approved awesome back bad better bit broke broken carry change
    changed changes check clear continue cool correct excellent exactly explain fail failed failing fails fine finish
    first fix fixed get give go going good got great happened help hmm hold idea instead keep last leave lgtm like
    longer look looks make makes mean mind never nevermind next nice nope nothing oh one oops option perfect proceed
    ready really redo rest resume retry right run say second see seems sense shorter show simpler skip sorry sounds
    start step steps still stop summarise summarize sure take tell thing things think third thx tried try undo use
    wait way well went work worked working works wrong yeah yep yup
    """.split()  # noqa: SIM905
)
_SENTENCE_END = re.compile(r"(?<=[.?!\n])(?=\s)")
_WORD = re.compile(r"\w+(?:'\w+)?")


def subject_of(prompt: str) -> str:
    """The prompt without the sentences that only steer. Empty if it has no others."""
    return "".join(each for each in _SENTENCE_END.split(clip(prompt)) if not _only_steers(each)).strip()


def _only_steers(sentence: str) -> bool:
    words = _WORD.findall(sentence.lower().replace("\u2019", "'"))
    return all(word.removesuffix("'s") in _STEERING or (len(word) == 1 and word.isdigit()) for word in words)
