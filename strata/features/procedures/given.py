"""Graphs and edits as they are given in JSON. An error names the field at fault."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from strata.core.model.errors import StrataError, nearest
from strata.core.text.decoding import plain_lines
from strata.core.text.display import one_line, visible
from strata.features.procedures.graph import EDGE_TEXTS, RELATIONS, Edge, Graph, Node

MAX_NAME = 100


def spelled(word: object) -> str:
    """A key or a relation, whatever its case and whether it has `-`, `_` or spaces."""
    return re.sub(r"[\s_-]+", "_", str(word).strip().lower())


def _bad(place: str, what: str, hint: str) -> StrataError:
    return StrataError("bad-graph", f"{place} {what}.", hint)


def fields_of(value: object, place: str, allowed: Collection[str] | None = None) -> dict[str, Any]:
    """An object, with its keys in their plain spelling."""
    keys = f"Its keys are {', '.join(allowed)}." if allowed else ""
    if not isinstance(value, Mapping):
        raise _bad(place, "must be a JSON object", f"Write it as {{...}}. {keys}".strip())
    fields = {spelled(key): item for key, item in value.items()}
    if len(fields) < len(value):
        raise _bad(place, "has one key twice, in two spellings", "Keep one of them.")
    for key in fields:
        if allowed and key not in allowed:
            raise _bad(place, f"has the unknown key {key[:60]!r}", nearest(key, allowed) + keys)
    return fields


def items_of(fields: Mapping[str, Any], key: str, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each item of a list with its place. One item may stand for the list."""
    value = fields.get(key)
    items = value if isinstance(value, list | tuple) else () if value in (None, "") else [value]
    return ((f"{prefix}{key}[{number}]", item) for number, item in enumerate(items))


def text_of(value: object, place: str) -> str:
    """Text, or a list of texts, which become its lines."""
    parts = value if isinstance(value, list | tuple) else () if value is None else [value]
    if any(isinstance(part, bool) or not isinstance(part, str | int | float) for part in parts):
        raise _bad(place, "must be text", "Put it in quotes.")
    return plain_lines("\n".join(map(str, parts))).strip()


def name_of(value: object, place: str) -> str:
    name = " ".join(text_of(value, place).split())
    if not name or isinstance(value, list | tuple):
        raise _bad(place, "must name one node", "Give a short name, such as run-tests.")
    if len(name) > MAX_NAME or visible(name) != name:
        hint = "Give a short name, and say the rest in `description`."
        raise _bad(place, f"must be at most {MAX_NAME} characters, none of them hidden", hint)
    return name


def relation_of(value: object, place: str) -> str:
    relation = spelled(text_of(value, place) or RELATIONS[0])
    if relation not in RELATIONS:
        hint = f"{nearest(relation, RELATIONS)}The relations are {', '.join(RELATIONS)}."
        raise _bad(place, f"is {one_line(relation, 60)!r}, which is not a relation", hint)
    return relation


def link_of(text: str) -> str:
    return text.strip().strip("`").removeprefix("[[").removesuffix("]]").strip()


def node_of(value: object, place: str) -> Node:
    fields = fields_of({"id": value} if isinstance(value, str) else value, place, Node._fields)
    links = (link_of(text_of(item, at)) for at, item in items_of(fields, "entries", f"{place}."))
    return Node(
        name_of(fields.get("id"), f"{place}.id"),
        text_of(fields.get("description"), f"{place}.description"),
        tuple(dict.fromkeys(filter(None, links))),
        text_of(fields.get("type"), f"{place}.type"),
    )


def edge_of(value: object, place: str) -> Edge:
    fields = fields_of(value, place, Edge._fields)
    return Edge(
        name_of(fields.get("source"), f"{place}.source"),
        name_of(fields.get("target"), f"{place}.target"),
        relation_of(fields.get("relation"), f"{place}.relation"),
        *(text_of(fields.get(key), f"{place}.{key}") for key in EDGE_TEXTS),
    )


def graph_of(fields: Mapping[str, Any]) -> Graph:
    allowed = spelled(fields.get("allow_cycles") or False)
    if allowed not in ("true", "false"):
        raise _bad("allow_cycles", "must be true or false", "Correct it, or leave it out.")
    return Graph(
        tuple(node_of(item, place) for place, item in items_of(fields, "nodes")),
        tuple(edge_of(item, place) for place, item in items_of(fields, "edges")),
        allowed == "true",
    )
