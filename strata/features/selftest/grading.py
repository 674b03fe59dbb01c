"""Code grades an answer: no model judges another."""

from __future__ import annotations

import re

from strata.features.selftest.gaps import folded
from strata.features.selftest.question import UNKNOWN, Question

# Only this much is read, so that pasting the whole memory is no answer.
LONGEST = 300
_ABSTAINING = re.compile(
    rf"\W*(?:(?:the )?answer(?: is)?\W+)?(?:{UNKNOWN}|n/a|no (?:answer|idea|information)"
    r"|not (?:known|stated|in (?:the )?memory)"
    r"|i (?:do not|don['’]?t|cannot|can['’]?t) (?:know|tell|say|answer)"
    r"|(?:the )?(?:memory|store) (?:has nothing|does not say|doesn['’]?t say))\b"
)
# A letter of a script that is written with spaces, or a digit.
_INSIDE = r"[0-9a-z\u00df-\u00f6\u00f8-\u052f]"


def position(wanted: str, text: str) -> int | None:
    """Where a folded text has the words, whole: 30 is not in 300, 30.5 or DEF-30."""
    word = folded(wanted)
    before = rf"(?<!{_INSIDE})" if re.match(_INSIDE, word) else ""
    after = rf"(?!{_INSIDE})" if re.match(_INSIDE, word[-1:]) else ""
    if word[:1].isdigit():
        before += r"(?<!\d[.,:])(?<![a-z]-)"
    if word[-1:].isdigit():
        after = r"(?![.,:]?\d)"
    if "-" in word:
        after += rf"(?!-{_INSIDE})"
    found = re.search(before + re.escape(word) + after, text)
    return found.start() if found else None


def _first(texts: tuple[str, ...], answer: str) -> int | None:
    return min((at for text in texts if (at := position(text, answer)) is not None), default=None)


def graded(question: Question, answer: str) -> tuple[bool, bool]:
    """Whether the answer is right, and whether it abstains. "30, no longer 14" is right; "14 or 30" is not."""
    text = folded(answer)[:LONGEST]
    places = [_first(group, text) for group in question.expected]
    # The word that fills a gap may itself be "unknown".
    abstains = _ABSTAINING.match(text) is not None and not any(
        _ABSTAINING.match(folded(g[0])) for g in question.expected
    )
    if abstains or not places:
        return abstains and not places, abstains
    found, wrong = [at for at in places if at is not None], _first(question.wrong, text)
    return len(found) == len(places) and (wrong is None or min(found) <= wrong), False
