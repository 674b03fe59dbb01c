"""Doubt in words, and the commands that settle it."""

from __future__ import annotations

from strata.core.model.doubt import Doubt
from strata.core.model.entry import Entry
from strata.core.rules.doubts.kind import Remedy
from strata.core.rules.view import View


def describe(view: View, entry: Entry, doubt: Doubt) -> str:
    """One line that names the cause."""
    return view.kind_of(doubt).describe(view, entry, doubt)


def remedies(view: View, entry: Entry, doubt: Doubt) -> list[Remedy]:
    """Commands that settle the doubt, the likeliest first, each with the case in which it is right."""
    return view.kind_of(doubt).remedies(view, entry, doubt)
