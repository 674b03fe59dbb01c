"""Doubt of the sides of a fork: two live successors of one entry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from strata.core.model.doubt import Doubt
from strata.core.model.entry import Entry
from strata.core.rules.doubts.kind import MAX_CHAIN, DoubtKind, Remedy
from strata.core.text.display import command

if TYPE_CHECKING:
    from strata.core.rules.view import View


def _detect(view: View, entry: Entry) -> list[Doubt]:
    return [Doubt("fork", (*(s.id for s in sides[: MAX_CHAIN - 1]), name), 1) for name, sides in view.forks(entry)]


def _describe(view: View, entry: Entry, doubt: Doubt) -> str:
    return f"fork: {doubt.chain[-1]} was also replaced by {', '.join(doubt.chain[:-1])}"


def _remedies(view: View, entry: Entry, doubt: Doubt) -> list[Remedy]:
    first, root = doubt.chain[0], doubt.chain[-1]
    sides = sorted([entry.id, *doubt.chain[:-1]])
    every = [word for new in view.successors(view.resolve(root)) for word in ("--by", new.id)]
    split = (command("supersede", root, *every), f"if {' and '.join(sides)} each replace a part")
    forked = view.entry(root)
    return [
        (_give_way(view, first, entry.id), f"if {entry.id} is right"),
        (_give_way(view, entry.id, first), f"if {first} is right"),
        *([] if forked and forked.merged_into else [split]),
    ]


def _give_way(view: View, loser: str, winner: str) -> str:
    """A side of a fork whose own replacement is scheduled cannot be superseded again."""
    if view.successors(view.resolve(loser)):
        return command("bury", loser, "--as", "disproven", "--reason", f"{winner} is right")
    return command("supersede", loser, "--by", winner)


KIND = DoubtKind("fork", _detect, _describe, _remedies, "is one side of a fork")
