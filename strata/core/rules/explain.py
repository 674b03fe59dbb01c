"""Doubt in words, and the commands that settle it."""

from __future__ import annotations

from strata.core.model.entry import Entry, Unreadable, alternatives
from strata.core.model.results import Doubt
from strata.core.rules.view import View
from strata.core.text.display import command, one_line


def describe(view: View, entry: Entry, doubt: Doubt) -> str:
    """One line that names the cause."""
    first, root = doubt.chain[0], doubt.chain[-1]
    if doubt.kind == "fork":
        return f"fork: {root} was also replaced by {', '.join(doubt.chain[:-1])}"
    if duplicate := _buried_duplicate(view, doubt):
        return f"{first} was merged into it as a duplicate, but was also buried as {duplicate.status}"
    if doubt.kind == "contradiction":
        return f"one side of the open contradiction {first}"
    if doubt.kind == "probe":
        receipt = view.failed_receipts(entry)[-1]
        observed = one_line(str(receipt.fields.get("observed", "")), 100)
        return f"its probe failed on {receipt.recorded_at[:10]}" + (f": {observed}" if observed else "")
    if doubt.depth == 0:
        return f"two files have this ID: {one_line(entry.path)} and {one_line(entry.twin or '')}"
    if first in (each.id for each in view.broken_successors(entry.key)):
        return f"{first} says that it replaces this, but cannot be read"
    chain = list(doubt.chain) if doubt.depth <= 4 else [first, f"({doubt.depth - 2} more)", root]
    return f"rests on {' -> '.join(chain)}, which {_trouble(view, root)}"


def _buried_duplicate(view: View, doubt: Doubt) -> Entry | None:
    other = view.entry(doubt.chain[0]) if doubt.kind == "contradiction" else None
    return other if other and other.merged_into else None


def _trouble(view: View, name: str) -> str:
    root = view.entry(name)
    if root is None:
        return "cannot be read" if isinstance(view.catalog.get(view.resolve(name)), Unreadable) else "is missing"
    if view.phase(root) == "dead":
        ends = [each.id for each in view.live_ends(root)]
        return f"is dead ({view.fate(root)}" + (f", now {', '.join(ends[:3])})" if ends else ")")
    if root.reworded:
        return "was reworded by hand"
    kinds = {doubt.kind for doubt in view.doubts(root)}
    words = {"probe": "failed its probe", "fork": "is one side of a fork", "contradiction": "is contradicted"}
    return next((text for kind, text in words.items() if kind in kinds), "is in doubt")


def remedies(view: View, entry: Entry, doubt: Doubt) -> list[tuple[str, str]]:
    """Commands that settle the doubt, the likeliest first, each with the case in which it is right."""
    first, root = doubt.chain[0], doubt.chain[-1]
    bury = (
        command("bury", entry.id, "--as", "retired", "--reason", f"Rested on {root}"),
        "if it fell with its premise",
    )
    if doubt.kind == "fork":
        sides = sorted([entry.id, *doubt.chain[:-1]])
        every = [word for new in view.successors(view.resolve(root)) for word in ("--by", new.id)]
        split = (command("supersede", root, *every), f"if {' and '.join(sides)} each replace a part")
        forked = view.entry(root)
        return [
            (_give_way(view, first, entry.id), f"if {entry.id} is right"),
            (_give_way(view, entry.id, first), f"if {first} is right"),
            *([] if forked and forked.merged_into else [split]),
        ]
    if duplicate := _buried_duplicate(view, doubt):
        reason = duplicate.reason or f"Its duplicate {first} was buried"
        return [
            (command("bury", entry.id, "--as", duplicate.status, "--reason", reason), "if the burial was right"),
            (command("revive", first, "--reason", f"{entry.id} still holds"), "if it was not"),
        ]
    if doubt.kind == "contradiction":
        return [
            (command("confirm", first, "--status", "settled"), "once it is settled, and any wrong side is buried"),
            (command("bury", entry.id, "--reason", f"Lost in {first}"), "if this side is wrong"),
        ]
    if doubt.kind == "probe":
        return [
            (command("verify", entry.id), "once the world or the probe is put right"),
            (command("bury", entry.id, "--as", "retired", "--reason", "Its probe failed"), "if the world has moved on"),
        ]
    if doubt.kind == "damage":
        premise = view.entry(first)
        if premise and premise.reworded:
            return [(command("commit"), "to record the new wording as a supersession (--amend for a typo)")]
        return [(command("check"), "to see what is wrong with the file")]
    if doubt.depth > 1 or ((premise := view.entry(first)) and view.phase(premise) != "dead"):
        nearest = view.above_root(doubt) if doubt.depth > 1 and _is_gone(view, root) else root
        return [(command("why", nearest), "to settle the cause; this doubt then lifts by itself"), bury]
    return [(_reground(view, entry), "if it still holds"), bury]


def _give_way(view: View, loser: str, winner: str) -> str:
    """A side of a fork whose own replacement is scheduled cannot be superseded again."""
    if view.successors(view.resolve(loser)):
        return command("bury", loser, "--as", "disproven", "--reason", f"{winner} is right")
    return command("supersede", loser, "--by", winner)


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
