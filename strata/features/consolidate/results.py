"""What `consolidate` and `scan` return."""

from __future__ import annotations

from typing import Any, TypedDict


class Choice(TypedDict):
    command: str
    when: str


class Item(TypedDict):
    """A proposal as the public sees it. `command` is that of the first choice, and `claims` go with `ids`."""

    kind: str
    ids: list[str]
    why: str
    command: str
    claims: list[str]
    choices: list[Choice]
    safe: bool


class ApplyDetails(TypedDict):
    applied: list[Item]


class Queue(TypedDict):
    """`groups` is the same queue as `proposals`, with like items joined."""

    proposals: list[Item]
    groups: list[Item]
    warnings: list[str]


class Match(TypedDict):
    """A line that restates a dead claim. `entry` is the JSON of the dead entry."""

    path: str
    line: int
    text: str
    id: str
    headstone: str
    entry: dict[str, Any]


class Scan(TypedDict):
    matches: list[Match]
