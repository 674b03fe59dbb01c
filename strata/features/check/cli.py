"""The `check` command."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import click

from strata.core.storage.repository import OWN_COMMIT
from strata.core.text.display import counted
from strata.interface.output import problem_lines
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
        yield from problem_lines(session, problems)
        yield (
            f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}." if problems else "No problems."
        )

    session.emit({"problems": problems}, lines)
    return 1 if errors else 0
