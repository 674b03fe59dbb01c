"""Edits to a graph, applied to a copy in a fixed order."""

from __future__ import annotations

from typing import Any, NamedTuple

from strata.core.model.errors import StrataError
from strata.core.text.display import one_line
from strata.features.procedures.given import edge_of, fields_of, items_of, name_of, node_of
from strata.features.procedures.graph import Edge, Graph, Node, named, node_key
from strata.features.procedures.structure import sound


class Edits(NamedTuple):
    """An edge to delete stands for every edge between its ends, unless it has a relation or a condition."""

    delete_edges: tuple[Edge, ...] = ()
    delete_nodes: tuple[str, ...] = ()
    add_nodes: tuple[Node, ...] = ()
    add_edges: tuple[Edge, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        def given(edge: Edge) -> dict[str, str]:
            return {key: value for key, value in edge._asdict().items() if value}

        return {
            "delete_edges": list(map(given, self.delete_edges)),
            "delete_nodes": list(self.delete_nodes),
            "add_nodes": [node.to_dict() for node in self.add_nodes],
            "add_edges": list(map(given, self.add_edges)),
        }

    @property
    def summary(self) -> str:
        deleted = {edge.ends: edge for edge in self.delete_edges}
        added = {edge.ends: edge for edge in self.add_edges}
        acts = [f"delete edge {edge.name}" for ends, edge in deleted.items() if ends not in added]
        acts += [f"delete node {named(name)}" for name in self.delete_nodes]
        acts += [f"add node {named(node.id)}" for node in self.add_nodes]
        acts += [f"{'change' if ends in deleted else 'add'} edge {edge.name}" for ends, edge in added.items()]
        return one_line(", ".join(acts), 220)


def _edge_to_delete(value: object, place: str) -> Edge:
    if isinstance(value, list | tuple) and len(value) == 2:
        value = {"source": value[0], "target": value[1]}
    edge = edge_of(value, place)
    return Edge(
        edge.source, edge.target, edge.relation if fields_of(value, place).get("relation") else "", edge.condition
    )


def _node_to_delete(value: object, place: str) -> str:
    return node_of(value, place).id if isinstance(value, dict) else name_of(value, place)


def edits_of(given: object) -> Edits:
    fields = fields_of(given, "The set of edits", Edits._fields)
    return Edits(
        tuple(_edge_to_delete(item, place) for place, item in items_of(fields, "delete_edges")),
        tuple(_node_to_delete(item, place) for place, item in items_of(fields, "delete_nodes")),
        tuple(node_of(item, place) for place, item in items_of(fields, "add_nodes")),
        tuple(edge_of(item, place) for place, item in items_of(fields, "add_edges")),
    )


def _is_meant(edge: Edge, meant: Edge) -> bool:
    return edge.ends == meant.ends and meant.relation in ("", edge.relation) and meant.condition in ("", edge.condition)


def applied(graph: Graph, edits: Edits) -> Graph:
    """The sound graph that the edits give, or an error that names the edge or node. A node takes its edges with it."""
    for meant in edits.delete_edges:
        if not any(_is_meant(edge, meant) for edge in graph.edges):
            near = [edge for edge in graph.edges if edge.ends == meant.ends]
            message = f"There is no edge {meant.name}{' with that relation and condition' * bool(near)} to delete."
            raise StrataError("unknown-edge", message, "Name an edge of the present graph.")
    for name in edits.delete_nodes:
        if not graph.node(name):
            hint = f"{graph.suggestion(name)}Name a node of the present graph.".strip()
            raise StrataError("unknown-node", f"There is no node {named(name)} to delete.", hint)
    gone = set(map(node_key, edits.delete_nodes))
    edges = [e for e in graph.edges if gone.isdisjoint(e.ends) and not any(_is_meant(e, m) for m in edits.delete_edges)]
    nodes = [node for node in graph.nodes if node.key not in gone]
    for node in edits.add_nodes:
        nodes.insert(_place(nodes, node, edits), node)
    return sound(Graph(tuple(nodes), (*edges, *edits.add_edges), graph.allow_cycles), edits.add_edges)


def _place(nodes: list[Node], new: Node, edits: Edits) -> int:
    """After what leads to the new node, else before what it leads to, so that the file still reads in order."""
    places = {node.key: number for number, node in enumerate(nodes)}
    pairs = [edge.ends for edge in edits.add_edges]
    after = [places[source] + 1 for source, target in pairs if target == new.key and source in places]
    before = [places[target] for source, target in pairs if source == new.key and target in places]
    return max(after) if after else min(before, default=len(nodes))
