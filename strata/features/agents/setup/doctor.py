"""`doctor`: what is wired and what is broken. It reads the settings, and never runs what they name."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypedDict

from strata.core.model.errors import StrataError
from strata.core.text.display import counted
from strata.features.agents.contracts import AGENTS, CLAUDE, CODEX, CURSOR, HOOKS, PROMPT, START, Agent, Trigger
from strata.features.agents.hooks.ledger import last_runs
from strata.features.agents.setup import guidance, locations, settings, switches
from strata.features.agents.setup.commands import store_from
from strata.features.agents.setup.project import Project
from strata.features.agents.setup.settings import Launch, Wired
from strata.features.agents.setup.shells import lacks_call_operator
from strata.features.agents.setup.store_checks import Check, store_checks
from strata.features.agents.setup.user_level import user_level


class DoctorCheck(TypedDict):
    """`agent` is None for a check of the store. `state` is `ok`, `absent`, `warning` or `broken`."""

    agent: str | None
    part: str
    state: str
    message: str
    hint: str


class DoctorReport(TypedDict):
    ok: bool
    project: str
    checks: list[DoctorCheck]


class Level(NamedTuple):
    """The project's settings or the user's. `agent` has the names of the files there."""

    files: Project
    agent: Agent
    is_user: bool = False

    @property
    def again(self) -> str:
        return f"Run `strata setup {self.agent.name}{' --user' * self.is_user}`."

    def shown(self, name: str) -> str:
        return str(self.files.top / name) if self.is_user else name

    def is_wired(self) -> bool:
        return bool(settings.wired_hooks(self.files, self.agent) or settings.wired_server(self.files, self.agent))


def examine(root: Path | StrataError, top: Path | None = None) -> DoctorReport:
    """`root` is the store, or why there is none."""
    store = root if isinstance(root, Path) else None
    project = Project(top or locations.project_folder(store))
    found: list[tuple[str | None, Check]] = [(None, check) for check in store_checks(root, project.top)]
    for agent in AGENTS.values():
        try:
            found.extend((agent.name, check) for check in _agent_checks(project, agent, store))
        except StrataError as error:
            hint = error.hint.removesuffix(" Nothing was written.")
            found.append((agent.name, Check("settings", "broken", error.message, hint)))
    checks = [
        DoctorCheck(agent=name, part=check.part, state=check.state, message=check.message, hint=check.hint)
        for name, check in found
    ]
    return DoctorReport(ok=all(check["state"] != "broken" for check in checks), project=str(project.top), checks=checks)


def _agent_checks(project: Project, agent: Agent, root: Path | None) -> Iterator[Check]:
    shared, own = Level(project, agent), Level(*user_level(agent), is_user=True)
    levels = [shared] if shared.is_wired() else []
    # Someone who does not use this agent with Strata need not hear about their own settings for it.
    with suppress(StrataError):
        levels += [own] * (own.files.top != project.top and own.is_wired())
    has_plugin = switches.plugin_is_enabled(project, agent)
    if not levels and not has_plugin:
        yield Check("hooks", "absent", "Not set up.", shared.again)
        return
    found = [Check("hooks", "ok", "The Strata plugin is enabled.")] * has_plugin
    for level in levels:
        found += [*_hook_checks(level, project.top, root), _server_check(level, project.top, root)]
    off = switches.switched_off(project, agent)
    yield from (check for check in found if check.state != "ok" or check.part not in {each.part for each in off})
    yield from off
    if root and not any(check.part == "hooks" and check.state == "broken" for check in (*found, *off)):
        yield _activity_check(agent, root)
    if shared in levels:
        yield from _instruction_checks(project, agent, shared.again)


def _activity_check(agent: Agent, root: Path) -> Check:
    """Settings cannot show whether the agent trusts them, but a hook that has run does."""
    times = {hook: last for (name, hook), last in last_runs(root).items() if name == agent.name}
    if not times:
        return Check("activity", "absent", "No hook has run in this checkout yet.", agent.next_step)
    ages = (f"{hook} {_ago(time.time() - times[hook])}" for hook in HOOKS if hook in times)
    return Check("activity", "ok", f"Hooks last ran: {', '.join(ages)}.")


def _ago(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def _hook_checks(level: Level, top: Path, root: Path | None) -> list[Check]:
    agent, again, name = level.agent, level.again, level.shown(level.agent.hooks_file)
    held, hooks = settings.read_json(level.files, agent, agent.hooks_file), settings.wired_hooks(level.files, agent)
    faults, newer = [], []
    for trigger in agent.triggers:
        own = [wired for wired in hooks if wired.place[1] == trigger.event and wired.call.words[1:2] == (trigger.hook,)]
        if not own and _is_essential(agent, trigger):
            message = f"{name} does not run `hook {trigger.hook}` on {trigger.event}."
            faults.append(Check("hooks", "broken", message, again))
        elif not own:
            newer.append(trigger.event)
        for wired in own:
            faults += filter(None, [_fault(level, top, "hooks", wired, root)])
            if wired.call.unknown:
                faults.append(Check("hooks", "warning", f"The hook ignores {wired.call.unknown[0]}.", again))
            if lacks_call_operator(held.get([*wired.place, "command"]), agent):
                faults.append(Check("hooks", "broken", "PowerShell does not run a quoted path without `&`.", again))
        matchers = [held.get([*wired.place[:3], "matcher"]) for wired in own]
        if trigger.event == "SessionStart" and own and all(matcher not in (None, "", "*") for matcher in matchers):
            message = (
                "The matcher of SessionStart keeps the briefing from some starts, such as the one after compaction."
            )
            faults.append(Check("hooks", "warning", message, f"Take `matcher` out in {name}."))
    if newer and hooks:
        message = f"The set-up is older than this Strata: {name} has no hook on {', '.join(newer)}."
        faults.append(Check("hooks", "warning", message, again))
    events = ", ".join(trigger.event for trigger in agent.triggers)
    return list(dict.fromkeys(faults)) or [Check("hooks", "ok", f"{name}: {events}")]


def _is_essential(agent: Agent, trigger: Trigger) -> bool:
    """The briefings at the start and at a prompt, which every release has set up. Cursor shows none at a prompt."""
    is_main = trigger == next(each for each in agent.triggers if each.hook == trigger.hook)
    return is_main and (trigger.hook == START or (trigger.hook == PROMPT and agent.name != CURSOR.name))


def _server_check(level: Level, top: Path, root: Path | None) -> Check:
    server, again, name = (
        settings.wired_server(level.files, level.agent),
        level.again,
        level.shown(level.agent.mcp_file),
    )
    if server is None and not locations.has_mcp():
        return Check("mcp", "absent", "The `mcp` extra is not installed.", f"{locations.MCP_HINT}. {again}")
    if server is None:
        return Check("mcp", "absent", f"{name} has no entry for Strata.", again)
    if not locations.has_mcp():
        return Check("mcp", "broken", "The server is wired, but the `mcp` extra is missing.", f"{locations.MCP_HINT}.")
    if stray := set(server.call.unknown) - {"--read-only", "--propose-only", settings.IF_STORE}:
        return Check("mcp", "broken", f"`strata mcp` has no flag {min(stray)}.", f"Take it out of {name}.")
    return _fault(level, top, "mcp", server, root) or Check("mcp", "ok", name)


def _instruction_checks(project: Project, agent: Agent, again: str) -> Iterator[Check]:
    for guide in guidance.guides(project, agent):
        yield _guide_check(project, agent, guide, again)
    hides = agent is CLAUDE and project.exists("AGENTS.md") and next(filter(project.exists, guidance.CLAUDE_FILES), "")
    if hides and not guidance.imports_agents_file(project):
        message = f"{hides} hides AGENTS.md from Claude Code."
        yield Check("instructions", "warning", message, f"If it should read both, add `@AGENTS.md` to {hides}.")


def _fault(level: Level, top: Path, part: str, wired: Wired, root: Path | None) -> Check | None:
    """Of a command that the user built, only the shell knows what it starts."""
    again = level.again
    if part == "hooks" and not settings.is_plain(wired):
        return None
    if not locations.is_runnable(wired.program, top):
        return Check(part, "broken", f"`{wired.program[0]}` is not there, or not on the PATH.", again)
    if level.is_user:  # It serves whichever store a project has.
        return None
    try:
        reached = store_from([top], wired.call.store)
    except StrataError as error:
        return Check(part, "broken", error.message, again)
    return Check(part, "warning", f"It reads another store, {reached}.", again) if root and reached != root else None


def _invocations(project: Project) -> set[str]:
    """Agents share some files, so the set-up of any of them may have written a block last."""
    found: list[Wired] = []
    for agent in AGENTS.values():
        with suppress(StrataError):
            found += filter(settings.is_plain, settings.wired_hooks(project, agent))
    return {Launch(wired.program, wired.call.store).invocation for wired in found}


def _guide_check(project: Project, agent: Agent, guide: guidance.Guide, again: str) -> Check:
    name = guidance.holder(project, guide)
    if name is None:
        return Check(guide.part, "warning", f"{guide.places[0]} does not teach the agent to use Strata.", again)
    wordings = {guidance.wording(guide, each) for each in _invocations(project)}
    if wordings and guidance.block_in(project, name) not in wordings:
        return Check(guide.part, "warning", f"The block in {name} is out of date, or was edited.", again)
    read = project.text(name).encode()[: guidance.CODEX_BYTES]
    if agent is CODEX and f"strata:end {guidance.BLOCK}".encode() not in read:
        return Check(guide.part, "warning", f"Codex reads only 32 KiB of {name}.", "Move Strata's block to the top.")
    return Check(guide.part, "ok", name)
