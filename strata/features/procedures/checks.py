"""What `check` says of graphs that were edited by hand."""

from __future__ import annotations

from collections.abc import Iterator

from strata.core.model.results import Problem
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import one_line
from strata.features.procedures.graph import named
from strata.features.procedures.lookup import first_body_line, problems_in
from strata.features.procedures.markdown import parse
from strata.features.procedures.structure import faults


def graph_problems(snapshot: Snapshot, view: View) -> Iterator[Problem]:
    for entry in view.of_category("procedure"):
        if entry.mount or view.phase(entry) == "dead":
            continue
        parsed = parse(entry.body)
        yield from problems_in(snapshot, entry, parsed, faults(parsed.graph) if parsed.graph else [])
        for node in parsed.graph.nodes if parsed.graph else ():
            for name in node.entries:
                if view.catalog.get(view.resolve(name)) is None:
                    line = first_body_line(snapshot, entry) + parsed.line_of(node)
                    message = f"The node {named(node.id)} names the entry {one_line(name, 120)}, which does not exist."
                    yield Problem(
                        "missing-stage-entry", "warning", entry.path, line, message, "Correct it, or take it out."
                    )
