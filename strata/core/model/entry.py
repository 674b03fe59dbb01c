"""What the files say: entries, their history, journal records, and the vocabulary.

Days are `YYYY-MM-DD` and instants `YYYY-MM-DDTHH:MM:SSZ`, held as text, which sorts in time order.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias

FORMAT = 1
MAX_CLAIM = 300

CATEGORIES: Mapping[str, str] = {
    "definition": "DEF",
    "decision": "DEC",
    "finding": "FIN",
    "observation": "OBS",
    "hypothesis": "HYP",
    "assumption": "ASM",
    "question": "QUE",
    "contradiction": "CON",
    "negative-knowledge": "NEG",
    "risk": "RSK",
    "convention": "CNV",
    "context": "CTX",
    "procedure": "PRO",
    "commitment": "COM",
}
LIVE_STATUSES = ("settled", "assumed", "open")
DEAD_STATUSES = ("superseded", "retired", "disproven", "rejected")
STATUSES = LIVE_STATUSES + DEAD_STATUSES
NEVER_TRUE = ("disproven", "rejected")
STANDINGS = ("live", "doubt", "upcoming", "dead")
RECORD_FOLDERS = ("journal", "inbox")

# Front matter as it is read: every scalar is text.
Value: TypeAlias = "str | Sequence[Value] | Mapping[str, Value]"
NOTHING: Mapping[str, Any] = MappingProxyType({})


def key_of(name: str) -> str:
    """The form in which IDs are compared: without regard to case or to how accents are encoded."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


def alternatives(premise: str) -> list[str]:
    """The IDs in one item of `depends-on`: `B or C` needs one of the two."""
    return premise.split(" or ")


class Event(NamedTuple):
    """One history line. `was` and `set` go by front-matter key; a key missing from `was` was empty."""

    at: str
    act: str
    by: str | None = None
    was: Mapping[str, Any] = NOTHING
    set: Mapping[str, Any] = NOTHING
    note: str | None = None


class Followed(NamedTuple):
    """Where a followed entry stands in the project's own document. `path` is relative to the repository."""

    path: str
    line: int
    end_line: int


class Entry(NamedTuple):
    """One entry as its file states it. Whether it holds is not here: ask a `View`."""

    id: str
    path: str
    claim: str
    category: str
    status: str = "assumed"
    body: str = ""
    source: str | None = None
    valid_from: str | None = None
    valid_until: str | None = None
    recorded_at: str | None = None
    recorded_by: str | None = None
    topics: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    merged_into: str | None = None
    split: bool = False
    reason: str | None = None
    evidence: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    applies_to: tuple[str, ...] = ()
    confidence: str | None = None
    core: bool = False
    verified_at: str | None = None
    review_by: str | None = None
    probes: tuple[Mapping[str, Value], ...] = ()
    origin: str | None = None
    origin_set: str | None = None
    claim_hash: str | None = None
    history: tuple[Event, ...] = ()
    # Keys that the format does not name, lower-cased and with `-` for `_`.
    extra: Mapping[str, Value] = NOTHING
    # The claim no longer matches `claim-hash`.
    reworded: bool = False
    # Another file with the same ID, if there is one.
    twin: str | None = None
    # The name of the mount that it comes from; None if it is this store's own.
    mount: str | None = None
    # Set if its text is read in place from one of the project's documents.
    followed: Followed | None = None
    # Signs that it is over in other words than the format's, each with the day from which it counts.
    end_marks: Mapping[str, str] = NOTHING
    # The IDs under keys such as `replaces` and `replaced-by`, which end nothing.
    said_replaced: tuple[str, ...] = ()
    said_successors: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        name = self.id
        return name.lower() if name.isascii() else key_of(name)

    @property
    def context(self) -> str:
        """The title or headings under which the claim stands in its source. It is no part of the claim."""
        found = self.extra.get("origin-context")
        return found if isinstance(found, str) else ""

    @property
    def dropped(self) -> bool:
        """Retired as noise, or because its source no longer has it: nothing says that it stopped being true."""
        return self.status == "retired" and str(self.extra.get("dropped")).lower() in ("true", "yes")

    @property
    def despite(self) -> tuple[str, ...]:
        """The IDs of the entries against whose word this one is held to be true."""
        found = self.extra.get("despite") or ()
        names = (name.strip("[] ") for name in (found.split(",") if isinstance(found, str) else map(str, found)))
        return tuple(f"{self.mount}:{name}" if self.mount and ":" not in name else name for name in names)

    def field(self, name: str) -> Any:
        """The value of a front-matter key, known or not."""
        attribute = ATTRIBUTES.get(name)
        return getattr(self, attribute) if attribute else self.extra.get(name)


_NOT_KEYS = (
    "id",
    "path",
    "body",
    "extra",
    "reworded",
    "twin",
    "mount",
    "followed",
    "end_marks",
    "said_replaced",
    "said_successors",
)
# Front-matter key to attribute. `claim` counts as a key, since history records amendments under it.
ATTRIBUTES: Mapping[str, str] = {name.replace("_", "-"): name for name in Entry._fields if name not in _NOT_KEYS}
LIST_KEYS = ("topics", "supersedes", "superseded-by", "depends-on", "related", "evidence", "aliases", "applies-to")
LINK_KEYS = ("supersedes", "superseded-by", "depends-on", "related", "merged-into")


def link_targets(value: str | Sequence[str] | None) -> list[str]:
    """Every ID named by the value of a link key."""
    items = [value] if isinstance(value, str) else value or ()
    return [name for item in items for name in alternatives(item)]


class Record(NamedTuple):
    """A file of `journal/` or `inbox/`. `fields` holds the keys of its own kind."""

    id: str
    path: str
    kind: str
    recorded_at: str
    recorded_by: str | None = None
    about: tuple[str, ...] = ()
    follows: tuple[str, ...] = ()
    fields: Mapping[str, Value] = NOTHING
    body: str = ""


class Unreadable(NamedTuple):
    """A file that could not be read, and the entries that it seems to supersede."""

    id: str
    path: str
    code: str
    line: int
    message: str
    hint: str
    supersedes: tuple[str, ...] = ()
    mount: str | None = None
