"""Doubt of an entry that someone marked as over, in words that are not the format's: see `format.end_marks`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from strata.core.model.doubt import Doubt
from strata.core.model.entry import Entry
from strata.core.rules.doubts.kind import DoubtKind, Remedy
from strata.core.rules.timeline import start, takes_effect
from strata.core.text.display import command, one_line

if TYPE_CHECKING:
    from strata.core.rules.view import View


def _replacers(view: View, entry: Entry) -> list[Entry]:
    """The entries that name this one under a key such as `replaces`, and are no successors of it."""
    holders = view.holders(entry.key, "said-replaced")
    if not holders:
        return []
    named = [each for each in map(view.entry, sorted(set(holders))) if each and each.mount == entry.mount]
    settled = {entry.key, *map(view.resolve, (*entry.despite, *view.successor_ids(entry.key)))}
    return [each for each in named if each.key not in settled and takes_effect(each) and not each.dropped]


def marked_days(view: View, entry: Entry) -> list[str]:
    """The day from which each mark counts; empty for one that counts on any day."""
    return [*entry.end_marks.values(), *(start(each) or "" for each in _replacers(view, entry))]


def _marks(view: View, entry: Entry) -> list[str]:
    return [words for words, day in entry.end_marks.items() if day <= view.day]


def _detect(view: View, entry: Entry) -> list[Doubt]:
    doubts = [Doubt("marked", (each.id,), 1) for each in _replacers(view, entry) if (start(each) or "") <= view.day]
    return [*doubts, Doubt("marked", (entry.id,), 0)] if entry.end_marks and _marks(view, entry) else doubts


def _describe(view: View, entry: Entry, doubt: Doubt) -> str:
    if doubt.depth:
        return f"{doubt.chain[0]} says that it replaces this, but not with `supersedes`"
    return f"marked as over, but never buried: {one_line(_marks(view, entry)[0])}"


def _remedies(view: View, entry: Entry, doubt: Doubt) -> list[Remedy]:
    if doubt.depth:
        return [
            (command("supersede", entry.id, "--by", doubt.chain[0]), "if it does"),
            (command("confirm", entry.id, "--despite", doubt.chain[0]), "if both hold"),
        ]
    when = f"if it is over; if not, take the mark out of {one_line(entry.path)}"
    if by := [word for name in entry.said_successors if (new := view.entry(name)) for word in ("--by", new.id)]:
        return [(command("supersede", entry.id, *by), when)]
    mark = _marks(view, entry)[0]
    day = entry.end_marks[mark]
    until = ("--valid-until", day) if day > (entry.valid_from or "") else ()
    return [(command("bury", entry.id, "--as", "retired", *until, "--reason", f"Marked as over: {mark}"), when)]


KIND = DoubtKind("marked", _detect, _describe, _remedies, "is marked as over")
