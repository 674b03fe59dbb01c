"""Doubt of an entry whose premise is dead, missing or itself in doubt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from strata.core.model.doubt import Doubt
from strata.core.model.entry import Entry, Unreadable, alternatives
from strata.core.rules.doubts.kind import DoubtKind, Remedy
from strata.core.text.display import command

if TYPE_CHECKING:
    from strata.core.rules.view import View


def _detect(view: View, entry: Entry) -> list[Doubt]:
    """This doubt never starts at the entry: `rules.support` spreads it from the causes of the other kinds."""
    return []


def _describe(view: View, entry: Entry, doubt: Doubt) -> str:
    first, root = doubt.chain[0], doubt.chain[-1]
    chain = list(doubt.chain) if doubt.depth <= 4 else [first, f"({doubt.depth - 2} more)", root]
    return f"rests on {' -> '.join(chain)}, which {_trouble(view, root)}"


def _trouble(view: View, name: str) -> str:
    root = view.entry(name)
    if root is None:
        return "cannot be read" if isinstance(view.catalog.get(view.resolve(name)), Unreadable) else "is missing"
    if view.phase(root) == "dead" and root.dropped:
        return "was dropped"
    if view.phase(root) == "dead":
        ends = [each.id for each in view.live_ends(root)]
        return f"is dead ({view.fate(root)}" + (f", now {', '.join(ends[:3])})" if ends else ")")
    if root.reworded:
        return "was reworded by hand"
    for doubt in view.doubts(root):
        if (kind := view.kind_of(doubt)).as_premise:
            return f"{kind.as_premise}: {kind.describe(view, root, doubt)}" if doubt.anchor else kind.as_premise
    return "is in doubt"


def _remedies(view: View, entry: Entry, doubt: Doubt) -> list[Remedy]:
    first, root = doubt.chain[0], doubt.chain[-1]
    bury = (
        command("bury", entry.id, "--as", "retired", "--reason", f"Rested on {root}"),
        "if it fell with its premise",
    )
    if doubt.depth > 1 or ((premise := view.entry(first)) and view.phase(premise) != "dead"):
        nearest = view.above_root(doubt) if doubt.depth > 1 and _is_gone(view, root) else root
        return [(command("why", nearest), "to settle the cause; this doubt then lifts by itself"), bury]
    return [(_reground(view, entry), "if it still holds"), bury]


def _is_gone(view: View, name: str) -> bool:
    entry = view.entry(name)
    return entry is None or view.phase(entry) == "dead"


def _reground(view: View, entry: Entry) -> str:
    """`confirm`, with each fallen premise replaced by the live end of its chain or dropped."""
    premises = []
    for premise in entry.depends_on:
        names = [found.id if (found := view.survivor(name)) else name for name in alternatives(premise)]
        if not all(_is_gone(view, name) for name in names):
            premises.append(premise)
            continue
        ends = [end for name in names if (dead := view.entry(name)) for end in view.chain_ends(dead)]
        premises.append(
            " or ".join(dict.fromkeys(e.id for e in ends if view.phase(e) != "dead" and e.key != entry.key))
        )
    flags = [word for premise in dict.fromkeys(premises) if premise for word in ("--depends-on", premise)]
    return command("confirm", entry.id, *(flags or ["--no-premises"]))


KIND = DoubtKind("premise", _detect, _describe, _remedies)
