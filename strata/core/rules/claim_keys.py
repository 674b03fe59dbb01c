"""A short key that claims with the same content words share, so that the index can find a claim's repeats."""

from __future__ import annotations

import re
from functools import cache
from zlib import crc32

from strata.core.text.terms import terms
from strata.core.text.wordlists import STOP

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
# Words that come and go as people restate a fact.
_FILLERS = "note fyi reminder currently now still today actually use uses used always just really simply exactly"
_TIMES = {"twice": "2 times", "thrice": "3 times"}
# A reason or a pointer at the end: ", because the peer is slow", "(see the runbook)".
_REMARK = r"(?i),? because (?!of\b).*| \((?:see|per|source|as of|since)\b[^()]*\)\.?$"
_BEFORE_UNIT = re.compile(r"(?<=\d)(?=[a-zA-Z])")


@cache
def _replacements() -> dict[str, str]:
    numbers = {term: str(number) for number, term in enumerate(terms(_NUMBERS))}
    return dict.fromkeys(terms(" ".join((*STOP, _FILLERS))), "") | numbers


def without_remark(claim: str) -> str:
    return re.sub(_REMARK, "", claim) if "because" in claim or ")" in claim[-2:] else claim


def claim_key(claim: str) -> str:
    """Equal keys only make two claims worth comparing: word order, negation and a closing remark are left out."""
    replacements = _replacements()
    text = _BEFORE_UNIT.sub(" ", without_remark(claim))
    for word, times in _TIMES.items():
        text = text.replace(word, times)
    words = {replacements.get(term, term) for term in terms(text)} - {""}
    return f"{crc32((' '.join(sorted(words)) or claim.casefold()).encode('utf-8', 'replace')):x}"
