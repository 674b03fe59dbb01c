"""`procedure` and `skill`."""

from __future__ import annotations

from typing import Any

import click

from strata.core.model.errors import StrataError
from strata.core.text.display import one_line
from strata.interface import completion
from strata.interface.model_options import model_options, usage_line
from strata.interface.output import report
from strata.interface.session import Session, command, group

procedure = group(
    "procedure",
    """Keep, follow and improve graphs of steps.

    The graph stands in the entry's body, where it can be edited:

    \b
    ## Graph
    ### build
    Build the wheel.
    - entries: CNV-CLEAN-TREE
    - leads to: upload
      - condition: the tests pass
      - pitfalls: An old wheel may still be in dist/
    ### upload
    """,
)
_id = click.argument("id", shell_complete=completion.ids)
_cycles = click.option("--allow-cycles", is_flag=True, help="Let the graph loop. Every node must still reach an end.")


@command(writes=True, under=procedure)
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--claim", help="What it is for. By default a runbook's title.")
@click.option("-s", "--source", help="Where it comes from. By default a runbook's path.")
@click.option("--id", metavar="ID", help="The ID of the new entry.")
@_cycles
def add(session: Session, file: str, **options: Any) -> None:
    """File a procedure from a numbered Markdown runbook, or JSON (- reads standard input).

    In JSON, a node may name the `entries` that apply at its stage. An edge may have `relation`, `condition`,
    `guidance` and `pitfalls`.

    \b
    strata procedure add docs/releasing.md --id PRO-RELEASE
    strata procedure add release.json
    {"id": "PRO-RELEASE", "claim": "How to release", "source": "Team wiki",
     "nodes": [{"id": "build", "description": "Build the wheel"}, {"id": "upload"}],
     "edges": [{"source": "build", "target": "upload"}]}
    """
    report(session, session.store.procedure_add(file, **options))


@command(clocks=True, under=procedure)
@_id
@click.option("--mermaid", is_flag=True, help="Print a Mermaid flowchart.")
def show(session: Session, id: str, mermaid: bool, **clocks: Any) -> None:
    """Show a procedure with its facts, runs and refused edits.

    \b
    strata procedure show PRO-RELEASE --mermaid
    """
    data = session.store.procedure_show(id, **clocks)
    if mermaid and not data["mermaid"]:
        message = f"{data['entry']['path']} is prose alone: it has no graph to draw."
        raise StrataError("no-graph", message, "Leave --mermaid out.")
    session.emit(data, lambda: [(mermaid and data["mermaid"]) or data["text"]])


@command(clocks=True, under=procedure)
@_id
@click.option(
    "--at", metavar="NODE", help="The step that you are at, by name or number. Without it, the whole graph is shown."
)
@click.option("--hops", type=click.IntRange(1), metavar="N", help="How far to look ahead.  [default: 2]")
@click.option("--advise", is_flag=True, help="Have a model turn the graph ahead into advice.")
@click.option("--step", "steps", multiple=True, metavar="TEXT", help="For --advise: a step taken. The last 3 count.")
@click.option("--task", metavar="TEXT", help="For --advise: the task at hand.")
@click.option("--print-prompt", is_flag=True, help="Print the advisor's prompt, and call no model.")
@model_options
def next_(session: Session, id: str, **options: Any) -> None:
    """Show what comes after a step, and the facts that apply at it.

    \b
    strata procedure next PRO-RELEASE --at build
    """
    data = session.store.procedure_next(id, **options)
    usage = ["", usage_line(data["usage"])] if "usage" in data else []
    session.emit(data, lambda: [data["prompt"].rstrip()] if "prompt" in data else [data["text"], *usage])


@command(writes=True, under=procedure)
@_id
@click.option(
    "--outcome", required=True, type=click.Choice(["success", "failure"], case_sensitive=False), help="How it ended."
)
@click.option("--run", metavar="NAME", help="Names the run, so that recording it again does not count it twice.")
@click.option("--step", "steps", multiple=True, metavar="NODE", help="A step that was taken; repeat it, in order.")
@click.option("--score", type=float, help="How well it went; higher is better.")
@click.option("--note", metavar="TEXT", help="What happened.")
def record(session: Session, id: str, outcome: str, **options: Any) -> None:
    """Record a run of a procedure.

    \b
    strata procedure record PRO-RELEASE --outcome success --run v1.4 --step build --step upload
    """
    result = session.store.procedure_record(id, outcome, **options)
    report(session, result, ["Runs: {success} succeeded, {failure} failed.".format_map(result.details["runs"])])


@command(writes=True, under=procedure)
@_id
@click.option("--edits", metavar="FILE", help="JSON with delete_edges, delete_nodes, add_nodes and add_edges.")
@click.option("--score-command", metavar="CMD", help="Reads a graph's JSON and prints its score.")
@click.option("--score-timeout", type=float, default=600, metavar="SECONDS", show_default=True, help="For each score.")
@_cycles
@click.option("--id", "new_id", metavar="ID", help="The ID of the new entry.")
@click.option("-s", "--source", help="Where the edits come from.")
@click.option("--print-prompt", is_flag=True, help="Print the refiner's prompt; its answer goes to --edits.")
@model_options
def refine(session: Session, id: str, **options: Any) -> None:
    """Replace a graph with an edited one, unless that scores lower.

    Without --edits, a model proposes them from the recorded runs. A refused candidate exits 1, and is remembered.

    \b
    strata procedure refine PRO-RELEASE --edits edits.json --score-command "python score.py"
    {"add_nodes": [{"id": "announce"}], "add_edges": [{"source": "upload", "target": "announce"}]}
    """
    if not options["score_command"] and not options["print_prompt"]:
        raise click.UsageError("Missing option '--score-command'.")
    result = session.store.procedure_refine(id, **options)
    details = result.details
    if "prompt" in details:
        session.emit(details, lambda: [details["prompt"].rstrip()])
        return
    verdict = "The refiner proposed no edit."
    if details["accepted"]:
        verdict = "The new graph scores {candidate_score:.15g}, and the old one {score:.15g}.".format_map(details)
    report(session, result, [verdict, *([usage_line(details["usage"])] if "usage" in details else [])])


skill = group(
    "skill",
    """Turn a proven procedure into an Agent Skill.

    \b
    strata skill compile PRO-RELEASE
    """,
)


@command(writes=True, under=skill)
@_id
@click.option("--out", multiple=True, metavar="DIR", help="A folder of skills, if not .claude/ and .agents/skills.")
@click.option("--name", help="The skill's name, if not a few words of the claim.")
@click.option("--force", is_flag=True, help="Replace a skill that was edited, or that has another source.")
def compile_(session: Session, id: str, **options: Any) -> None:
    """Write the skill of a procedure that has succeeded twice.

    It holds the steps, their pitfalls and facts, and related failures. `strata check` says when it is stale.

    \b
    strata skill compile PRO-RELEASE --out .claude/skills
    """
    result = session.store.skill_compile(id, **options)
    report(session, result, (f"Skill file (yours to commit): {one_line(path)}" for path in result.details["files"]))
