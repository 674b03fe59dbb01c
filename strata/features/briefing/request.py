"""What a briefing is asked for."""

from __future__ import annotations

from collections.abc import Callable, Set
from pathlib import Path
from typing import NamedTuple

from strata.core.model.entry import Entry

SECTIONS = (
    "core",
    "goals",
    "note",
    "map",
    "recent",
    "current",
    "upcoming",
    "doubt",
    "failures",
    "branches",
    "headstones",
)


class Request(NamedTuple):
    """`paths` are relative to the repository. The fields after `thread` serve the hooks and the self-test."""

    topic: str = ""
    budget: int | None = None
    paths: tuple[str, ...] = ()
    template: Path | None = None
    thread: str | None = None
    # A second limit beside the budget, in bytes of UTF-8.
    max_bytes: int | None = None
    # Keys of dead entries that come before everything else, because the reader is about to revive them.
    lead: tuple[str, ...] = ()
    # Keys of matches that the reader has just been told, and that count as shown.
    told: Set[str] = frozenset()
    # Which of the parts that do not depend on the topic are given.
    parts: tuple[str, ...] = ("core", "goals", "note")
    # Whether the topic is repeated in the text. A prompt is not.
    echo: bool = True
    # Keys of matches that the caller has found and ranked, best first. They follow `lead`.
    keys: tuple[str, ...] = ()
    # The highest level of detail that a card may reach; 0 is the barest.
    detail: int | None = None
    # The words to find other branches' lessons by, if not the topic. `told` may hold a lesson's key too.
    lessons_for: str = ""
    # Entries that the reader has anyway. They are neither core nor matches, and do not count as left out.
    hidden: Callable[[Entry], bool] | None = None

    @property
    def is_topical(self) -> bool:
        return bool(self.topic.strip() or self.paths or self.keys)
