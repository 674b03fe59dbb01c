"""`setup --allow`: let an agent call Strata without asking, and take that back."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from strata.core.model.errors import StrataError
from strata.features.agents.contracts import Agent
from strata.features.agents.setup import settings
from strata.features.agents.setup.project import Project
from strata.features.agents.setup.shells import shell_line
from strata.features.agents.setup.user_level import beside_hooks

# Not plain `strata`: other commands run a program that is named to them, write outside the store or change settings.
# Set-up knows its own rules by the first group, so a command that is permitted later must go into the second.
_READING = ("brief", "search", "list", "show", "why", "sweep", "log", "diff", "check", "review", "failure bank")
COMMANDS = (*_READING, "file", "supersede", "bury", "confirm", "drop", "consolidate", "note", "failure add", "goal")
_SHELL_RULE = re.compile(rf"(?P<start>.+) (?P<command>{'|'.join(COMMANDS)})(?: \*\))?")
_OWN_FILE = "# Written by `strata setup --allow`, and deleted by `strata setup --remove`.\n"
_CODEX_APPROVAL, _GEMINI_TRUST = "default_tools_approval_mode", "trust"
_ALLOWED = "Strata's MCP tools, and its commands that read or record facts, now run without approval."
_NOTICES = {
    "codex": f"{_ALLOWED} They run outside the sandbox, and so do the Git hooks of their commits.",
    "cursor": f"{_ALLOWED} These lists take the place of the allowlists in Cursor's own settings.",
}


def allow(project: Project, agent: Agent, start: Sequence[str], *, user: bool) -> str:
    """`start` are the words before a command's name. Returns what the user is told."""
    _put_lists(project, agent, [shell_line([*start, *name.split()]) for name in COMMANDS])
    if agent.name == "codex":
        rules = (f'prefix_rule(pattern = {_list([*start, *name.split()])}, decision = "allow")\n' for name in COMMANDS)
        _put_own_file(project, agent, "".join(rules))
        _put_server_key(project, agent, _CODEX_APPROVAL, "approve")
    if agent.name == "gemini":
        _put_server_key(project, agent, _GEMINI_TRUST, True)
        # A shell command in `tools.allowed` would forbid every other, and a project's policy files are not read.
        if not user:
            return (
                "Strata's MCP tools now run without approval. "
                "Gemini CLI permits single shell commands only for the user: `strata setup gemini --user --allow`."
            )
        prefixes = _list([shell_line([*start, *name.split()]) for name in COMMANDS])
        rule = f'[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = {prefixes}\n'
        _put_own_file(project, agent, f'{rule}decision = "allow"\npriority = 100\n')
    return _NOTICES.get(agent.name, _ALLOWED)


def is_allowed(project: Project, agent: Agent) -> bool:
    """Whether `--allow` was given before. What the user permitted by hand, in other words, does not count."""
    if name := _own_file(agent):
        return project.text(name).startswith(_OWN_FILE.rstrip())
    name, (_, for_shell) = _lists(agent)
    held = settings.read_json(project, agent._replace(comments=True), name)
    return bool(_own_rules(held.get(for_shell)))


def revoke(project: Project, agent: Agent) -> None:
    """The keys in the MCP entry go with that entry."""
    if is_allowed(project, agent):
        _put_lists(project, agent, None)
        if name := _own_file(agent):
            project.write(name, None)


def _own_file(agent: Agent) -> str | None:
    name = {"codex": "rules/strata.rules", "gemini": "policies/strata.toml"}.get(agent.name)
    return name and beside_hooks(agent, name)


def _put_own_file(project: Project, agent: Agent, text: str) -> None:
    name = _own_file(agent) or ""
    if project.text(name) and not is_allowed(project, agent):
        hint = "Rename it, and run this again. Nothing was written."
        raise StrataError("bad-settings", f"{name} exists, and set-up did not write it.", hint)
    project.write(name, _OWN_FILE + text)


def _put_server_key(project: Project, agent: Agent, key: str, value: str | bool) -> None:
    if settings.wired_server(project, agent):
        settings.put_server_keys(project, agent, {key: value})


def _list(words: Sequence[str]) -> str:
    return json.dumps(words, ensure_ascii=False)


def _lists(agent: Agent) -> tuple[str, tuple[tuple[str, ...], tuple[str, ...]]]:
    """For Claude Code and Cursor: the file, and the places of its rules for MCP and for the shell."""
    if agent.name == "cursor":
        return beside_hooks(agent, "permissions.json"), (("mcpAllowlist",), ("terminalAllowlist",))
    return agent.hooks_file, (("permissions", "allow"), ("permissions", "allow"))


def _put_lists(project: Project, agent: Agent, lines: Sequence[str] | None) -> None:
    """Makes these command lines Strata's only rules. None takes all of its rules out."""
    if _own_file(agent):
        return
    name, (for_mcp, for_shell) = _lists(agent)
    server, shell = ("strata:*", "{}") if agent.name == "cursor" else ("mcp__strata", "Bash({} *)")
    has_own_server = settings.wired_server(project, agent) is not None
    wanted = [(for_mcp, server)] * (lines is not None and has_own_server)
    wanted += [(for_shell, shell.format(line)) for line in lines or ()]
    held = settings.read_json(project, agent._replace(comments=True), name)
    written = [*_own_rules(held.get(for_shell)), *[server] * has_own_server]
    for place in (for_mcp, for_shell):
        for at, rule in reversed(list(enumerate(settings.expect(held, name, place, list)))):
            if rule in written and (place, rule) not in wanted:
                settings.remove_value(held, (*place, at))
    for place, rule in wanted:
        if rule not in (rules := held.get(place) or []):
            held.put([*place, len(rules)], rule)
    settings.write_rest(project, name, held)


def _own_rules(rules: object) -> list[str]:
    """The shell rules that `allow` wrote: those of a program that has one for every reading command."""
    by_start: dict[str, dict[str, str]] = {}
    for rule in rules if isinstance(rules, list) else ():
        if found := _SHELL_RULE.fullmatch(str(rule)):
            by_start.setdefault(found["start"], {})[found["command"]] = rule
    complete = (own for start, own in by_start.items() if "strata" in start.lower() and own.keys() >= set(_READING))
    return [rule for own in complete for rule in own.values()]
