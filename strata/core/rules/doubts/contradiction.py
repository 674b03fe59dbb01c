"""Doubt of the sides of an open contradiction, and of an entry whose duplicate was buried on another branch."""

from __future__ import annotations

from typing import TYPE_CHECKING

from strata.core.model.doubt import Doubt
from strata.core.model.entry import Entry
from strata.core.rules.doubts.kind import DoubtKind, Remedy
from strata.core.text.display import command

if TYPE_CHECKING:
    from strata.core.rules.view import View


def _detect(view: View, entry: Entry) -> list[Doubt]:
    folded = view.with_duplicates(entry)
    causes = [each for each in folded[1:] if view.is_buried(each)] + [
        other
        for side in folded
        for other in view.linking(side.key, "related")
        if other.category == "contradiction" != entry.category
        and other.status != "settled"
        and view.phase(other) == "current"
    ]
    return [Doubt("contradiction", (each.id,), 1) for each in causes]


def _buried_duplicate(view: View, doubt: Doubt) -> Entry | None:
    other = view.entry(doubt.chain[0])
    return other if other and other.merged_into else None


def _describe(view: View, entry: Entry, doubt: Doubt) -> str:
    if duplicate := _buried_duplicate(view, doubt):
        return f"{doubt.chain[0]} was merged into it as a duplicate, but was also buried as {duplicate.status}"
    return f"one side of the open contradiction {doubt.chain[0]}"


def _remedies(view: View, entry: Entry, doubt: Doubt) -> list[Remedy]:
    first = doubt.chain[0]
    if duplicate := _buried_duplicate(view, doubt):
        reason = duplicate.reason or f"Its duplicate {first} was buried"
        return [
            (command("bury", entry.id, "--as", duplicate.status, "--reason", reason), "if the burial was right"),
            (command("revive", first, "--reason", f"{entry.id} still holds"), "if it was not"),
        ]
    return [
        (command("confirm", first, "--status", "settled"), "once it is settled, and any wrong side is buried"),
        (command("bury", entry.id, "--reason", f"Lost in {first}"), "if this side is wrong"),
    ]


KIND = DoubtKind("contradiction", _detect, _describe, _remedies, "is contradicted")
