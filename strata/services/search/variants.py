"""Terms of the store that a query's word may stand for: longer, shorter or mistyped."""

from __future__ import annotations

from strata.services.search.query import TELLING, Word, weight_of
from strata.services.search.results import Searchable

_MOST = 4


def variants(index: Searchable, word: Word, count: int) -> list[str]:
    """`auth` finds `authentication`, `configuration` finds `config`, and `invocie` finds `invoice`.

    `count` is the number of entries that hold the word itself.
    """
    term = word.term
    if len(term) < 4 or not term.isalpha() or word.weight < TELLING:
        return []
    found = [other for other in index.completions(term, 4 * _MOST) if other.isalpha()]
    shorter = (term[:end] for end in range(max(4, len(term) // 2), len(term)))
    found += [other for other in shorter if weight_of(other) >= TELLING and index.frequency(other)]
    if not found and not count and len(term) > 4 and word.weight == 1 and not word.name:
        found = [other for other in index.completions(term[:3], 200) if _one_slip(term, other)]
    return sorted(found, key=lambda other: abs(len(other) - len(term)))[:_MOST]


def _one_slip(typed: str, meant: str) -> bool:
    """A letter dropped, added or swapped. A letter replaced too often makes another word."""
    at = next((at for at, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant)))
    a, b = typed[at:], meant[at:]
    # The stemmer cuts a right spelling shorter than a wrong one, so an ending may be left over.
    swapped = len(b) > 0 and (a[1::-1] + a[2:]).startswith(b) and len(a) - len(b) < 2
    return len(meant) > 4 and (a[1:] == b or a == b[1:] or swapped)
