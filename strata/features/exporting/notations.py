"""A graph as Mermaid or DOT. Standing shows in a node's words, shape and outline, and in colour only besides."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterator
from typing import NamedTuple

from strata.features.exporting.graph import Graph, Node
from strata.features.exporting.markup import shown

# What Mermaid draws unless its `maxEdges` and `maxTextSize` are raised.
MERMAID_EDGES, MERMAID_CHARACTERS = 500, 50_000


class _Look(NamedTuple):
    brackets: tuple[str, str]
    shape: str
    dashed: bool
    fill: str
    line: str


_LOOKS = {
    "live": _Look(("[", "]"), "box", False, "#e3f4e5", "#1b6e2d"),
    "doubt": _Look(("{{", "}}"), "octagon", False, "#fff3cd", "#8a6100"),
    "upcoming": _Look(("[/", "/]"), "component", True, "#e0effa", "#1a5a8a"),
    "dead": _Look(("[[", "]]"), "note", True, "#ececec", "#666666"),
    "missing": _Look(("([", "])"), "ellipse", True, "#fde4e4", "#a11d1d"),
}
# The words on an edge, its arrow in Mermaid, and its style in DOT.
_EDGES = {
    "supersedes": ("supersedes", "==>", "bold"),
    "proposes": ("would supersede", "-.->", "dashed"),
    "merged-into": ("merged into", "-.->", "dashed"),
    "depends-on": ("rests on", "-->", "solid"),
    "contradicts": ("disputes", "-.->", "dotted"),
    "either": ("", "-->", "solid"),
}


def _lines(node: Node) -> list[str]:
    return [shown(node.id, 160), node.label, *textwrap.wrap(shown(node.claim, 160), 36)]


def _arrows(graph: Graph, names: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """Kind, tail and head. Alternatives hang from a junction, whose name begins with `or`."""
    for number, edge in enumerate(graph.edges, 1):
        if len(edge.targets) == 1:
            yield edge.kind, names[edge.source], names[edge.targets[0]]
        else:
            yield edge.kind, names[edge.source], f"or{number}"
            yield from (("either", f"or{number}", names[target]) for target in edge.targets)


def _names(graph: Graph) -> dict[str, str]:
    """Nodes are numbered, since an ID such as `end` or `node` is a keyword."""
    return {node.id: f"n{number}" for number, node in enumerate(graph.nodes, 1)}


def _mermaid_text(text: str) -> str:
    """Whatever Mermaid, Markdown or HTML could act on becomes an entity code. `ﬂ` and `¶` are Mermaid's own escapes."""
    coded = re.sub(r"[^\w ,./?'\x80-\U0010ffff-]|[_ﬂ¶]|^-|(?<=\d)\.(?= )", lambda found: f"#{ord(found[0])};", text)
    # Mermaid takes any line with `direction TB` in it for a statement, even inside quotes.
    return re.sub(r"(?i)(?<=direction) ", "#32;", coded)


def mermaid(graph: Graph) -> str:
    names, lines = _names(graph), []
    for node in graph.nodes:
        name, *rest = map(_mermaid_text, _lines(node))
        opening, closing = _LOOKS[node.standing].brackets
        label = "<br/>".join((f"<b>{name}</b>", *rest))
        lines.append(f'{names[node.id]}{opening}"{label}"{closing}')
    for kind, tail, head in _arrows(graph, names):
        words, arrow, _ = _EDGES[kind]
        lines.append(f"{tail} {arrow}{f'|{words}|' * bool(words)} {head}" + '(("or"))' * head.startswith("or"))
    for standing, look in _LOOKS.items():
        if members := [names[node.id] for node in graph.nodes if node.standing == standing]:
            style = f"fill:{look.fill},stroke:{look.line},color:#111111" + ",stroke-dasharray:5 3" * look.dashed
            lines += [f"classDef {standing} {style}", f"class {','.join(members)} {standing}"]
    if graph.focus:
        lines.append(f"style {names[graph.focus]} stroke-width:4px")
    return "\n    ".join(("flowchart LR", *lines)) + "\n"


def _dot_text(text: str) -> str:
    """Graphviz reads entities, and escapes such as `\\N`, even between quotes."""
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def dot(graph: Graph) -> str:
    names = _names(graph)
    lines = ["rankdir=LR", 'node [fontname="Helvetica", fontsize=11]', 'edge [fontname="Helvetica", fontsize=10]']
    for node in graph.nodes:
        look, label = _LOOKS[node.standing], "\\n".join(map(_dot_text, _lines(node)))
        style = f'style="filled{",dashed" * look.dashed}", fillcolor="{look.fill}", color="{look.line}"'
        width = ", penwidth=3" * (node.id == graph.focus)
        lines.append(f'{names[node.id]} [label="{label}", shape={look.shape}, {style}{width}]')
    for kind, tail, head in _arrows(graph, names):
        words, _, style = _EDGES[kind]
        if head.startswith("or"):
            lines.append(f'{head} [label="or", shape=circle]')
        lines.append(f'{tail} -> {head} [label="{words}", style={style}]')
    return "digraph strata {\n" + "".join(f"    {line};\n" for line in lines) + "}\n"


NOTATIONS: dict[str, Callable[[Graph], str]] = {"mermaid": mermaid, "dot": dot}
