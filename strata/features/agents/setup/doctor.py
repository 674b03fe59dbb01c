"""`doctor`: what is wired and what is broken. It reads the settings, and never runs what they name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from strata.core.model.errors import StrataError
from strata.core.snapshot import Snapshot, with_snapshot
from strata.core.storage.clock import moment
from strata.core.text.display import counted
from strata.core.text.managed import block_of
from strata.features.agents.contracts import AGENTS, CLAUDE, CODEX, START, Agent
from strata.features.agents.setup import guidance, settings
from strata.features.agents.setup import locations as placing
from strata.features.agents.setup.commands import store_from
from strata.features.agents.setup.plan import invocation
from strata.features.agents.setup.project import Project
from strata.features.agents.setup.settings import Launch, Wired
from strata.features.briefing.compose import compose
from strata.features.briefing.request import Request
from strata.features.exporting import agents as exported


class Check(NamedTuple):
    """`state` is `ok`, `absent`, `warning` or `broken`."""

    part: str
    state: str
    message: str
    hint: str = ""


def examine(root: Path | StrataError, top: Path | None = None) -> dict[str, Any]:
    """`root` is the store, or why there is none."""
    store = root if isinstance(root, Path) else None
    project = Project(top or placing.project_folder(store))
    checks = [{"agent": None, **check._asdict()} for check in _store_checks(root, project.top)]
    for agent in AGENTS.values():
        found: list[Check] = []
        try:
            found.extend(_agent_checks(project, agent, store))
        except StrataError as error:
            found.append(Check("settings", "broken", error.message, error.hint.removesuffix(" Nothing was written.")))
        checks += [{"agent": agent.name, **check._asdict()} for check in found]
    return {"ok": all(check["state"] != "broken" for check in checks), "project": str(project.top), "checks": checks}


def _store_checks(root: Path | StrataError, top: Path) -> list[Check]:
    try:
        if isinstance(root, StrataError):
            raise root
        return with_snapshot(
            root, moment(), lambda snapshot: [*_snapshot_checks(snapshot), *_export_checks(snapshot, top)]
        )
    except StrataError as error:
        return [Check("store", "broken", error.message, error.hint)]


def _snapshot_checks(snapshot: Snapshot) -> Iterator[Check]:
    tokens = compose(snapshot, snapshot.view(), Request()).tokens
    size = counted(snapshot.index.size, "entry", "entries")
    yield Check("store", "ok", f"{snapshot.root} has {size}; a session starts with about {tokens:,} tokens.")
    if unreadable := snapshot.index.unreadable():
        yield Check("store", "broken", f"{counted(len(unreadable), 'file')} cannot be read.", "Run `strata check`.")
    for name, index in snapshot.indexes.items():
        if name:
            yield Check("mounts", "ok", f"`{name}` has {counted(index.size, 'entry', 'entries')}.")
    yield from (Check("mounts", "broken", problem.message, problem.hint) for problem in snapshot.problems)
    if snapshot.config.commit and snapshot.repository is None:
        yield Check("git", "warning", "The store is in no repository, so acts are not committed.", "Run `git init`.")
    elif snapshot.config.commit and snapshot.repository and not snapshot.repository.text("var", "GIT_AUTHOR_IDENT"):
        message = "Git is missing or has no identity, so acts are saved but not committed."
        yield Check("git", "warning", message, "Set user.name and user.email with `git config`.")


def _export_checks(snapshot: Snapshot, top: Path) -> Iterator[Check]:
    """A stale block of `export agents` tells the agent a dead fact at every start, with no headstone."""
    project, seen = Project(top), set()
    for name in ("AGENTS.md", "AGENTS.override.md", *guidance.CLAUDE_FILES, "GEMINI.md"):
        with suppress(StrataError):  # The agent's own checks name a file that cannot be read.
            if project.real(name) in seen or block_of(project.text(name), exported.BLOCK) is None:
                continue
            seen.add(project.real(name))
            if exported.update(top / name, exported.block(snapshot.view()).text).state == "fresh":
                yield Check("export", "ok", f"The core in {name} is up to date.")
            else:
                yield Check("export", "warning", f"The core in {name} is stale.", f"Run `strata export agents {name}`.")


def _agent_checks(project: Project, agent: Agent, root: Path | None) -> Iterator[Check]:
    hooks, server = settings.wired_hooks(project, agent), settings.wired_server(project, agent)
    again = f"Run `strata setup {agent.name}`."
    if not hooks and not server:
        yield Check("hooks", "absent", "Not set up.", again)
        return
    yield from _hook_checks(project, agent, hooks, root, again)
    if server is None and not placing.has_mcp():
        yield Check("mcp", "absent", "The `mcp` extra is not installed.", f"{placing.MCP_HINT}. {again}")
    elif server is None:
        yield Check("mcp", "absent", f"{agent.mcp_file} has no entry for Strata.", again)
    elif not placing.has_mcp():
        yield Check("mcp", "broken", "The server is wired, but the `mcp` extra is missing.", f"{placing.MCP_HINT}.")
    elif stray := set(server.call.unknown) - {"--read-only", "--propose-only"}:
        yield Check("mcp", "broken", f"`strata mcp` has no flag {min(stray)}.", f"Take it out of {agent.mcp_file}.")
    else:
        yield _fault(project, "mcp", server, root, again) or Check("mcp", "ok", agent.mcp_file)
    for guide in guidance.guides(project, agent):
        yield _guide_check(project, agent, guide, again)
    hides = agent is CLAUDE and project.exists("AGENTS.md") and next(filter(project.exists, guidance.CLAUDE_FILES), "")
    if hides and not guidance.imports_agents_file(project):
        message = f"{hides} hides AGENTS.md from Claude Code."
        yield Check("instructions", "warning", message, f"If it should read both, add `@AGENTS.md` to {hides}.")


def _hook_checks(project: Project, agent: Agent, hooks: list[Wired], root: Path | None, again: str) -> Iterator[Check]:
    held = settings.read_json(project, agent, agent.hooks_file)
    faults = []
    for hook, event, wanted in agent.triggers:
        own = [wired for wired in hooks if wired.place[1] == event and wired.call.words[1:2] == (hook,)]
        if not own:
            faults.append(Check("hooks", "broken", f"{agent.hooks_file} does not run `hook {hook}` on {event}.", again))
        for wired in own:
            faults += filter(None, [_fault(project, "hooks", wired, root, again)])
            if wired.call.unknown:
                faults.append(Check("hooks", "warning", f"The hook ignores {wired.call.unknown[0]}.", again))
        matchers = [held.get([*wired.place[:3], "matcher"]) for wired in own]
        if hook == START and not wanted and own and all(matcher not in (None, "", "*") for matcher in matchers):
            message = f"The matcher of {event} keeps the briefing from some starts, such as the one after compaction."
            faults.append(Check("hooks", "warning", message, f"Take `matcher` out in {agent.hooks_file}."))
    for name in (agent.hooks_file, ".claude/settings.local.json") if agent is CLAUDE else ():
        if settings.read_json(project, agent, name).get(["disableAllHooks"]) is True:
            faults.append(Check("hooks", "broken", f"{name} turns all hooks off.", "Take `disableAllHooks` out."))
    yield from dict.fromkeys(faults) or [
        Check("hooks", "ok", f"{agent.hooks_file}: {', '.join(each.event for each in agent.triggers)}")
    ]


def _fault(project: Project, part: str, wired: Wired, root: Path | None, again: str) -> Check | None:
    """Of a command that the user built, only the shell knows what it starts."""
    if part == "hooks" and not settings.is_plain(wired):
        return None
    if not placing.is_runnable(wired.program, project.top):
        return Check(part, "broken", f"`{wired.program[0]}` is not there, or not on the PATH.", again)
    try:
        reached = store_from([project.top], wired.call.store)
    except StrataError as error:
        return Check(part, "broken", error.message, again)
    return Check(part, "warning", f"It reads another store, {reached}.", again) if root and reached != root else None


def _invocations(project: Project) -> set[str]:
    """Agents share some files, so the set-up of any of them may have written a block last."""
    found: list[Wired] = []
    for agent in AGENTS.values():
        with suppress(StrataError):
            found += filter(settings.is_plain, settings.wired_hooks(project, agent))
    return {invocation(Launch(wired.program, wired.call.store)) for wired in found}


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
