"""mount list, add, allow and remove."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import click

from strata.core.model.results import WriteResult
from strata.core.text.display import counted, one_line
from strata.interface.output import report
from strata.interface.session import Session, command, group

mount = group(
    "mount",
    """Brief other stores, read-only, beside this one.

    \b
    strata mount add team ../team-memory
    """,
)


def _report(session: Session, result: WriteResult) -> None:
    own = result.details["user_config"]
    if result.dry_run and own and not result.paths and not session.json:
        click.echo("would ", nl=False)
    report(session, result, [f"  in your own configuration: {one_line(own)}"] if own else [])


@command(under=mount)
def list_(session: Session) -> None:
    """Show every mount, and why any is not read.

    \b
    strata mount list
    """
    found = session.store.mount_list()

    def lines() -> Iterator[str]:
        for each in found["mounts"]:
            problem = each["problem"]
            state = click.style("not read", fg="red") if problem else counted(each["entries"], "entry", "entries")
            place = one_line(f"{each['name']}: {each['path'] or '?'}")
            yield f"{place} ({state}; named by the {each['named_by']})"
            yield from [f"  {one_line(problem['message'])} {one_line(problem['hint'])}"] if problem else ()
        yield from () if found["mounts"] else ["No mounts. Add one with `strata mount add NAME DIR`."]

    session.emit(found, lines)


@command(writes=True, under=mount)
@click.argument("name")
@click.argument("path", metavar="DIR", type=click.Path())
@click.option("--user", is_flag=True, help="Mount it for you alone, beside every store.")
def add(session: Session, name: str, path: str, **options: Any) -> None:
    """Mount a store, and allow it. Its IDs are NAME:ID here.

    \b
    strata mount add team ../team-memory
    strata mount add me ~/memory --user
    """
    _report(session, session.store.mount_add(name, path, **options))


@command(writes=True, under=mount)
@click.argument("name")
@click.option("--revoke", is_flag=True, help="Take the allowance back.")
def allow(session: Session, name: str, **options: Any) -> None:
    """Let a mount outside the repository be read.

    \b
    strata mount allow team
    """
    _report(session, session.store.mount_allow(name, **options))


@command(writes=True, under=mount)
@click.argument("name")
def remove(session: Session, name: str, **options: Any) -> None:
    """Stop reading a mount. Its files are not touched.

    \b
    strata mount remove team
    """
    _report(session, session.store.mount_remove(name, **options))
