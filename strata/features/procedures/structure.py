"""The structural checks. Each fault names its edge or node."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from strata.core.model.errors import StrataError
from strata.features.procedures.graph import Edge, Graph, Node, named

_MOST_NAMED = 12


class Fault(NamedTuple):
    """`part` is the very node or edge of the graph, so that its line can be looked up."""

    code: str
    message: str
    hint: str
    part: Node | Edge | None = None

    def error(self) -> StrataError:
        return StrataError(self.code, self.message, self.hint.strip())


def naming_faults(graph: Graph) -> Iterator[Fault]:
    """What keeps a graph from being walked at all."""
    if not graph.nodes:
        yield Fault("empty-graph", "The graph has no nodes.", "Give it at least one.")
    keys: set[str] = set()
    for node in graph.nodes:
        if node.key in keys:
            hint = "Give each node a name of its own; case does not count."
            yield Fault("duplicate-node", f"There are two nodes {named(node.id)}.", hint, node)
        keys.add(node.key)
    seen: set[tuple[str, ...]] = set()
    for edge in graph.edges:
        for name, key in dict(zip((edge.source, edge.target), edge.ends, strict=True)).items():
            if key not in keys:
                message = f"The edge {edge.name} names {named(name)}, which is not a node."
                yield Fault(
                    "missing-endpoint", message, f"{graph.suggestion(name)}Add that node, or drop the edge.", edge
                )
        if (identity := (*edge.ends, edge.relation, edge.condition)) in seen:
            hint = "Keep one. To change an edge, delete it and add it again."
            yield Fault("duplicate-edge", f"The edge {edge.name} is there twice, with the same condition.", hint, edge)
        seen.add(identity)


def faults(graph: Graph, blamed: tuple[Edge, ...] = ()) -> list[Fault]:
    """Endpoints exist, there is no cycle unless allowed, and every node reaches a terminal.

    Of the edges of a cycle, one that is in `blamed` is named first: that is the one which an edit added.
    """
    if found := list(naming_faults(graph)):
        return found
    import networkx

    net: networkx.DiGraph[str] = networkx.DiGraph()
    net.add_nodes_from(node.key for node in graph.nodes)
    net.add_edges_from(edge.ends for edge in graph.edges)
    nodes = {node.key: node for node in graph.nodes}
    ring = {key: number for number, keys in enumerate(networkx.strongly_connected_components(net)) for key in keys}
    inside = [edge for edge in graph.edges if ring[edge.ends[0]] == ring[edge.ends[1]]]
    if inside and not graph.allow_cycles:
        place = {key: number for number, key in enumerate(nodes)}
        edge = max(inside, key=lambda each: (each in blamed, place[each.ends[0]] - place[each.ends[1]]))
        path = [edge.ends[0], *networkx.shortest_path(net, edge.ends[1], edge.ends[0])]
        way = " -> ".join(named(nodes[key].id) for key in path[:_MOST_NAMED]) + " -> …" * (len(path) > _MOST_NAMED)
        hint = "Drop one of its edges, or allow it: --allow-cycles, or `cycles: allowed` under `## Graph`."
        return [Fault("cycle", f"The edge {edge.name} closes a cycle: {way}.", hint, edge)]
    terminals = [key for key in nodes if not net.out_degree(key)]
    ending = {key for layer in networkx.bfs_layers(net.reverse(), terminals) for key in layer} if terminals else set()
    if trapped := [node for key, node in nodes.items() if key not in ending]:
        listed = ", ".join(named(node.id) for node in trapped[:_MOST_NAMED]) + ", …" * (len(trapped) > _MOST_NAMED)
        hint = "Add an edge out of the loop, to a node from which no edge leaves."
        return [Fault("no-terminal", f"No terminal node can be reached from {listed}.", hint, trapped[0])]
    return []


def sound(graph: Graph, blamed: tuple[Edge, ...] = ()) -> Graph:
    """The graph, tidied, or the error of its first fault."""
    if found := faults(graph, blamed):
        raise found[0].error()
    return graph.tidied()


def loose_nodes(graph: Graph) -> list[Node]:
    """Nodes that no edge touches. They are legal, and seldom meant."""
    touched = {key for edge in graph.edges for key in edge.ends}
    return [node for node in graph.nodes if node.key not in touched] if len(graph.nodes) > 1 else []
