"""An entry's chain, premises and dependents, as `why` gives them, and the cycles that chains can make."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypedDict

from strata.core.model.entry import Entry, alternatives
from strata.core.rules.components import components
from strata.core.rules.explain import describe, remedies
from strata.core.rules.timeline import start
from strata.core.rules.view import View


class Lineage(TypedDict):
    """Entries and doubts in their JSON form. A doubt also has its whole `chain`, `why` and `remedies`."""

    entry: dict[str, Any]
    chain: list[dict[str, Any]]
    premises: list[dict[str, Any]]
    dependents: list[dict[str, Any]]
    doubts: list[dict[str, Any]]


def _later_names(view: View, key: str) -> tuple[str, ...]:
    entry = view.entry(key)
    return (*view.successor_ids(key), *([entry.merged_into] if entry and entry.merged_into else ()))


def later(view: View, entry: Entry) -> list[Entry]:
    """What replaces the entry, is proposed to, or took it in by a merge."""
    return [found for name in _later_names(view, entry.key) if (found := view.entry(name))]


def cycles(view: View, entries: Iterable[Entry]) -> Iterator[list[str]]:
    """The keys of each cycle of two or more that the entries' chains reach, found in one pass."""
    done: set[str] = set()
    for entry in entries:
        if entry.key not in done:
            for component in components(entry.key, lambda key: map(view.resolve, _later_names(view, key)), done):
                done.update(component)
                if len(component) > 1:
                    yield component


def chain_of(view: View, entry: Entry) -> list[Entry]:
    """Everything joined to the entry by supersession or merging, oldest first."""

    def earlier(each: Entry) -> list[Entry]:
        replaced = [found for name in view.predecessor_ids(each.key) if (found := view.entry(name))]
        return [*replaced, *view.linking(each.key, "merged-into")]

    members = list(view.walk([entry], lambda each: [*earlier(each), *later(view, each)]))
    first = [each for each in members if not earlier(each)] or members[:1]
    steps = {each.key: number for number, each in enumerate(view.walk(first, lambda each: later(view, each)))}
    return sorted(
        members, key=lambda each: (start(each) or "", each.recorded_at or "", steps.get(each.key, 0), each.key)
    )


def lineage(view: View, entry: Entry) -> Lineage:
    """Premises and dependents are given to any depth, nearest first, each with its `depth` and `via` whom."""

    def premises(each: Entry) -> list[Entry]:
        return [
            found for premise in each.depends_on for name in alternatives(premise) if (found := view.survivor(name))
        ]

    def levels(step: Callable[[Entry], list[Entry]]) -> list[dict[str, Any]]:
        places = {entry.key: (0, entry.id)}
        reached = []
        for each in view.walk([entry], step):
            for other in step(each):
                places.setdefault(other.key, (places[each.key][0] + 1, each.id))
            reached.append(view.fact(each, depth=places[each.key][0], via=places[each.key][1]).to_dict())
        return reached[1:]

    doubts = [
        {
            **doubt.to_dict(),
            "chain": view.full_chain(doubt),
            "why": describe(view, entry, doubt),
            "remedies": [{"command": command, "when": when} for command, when in remedies(view, entry, doubt)],
        }
        for doubt in (*view.doubts(entry), *view.doubts_ahead(entry))
    ]
    return {
        "entry": view.fact(entry).to_dict(),
        "chain": [view.fact(each).to_dict() for each in chain_of(view, entry)],
        "premises": levels(premises),
        "dependents": levels(view.dependents),
        "doubts": doubts,
    }
