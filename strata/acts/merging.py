"""`merge`: duplicates are folded into one entry, and nothing that they knew is lost."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from strata.acts.draft import Draft
from strata.acts.linking import fix_predecessors
from strata.acts.open_goals import is_bound, refuse_ending_goal
from strata.core.model.entry import DEAD_STATUSES, Entry, alternatives, key_of
from strata.core.model.errors import StrataError
from strata.core.rules.headstones import epitaph
from strata.core.rules.view import View
from strata.core.text.display import command


def merge(draft: Draft, names: Sequence[str], into: str, *, describe: bool = True) -> Entry:
    survivor = draft.view.require(into)
    folded = [entry for entry in {e.key: e for e in map(draft.require, names)}.values() if entry.key != survivor.key]
    if not folded:
        raise StrataError("nothing-to-merge", f"There is nothing to merge into {survivor.id}.", "Name another entry.")
    for entry in (survivor, *folded):
        if draft.view.phase(entry) == "dead":
            hint = "Merge live entries only; `strata supersede --by` says that one replaced the other."
            raise StrataError("already-dead", f"A dead entry cannot be merged. {epitaph(draft.view, entry)}", hint)
    for entry in folded:
        if not (is_bound(survivor) and entry.extra.get("done-when") == survivor.extra["done-when"]):
            refuse_ending_goal(entry, "It can be merged into an open goal that has the same test.")
        _mind_the_end(draft, entry, survivor)
    gone = {entry.key for entry in folded}
    if not survivor.mount:
        survivor = draft.update(survivor, "merge", _united(draft.view, survivor, folded))
    for entry in folded:
        fix_predecessors(draft, entry, "merge")
        for dependent in draft.view.linking(entry.key, "depends-on"):
            if dependent.key not in gone and not (dependent.mount or dependent.reworded or dependent.twin):
                draft.update(
                    dependent,
                    "merge",
                    {"depends-on": _redirected(draft.view, dependent, dependent.depends_on, gone, survivor)},
                )
        draft.update(entry, "merge", {"status": "superseded", "merged-into": survivor.id})
    draft.shown += [survivor.id, *(entry.id for entry in folded)]
    if describe:
        draft.describe("merge", f"merge {', '.join(entry.id for entry in folded)} -> {survivor.id}")
    draft.details += [f"kept: {survivor.id}: {survivor.claim}", *(f"folded: {e.id}: {e.claim}" for e in folded)]
    return draft.view.require(survivor.id)


def _mind_the_end(draft: Draft, entry: Entry, survivor: Entry) -> None:
    """An end that is scheduled for a duplicate would go with it, and leave the claim standing."""
    view = draft.view
    ends, lasts = view.end(entry), view.end(survivor)
    if not ends or (lasts and lasts <= ends):
        return
    message = f"{entry.id} ends on {ends} and {survivor.id} does not, so the claim would outlive that day."
    other_way = command("merge", survivor.id, "--into", entry.id)
    if entry.status in DEAD_STATUSES or view.successors(entry.key):
        raise StrataError("end-scheduled", message, f"Merge the other way round: `{other_way}`.")
    draft.warnings.append(f"{entry.id} was to end on {ends}, and {survivor.id} does not.")


def _redirected(view: View, owner: Entry, premises: Sequence[str], gone: set[str], survivor: Entry) -> tuple[str, ...]:
    """The premises with the survivor in place of its duplicates, and none on which the owner would rest on itself."""
    clauses = (
        [survivor.id if view.resolve(name) in gone else name for name in alternatives(premise)] for premise in premises
    )
    others = ([name for name in dict.fromkeys(clause) if key_of(name) != owner.key] for clause in clauses)
    return _unique([" or ".join(clause) for clause in others if clause])


def _unique(items: Sequence[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for item in items:
        first.setdefault(key_of(item), item)
    return tuple(first.values())


def _united(view: View, survivor: Entry, folded: Sequence[Entry]) -> dict[str, Any]:
    every = (survivor, *folded)
    gone = {entry.key for entry in folded}

    def gathered(key: str) -> list[Any]:
        return [item for entry in every for item in entry.field(key)]

    sources = [entry.source for entry in folded if entry.source and entry.source != survivor.source]
    probes = gathered("probes")
    values: dict[str, Any] = {
        "topics": _unique(gathered("topics")),
        # An entry with no `applies-to` is not limited to any path, so it loses nothing by gaining some.
        "applies-to": _unique(gathered("applies-to")),
        "evidence": tuple(dict.fromkeys((*gathered("evidence"), *sources))),
        "related": _redirected(view, survivor, gathered("related"), gone, survivor),
        "depends-on": _redirected(view, survivor, gathered("depends-on"), gone, survivor),
        "probes": tuple(probe for n, probe in enumerate(probes) if probe not in probes[:n]),
        "core": any(entry.core for entry in every),
    }
    # An earlier start would also move the end of whatever the survivor replaced.
    if survivor.valid_from and not view.predecessor_ids(survivor.key):
        values["valid-from"] = min(entry.valid_from for entry in every if entry.valid_from)
    return values
