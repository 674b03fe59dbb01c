"""`setup`: plan every change to an agent's files, and only then write them."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.core.storage.git import team_rules
from strata.core.storage.programs import arguments
from strata.features.agents.contracts import AGENTS, CURSOR, Agent, agent_named
from strata.features.agents.setup import guidance, locations, permissions, settings, unfollowed, uninstall_cache
from strata.features.agents.setup.commands import split_call
from strata.features.agents.setup.project import FileChange, Project
from strata.features.agents.setup.settings import Launch
from strata.features.agents.setup.user_level import user_level
from strata.features.facts.init import default_folder, start_store


class SetupDetails(TypedDict):
    """`project` is the home folder if `user` is set. `allowed` says what `--allow` permitted."""

    agent: str
    project: str
    store: str | None
    made_store: bool
    files: list[FileChange]
    user: bool
    allowed: str | None
    advice: list[str]


def set_up(
    name: str,
    root: Path | None,
    *,
    top: Path | None = None,
    program: str | None = None,
    user: bool = False,
    allow: bool = False,
    remove: bool = False,
    dry_run: bool = False,
    commit: bool | None = None,
) -> WriteResult:
    """With no `root`, a store is made as `init` would make it, unless `user` is set. Nothing else is ever committed."""
    agent = agent_named(name)
    if allow and remove:
        raise StrataError("usage", "Give --allow or --remove, not both.", "--remove takes the permissions out too.")
    project, agent = user_level(agent) if user else (Project(top or locations.project_folder(root)), agent)
    if not project.top.is_dir():
        raise StrataError("not-a-folder", f"{project.top} is not a folder.", "Name the project's folder.")
    store = None if user else root or default_folder(project.top)
    warnings, allowed, advice, made = [], None, [], None
    if remove:
        _unwire(project, agent, None if user else _in_use(project, agent))
        if store:
            uninstall_cache.put_back(store, project)
    else:
        launch = Launch(_program(project, agent, program), locations.store_flag(project.top, store) if store else None)
        # Once given, the permissions follow the program and the list of commands.
        allow = allow or permissions.is_allowed(project, agent)
        warnings = _wire(project, agent, launch, store)
        allowed = permissions.allow(project, agent, launch.start, user=user) if allow else None
        warnings += _on_program(project, launch, is_shared=program is None and not user)
    files = project.changes()
    if store and root is None and not remove:
        made = start_store(store, dry_run=dry_run, commit=commit is not False)
        warnings += made.warnings
        advice = list(made.details["advice"])
    elif root and files and not user and not remove and (found := team_rules.advice(root)):
        advice = [str(found)]
    if store and files and not remove and (sources := unfollowed.unfollowed(store, project.top)):
        advice.append(f"{sources} {unfollowed.HINT}")
    if not dry_run:
        project.save()
        if user and agent.mcp_file in project.created():
            # The agent goes on to keep its own state there, which may name the user's account.
            project.real(agent.mcp_file).chmod(0o600)
        if store and files and not remove:
            _keep_original_formatting(project, agent, store)
    details = SetupDetails(
        agent=agent.name,
        project=str(project.top),
        store=str(store) if store and (root or made) else None,
        made_store=made is not None,
        files=files,
        user=user,
        allowed=allowed,
        advice=advice,
    )
    return WriteResult(
        summary=_summary(agent.title + " for all projects" * user, remove, bool(files or made)),
        commit=made.commit if made else None,
        warnings=tuple(warnings),
        paths=tuple(file["path"] for file in files),
        dry_run=dry_run,
        details=dict(details),
    )


def _summary(title: str, remove: bool, changed: bool) -> str:
    if remove:
        return f"remove Strata from {title}" if changed else f"{title} is not set up; nothing changed"
    return f"set up {title}" if changed else f"{title} is already set up; nothing changed"


def _wire(project: Project, agent: Agent, launch: Launch, root: Path | None) -> list[str]:
    """Returns what the user should hear of. With no `root` this is the user's level, which gets no instructions:
    the agent would read them in projects that have no store.
    """
    settings.put_hooks(project, agent, launch)
    for guide in guidance.guides(project, agent) if root else ():
        guidance.put_guide(project, guide, launch.invocation)
    if not locations.has_mcp():
        return [f"No MCP entry was written, since that extra is missing. {locations.MCP_HINT}, and run this again."]
    if settings.has_server(project, agent) and not settings.wired_server(project, agent):
        return [f"{agent.mcp_file} has another server named `strata`, which is left as it is."]
    if root and agent is CURSOR and launch.store is None:
        # Cursor does not promise to start a server in the project.
        launch = launch._replace(store=root.relative_to(project.top).as_posix())
    settings.put_server(project, agent, launch, user=root is None)
    return []


def _on_program(project: Project, launch: Launch, *, is_shared: bool) -> list[str]:
    if not locations.is_runnable(launch.program, project.top):
        return [f"`{launch.program[0]}` cannot be run here, so the hooks will fail until it can."]
    if is_shared and os.path.isabs(launch.program[0]) and project.changes():
        return [
            f"The settings name {launch.program[0]}, since the agent may not find `strata` on its PATH. "
            "To share them, install Strata with pipx or uv and run this again with --program strata."
        ]
    return []


def _program(project: Project, agent: Agent, given: str | None) -> tuple[str, ...]:
    """What is wired stays as long as it runs: the settings are shared, and Codex distrusts a hook that changes."""
    if given is not None:
        words = tuple(arguments(given))
        if not split_call([*words, "hook"], "hook"):
            hint = "Give a command that ends in Strata's name, such as `uvx --from strata-md strata`."
            raise StrataError("bad-program", f"{given[:200]!r} does not start Strata.", hint)
        return words
    for wired in settings.wired_hooks(project, agent):
        if settings.is_plain(wired) and locations.is_runnable(wired.program, project.top):
            return wired.program
    return locations.own_program()


def _keep_original_formatting(project: Project, agent: Agent, store: Path) -> None:
    with suppress(StrataError):  # Set-up is done, whatever stands in the way of a later removal.
        _unwire(unwired := project.copy(), agent, set())
        uninstall_cache.keep(store, project, unwired)


def _in_use(project: Project, agent: Agent) -> set[object]:
    """The files from which other agents read Strata's blocks."""
    in_use: set[object] = set()
    for other in AGENTS.values():
        with suppress(StrataError):
            if other is not agent and settings.wired_hooks(project, other):
                holders = (guidance.holder(project, guide) for guide in guidance.guides(project, other))
                in_use.update(project.real(name) for name in holders if name)
    return in_use


def _unwire(project: Project, agent: Agent, in_use: set[object] | None) -> None:
    """`in_use` is None at the user's level, which has no instructions."""
    for guide in () if in_use is None else guidance.guides(project, agent):
        guidance.remove_guide(project, guide, in_use or set())
    permissions.revoke(project, agent)
    settings.remove_hooks(project, agent)
    settings.remove_server(project, agent)
