"""A short key that claims with the same content words share, so that the index can find a claim's repeats."""

from __future__ import annotations

import re
from functools import cache
from zlib import crc32

from strata.core.text.terms import terms
from strata.core.text.wordlists import STOP

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
# Words that come and go as people restate a fact.
_FILLERS = "note fyi reminder currently now still today actually use uses used"
_BEFORE_UNIT = re.compile(r"(?<=\d)(?=[a-zA-Z])")


@cache
def _replacements() -> dict[str, str]:
    numbers = {term: str(number) for number, term in enumerate(terms(_NUMBERS))}
    return dict.fromkeys(terms(" ".join((*STOP, _FILLERS))), "") | numbers


def claim_key(claim: str) -> str:
    """Equal keys only make two claims worth comparing: word order and negation are left out."""
    replacements = _replacements()
    words = {replacements.get(term, term) for term in terms(_BEFORE_UNIT.sub(" ", claim))} - {""}
    return f"{crc32((' '.join(sorted(words)) or claim.casefold()).encode('utf-8', 'replace')):x}"
