"""`procedure show` and `procedure next`, as the data that `--json` prints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import cast

from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import counted, one_line, visible
from strata.features.procedures.graph import EDGE_TEXTS, Edge, Graph, Node, named
from strata.features.procedures.lookup import Procedure, buried, to_read
from strata.features.procedures.mermaid import mermaid
from strata.features.procedures.rejections import rejections_of
from strata.features.procedures.results import Heading, RejectionData, RunData, Shown, Stage, Way
from strata.features.procedures.runs import runs_of, tally
from strata.features.procedures.stages import shown, stage_facts

_MOST_REJECTIONS = 5


def _heading(view: View, procedure: Procedure) -> Heading:
    followed = shown(view, procedure.followed) if procedure.followed else None
    return {"entry": shown(view, procedure.entry), "followed": followed}


def _heading_lines(data: Heading) -> Iterator[str]:
    if data["followed"]:
        yield f"{one_line(data['followed']['id'])} is dead, so this is the procedure that replaces it."
        yield data["followed"]["text"]
    yield data["entry"]["text"]


def _fact_lines(stage: Stage) -> list[str]:
    missing = [f"MISSING, or cannot be read: {one_line(name, 120)}" for name in stage["missing"]]
    return [*(fact["text"] for fact in stage["facts"]), *missing]


def _node_lines(node: Node, edges: Sequence[Edge], remark: str = "", facts: Sequence[str] = ()) -> Iterator[str]:
    """Every line begins with Strata's own words, so no text of a graph can pass for a fact or a heading."""
    first, rest = node.description_parts()
    yield f"Step {named(node.id)}{remark}" + (f": {first}" if first else "")
    yield from (f"  {line}" for line in _prose_lines(rest))
    yield from (f"  fact: {line}" for line in facts)
    for edge in edges:
        yield f"  {edge.relation.replace('_', ' ')} {named(edge.target)}"
        for key in EDGE_TEXTS:
            yield from (f"    {key}: {line}" for line in map(one_line, getattr(edge, key).split("\n")) if line)


def _prose_lines(prose: str) -> Iterator[str]:
    return (f"> {line}".rstrip() for line in visible(prose).split("\n") if prose)


def show(snapshot: Snapshot, view: View, name: str) -> Shown:
    procedure = to_read(snapshot, view, name)
    graph, runs = procedure.graph or Graph(), runs_of(view, procedure)
    stages = {node.id: stage_facts(view, node.entries) for node in graph.nodes if node.entries}
    rejections = rejections_of(view, procedure.entry)
    data = _heading(view, procedure)
    lines = [*_heading_lines(data), *_prose_lines(procedure.parsed.prose)]
    outgoing = graph.outgoing()
    for node in graph.nodes:
        facts = _fact_lines(stages[node.id]) if node.id in stages else ()
        lines += ["", *_node_lines(node, outgoing[node.key], "" if outgoing[node.key] else " (an end)", facts)]
    counts = tally(runs)
    lines += ["", f"Runs: {counts['success']} succeeded, {counts['failure']} failed."]
    if rejections:
        latest = rejections[-_MOST_REJECTIONS:]
        lines.append(counted(len(rejections), "refused edit") + (":" if latest == rejections else ", the latest:"))
        lines += [f"  {each.recorded_at[:10]}, {one_line(each.summary)}. {one_line(each.why, 400)}" for each in latest]
    notes = [*_heading_lines(data)] if procedure.followed or data["entry"]["standing"] != "live" else []
    return {
        **data,
        **graph.to_dict(),
        "prose": procedure.parsed.prose,
        "stages": stages,
        "runs": [cast(RunData, {**run._asdict(), "steps": list(run.steps)}) for run in runs],
        "rejections": [cast(RejectionData, each._asdict()) for each in rejections],
        "mermaid": mermaid(graph, notes) if procedure.graph else None,
        "text": "\n".join(lines),
    }


def ahead(snapshot: Snapshot, view: View, name: str, at: str | None, hops: int | None) -> Way:
    """The nodes carry no `entries`, so the subgraph can go to a model without a trace of the facts."""
    hops = snapshot.config.number("procedures", "hops", 2) if hops is None else hops
    if hops < 1:
        raise StrataError("bad-value", f"Looking {hops} hops ahead shows nothing.", "Give 1 or more.")
    procedure = to_read(snapshot, view, name)
    if view.phase(procedure.entry) == "dead":
        raise buried(view, procedure.entry)
    graph = procedure.graph or Graph()
    node = graph.step(at) if at else None
    part = graph.ahead(node, hops) if node else graph
    outgoing, near = graph.outgoing(), part.outgoing()
    lines = []
    if not procedure.graph:
        lines += ["This procedure is prose alone, so all of it follows.", *_prose_lines(procedure.parsed.prose)]
    elif at and not node:
        lines.append(f"There is no step {named(at)}, so the whole graph follows. {graph.suggestion(at)}".strip())
    for each in part.nodes:
        remarks = filter(None, ("you are here" * (each == node), "an end" * (not outgoing[each.key])))
        lines += _node_lines(each, near[each.key], f" ({remark})" if (remark := ", ".join(remarks)) else "")
    return Way(
        **_heading(view, procedure),
        at=node.id if node else None,
        terminal=bool(node and not outgoing[node.key]),
        hops=hops,
        **part.to_dict(entries=False),
        prose="" if procedure.graph else procedure.parsed.prose,
        **stage_facts(view, node.entries if node else ()),
        advice=None,
        text="\n".join(lines),
    )


def joined(data: Way, advice: str | None = None) -> Way:
    """What `ahead` gave, with the graph, a model's advice and the stage's facts in one `text`."""
    lines = [*_heading_lines(data), "", "The way ahead (advice, not orders):", data["text"]]
    if advice:
        lines += ["", "A model's advice, made without the facts:", *_prose_lines(advice)]
    if facts := _fact_lines(data):
        lines += ["", "Facts at this stage:", *(f"- {line}" for line in facts)]
    return {**data, "advice": advice, "text": "\n".join(lines)}
