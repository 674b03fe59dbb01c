"""check, commit, resolve and diff."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Any

import click

from strata.core.model.errors import Problem
from strata.core.model.results import WriteResult
from strata.core.storage.repository import OWN_COMMIT
from strata.core.text.display import counted, one_line
from strata.interface import completion
from strata.interface.output import write_lines
from strata.interface.session import Session, command


@command(clocks=True)
@click.option("--base", metavar="REV", help="Hold the files against this revision, not the last commit. For CI.")
def check(session: Session, **options: Any) -> int:
    """Find problems in files and links. Exits 1 if any is an error.

    \b
    strata check
    strata check --base origin/main
    """
    if os.environ.get(OWN_COMMIT):
        # As a pre-commit hook of Strata's own commit: another file's fault must not hold this act back.
        session.emit({"problems": []})
        return 0
    problems = session.store.check(**options)
    errors = sum(problem.severity == "error" for problem in problems)

    def lines() -> Iterator[str]:
        yield from _problem_lines(session, problems)
        yield (
            f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}." if problems else "No problems."
        )

    session.emit({"problems": problems}, lines)
    return 1 if errors else 0


def _problem_lines(session: Session, problems: Iterable[Problem]) -> Iterator[str]:
    for each in problems:
        severity = click.style(each.severity, fg="red" if each.severity == "error" else "yellow")
        place = one_line(_from_here(session, each.path))
        yield f"{place}:{each.line}: {severity}: {one_line(each.message)} [{each.code}]\n  {one_line(each.hint)}"


def _from_here(session: Session, path: str) -> str:
    """So that a terminal or an editor can open it."""
    full = session.store.root / path
    return os.path.relpath(full) if ":" not in path and full.is_relative_to(os.getcwd()) else path


@command(writes=True)
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=completion.ids)
@click.option("-r", "--reason", help="Why, for every burial and supersession whose file does not say.")
@click.option("--amend", is_flag=True, help="A reworded claim was a typo, not a new fact.")
@click.option("--base", metavar="REV", help="Also repair edits committed with plain Git since this revision.")
def commit(session: Session, ids: tuple[str, ...], reason: str | None, amend: bool, **options: Any) -> int:
    """Record hand edits as acts, one commit each.

    A new file is completed, a changed status gets its dates, a link its other side. A deleted entry comes back,
    retired. A changed claim becomes a supersession. It also finishes acts that were saved, not committed.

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
        yield from ["Not recorded:", *_problem_lines(session, skipped)] if skipped else []
        yield from [] if acts or skipped else ["Nothing to record."]

    session.emit(result, lines, result.warnings)
    return 1 if skipped else 0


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

    Lists and history are united, and dead beats live. Conflicting prose keeps its markers.

    \b
    git merge topic || strata resolve && git commit
    """
    result = session.store.resolve(**options)
    left = result.details["unresolved"]

    def lines() -> Iterator[str]:
        yield from write_lines(result)
        yield from _problem_lines(session, left)
        if result.details["staged"] and not left:
            yield "Staged. Finish with `git commit`, or `git rebase --continue`."

    session.emit(result, lines, result.warnings)
    return 1 if left else 0


@command(clocks=True)
@click.argument("revisions", metavar="[REV[..REV]]", required=False)
def diff(session: Session, revisions: str | None, **clocks: Any) -> None:
    """Print the change in beliefs between two revisions, as Markdown.

    With one revision or none, it is held against the files as they are.

    \b
    strata diff main..new-terms
    strata diff HEAD~5
    """
    changes = session.store.diff(revisions, **clocks)
    session.emit(changes, lambda: [changes["text"].rstrip("\n")])
