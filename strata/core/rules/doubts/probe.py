"""Doubt of an entry whose latest probe failed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from strata.core.model.doubt import Doubt
from strata.core.model.entry import Entry
from strata.core.rules.doubts.kind import DoubtKind, Remedy
from strata.core.text.display import command, one_line

if TYPE_CHECKING:
    from strata.core.rules.view import View


def _detect(view: View, entry: Entry) -> list[Doubt]:
    return [Doubt("probe", (entry.id,), 0)] if view.failed_receipts(entry) else []


def _describe(view: View, entry: Entry, doubt: Doubt) -> str:
    receipt = view.failed_receipts(entry)[-1]
    observed = one_line(receipt.observed, 100)
    return f"its probe failed on {receipt.record.recorded_at[:10]}" + (f": {observed}" if observed else "")


def _remedies(view: View, entry: Entry, doubt: Doubt) -> list[Remedy]:
    return [
        (command("verify", entry.id), "once the world or the probe is put right"),
        (command("bury", entry.id, "--as", "retired", "--reason", "Its probe failed"), "if the world has moved on"),
    ]


KIND = DoubtKind("probe", _detect, _describe, _remedies, "failed its probe")
