"""What a briefing is asked for."""

from __future__ import annotations

from collections.abc import Set
from pathlib import Path
from typing import NamedTuple

SECTIONS = ("core", "goals", "note", "current", "upcoming", "doubt", "failures", "headstones")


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

    @property
    def is_topical(self) -> bool:
        return bool(self.topic.strip() or self.paths)
