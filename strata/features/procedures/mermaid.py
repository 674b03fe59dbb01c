"""A graph as a Mermaid flowchart."""

from __future__ import annotations

from collections.abc import Sequence

from strata.core.text.display import one_line
from strata.features.procedures.graph import RELATIONS, Graph

_LONGEST = 120
_ARROWS = dict(zip(RELATIONS, ("-->", "==>", "-.->", "-->"), strict=True))


def _text(text: str, limit: int = _LONGEST) -> str:
    """All ASCII punctuation that Mermaid, Markdown or HTML could act on becomes an entity code."""
    return "".join(
        each if each.isalnum() or each in " ,./?'-" or not each.isascii() else f"#{ord(each)};"
        for each in one_line(text, limit)
    )


def mermaid(graph: Graph, notes: Sequence[str] = ()) -> str:
    """Nodes are numbered, since a name such as `end` is a keyword. `notes` stand in a box of their own."""
    names = {node.key: f"n{number}" for number, node in enumerate(graph.nodes, 1)}
    outgoing = graph.outgoing()
    lines = [f'note[/"{"<br/>".join(_text(note, 1000) for note in notes)}"/]'] if notes else []
    for node in graph.nodes:
        label = "<br/>".join(filter(None, (f"<b>{_text(node.id)}</b>", _text(node.description))))
        lines.append(names[node.key] + (f'["{label}"]' if outgoing[node.key] else f'(["{label}"])'))
    for edge in graph.edges:
        relation = edge.relation.replace("_", " ") if edge.relation != RELATIONS[0] else ""
        label = ", ".join(filter(None, (relation, edge.condition and f"when {_text(edge.condition)}")))
        arrow = _ARROWS[edge.relation] + (f'|"{label}"|' if label else "")
        lines.append(f"{names[edge.ends[0]]} {arrow} {names[edge.ends[1]]}")
    return "\n    ".join(("flowchart TD", *lines))
