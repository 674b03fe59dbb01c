"""What a reader hands to the engine."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LINKS = ("supersedes", "superseded-by", "depends-on", "related")
# The key for the headings or the title under which a claim stands in its source.
CONTEXT = "origin-context"
# Joins the keys of one `depends-on` item that needs any one of them.
ALTERNATIVE = "\0"
# Raise it when an unchanged source is read into other claims, so that a re-import amends them.
READER_VERSION = "2"
NOTICE_KINDS = ("skipped", "unresolved", "guessed", "masked", "kept", "removed")


@dataclass
class Item:
    """One entry to be.

    `key` names the item within its harvest, and `links` (by front-matter key) point at such keys. `id` is a wish,
    which the engine makes unique. `fields` holds any other front matter, the format's own or foreign. `essence` is
    the source's own wording: while it stays the same, a different claim is a new phrasing and not a new belief.
    """

    key: str
    origin: str
    id: str
    claim: str
    category: str
    source: str
    status: str = "assumed"
    body: str = ""
    # The first and last line of the source that the item was read from, counted from 1.
    line: int | None = None
    end_line: int | None = None
    valid_from: str | None = None
    valid_until: str | None = None
    reason: str | None = None
    # The reason to give if the item turns out to be superseded and has none of its own.
    objection: str | None = None
    topics: list[str] = field(default_factory=list)
    links: dict[str, list[str]] = field(default_factory=lambda: {kind: [] for kind in LINKS})
    fields: dict[str, Any] = field(default_factory=dict)
    essence: str = ""
    # The source's text that the item was read from, with the headings above it. It is never stored.
    passage: str = ""

    def link(self, kind: str, key: str) -> None:
        if key != self.key and key not in self.links[kind]:
            self.links[kind].append(key)


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, and where. `kind` is one of `NOTICE_KINDS`; `id` names an entry."""

    kind: str
    origin: str
    message: str
    line: int | None = None
    command: str | None = None
    id: str | None = None


@dataclass(frozen=True)
class Folder:
    """Where a set comes from. Of all this, only `name` and `prefix` are ever written down."""

    root: Path
    name: str
    # What stands before an origin in `source`, so that a reader in the store's repository can open the file.
    prefix: str = ""
    # The name was made from folder names, so another folder may share it and a second clone may not.
    guessed: bool = False


@dataclass
class Harvest:
    """Everything read from one set. With `many`, a file holds many items, which are told apart by their wording."""

    folder: Folder
    many: bool = False
    items: list[Item] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    # Origins that were read in full: what the store has from them and the harvest lacks was removed.
    read: set[str] = field(default_factory=set)
    # Every path that the result depends on: files read, folders listed, and paths that were only looked for.
    watched: set[Path] = field(default_factory=set)
    # Why a file or folder could not be read, by origin.
    unreadable: dict[str, str] = field(default_factory=dict)

    def note(self, kind: str, origin: str, message: str, line: int | None = None) -> None:
        self.notices.append(Notice(kind, origin, message, line))

    def cannot_read(self, origin: str, why: str) -> None:
        self.unreadable[origin] = why
        self.note("skipped", origin, why)
