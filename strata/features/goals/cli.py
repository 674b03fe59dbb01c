"""goal add, list, check, step, drift and abandon."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import Any

import click

from strata.core.model.errors import StrataError
from strata.core.model.results import Fact
from strata.core.text.display import counted, one_line
from strata.features.verify.cli import result_lines
from strata.interface import completion
from strata.interface.output import entry_line, report, report_if_written
from strata.interface.session import Session, command, group

goal = group("goal", "Goals that stay in every briefing until their test passes.\n\n\b\nstrata goal list")

_IDS: dict[str, Any] = {"metavar": "ID", "shell_complete": completion.ids}
_STATES = {"unmet": "not met", "error": "could not be tested", "no-test": "no test", "test-changed": "test changed"}
_CURES = {
    "bind": "Right action, wrong target: name the targets exactly, by path or ID.",
    "abandon": "Off the plan: keep the goal in the agent's briefing, or correct its steps.",
}


@command("add", writes=True, under=goal)
@click.argument("given", metavar="FILE|CLAIM", required=False)
@click.option("--claim", help="The goal, if it could be taken for a file's name.")
@click.option("-s", "--source", help="Who or what asks for it.")
@click.option("--exists", multiple=True, metavar="PATH", help="Done when this path exists.")
@click.option("--absent", multiple=True, metavar="PATH", help="Done when this path is gone.")
@click.option("--contains", multiple=True, nargs=2, metavar="PATH TEXT", help="Done when the file has this text.")
@click.option("--passes", multiple=True, metavar="NAME", help="Done when this command of your configuration succeeds.")
@click.option("--done-when", multiple=True, metavar="PROBE", help="Any probe, as in 'json: a.json, key: n, equals: 2'.")
@click.option("--step", "steps", multiple=True, nargs=2, metavar="ACTION TARGET", help="A step; repeat it, in order.")
@click.option("--depends-on", multiple=True, help="A premise. If it dies, the goal is blocked.", **_IDS)
@click.option("--id", help="The file's name. By default made from the claim.")
@click.option("-t", "--topic", "topics", multiple=True, shell_complete=completion.topics, help="A topic; repeat it.")
@click.option("--despite", multiple=True, help="Add it although this dead entry says the same.", **_IDS)
def add(session: Session, given: str | None, dry_run: bool, commit: bool | None, **options: Any) -> None:
    """Commit to a goal whose test is false now, from flags or from JSON.

    \b
    strata goal add "Terms are net 30" -s Planning --contains terms.py "NET_DAYS = 30" --step edit terms.py
    strata goal add goal.json

    \b
    {"claim": "Terms are net 30", "source": "Planning",
     "done_when": [{"file": "terms.py", "contains": "NET_DAYS = 30"}],
     "steps": [{"action": "edit", "target": "terms.py"}], "depends_on": ["DEF-OVERDUE-30"]}
    """
    from strata.core.format.json_input import one_object

    options["done_when"] = [
        *({"path": path, "exists": True} for path in options.pop("exists")),
        *({"path": path, "exists": False} for path in options.pop("absent")),
        *({"file": path, "contains": text} for path, text in options.pop("contains")),
        *({"command": name} for name in options.pop("passes")),
        *map(_probe, options["done_when"]),
    ]
    options["steps"] = [{"action": action, "target": target} for action, target in options["steps"]]
    options["topics"] = [topic for each in options["topics"] for topic in each.split(",")]
    flags = {key: value for key, value in options.items() if value}
    is_file = given is not None and (given == "-" or os.path.exists(given) or not (flags or " " in given))
    if given is not None and is_file:
        wanted = {**{k.replace("-", "_"): v for k, v in one_object(given)[1].items()}, **flags} if flags else given
    else:
        wanted = {"claim": given, **flags}
        if bool(given) == ("claim" in flags) or not {"source", "done_when"} <= flags.keys():
            message = "Give a JSON FILE, or one CLAIM with -s and a test such as --exists, --contains or --done-when."
            raise click.UsageError(message, click.get_current_context())
    result = session.store.goal_add(wanted, dry_run=dry_run, commit=commit)
    report(session, result, (f"  done when {one_line(each['expected'])}" for each in result.details["results"]))


def _probe(text: str) -> Any:
    from strata.core.format.scalars import nested

    try:
        return nested([text.strip() if text.lstrip().startswith("{") else f"{{{text}}}"])
    except StrataError as error:
        raise error.at("--done-when") from None


@command("list", clocks=True, under=goal)
@click.option("--all", is_flag=True, help="Also those that are done or abandoned.")
def list_(session: Session, **options: Any) -> None:
    """List open goals, each with its test and next step.

    \b
    strata goal list
    """
    goals = session.store.goal_list(**options)
    session.emit(
        {"entries": goals}, lambda: [line for each in goals for line in _goal_lines(each)] or ["No open goal."]
    )


def _goal_lines(fact: Fact) -> Iterator[str]:
    details = fact.details
    yield entry_line(fact)
    if details["state"] not in ("open", "blocked", "upcoming"):
        said = "only its status says so; see `strata check`" if details["state"] == "unproven" else fact.reason
        yield f"  {details['state']}{': ' + one_line(said, 300) if said else ''}"
        return
    yield from (f"  done when {one_line(each)}" for each in details["test"])
    if not details["test"]:
        yield f"  no test: `goal check` can complete it once {one_line(fact.path)} has `done-when`"
    if details["next_step"]:
        yield f"  next step: {one_line(details['next_step'], 300)}"
    if (details["idle_days"] or 0) > 1:
        yield f"  untouched for {counted(details['idle_days'], 'day')}"


@command("check", writes=True, under=goal)
@click.argument("id", required=False, metavar="[ID]", shell_complete=completion.ids)
def check(session: Session, id: str | None, **options: Any) -> int:
    """Run goals' tests, and complete those that pass. Exits 1 if one does not.

    \b
    strata goal check COM-NET-30
    """
    result = session.store.goal_check(id, **options)

    def lines() -> Iterator[str]:
        for each in result.details["checks"]:
            yield f"{one_line(each['id'])}: {_STATES.get(each['state'], each['state'])}"
            yield from [f"  {one_line(each['why'])}"] if each["why"] else ()
            yield from (f"  {line}" for probe in each["results"] for line in result_lines(probe))

    report_if_written(session, result, lines())
    return 0 if result.details["passed"] else 1


@command("step", writes=True, under=goal)
@click.argument("id", **_IDS)
@click.option("--action", required=True, help="What was done, such as edit or run.")
@click.option("--target", default="", help="To what: a path, an entry's ID or a name.")
def step(session: Session, id: str, **options: Any) -> None:
    """Log an action, and score it against the goal's live step.

    \b
    strata goal step COM-NET-30 --action edit --target terms.py
    """
    result = session.store.goal_step(id, **options)
    following = result.details["next_step"]
    report(session, result, [f"  next step: {one_line(following, 300)}"] if following else [])


@command("drift", clocks=True, under=goal)
@click.argument("id", required=False, metavar="[ID]", shell_complete=completion.ids)
def drift(session: Session, id: str | None, **options: Any) -> None:
    """Show how often logged steps missed their target, or left the plan.

    \b
    strata goal drift
    """
    found = session.store.goal_drift(id, **options)

    def line(name: str, each: Mapping[str, Any]) -> str:
        rates = (f"{verdict} {each[verdict]} ({each[verdict + '_rate']:.0%})" for verdict in _CURES)
        return f"{one_line(name)}: {counted(each['steps'], 'step')}, aligned {each['aligned']}, {', '.join(rates)}"

    def lines() -> Iterator[str]:
        goals = [each for each in found["goals"] if each["steps"]]
        yield from (line(each["id"], each) for each in goals)
        yield from [line("In all", found)] if len(goals) > 1 else [] if goals else ["No step is logged."]
        yield from (cure for verdict, cure in _CURES.items() if found.get(verdict))

    session.emit(found, lines)


@command("abandon", writes=True, under=goal)
@click.argument("id", **_IDS)
@click.option("--reason", help="Why it is given up. By default what was learnt.")
@click.option("--learnt", "--learned", "learnt", metavar="CLAIM", help="File this as a finding, and as the evidence.")
@click.option("--evidence", multiple=True, help="An entry or a receipt that is newer than the goal.", **_IDS)
def abandon(session: Session, id: str, **options: Any) -> None:
    """Give a goal up, for something learnt since it was set.

    \b
    strata goal abandon COM-NET-30 --reason "The contract fixes net 14" --evidence FIN-CONTRACT
    strata goal abandon COM-NET-30 --learnt "The contract fixes net 14"
    """
    if options["reason"] is None and options["learnt"] is None:
        raise click.UsageError("Missing option '--reason' (or --learnt).", click.get_current_context())
    report(session, session.store.goal_abandon(id, **options))
