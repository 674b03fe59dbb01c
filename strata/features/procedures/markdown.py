"""The graph in an entry's body: under `## Graph`, a `###` heading for each node, and its edges as a list.

A text that would not read back as it stands is written as a JSON string, so a field can hold anything.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from strata.core.model.errors import nearest
from strata.core.text.display import one_line, visible
from strata.core.text.markdown import classified, heading
from strata.features.procedures.given import link_of, spelled
from strata.features.procedures.graph import EDGE_TEXTS, RELATIONS, Edge, Graph, Node

_ITEM = re.compile(r"(\s*)([-*+•]\s+)?(?:[*_]{0,2}([^\W\d_][\w -]{0,30}?)[*_]{0,2}\s*[:：](?:\*\*(?=\s))?|(->|→))(.*)")
_BULLET = re.compile(r"\s*[-*+•]\s")
_NODE_KEYS = ("description", "entries", "type")
_KEYS = (*RELATIONS, *EDGE_TEXTS, *_NODE_KEYS, "cycles")
_SPELLINGS = {"pitfall": "pitfalls", "entry": "entries", "allow_cycles": "cycles"}
_CYCLES = {"allowed": True, "yes": True, "true": True, "not_allowed": False, "no": False, "false": False}


class Slip(NamedTuple):
    """A line that cannot be understood. Lines are those of the body, counted from 0."""

    line: int
    message: str
    hint: str


class Parsed(NamedTuple):
    """`graph` is None for a body of prose alone. `lines` has the line of each node and then of each edge."""

    graph: Graph | None
    before: str
    after: str = ""
    start: int = 0
    lines: tuple[int, ...] = ()
    slips: tuple[Slip, ...] = ()

    @property
    def prose(self) -> str:
        return "\n\n".join(filter(None, (self.before, self.after)))

    def line_of(self, part: Node | Edge | None) -> int:
        parts = (*self.graph.nodes, *self.graph.edges) if self.graph else ()
        return next((line for each, line in zip(parts, self.lines, strict=True) if each is part), self.start)


def _key(line: str) -> tuple[str, str]:
    """The key that a line begins with, if it has the form of one, and what follows it."""
    found = _ITEM.match(line)
    key = "" if not found else RELATIONS[0] if found[4] else spelled(found[3])
    return _SPELLINGS.get(key, key), found[5].strip() if found else ""


def _unquoted(text: str) -> str:
    if text.startswith('"'):
        try:
            return str(json.loads(text))
        except ValueError:
            pass
    return text


def _name(text: str) -> str:
    bare = text[1:-1] if re.fullmatch("`[^`]+`", text) else _unquoted(text)
    return " ".join(bare.split())


def _scanned(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """Each line with its number and whether it is `code`, a `comment` or `text`."""
    return ((number, line, "code" if kind == "fence" else kind) for number, line, kind in classified(lines))


def _heading(line: str) -> tuple[int, str]:
    return heading(line) or (0, "")


@dataclass
class _Part:
    """A node or an edge while it is read. Each text is a list of its lines."""

    line: int
    name: str
    texts: dict[str, list[str]] = field(default_factory=dict)
    source: _Part | None = None
    relation: str = ""

    def add(self, key: str, text: str) -> list[str]:
        self.texts.setdefault(key, []).append(text)
        return self.texts[key]

    def text(self, key: str) -> str:
        return "\n".join(map(_unquoted, self.texts.get(key, ()))).strip()

    def node(self) -> Node:
        links = (
            link_of(link)
            for line in self.texts.get("entries", ())
            for link in ([_unquoted(line)] if _unquoted(line) != line else re.split("[,;]", line))
        )
        return Node(self.name, self.text("description"), tuple(dict.fromkeys(filter(None, links))), self.text("type"))

    def edge(self) -> Edge:
        assert self.source
        return Edge(self.source.name, self.name, self.relation, *map(self.text, EDGE_TEXTS))


@dataclass
class _Reader:
    nodes: list[_Part] = field(default_factory=list)
    edges: list[_Part] = field(default_factory=list)
    slips: list[Slip] = field(default_factory=list)
    # What stands in the section but belongs to no node. A refinement keeps it, above the graph.
    remarks: list[str] = field(default_factory=list)
    cycles: bool = False
    # The text that a wrapped line would continue.
    wrapping: list[str] | None = None

    def read(self, number: int, line: str, kind: str) -> None:
        wrapping, self.wrapping = self.wrapping, None
        (level, title), (key, value) = _heading(line), _key(line)
        if kind == "code" and self.nodes:
            self.nodes[-1].add("description", line.rstrip())
        elif kind != "text":
            self.remarks.append(line)
        elif level:
            self.nodes.append(_Part(number, _name(title)))
        elif key in _KEYS and (key not in ("type", "cycles") or _BULLET.match(line) or not self.nodes):
            self._keyed(number, key, value)
        elif line.lstrip().startswith("#") and not re.match(r"\s*#\d", line):
            self._slip(number, line, "Write a node as `### name`, with a space after the marks.")
        elif not self.nodes:
            self.remarks.append(line)
        elif _BULLET.match(line):
            keys = [each.replace("_", " ") for each in _KEYS]
            self._slip(
                number, line, f"{nearest(key, keys)}An item begins with one of these and a colon: {', '.join(keys)}."
            )
        elif line.strip() and wrapping:
            wrapping[-1] = f"{_unquoted(wrapping[-1])} {line.strip()}".strip()
            self.wrapping = wrapping
        elif line.strip().strip("-*_"):
            self.wrapping = self.nodes[-1].add("description", line.strip())

    def _keyed(self, number: int, key: str, value: str) -> None:
        edge = self.edges[-1] if self.edges and self.edges[-1].source is self.nodes[-1] else None
        line = f"{key.replace('_', ' ')}: {value}"
        if key == "cycles":
            self.cycles = _CYCLES.get(spelled(value), False)
            if spelled(value) not in _CYCLES:
                self._slip(number, line, "Write `cycles: allowed`, or leave the line out.")
        elif not self.nodes:
            self._slip(number, line, "Put it below the `### name` of its node.")
        elif key in RELATIONS:
            self.edges.append(_Part(number, _name(value), source=self.nodes[-1], relation=key))
        elif key in _NODE_KEYS:
            self.wrapping = self.nodes[-1].add(key, value)
        elif edge:
            self.wrapping = edge.add(key, value)
        else:
            self._slip(number, line, "It belongs to an edge: put it below a line such as `- leads to: name`.")

    def _slip(self, number: int, line: str, hint: str) -> None:
        self.slips.append(Slip(number, f"The graph cannot use the line {one_line(line, 60)!r}.", hint))


def parse(body: str) -> Parsed:
    """Never raises: what cannot be understood is in `slips`."""
    lines = body.split("\n")
    reader, start, stop = _Reader(), None, len(lines)
    for number, line, kind in _scanned(lines):
        level, title = _heading(line) if kind == "text" else (0, "")
        if start is None and level and title.lower().rstrip(":") == "graph":
            start = number
        elif start is not None and 0 < level < 3:
            stop = min(stop, number)
        elif start is not None and number < stop:
            reader.read(number, line, kind)
        elif kind == "text" and _BULLET.match(line) and _key(line)[0] in RELATIONS and not _ITEM.findall(line)[0][3]:
            message = f"The edge {one_line(line, 60)!r} stands outside the graph."
            reader.slips.append(Slip(number, message, "Edges go under `## Graph`, below the `### name` of a node."))
    if start is None or not reader.nodes:
        return Parsed(None, body.strip("\n"), slips=tuple(reader.slips))
    graph = Graph(tuple(p.node() for p in reader.nodes), tuple(p.edge() for p in reader.edges), reader.cycles)
    above = ("\n".join(each).strip("\n").rstrip() for each in (lines[:start], reader.remarks))
    places = tuple(part.line for part in (*reader.nodes, *reader.edges))
    after = "\n".join(lines[stop:]).strip("\n")
    return Parsed(graph, "\n\n".join(filter(None, above)), after, start, places, tuple(reader.slips))


def _is_bare(text: str) -> bool:
    return text != "" and text == text.strip() and text.isprintable() and visible(text) == text and text[0] != '"'


def _quoted(text: str) -> str:
    readable = json.dumps(text, ensure_ascii=False)
    return readable if _is_bare(f"x{readable}") else json.dumps(text).replace("\x7f", "\\u007f")


def _written_name(name: str) -> str:
    return name if _is_bare(name) and not name.startswith("`") and not name.endswith("#") else _quoted(name)


def _items(key: str, text: str, indent: str = "") -> list[str]:
    lines = text.split("\n") if text else []
    return [f"{indent}- {key}: {line}" for line in (lines if all(map(_is_bare, lines)) else [_quoted(text)])]


def _description(text: str) -> str:
    """A paragraph for each of its lines, and code as it stands, if that reads back the same."""
    written, in_code = "", False
    for _, line, kind in classified(text.split("\n")):
        written += ("\n" if in_code else "\n\n") + line
        in_code ^= kind == "fence"
    written = written.removeprefix("\n\n")
    back = parse(f"## Graph\n### a\n{written}\n### b")
    is_same = back.graph == Graph((Node("a", text), Node("b"))) and not back.slips
    is_plain = visible(text) == text and text.replace("\n", "").isprintable() and not re.search("<{7}|>{7}", text)
    return written if is_same and is_plain else _quoted(text)


def written(graph: Graph, before: str = "", after: str = "") -> str:
    """The body that holds a sound graph, between the prose around it."""
    blocks = [before, "## Graph", "- cycles: allowed" * graph.allow_cycles]
    outgoing = graph.outgoing()
    for node in graph.nodes:
        items = _items("type", node.type)
        if all(_is_bare(link) and not re.search("[,;]", link) for link in node.entries):
            items += _items("entries", ", ".join(node.entries))
        else:
            items += [f"- entries: {_quoted(link)}" for link in node.entries]
        for edge in outgoing[node.key]:
            items.append(f"- {edge.relation.replace('_', ' ')}: {_written_name(edge.target)}")
            items += [line for key in EDGE_TEXTS for line in _items(key, getattr(edge, key), "  ")]
        blocks += [f"### {_written_name(node.id)}", _description(node.description), "\n".join(items)]
    return "\n\n".join(filter(None, (*blocks, after)))
