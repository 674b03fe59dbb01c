"""commit, resolve, diff and log."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import click

from strata.core.model.results import WriteResult
from strata.core.text.display import one_line
from strata.interface import completion
from strata.interface.output import capped, problem_lines, write_lines
from strata.interface.session import Session, command


@command(writes=True)
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=completion.ids)
@click.option("-r", "--reason", help="Why, for every burial and supersession whose file does not say.")
@click.option("--amend", is_flag=True, help="A reworded claim was a typo, not a new fact.")
@click.option("--base", metavar="REV", help="Also repair edits committed with plain Git since this revision.")
def commit(session: Session, ids: tuple[str, ...], reason: str | None, amend: bool, **options: Any) -> int:
    """Record hand edits as acts, one commit each.

    A new file is completed, a changed status gets its dates, a link its other side. A deleted entry comes back,
    retired. A changed claim becomes a supersession. It also finishes acts that were saved, not committed, and
    exits 1 if Git refuses one.

    \b
    strata commit --dry-run
    strata commit --reason "Terms changed to net 30"
    strata commit DEF-OVERDUE-30 --amend
    """
    answers: dict[str, Any] = {"reason": reason, "amend": amend}
    if session.can_ask and not options["dry_run"] and not reason:
        answers = _asked(session.store.commit(ids, amend=amend, **{**options, "dry_run": True}), amend)
    result = session.store.commit(ids, **answers, **options)
    acts, skipped = result.details["acts"], result.details["skipped"]

    def lines() -> Iterator[str]:
        yield from (line for act in acts for line in write_lines(act))
        yield from ["Not recorded:", *problem_lines(session, skipped)] if skipped else []
        yield from [] if acts or skipped or result.details["uncommitted"] else ["Nothing to record."]

    session.emit(result, lines, result.warnings)
    return 1 if skipped or result.details["uncommitted"] else 0


def _asked(preview: WriteResult, amend: bool) -> dict[str, Any]:
    typos, reasons = [], {}
    for act in preview.details["acts"]:
        for each in act.details.get("reworded", ()):
            click.echo(f"{one_line(each['id'])}\n  was: {one_line(each['was'])}\n  now: {one_line(each['now'])}")
            if click.confirm("Was it only a typo?", default=False):
                typos.append(each["id"])
            else:
                reasons[each["id"]] = click.prompt("Why did it change?", default="", show_default=False)
        for name in act.details.get("buried", ()):
            reasons[name] = click.prompt(f"Why is {one_line(name)} buried?", default="", show_default=False)
    return {"amend": amend or typos, "reason": reasons}


@command(writes=True)
def resolve(session: Session, **options: Any) -> int:
    """Settle Git conflicts in entries. Exits 1 if any is left to you.

    Lists and history are united, and dead beats live. Conflicting prose keeps its markers. Two different facts
    under one ID are both kept.

    \b
    git merge topic || strata resolve && git commit
    """
    result = session.store.resolve(**options)
    left = result.details["unresolved"]

    def lines() -> Iterator[str]:
        yield from write_lines(result)
        yield from problem_lines(session, left)
        if result.details["staged"] and not left:
            yield "Staged. Finish with `git commit`, or `git rebase --continue`."

    session.emit(result, lines, result.warnings)
    return 1 if left else 0


@command(clocks=True)
@click.argument("revisions", metavar="[REV[..REV]]", required=False)
@click.option("--strict", is_flag=True, help="Exit 1 if the change puts anything in doubt.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github"]),
    default="text",
    help="With github, print annotations for a pull request.",
)
def diff(session: Session, revisions: str | None, strict: bool, form: str, **clocks: Any) -> int:
    """Print the change in beliefs between two revisions, as Markdown.

    It shows whatever changes what an agent is told, and the facts that the change to the code breaks or touches.
    With one revision or none, it is held against the files as they are.

    \b
    strata diff main..new-terms
    strata diff HEAD~5
    strata diff main..HEAD --strict --format github
    """
    from strata.features.history.diff import annotation_lines

    changes = session.store.diff(revisions, **clocks)
    text = changes["text"].rstrip("\n")
    session.emit(changes, lambda: annotation_lines(changes, strict) if form == "github" else [text])
    return int(strict and bool(changes["doubted"]))


@command(clocks=True)
@click.argument("id", required=False, shell_complete=completion.ids)
@click.option("-n", "--limit", type=click.IntRange(0), metavar="N", help="At most this many.")
def log(session: Session, id: str | None, **options: Any) -> None:
    """Show the acts, newest first, also those committed with code or squashed.

    \b
    strata log -n 20
    strata log DEF-OVERDUE-14
    """
    acts = session.store.log(id, **options)

    def lines() -> Iterator[str]:
        for act in acts:
            commit = click.style(act["commit"][:7] or "pending", fg="yellow")
            within = f' (in "{one_line(act["within"], 50)}")' if act["within"] else ""
            yield f"{commit} {act['at'][:10]} {one_line(act['author'])}: {one_line(act['subject'])}{within}"
            yield from capped(f"    {one_line(line)}" for line in act["body"].split("\n") if line.strip())

    session.emit({"acts": acts}, lines)
