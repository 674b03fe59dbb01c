"""Doubt of a live entry that says what a dead one said, or was written over its own burial."""

from __future__ import annotations

from typing import TYPE_CHECKING

from strata.core.model.doubt import Doubt
from strata.core.model.entry import NEVER_TRUE, Entry
from strata.core.rules.doubts.kind import DoubtKind, Remedy
from strata.core.text.display import command, one_line

if TYPE_CHECKING:
    from strata.core.rules.view import View


def _detect(view: View, entry: Entry) -> list[Doubt]:
    if view.overwritten(entry):
        return [Doubt("dead-claim", (entry.id,), 0)]
    return [Doubt("dead-claim", (dead.id,), 1) for dead in view.dead_repeats(entry)[:1]]


def _describe(view: View, entry: Entry, doubt: Doubt) -> str:
    if buried := view.overwritten(entry):
        words, reason = f"its file was written over after it was buried as {buried.status}", buried.reason
    else:
        dead = view.require(doubt.chain[0])
        now = "".join(f", now {each.id}" for each in view.live_ends(dead)[:1])
        words, reason = f"says the same as {dead.id}, which is dead ({view.fate(dead)}{now})", view.reason(dead)
    return f"{words}: {one_line(reason, 200)}" if reason else words


def _remedies(view: View, entry: Entry, doubt: Doubt) -> list[Remedy]:
    if view.overwritten(entry):
        return [
            (command("commit", entry.id), "to put the burial back"),
            (command("revive", entry.id, "--reason", "It is true again"), "after that, if it is true again"),
        ]
    dead = view.require(doubt.chain[0])
    reason = one_line(view.reason(dead) or f"The same claim as {dead.id}", 200)
    successors = [word for each in view.live_ends(dead) for word in ("--by", each.id)]
    status = dead.status if dead.status in NEVER_TRUE else "retired"
    if successors and status == "retired" and not view.successors(entry.key):
        end = command("supersede", entry.id, *successors, "--reason", reason)
    else:
        end = command("bury", entry.id, "--as", status, "--reason", reason)
    return [(end, "if it is as dead"), (command("confirm", entry.id, "--despite", dead.id), "if it is true again")]


KIND = DoubtKind("dead-claim", _detect, _describe, _remedies, "repeats a dead claim")
