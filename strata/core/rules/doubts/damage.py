"""Doubt that comes of a file: a second one with the ID, or an unreadable or reworded successor or premise."""

from __future__ import annotations

from typing import TYPE_CHECKING

from strata.core.model.doubt import Doubt
from strata.core.model.entry import Entry
from strata.core.rules.doubts import premise
from strata.core.rules.doubts.kind import DoubtKind, Remedy
from strata.core.text.display import command, one_line

if TYPE_CHECKING:
    from strata.core.rules.view import View


def _detect(view: View, entry: Entry) -> list[Doubt]:
    doubts = [Doubt("damage", (each.id,), 1) for each in view.broken_successors(entry.key)]
    return [*doubts, Doubt("damage", (entry.id,), 0)] if entry.twin else doubts


def _describe(view: View, entry: Entry, doubt: Doubt) -> str:
    if doubt.depth == 0:
        return f"two files have this ID: {one_line(entry.path)} and {one_line(entry.twin or '')}"
    if doubt.chain[0] in (each.id for each in view.broken_successors(entry.key)):
        return f"{doubt.chain[0]} says that it replaces this, but cannot be read"
    return premise.KIND.describe(view, entry, doubt)


def _remedies(view: View, entry: Entry, doubt: Doubt) -> list[Remedy]:
    cause = view.entry(doubt.chain[0])
    if cause and cause.reworded:
        return [(command("commit"), "to record the new wording as a supersession (--amend for a typo)")]
    return [(command("check"), "to see what is wrong with the file")]


KIND = DoubtKind("damage", _detect, _describe, _remedies)
