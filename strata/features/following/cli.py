"""`strata follow`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click

from strata.core.followed.sources import KINDS
from strata.core.model.errors import StrataError
from strata.interface.session import Session, command


@command(writes=True)
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--as",
    "kind",
    type=click.Choice(KINDS, case_sensitive=False),
    help="The kind of source. By default the path decides.",
)
@click.option("--remove", is_flag=True, help="Stop following the paths. Their files are not touched.")
def follow(session: Session, paths: Sequence[str], kind: str | None, remove: bool, **options: Any) -> None:
    """Read the project's decision records and rule files where they are.

    With no path it finds them, and it makes a store if there is none. It writes only strata.toml: every later read
    sees the files as they are then.

    \b
    strata follow
    strata follow docs/design --as markdown
    strata follow --remove CLAUDE.md
    """
    from strata.features.following.first_store import make_store, place_for_store
    from strata.features.following.following import Request
    from strata.features.following.text import follow_lines

    made = None
    try:
        store = session.store
    except StrataError as error:
        if error.code != "no-store" or remove:
            raise
        root = place_for_store(session.store_path)
        made = make_store(root, Request(paths, kind), dry_run=options["dry_run"])
        # In a repository with rules for commits, nothing is committed until the user has chosen how.
        options["commit"] = False if made.details["advice"] else options["commit"]
        session.store_path = str(root)
    if made and made.dry_run:
        result = made
    else:
        store = session.store
        root, result = store.root, store.follow(paths, kind=kind, remove=remove, **options)
    details = {**result.details, "store": str(root), "made_store": made is not None}
    result = replace(result, details=details, warnings=(*(made.warnings if made else ()), *result.warnings))
    session.emit(result, lambda: follow_lines(result, root), result.warnings)
