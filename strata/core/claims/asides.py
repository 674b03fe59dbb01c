"""The parts of a claim that only introduce or explain it, and make no difference to what it rivals."""

from __future__ import annotations

import re

from strata.core.claims.parsing import Reading, read

# Compiled on first use, since most claims have no aside.
_LABEL = (
    r"(?:update|correction|note|decision|decided|reminder|fyi|edit)\s*:|(?:as of|since|effective|starting) [^,]{1,30},"
)
_REASON = r",? because (?!of\b)|, (?:which|since|so|as|[a-z]+(?:ed|en) (?:for|because|after)) | [—–] "
_REPLACED = r"\breplaced (?:\S+ ){1,3}?with "
_SHORTEST = 3


def statement(reading: Reading) -> Reading:
    """ "Update: the timeout is 60 s because the upstream is slow" states that the timeout is 60 s."""
    text = reading.text
    if text.isascii() and not any(sign in text for sign in (",", ":", "because", "replaced")):
        return reading
    text = re.sub(_REPLACED, "use ", text)
    if lead := re.match(_LABEL, text, re.I):
        text = text[lead.end() :].lstrip()
    if tail := re.search(_REASON, text):
        text = text[: tail.start()]
    return read(text) if text != reading.text and len(text.split()) >= _SHORTEST else reading
