"""failure add, distill and bank; and review."""

from __future__ import annotations

from typing import Any

import click

from strata.core.text.display import one_line, visible
from strata.interface import completion
from strata.interface.model_options import model_options, usage_line
from strata.interface.output import report
from strata.interface.session import Session, command, group

failure = group("failure", "Record what was tried and failed, so that it is paid for once.\n\n\b\nstrata failure bank")


@command("add", writes=True, under=failure)
@click.argument("file", required=False)
@click.option("--tried", metavar="TEXT", help="What was tried.")
@click.option("--because", metavar="TEXT", help="Why it failed.")
@click.option("--instead", metavar="TEXT", help="What to do instead.")
@click.option("--command", metavar="LINE", help="The command that failed. Hooks warn when it fails again.")
@click.option("--error", metavar="TEXT", help="The telling line of its error. Hooks warn when it shows again.")
@click.option("--applies-to", multiple=True, metavar="GLOB", help="Paths that it concerns.")
@click.option("-t", "--topic", "topics", multiple=True, shell_complete=completion.topics, help="A topic; repeat it.")
@click.option("-s", "--source", help="Where it was tried.")
@click.option("--id", help="The file's name. By default made from what was tried.")
@click.option("--layer", metavar="WORD", help="Optional, as are the next four. The words are above.")
@click.option("--scope", metavar="WORD", help="How far it holds.")
@click.option("--degree", metavar="WORD", help="How it failed.")
@click.option("--recommended-action", metavar="WORD", help="What kind of step comes next.")
@click.option("--risk", metavar="WORD", help="What repeating it would cost.")
def add(session: Session, file: str | None, dry_run: bool, commit: bool | None, **options: Any) -> None:
    """File a failed attempt, in one line or from JSON (- for standard input).

    \b
    strata failure add --tried "Parallel tests" --because "They share one database" \\
        --instead "Run pytest without -n" --command "pytest -n auto" --error "database is locked"
    strata failure add attempt.json

    \b
    {"task_id": "march-refunds",
     "attempted_route": "Join refunds to orders on the email address",
     "observation": "Totals doubled",
     "rationale": "One address can have many orders",
     "recommended_alternative": "Join on order_id",
     "failure": {"layer": "method", "scope": "general", "degree": "contradicted",
                 "recommended_action": "change_method", "risk": "high_risk_false_progress"}}

    Route and observation have at most 200 characters, rationale and alternative 300. It may also have `round` and any
    key of an entry. A list or JSON Lines files several, all or nothing.

    \b
    layer   implementation, communication, method, hypothesis, measurement
    scope   local, regime_bound, general
    degree  contradicted, partial, inconclusive, unstable, artifact_driven, overclaimed
    recommended_action  retry, change_method, narrow_claim, abandon_route
    risk    low_risk_omission, medium_risk_drift, high_risk_false_progress
    """
    fields = {name: value for name, value in options.items() if value not in (None, ())}
    if file is None and not fields:
        raise click.UsageError("Give --tried, --because and --instead, or a FILE.", click.get_current_context())
    if "topics" in fields:
        fields["topics"] = ",".join(fields["topics"])
    report(session, session.store.failure_add(file, dry_run=dry_run, commit=commit, **fields))


@command("distill", writes=True, under=failure)
@click.argument("ids", nargs=-1, required=True, metavar="ID...", shell_complete=completion.ids)
@click.option("--print-prompt", is_flag=True, help="Print the prompt, to answer it yourself with --from.")
@click.option(
    "--from", "record", metavar="FILE", help="The answer as JSON (- for standard input), in place of a model."
)
@model_options
def distill(session: Session, ids: tuple[str, ...], print_prompt: bool, **options: Any) -> None:
    """Make one deep record of several rounds. The rounds stay.

    \b
    strata failure distill NEG-ROUND-1 NEG-ROUND-2 --model-command "claude -p"
    strata failure distill NEG-ROUND-1 NEG-ROUND-2 --print-prompt
    strata failure distill NEG-ROUND-1 NEG-ROUND-2 --from answer.json
    """
    if print_prompt:
        prompt = session.store.failure_distill_prompt(ids)
        session.emit({"prompt": prompt}, lambda: [visible(prompt).rstrip()])
        return
    result = session.store.failure_distill(ids, **options)
    report(session, result, [usage_line(result.details["usage"])] if "usage" in result.details else [])


@command("bank", clocks=True, under=failure)
@click.option("-t", "--topic", multiple=True, shell_complete=completion.topics, help="Only those with this topic.")
@click.option("--task", metavar="TASK_ID", help="Only those of this task.")
@click.option("--budget", type=click.IntRange(min=1), metavar="TOKENS", help="Fit it in this many. By default, all.")
def bank(session: Session, **options: Any) -> None:
    """Print every failure that still holds, for a prompt.

    \b
    strata failure bank --topic billing --budget 1500
    """
    found = session.store.failure_bank(**options)
    session.emit(found, lambda: [found["text"]])


@command(writes=True, clocks=True)
@click.argument("plan")
@click.option("--record", is_flag=True, help="Keep the verdicts in the journal.")
def review(session: Session, plan: str, **options: Any) -> int:
    """Hold a plan against past failures and headstones.

    Exits 1 until the plan's front matter takes a stance on each that bears on it, with a reason:
    `adopts: {ID: why}` if the warning is heeded, `rejects: {ID: why}` if it does not apply.

    \b
    strata review PLAN.md
    strata review PLAN.md --record
    """
    found = session.store.review(plan, **options)
    lines = [found["text"]]
    if found.get("record"):
        lines.append(f"{'Would be kept' if options['dry_run'] else 'Kept'} in journal/{one_line(found['record'])}.md")
    elif options["record"]:
        lines.append("This review is in the journal already.")
    session.emit(found, lambda: lines, found["warnings"])
    return 0 if found["passed"] else 1
