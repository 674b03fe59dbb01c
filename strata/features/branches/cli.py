"""adopt."""

from __future__ import annotations

from typing import Any

import click

from strata.interface.output import problem_lines, report
from strata.interface.session import Session, command


@command(writes=True)
@click.argument("branch")
@click.argument("ids", metavar="[ID]...", nargs=-1)
def adopt(session: Session, branch: str, ids: tuple[str, ...], **options: Any) -> int:
    """Bring over another branch's facts, without its code.

    It takes the entries that the branch has filed or changed, or only those named, with what they replace or rest
    on. They come byte for byte, so that a later merge of the branch is clean. Exits 1 if one could not be taken.

    \b
    strata adopt try-row-locks NEG-LOCK-DEADLOCKS
    strata adopt origin/spike --dry-run
    """
    result = session.store.adopt(branch, ids, **options)
    skipped = result.details["skipped"]
    report(session, result, ["Not adopted:", *problem_lines(session, skipped)] if skipped else [])
    return 1 if skipped else 0
