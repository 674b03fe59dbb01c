"""What a wiki and an OKF bundle share: a page for each entry, links between pages, and the story by date."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote

from strata.core.model.entry import MAX_CLAIM, Entry, key_of
from strata.core.rules.history import in_order
from strata.core.text import secrets
from strata.core.text.display import visible
from strata.features.exporting.markup import inline, shown
from strata.features.exporting.standing import Standings

_RESERVED = re.compile(r"(?i)(index|log|con|prn|aux|nul|com\d|lpt\d)(\..*)?")


class Happening(NamedTuple):
    """`status` is the one that the act set, if it set one."""

    at: str
    act: str
    entry: Entry
    by: str | None
    status: str | None
    note: str | None


class Pages:
    """Pages lie as entries do, in a folder for each category, so that links from one body to another go on working."""

    def __init__(self, standings: Standings) -> None:
        self.standings, self.view = standings, standings.view
        self.paths: dict[str, str] = {}
        taken: set[str] = set()
        # A name that had to be changed gives way to the entry that really has it.
        for entry in sorted(standings.entries, key=lambda entry: _file_name(entry.id) != entry.id):
            stem = path = f"{_file_name(entry.category)}/{_file_name(entry.id)}"
            number = 1
            while key_of(path) in taken:
                number += 1
                path = f"{stem}-{number}"
            taken.add(key_of(path))
            self.paths[entry.key] = f"{path}.md"

    def address(self, entry: Entry, here: Entry | None = None) -> str | None:
        """From the page of `here`, or from the top. A mounted entry has no page."""
        path = self.paths.get(entry.key)
        return quote(posixpath.join(".." if here else "", path)) if path else None

    def link(self, entry: Entry, here: Entry | None = None) -> str:
        address = self.address(entry, here)
        return f"[{inline(entry.id, 160)}]({address})" if address else inline(entry.id, 160)

    def mention(self, entry: Entry, here: Entry | None = None) -> str:
        """A claim never appears without its standing."""
        believed = "was believed: " * (self.view.phase(entry) == "dead")
        return f"{self.link(entry, here)} ({self.standings.label(entry)}): {believed}{inline(entry.claim, MAX_CLAIM)}"

    def caveats(self, entry: Entry, here: Entry | None = None) -> list[str]:
        """Why an entry is not simply true: its headstone, its doubts, or its schedule."""
        standings, phase = self.standings, self.view.phase(entry)
        lines = [f"Doubt: {inline(doubt)}" for doubt in standings.doubts(entry)[:5]]
        if phase != "current" or self.view.end(entry):
            period = standings.period(entry)
            lines += [period.capitalize() if phase == "dead" else f"Holds {period}"] if period else []
        if phase == "dead":
            lines.append(
                f"{'Why it was dropped' if entry.dropped else 'Why it died'}: {inline(standings.reason(entry), 600)}"
            )
        words = "Replaced by" if phase == "dead" else "Will be replaced by"
        return [*lines, *(f"{words} {self.mention(new, here)}" for new in standings.replacements(entry))]

    def happenings(self) -> list[Happening]:
        """Oldest first. They come from the files and not from Git, so a rebase or a shallow clone changes nothing."""
        found = []
        for entry in self.standings.entries:
            if entry.recorded_at:
                found.append(Happening(entry.recorded_at, "file", entry, entry.recorded_by, None, None))
            for event in in_order(entry.history):
                note = event.note or event.set.get("reason")
                found.append(Happening(event.at, event.act, entry, event.by, event.set.get("status"), note))
        return sorted(found, key=lambda each: (each.at, each.act != "file", each.entry.key))


def body_of(entry: Entry) -> str:
    return secrets.mask(visible(entry.body), likely=False)


def _file_name(name: str) -> str:
    safe = re.sub(r"""[\\/:*?"<>|#^\[\]%\s]+""", "-", shown(name)).encode()[:180].decode("utf-8", "ignore").strip(".-")
    return f"entry-{safe}".rstrip("-") if not safe or _RESERVED.fullmatch(safe) else safe
