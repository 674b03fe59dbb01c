"""`procedure add`: a graph becomes an entry."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from strata.acts.draft import Draft
from strata.acts.filing import file_entry, filing
from strata.acts.given import checked_category, refuse_unfit_text
from strata.core.checkout import checkout_around, relative_path
from strata.core.format.json_input import objects_in_text, one_object
from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.text.decoding import read_input
from strata.core.text.display import one_line
from strata.features.procedures.given import fields_of, graph_of, text_of
from strata.features.procedures.graph import Graph, Node, named
from strata.features.procedures.markdown import parse, written
from strata.features.procedures.structure import loose_nodes, sound

# An object or a list of them, perhaps in the fence that a model put around it.
_JSON = re.compile(r"\s*(?:```[a-zA-Z]*\s*)?(?:\{|\[\s*[{\]]|$)")


def with_known_entries(view: View, nodes: Iterable[Node]) -> tuple[Node, ...]:
    """The nodes, with each ID spelled as its entry spells it. An ID of nothing is refused."""

    def checked(node: Node) -> Node:
        try:
            return node._replace(entries=tuple(dict.fromkeys(view.require(name).id for name in node.entries)))
        except StrataError as error:
            raise error.at(f"The node {named(node.id)}") from None

    return tuple(map(checked, nodes))


def body_of(graph: Graph, before: str, after: str = "") -> str:
    # Before it is written, since an escaped line end would hide where a credential begins.
    refuse_unfit_text({"graph": graph.to_dict()})
    body = written(graph, before, after)
    back = parse(body)
    if back.graph != graph or back.slips:
        hint = "Close its code fences and comments, and leave `## Graph` and lines such as `- leads to:` to the graph."
        raise StrataError("bad-graph", "The prose of the body would be read as a part of the graph, or hide it.", hint)
    return body


def warn_of_loose_nodes(draft: Draft, graph: Graph) -> None:
    if loose := loose_nodes(graph):
        draft.warnings.append(f"No edge leads to or from {', '.join(named(node.id) for node in loose[:10])}.")


def read_procedure(path: str | os.PathLike[str]) -> tuple[Mapping[str, Any], list[str]]:
    """The fields of a file of JSON or of a Markdown runbook, and what to tell of how it was read."""
    text, name = read_input(path), "standard input" if path == "-" else os.fspath(path)
    if name.lower().endswith(".json") or _JSON.match(text):
        return one_object([each for _, each in objects_in_text(text, name)])[1], []
    from strata.features.procedures.runbook import read_runbook

    runbook = read_runbook(text)
    if not runbook.graph.nodes:
        hint = "Number them (`1. Build`, or headings such as `## Step 1: Build`), or give JSON with `nodes`."
        raise StrataError("bad-json", f"{name} has no steps, and is not JSON.", hint)
    fields = {**runbook.graph.to_dict(), "body": runbook.prose, "claim": runbook.title}
    if path != "-":
        top = checkout_around(Path.cwd())
        fields["source"] = (top and relative_path(top, path)) or Path(path).name
        fields["claim"] = runbook.title or re.sub("[-_]+", " ", Path(path).stem).capitalize()
    parts = "; ".join(one_line(part, 40) for part in runbook.joined)
    joined = f"These parts are taken to follow one another: {parts}. If they do not, edit the entry's `leads to` lines."
    return fields, [joined] if parts else []


def add(
    draft: Draft, given: object, allow_cycles: bool, overrides: Mapping[str, str | None], remarks: Iterable[str]
) -> None:
    """Besides the graph, `given` takes `claim`, `id`, `body` (prose above the graph) and any front-matter key."""
    fields = fields_of(given, "The procedure") | {key: value for key, value in overrides.items() if value is not None}
    draft.warnings += remarks
    if "nodes" not in fields:
        hint = 'Give {"claim", "source", "nodes": [{"id", "description"}], "edges": [{"source", "target"}]}.'
        raise StrataError("empty-graph", "The procedure has no `nodes`.", hint)
    if "edges" not in fields and (misspelt := fields.keys() & {"edge", "links", "transitions"}):
        raise StrataError("bad-graph", f"The procedure has `{min(misspelt)}` but no `edges`.", "Rename that key.")
    graph = graph_of(fields)
    nodes = with_known_entries(draft.view, graph.nodes)
    graph = sound(Graph(nodes, graph.edges, graph.allow_cycles or allow_cycles))
    if checked_category(str(fields.get("category") or "procedure"), draft.snapshot.config) != "procedure":
        raise StrataError("bad-value", "The category of a procedure is procedure.", "Leave `category` out.")
    rest = {key: value for key, value in fields.items() if key not in (*Graph._fields, "claim")}
    body = body_of(graph, text_of(rest.pop("body", None), "body"))
    file_entry(draft, filing(fields.get("claim"), {**rest, "category": "procedure", "body": body}))
    warn_of_loose_nodes(draft, graph)
