"""A procedure's graph. It may be unsound: `structure.faults` says whether it is."""

from __future__ import annotations

import json
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple, cast

from strata.core.model.entry import key_of
from strata.core.model.errors import nearest
from strata.core.text.display import one_line

if TYPE_CHECKING:
    from strata.features.procedures.results import EdgeData, GraphData, NodeData

RELATIONS = ("leads_to", "triggers", "provides_input_for", "converges_to")
EDGE_TEXTS = ("condition", "guidance", "pitfalls")


def node_key(name: str) -> str:
    """Nodes are named without regard to case or spacing."""
    return key_of(" ".join(name.split()))


def named(name: str) -> str:
    """A node's name inside a message."""
    return f'"{one_line(name, 100)}"'


class Node(NamedTuple):
    """`entries` are the IDs of the facts that apply at this stage."""

    id: str
    description: str = ""
    entries: tuple[str, ...] = ()
    type: str = ""

    @property
    def key(self) -> str:
        return node_key(self.id)

    def description_parts(self) -> tuple[str, str]:
        """The first line and the others. Commands must keep their own lines, so code is never in the first."""
        first, _, rest = self.description.partition("\n")
        return ("", self.description) if first.startswith(("```", "~~~")) else (one_line(first), rest)

    def to_dict(self, *, entries: bool = True) -> NodeData:
        data: NodeData = {"id": self.id, "description": self.description}
        if self.type:
            data["type"] = self.type
        if entries and self.entries:
            data["entries"] = list(self.entries)
        return data


class Edge(NamedTuple):
    source: str
    target: str
    relation: str = RELATIONS[0]
    condition: str = ""
    guidance: str = ""
    pitfalls: str = ""

    @property
    def ends(self) -> tuple[str, str]:
        return node_key(self.source), node_key(self.target)

    @property
    def name(self) -> str:
        return f"{named(self.source)} -> {named(self.target)}"


class Graph(NamedTuple):
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    allow_cycles: bool = False

    def node(self, name: str) -> Node | None:
        key = node_key(name)
        return next((node for node in self.nodes if node.key == key), None)

    def step(self, name: str) -> Node | None:
        """The node of that name, or the one whose name starts with that number, as a runbook's do."""
        numbered = [node for node in self.nodes if name.strip().isdigit() and node.key.startswith(f"{name.strip()}-")]
        return self.node(name) or (numbered[0] if len(numbered) == 1 else None)

    def suggestion(self, name: str) -> str:
        return one_line(nearest(name, [node.id for node in self.nodes])) + " "

    def outgoing(self) -> dict[str, list[Edge]]:
        """By the key of each node, the edges that leave it."""
        found: dict[str, list[Edge]] = {node.key: [] for node in self.nodes}
        for edge in self.edges:
            found.setdefault(edge.ends[0], []).append(edge)
        return found

    def tidied(self) -> Graph:
        """A sound graph as it reads back from a file: edges under their source, and ends spelled as their nodes."""
        names = {node.key: node.id for node in self.nodes}
        edges = (edge for leaving in self.outgoing().values() for edge in leaving)
        return self._replace(edges=tuple(e._replace(source=names[e.ends[0]], target=names[e.ends[1]]) for e in edges))

    def ahead(self, start: Node, hops: int) -> Graph:
        """The edges that lie within so many hops from a node, and their ends, nearest first."""
        nodes, outgoing = {node.key: node for node in self.nodes}, self.outgoing()
        distance, edges, queue = {start.key: 0}, [], [start.key]
        for key in queue:
            for edge in outgoing[key] if distance[key] < hops else ():
                edges.append(edge)
                if edge.ends[1] not in distance:
                    distance[edge.ends[1]] = distance[key] + 1
                    queue.append(edge.ends[1])
        return self._replace(nodes=tuple(nodes[key] for key in queue), edges=tuple(edges))

    def to_dict(self, *, entries: bool = True) -> GraphData:
        return {
            "nodes": [node.to_dict(entries=entries) for node in self.nodes],
            "edges": [cast("EdgeData", edge._asdict()) for edge in self.edges],
            "allow_cycles": self.allow_cycles,
        }

    @property
    def fingerprint(self) -> str:
        """The same for the same graph in any order."""
        content = [sorted(self.nodes), sorted(self.edges), self.allow_cycles]
        return sha256(json.dumps(content).encode()).hexdigest()[:12]
