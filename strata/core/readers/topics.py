"""Topics from headings: the subjects that they name, without numbering, stress and words for kinds of text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from strata.core.readers.prose import SMALL_WORDS, word_set, words

# Words that head a section without naming its subject.
GENERIC = word_set("""
    a about additional agent agents ai and assistant assistants basic best claude code coding common context
    conventions copilot core critical cursor cursorrules details development example examples file for gemini
    general global guidance guide guidelines important index info information instructions introduction key main
    md memory misc miscellaneous note notes other our overview points practices principles project quick
    reference repo repository rule rules standards summary the this tips
""")
# These are dropped from beside a subject. The other generic words stay in one: "code style", "memory layout".
_FILLER = word_set("""
    additional basic best common considerations conventions core critical details essential example examples general
    guidance guide guidelines important key main mandatory note notes optional other our overview practices principles
    quick reference required requirements rule rules standards summary the tips useful
""")
_NUMBERING = re.compile(
    r"^\W*(?:(?i:step|phase|part|rule|section|stage|appendix) )?(?:\d+(?:\.\d+)*[a-z]?|[A-Z])(?:[.:)]| [—–-]) "
)
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|\s[—–-]\s.*|\.mdc?\b")
# A heading with one of these is a clause or a verdict.
_CLAUSE = (SMALL_WORDS - {"the", "our", "and"}) | word_set("""
    after always avoid bad before don dont done during ever first good must never no not only what where which who why
""")
_MOST_WORDS = 3


def topics_in(headings: Iterable[str]) -> list[str]:
    found = []
    for heading in headings:
        named = _ASIDE.sub("", re.sub(r"^\d+(\.\d+)* ", "", _NUMBERING.sub("", heading, count=1)))
        parts = [words(part) for part in re.split(r",? (?:and|&) | ?[&,:] ?| [/+] ", named, flags=re.I)]
        if any(_CLAUSE.intersection(part) for part in parts):
            continue
        for part in parts:
            kept = [word for word in part if word not in _FILLER]
            if len(kept) <= _MOST_WORDS and any(word not in GENERIC and not word[0].isdigit() for word in kept):
                found.append("-".join(kept)[:48])
    return list(dict.fromkeys(found))
