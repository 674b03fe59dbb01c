"""check, commit, resolve and diff."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import click

from strata.cli.session import Session, command
from strata.storage.repository import OWN_COMMIT
from strata.text.display import counted, one_line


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
        for each in problems:
            severity = click.style(each.severity, fg="red" if each.severity == "error" else "yellow")
            place = one_line(_from_here(session, each.path))
            yield f"{place}:{each.line}: {severity}: {one_line(each.message)} [{each.code}]\n  {one_line(each.hint)}"
        yield (
            f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}." if problems else "No problems."
        )

    session.emit({"problems": problems}, lines)
    return 1 if errors else 0


def _from_here(session: Session, path: str) -> str:
    """So that a terminal or an editor can open it."""
    full = session.store.root / path
    return os.path.relpath(full) if ":" not in path and full.is_relative_to(os.getcwd()) else path
