"""Entries and what ties them, as nodes and edges that any notation can draw."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from strata.core.model.entry import Entry, Unreadable, alternatives, link_targets
from strata.core.rules.timeline import takes_effect
from strata.core.rules.view import View
from strata.features.exporting.standing import Standings


class Node(NamedTuple):
    """`standing` is an entry's, or `missing` for a link that leads to none. `label` says it in words."""

    id: str
    claim: str
    standing: str
    label: str


class Edge(NamedTuple):
    """`kind` is a link key, `proposes` or `contradicts`. Any one of several `targets` is enough for a premise."""

    kind: str
    source: str
    targets: tuple[str, ...]


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    focus: str | None


def graph(view: View, name: str | None) -> Graph:
    """The whole store, or what bears on one entry."""
    standings = Standings(view)
    focus = view.require(name, by_prefix=True) if name is not None else None
    entries = {e.key: e for e in (_around(view, focus) if focus else standings.entries)}
    nodes = {key: _node(standings, entries[key].id) for key in sorted(entries)}
    edges = []
    for key in sorted(entries):
        for edge in _edges(view, entries[key]):
            ends = (edge.source, *edge.targets)
            # A premise is drawn whole. Other links end at the border of the picture, unless they lead nowhere.
            outside = [end for end in ends if view.resolve(end) not in entries and view.entry(end)]
            if not focus or edge.kind == "depends-on" or not outside:
                nodes |= {view.resolve(end): _node(standings, end) for end in ends if view.resolve(end) not in nodes}
                source, *targets = (nodes[view.resolve(end)].id for end in ends)
                edges.append(Edge(edge.kind, source, tuple(dict.fromkeys(targets))))
    return Graph(list(nodes.values()), list(dict.fromkeys(edges)), focus.id if focus else None)


def _around(view: View, focus: Entry) -> list[Entry]:
    """Its chain; what it rests on, and what became of that; what rests on it; and what contradicts any of them."""

    def found(names: list[str]) -> list[Entry]:
        return [entry for name in names if (entry := view.entry(name))]

    def along(entry: Entry) -> list[Entry]:
        names = [*view.predecessor_ids(entry.key), *view.successor_ids(entry.key), *link_targets(entry.merged_into)]
        return [*found(names), *view.linking(entry.key, "merged-into")]

    def below(entry: Entry) -> list[Entry]:
        return [*found(link_targets(entry.depends_on)), *view.onward(entry.key), *view.fork_sides(entry)]

    chain, premises = list(view.walk([focus], along)), list(view.walk([focus], below))
    disputes = [
        other
        for entry in (*chain, *premises)
        for other in (entry, *view.linking(entry.key, "related"))
        if other.category == "contradiction"
    ]
    sides = found([name for dispute in disputes for name in dispute.related])
    return [*chain, *premises, *view.walk([focus], view.dependents), *disputes, *sides]


def _node(standings: Standings, name: str) -> Node:
    view = standings.view
    if entry := view.entry(name):
        standing = view.standing(entry)
        return Node(entry.id, entry.claim, standing, "LIVE, " * (standing == "live") + standings.label(entry))
    is_broken = isinstance(view.catalog.get(view.resolve(name)), Unreadable)
    return Node(view.name(name), "", "missing", "UNREADABLE" if is_broken else "MISSING")


def _edges(view: View, entry: Entry) -> Iterator[Edge]:
    for name in view.successor_ids(entry.key):
        later = view.entry(name)
        yield Edge("proposes", name, (entry.id,)) if later and not takes_effect(later) else _replacing(name, entry.id)
    for name in view.predecessor_ids(entry.key):
        yield _replacing(entry.id, name) if takes_effect(entry) else Edge("proposes", entry.id, (name,))
    for broken in view.broken_successors(entry.key):
        yield _replacing(broken.id, entry.id)
    if entry.merged_into:
        yield Edge("merged-into", entry.id, (entry.merged_into,))
    for premise in entry.depends_on:
        yield Edge("depends-on", entry.id, tuple(alternatives(premise)))
    for name in entry.related if entry.category == "contradiction" else ():
        yield Edge("contradicts", entry.id, (name,))


def _replacing(new: str, old: str) -> Edge:
    return Edge("supersedes", new, (old,))
