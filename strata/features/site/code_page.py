"""The page of what the code has made doubtful, by the file that changed and the commit that changed it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from strata.core.model.entry import Entry
from strata.core.rules.doubts.code import Breakage, what_changed
from strata.features.site.cards import SiteView
from strata.features.site.entry_page import settling
from strata.features.site.overview import Noted


class Cause(NamedTuple):
    """One change to one file. Without a `commit` it is uncommitted if `pending`, or else history does not reach it."""

    file: str
    commit: str
    subject: str
    pending: bool


def by_cause(view: SiteView, entries: Sequence[Entry]) -> list[tuple[Cause, Noted]]:
    """In order of file and commit. An entry stands under each change that broke it."""
    found: dict[tuple[Cause, str], list[Breakage]] = defaultdict(list)
    for entry in entries:
        for each in view.breakages(entry):
            found[Cause(each.witness, each.commit or "", each.subject or "", each.pending), entry.key].append(each)
    items = []
    for (cause, key), breakages in sorted(found.items(), key=lambda item: item[0]):
        notes = [what_changed(each._replace(commit=None, pending=False)) for each in breakages]
        items.append((cause, Noted(view.card(key), notes, settling(view, view.require(key))[:1])))
    return items
