"""setup and doctor."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import click

from strata.core.model.errors import StrataError
from strata.core.text.display import counted, one_line, visible
from strata.features.agents.contracts import AGENTS
from strata.interface.session import Session, command

_COLOURS = {"ok": "green", "absent": None, "warning": "yellow", "broken": "red"}


@command(writes=True)
@click.argument("agent", type=click.Choice(list(AGENTS), case_sensitive=False))
@click.option(
    "--user", is_flag=True, help="For all your projects and their subfolders. Silent where there is no store."
)
@click.option("--allow", is_flag=True, help="Let the agent read and record facts without asking for approval.")
@click.option("--remove", is_flag=True, help="Take out what set-up wrote, and nothing else.")
@click.option("--program", metavar="COMMAND", help="How the agent starts Strata. By default, what works here.")
def setup(session: Session, agent: str, **options: Any) -> None:
    """Wire Strata into a coding agent: hooks, MCP and instructions.

    It merges into the project's settings, and makes a store if there is none.

    \b
    strata setup claude
    strata setup codex --allow --dry-run
    strata setup gemini --user
    """
    from strata.features.agents.setup.locations import existing_store
    from strata.features.agents.setup.plan import set_up

    root = None
    if options["user"] and session.store_path:
        raise click.UsageError("--user serves each project's own store, so it takes no --store.")
    if not options["user"]:
        # Removal must work when the store is gone.
        with suppress(StrataError) if options["remove"] else nullcontext():
            root = existing_store(session.store_path)
    result = set_up(agent, root, **options)
    files, made = result.details["files"], result.details["made_store"]

    def lines() -> Iterator[str]:
        place = f" in {one_line(result.details['project'])}" if files else ""
        yield f"{'would ' * bool(result.dry_run and (files or made))}{result.summary}{place}"
        if made:
            yield f"  create {one_line(Path(result.details['store']).name)}/ (there was no store)"
        for file in files:
            yield f"  {file['action']} {one_line(file['path'])}"
            if result.dry_run:
                yield from (f"    {visible(line)}" for line in file["diff"].split("\n")[2:])
        yield from result.details["advice"]
        if files and not result.dry_run and not options["remove"]:
            yield (
                result.details["allowed"]
                or f"{AGENTS[agent].title} may ask to approve Strata's calls; --allow permits them."
            )
            if options["user"]:
                trust = ", and trust the hooks in /hooks" * (agent == "codex")
                yield f"Next: start {AGENTS[agent].title} in a project that has a store{trust}."
            else:
                yield f"Next: {AGENTS[agent].next_step}\nCommit these files to share them. `strata doctor` checks them."

    session.emit(result, lines, result.warnings)


@command()
def doctor(session: Session) -> int:
    """Say what is wired into which agent, and what is broken. Exits 1 if anything is.

    \b
    strata doctor
    """
    from strata.core.storage.config import locate
    from strata.features.agents.setup.doctor import examine
    from strata.features.agents.setup.locations import existing_store

    root: Path | StrataError
    try:
        root = existing_store(session.store_path) or locate()
    except StrataError as error:
        root = error
    report = examine(root)

    def lines() -> Iterator[str]:
        for check in report["checks"]:
            state = click.style(check["state"].ljust(7), fg=_COLOURS[check["state"]])
            subject = " ".join(filter(None, (check["agent"], check["part"])))
            yield f"{state} {subject}: {one_line(check['message'] + ' ' + check['hint'])}"
        broken = sum(check["state"] == "broken" for check in report["checks"])
        yield f"{counted(broken, 'thing is', 'things are')} broken." if broken else "Nothing is broken."

    session.emit(report, lines)
    return 0 if report["ok"] else 1
