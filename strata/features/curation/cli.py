"""propose, inbox, curate and audit."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

from strata.core.model.results import WriteResult
from strata.core.text.display import counted, one_line, visible
from strata.features.verify.cli import result_lines
from strata.interface.model_options import model_options, usage_line
from strata.interface.output import entry_line, report
from strata.interface.session import Session, command

if TYPE_CHECKING:
    from strata.features.curation.results import Prompts, Proposal, Rejection

_DECIDE = "Decide with `strata inbox accept ID` or `strata inbox reject ID --reason WHY`."


def _heading(proposal: Proposal | Rejection) -> str:
    stale = click.style(" [STALE]", fg="yellow") if proposal.get("stale") else ""
    return f"{click.style(one_line(proposal['id']), bold=True)}{stale} {proposal['summary']}"


def _refusal(name: str, error: Mapping[str, Any]) -> str:
    return f"{click.style('refused', fg='red')} {name}: {one_line(error['message'])}\n  {one_line(error['hint'])}"


def _outcome_lines(result: WriteResult) -> Iterator[str]:
    details = result.details
    yield from (f"  {_heading(each)}" for each in details["proposals"])
    yield from (f"skipped operation {each['index']}: {one_line(each['reason'], 400)}" for each in details["skipped"])
    yield from (_refusal(f"operation {each['index']}", each) for each in details["refused"])
    if details["proposals"] and not result.dry_run:
        yield _DECIDE


@command(writes=True)
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
def propose(session: Session, file: str, **options: Any) -> int:
    """Put operations in the inbox, to wait for a verdict. Exits 1 if any is refused.

    FILE, or - for standard input, is a JSON list of operations: file, supersede, narrow, bury, failure or skip.

    \b
    echo '[{"op": "bury", "id": "ASM-ONE-REFUND", "reason": "Order 17 has two"}]' | strata propose -
    """
    result = session.store.propose(file, **options)
    report(session, result, _outcome_lines(result))
    return 1 if result.details["refused"] else 0


def _proposal_lines(proposal: Proposal) -> Iterator[str]:
    """Every key is shown: a person must see all that they accept."""
    from strata.services.probes import describe

    yield _heading(proposal)
    yield from (f"  about: {entry_line(entry)}" for entry in proposal["judged"])
    if proposal["stale"]:
        yield f"  changed since: {one_line(', '.join(proposal['changed']))}"
    for key, value in proposal["operation"].items():
        values = value if isinstance(value, list) else value.values() if isinstance(value, dict) else [value]
        if key not in ("op", "target", "claim"):
            shown = ", ".join(map(describe if key == "probes" else str, values))
            yield f"  {one_line(key.replace('_', '-'))}: {one_line(shown)}"
    yield f"  proposed {proposal['recorded_at'][:10]} by {one_line(proposal['recorded_by'] or 'nobody named')}"


@command(clocks=True)
@click.option("--rejected", is_flag=True, help="List what was rejected, and why.")
def _listing(session: Session, **options: Any) -> None:
    """List the proposals that wait, then accept or reject them.

    \b
    strata inbox
    strata inbox accept 4fk2m9xq
    """
    if click.get_current_context().invoked_subcommand:
        return
    found = session.store.inbox(**options)

    def lines() -> Iterator[str]:
        for each in found.get("rejections", ()):
            yield f"{_heading(each)}\n  rejected {each['recorded_at'][:10]}: {one_line(each['reason'])}"
        for proposal in found.get("proposals", ()):
            yield from _proposal_lines(proposal)
        if found.get("proposals"):
            yield f"{counted(len(found['proposals']), 'proposal')} waiting. {_DECIDE}"
        elif not found.get("rejections"):
            yield "Nothing was rejected." if options["rejected"] else "The inbox is empty."

    session.emit(found, lines)


inbox = click.Group(
    "inbox", help=_listing.help, params=_listing.params, callback=_listing.callback, invoke_without_command=True
)


def _require_choice(ids: tuple[str, ...], everything: bool) -> None:
    if bool(ids) == everything:
        raise click.UsageError("Give either the IDs of proposals or --all.", click.get_current_context())


@command(writes=True, under=inbox)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--all", is_flag=True, help="Every proposal that can be; the others stay, and the exit status is 1.")
def accept(session: Session, ids: tuple[str, ...], **options: Any) -> int:
    """Carry proposals out, as one act. A stale one is refused.

    \b
    strata inbox accept 4fk2m9xq
    strata inbox accept --all
    """
    _require_choice(ids, options["all"])
    result = session.store.inbox_accept(ids, **options)
    report(session, result, (_refusal(one_line(each["id"]), each) for each in result.details["refused"]))
    return 1 if result.details["refused"] else 0


@command(writes=True, under=inbox)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--reason", required=True, help="Why. The next curator is shown it.")
@click.option("--all", is_flag=True, help="Every proposal that waits.")
def reject(session: Session, ids: tuple[str, ...], **options: Any) -> None:
    """Turn proposals down. The same one is then refused until it has newer evidence.

    \b
    strata inbox reject 4fk2m9xq --reason "True of that one task only"
    """
    _require_choice(ids, options["all"])
    report(session, session.store.inbox_reject(ids, **options))


@command(writes=True)
@click.argument("transcript", type=click.Path(allow_dash=True, readable=False))
@click.option("--grade", type=click.Choice(["pass", "fail"], False), required=True, help="How the task went.")
@click.option("--accept", is_flag=True, help="Carry the valid operations out at once, and bypass the inbox.")
@click.option("--print-prompt", is_flag=True, help="Call no model; print a role's prompt, for an agent to answer.")
@click.option(
    "--role",
    type=click.Choice(["distiller", "curator"], False),
    help="With --print-prompt: whose. By default the curator's, answered through `strata propose`.",
)
@click.option(
    "--evidence", metavar="FILE", help="With --print-prompt: the distiller's reply, for the curator's prompt."
)
@model_options
def curate(
    session: Session,
    transcript: str,
    grade: str,
    print_prompt: bool,
    role: str | None,
    evidence: str | None,
    **options: Any,
) -> int:
    """Have a model propose what to remember from a task's transcript.

    TRANSCRIPT is plain text, chat JSON Lines, a session file of Claude Code, Codex or Gemini CLI,
    or - for standard input.

    \b
    strata curate session.jsonl --grade fail --model-command "claude -p"
    strata curate session.jsonl --grade pass --print-prompt
    """
    if print_prompt:
        found = session.store.curate_prompts(
            transcript, grade, role=role or "curator", evidence=evidence, model=options["model"]
        )
        session.emit(found, lambda: _prompt_lines(found), found["warnings"])
        return 0
    if role or evidence:
        raise click.UsageError("--role and --evidence go with --print-prompt.", click.get_current_context())
    result = session.store.curate(transcript, grade, **options)

    def lines() -> Iterator[str]:
        for each in result.details["probes"]:
            yield from result_lines(each)
        yield from (_refusal("a probe", each) for each in result.details["refused_probes"])
        yield from _outcome_lines(result)
        yield usage_line(result.details["usage"])

    report(session, result, lines())
    return 1 if result.details["refused"] else 0


def _prompt_lines(found: Prompts) -> Iterator[str]:
    yield from (visible(prompt) for prompt in found["prompts"])
    if found["role"] == "distiller":
        yield "Save all your evidence as that one JSON object. Run this again with --evidence FILE and no --role."
        yield "It then prints the curator's prompt, whose answer goes to `strata propose`."


@command(clocks=True)
@click.argument("runs", nargs=-1, metavar="[RUN]...")
@click.option("--since", metavar="TIME", help="Only what was recorded from then on.")
def audit(session: Session, runs: tuple[str, ...], **options: Any) -> int:
    """Say whether recorded model calls and proposals can be trusted. Exits 1 if not.

    A run is invalid if a role had too many operations refused, a prompt was too long, or canaries were lost.

    \b
    strata audit --since 2026-06-01
    """
    found = session.store.audit(runs, **options)

    def lines() -> Iterator[str]:
        if not found["runs"]:
            yield "Nothing to audit: no model call or proposal is recorded."
            return
        yield f"{'Valid' if found['valid'] else 'INVALID'}: {counted(len(found['runs']), 'run')}, judged together."
        yield from (f"  {reason}" for reason in found["reasons"])
        for each in found["roles"]:
            yield f"{one_line(each['role'])}: {counted(each['operations'], 'operation')}, {each['refused']} refused"
        if found["calls"]:
            yield f"{counted(found['calls'], 'model call')}; the largest prompt had {found['largest_render']:,} tokens"
            sent, returned = found["canaries"]["sent"], found["canaries"]["returned"]
            yield f"{returned} of {sent} canaries came back" if sent else "No prompt had canaries."
        for run in found["runs"]:
            yield from () if run["valid"] else [f"Invalid alone: {one_line(run['id'])} ({one_line(run['command'])})"]

    session.emit(found, lines)
    return 0 if found["valid"] else 1
