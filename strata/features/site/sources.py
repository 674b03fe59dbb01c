"""A page for each followed document, with numbered lines, so that an entry can link to its own line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from strata.core.checkout import relative_path
from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.text import secrets
from strata.core.text.decoding import read_text
from strata.features.site.cards import Card, SiteView


class SourceLine(NamedTuple):
    """`cards` are the entries that begin on this line."""

    number: int
    text: str
    cards: list[Card]


def followed_files(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    found = defaultdict(list)
    for entry in entries:
        if entry.followed:
            found[entry.followed.path].append(entry)
    return dict(found)


def source_lines(view: SiteView, top: Path, path: str, entries: Sequence[Entry]) -> list[SourceLine]:
    """There are none if the file cannot be read just now. Credentials are left out: a site is handed round."""
    try:
        text = read_text(top / path) if relative_path(top, top / path) else ""
    except StrataError:
        text = ""
    starting = defaultdict(list)
    for entry in entries:
        starting[entry.followed.line if entry.followed else 0].append(view.card(entry.id))
    lines = _masked_lines(text.removesuffix("\n")) if text else []
    return [SourceLine(number, line, starting[number]) for number, line in enumerate(lines, 1)]


def _masked_lines(text: str) -> list[str]:
    """A private key spans lines, and the lines below it must keep their numbers."""
    lines, masked = text.split("\n"), secrets.mask(text).split("\n")
    if len(masked) == len(lines):
        return masked
    from difflib import SequenceMatcher

    kept = [secrets.MASK] * len(lines)
    for start, _, length in SequenceMatcher(None, lines, masked, autojunk=False).get_matching_blocks():
        kept[start : start + length] = lines[start : start + length]
    return kept
