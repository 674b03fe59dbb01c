"""`setup`: plan every change to an agent's files, and only then write them."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.core.storage.programs import arguments
from strata.features.agents.contracts import AGENTS, CURSOR, Agent, agent_named
from strata.features.agents.setup import guidance, settings
from strata.features.agents.setup import locations as placing
from strata.features.agents.setup import uninstall_cache as remnants
from strata.features.agents.setup.commands import split_call
from strata.features.agents.setup.project import Project
from strata.features.agents.setup.settings import Launch


def set_up(
    name: str,
    root: Path | None,
    *,
    top: Path | None = None,
    program: str | None = None,
    remove: bool = False,
    dry_run: bool = False,
    commit: bool | None = None,
) -> WriteResult:
    """With no `root`, a store is made as `init` would make it. Nothing else is ever committed."""
    agent = agent_named(name)
    project = Project(top or placing.project_folder(root))
    if not project.top.is_dir():
        raise StrataError("not-a-folder", f"{project.top} is not a folder.", "Name the project's folder.")
    store = root or project.top / "store"
    if remove:
        _unwire(project, agent, _in_use(project, agent))
        remnants.put_back(store, project)
    warnings = [] if remove else _wire(project, agent, store, program)
    files = project.changes()
    made = None
    if root is None and not remove:
        from strata.features.facts.init import start_store

        made = start_store(store, dry_run=dry_run, commit=commit is not False)
        warnings += made.warnings
    if not dry_run:
        project.save()
        if files and not remove:
            _keep_remnants(project, agent, store)
    if remove:
        summary = f"remove Strata from {agent.title}" if files else f"{agent.title} is not set up; nothing changed"
    else:
        summary = f"set up {agent.title}" if files or made else f"{agent.title} is already set up; nothing changed"
    return WriteResult(
        summary=summary,
        commit=made.commit if made else None,
        warnings=tuple(warnings),
        paths=tuple(file["path"] for file in files),
        dry_run=dry_run,
        details={
            "agent": agent.name,
            "project": str(project.top),
            "store": str(store) if root or made else None,
            "made_store": made is not None,
            "files": files,
        },
    )


def invocation(launch: Launch) -> str:
    return settings.shell_line([*launch.program, *launch.flags()])


def _wire(project: Project, agent: Agent, root: Path, given: str | None) -> list[str]:
    """Returns what the user should hear of."""
    launch = Launch(_program(project, agent, given), placing.store_flag(project.top, root))
    warnings = []
    settings.put_hooks(project, agent, launch)
    for guide in guidance.guides(project, agent):
        guidance.put_guide(project, guide, invocation(launch))
    if not placing.has_mcp():
        warnings.append(
            f"No MCP entry was written, since that extra is missing. {placing.MCP_HINT}, and run this again."
        )
    elif settings.has_server(project, agent) and not settings.wired_server(project, agent):
        warnings.append(f"{agent.mcp_file} has another server named `strata`, which is left as it is.")
    elif agent is CURSOR and launch.store is None:
        # Cursor does not promise to start a server in the project.
        settings.put_server(project, agent, launch._replace(store=root.relative_to(project.top).as_posix()))
    else:
        settings.put_server(project, agent, launch)
    if not placing.is_runnable(launch.program, project.top):
        warnings.append(f"`{launch.program[0]}` cannot be run here, so the hooks will fail until it can.")
    elif given is None and os.path.isabs(launch.program[0]) and project.changes():
        warnings.append(
            f"The settings name {launch.program[0]}, since the agent may not find `strata` on its PATH. "
            "To share them, install Strata with pipx or uv and run this again with --program strata."
        )
    return warnings


def _program(project: Project, agent: Agent, given: str | None) -> tuple[str, ...]:
    """What is wired stays as long as it runs: the settings are shared, and Codex distrusts a hook that changes."""
    if given is not None:
        words = tuple(arguments(given))
        if not split_call([*words, "hook"], "hook"):
            hint = "Give a command that ends in Strata's name, such as `uvx --from strata-md strata`."
            raise StrataError("bad-program", f"{given[:200]!r} does not start Strata.", hint)
        return words
    for wired in settings.wired_hooks(project, agent):
        if settings.is_plain(wired) and placing.is_runnable(wired.program, project.top):
            return wired.program
    return placing.own_program()


def _keep_remnants(project: Project, agent: Agent, store: Path) -> None:
    with suppress(StrataError):  # Set-up is done, whatever stands in the way of a later removal.
        _unwire(unwired := project.copy(), agent, set())
        remnants.keep(store, project, unwired)


def _in_use(project: Project, agent: Agent) -> set[object]:
    """The files from which other agents read Strata's blocks."""
    in_use: set[object] = set()
    for other in AGENTS.values():
        with suppress(StrataError):
            if other is not agent and settings.wired_hooks(project, other):
                holders = (guidance.holder(project, guide) for guide in guidance.guides(project, other))
                in_use.update(project.real(name) for name in holders if name)
    return in_use


def _unwire(project: Project, agent: Agent, in_use: set[object]) -> None:
    for guide in guidance.guides(project, agent):
        guidance.remove_guide(project, guide, in_use)
    settings.remove_hooks(project, agent)
    settings.remove_server(project, agent)
