"""Small words that belong to a name, and so do none of their usual work: "Do Not Disturb", "Sign In With Apple"."""

from __future__ import annotations

from collections.abc import Sequence

from strata.core.claims.grammar import SMALL_WORDS
from strata.core.claims.tokens import listed

Piece = tuple[str, str, int, int]  # in small letters, as typed, start, end

# A heading in title case leaves these small too, so they are no sign of ordinary prose.
_MINOR = frozenset(listed("a an the of in on at to for by with from as and or but per via vs into than not 's"))
_DENYING = ("do", "not", "never", "no")
_SENTENCE_OPENS_AFTER = frozenset('.!?:;|(—–-*_>"“[]`')


def title_words(text: str, pieces: Sequence[Piece]) -> set[int]:
    """The places of the small words that have a capital where ordinary prose would give them none."""
    small = [at for at, piece in enumerate(pieces) if piece[1].istitle() and piece[0] in SMALL_WORDS]
    if not small or small == [0]:
        return set()
    if not any(typed.islower() and word not in _MINOR for word, typed, _, _ in pieces):
        return set()
    found = {at for at in small if at and _is_inside(text, pieces, at)}
    run = next((at for at, piece in enumerate(pieces) if not piece[1][0].isupper() and piece[0] != "not"), 0)
    if any(at < run and pieces[at][0] != "i" for at in found):
        found.update(at for at in range(run) if pieces[at][0] in SMALL_WORDS and (at or pieces[0][0] != "the"))
    # "The" comes and goes before a name, and "A" and "May" have rules of their own.
    return {
        at for at in found if pieces[at][0] not in ("the", "a") and (pieces[at][0] != "may" or _is_named(pieces, at))
    }


def _is_inside(text: str, pieces: Sequence[Piece], at: int) -> bool:
    word, _, start, _ = pieces[at]
    before = text[max(start - 4, 0) : start].rstrip()
    if not before or before[-1] in _SENTENCE_OPENS_AFTER:
        return False
    if word in _DENYING:
        # An order takes capitals for emphasis: "Do Not deploy", "Rule 3 Never deploy".
        then = next((piece for piece in pieces[at + 1 : at + 4] if piece[0] not in _DENYING), None)
        return then is not None and (then[1].istitle() or then[0] in ("is", "was"))
    last = pieces[at - 1]
    return word != "i" or (last[1].istitle() and last[0] not in SMALL_WORDS and not last[0].endswith(("day", "ly")))


def _is_named(pieces: Sequence[Piece], at: int) -> bool:
    near = pieces[max(at - 1, 0) : at + 2]
    return any(typed.istitle() and word not in SMALL_WORDS for word, typed, _, _ in near)
