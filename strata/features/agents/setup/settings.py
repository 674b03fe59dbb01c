"""Strata's hooks and MCP entry in an agent's settings: finding them, putting them in, and taking them out."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

from strata.core.model.errors import StrataError
from strata.core.storage.tomltext import with_value
from strata.features.agents.contracts import CLAUDE, CURSOR, WORKSPACE, Agent
from strata.features.agents.setup.commands import Call, split_call
from strata.features.agents.setup.jsontext import JsonText, Place
from strata.features.agents.setup.project import Project
from strata.features.agents.setup.shells import hook_command, shell_line, words_of

# With this flag the MCP server offers nothing in a project that has no store.
IF_STORE = "--if-store"
_CORRECT_IT = "Correct it, and run this again. Nothing was written."


class Launch(NamedTuple):
    """The words that start Strata, and the store to name, if the agent would not find it by itself."""

    program: tuple[str, ...]
    store: str | None

    def flags(self, prefix: str = "") -> list[str]:
        return ["--store", self.store if os.path.isabs(self.store) else prefix + self.store] if self.store else []

    @property
    def start(self) -> list[str]:
        """The words before the name of a command that the agent runs."""
        return [*self.program, *self.flags()]

    @property
    def invocation(self) -> str:
        return shell_line(self.start)


class Wired(NamedTuple):
    """A command of Strata's that was found in the settings."""

    place: Place
    program: tuple[str, ...]
    call: Call


def read_json(project: Project, agent: Agent, name: str) -> JsonText:
    with project.naming(name):
        return JsonText(project.text(name), comments=agent.comments)


def read_toml(project: Project, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(project.text(name))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise StrataError("bad-settings", f"{name}: This is not valid TOML: {error}.", _CORRECT_IT) from None


def expect(settings: JsonText, name: str, place: Place, kind: type) -> Any:
    value = settings.get(place)
    if value is not None and not isinstance(value, kind):
        message = f"{name}: `{'.'.join(map(str, place))}` must be {'a list' if kind is list else 'an object'}."
        raise StrataError("bad-settings", message, _CORRECT_IT)
    return value or kind()


def _wired(place: Place, handler: Any, verb: str) -> Wired | None:
    if not isinstance(handler, dict) or not isinstance(command := handler.get("command"), str):
        return None
    try:
        words = [command, *map(str, handler["args"])] if isinstance(handler.get("args"), list) else words_of(command)
    except StrataError:
        return None
    found = split_call(words, verb)
    return Wired(place, *found) if found else None


def wired_hooks(project: Project, agent: Agent) -> list[Wired]:
    """In the order of the file. The second step of each one's place is the agent's event."""
    settings = read_json(project, agent, agent.hooks_file)
    handlers: list[tuple[Place, Any]] = []
    for event, groups in expect(settings, agent.hooks_file, ["hooks"], dict).items():
        for at, group in enumerate(groups if isinstance(groups, list) else ()):
            if not agent.grouped:
                handlers.append((("hooks", event, at), group))
            elif isinstance(group, dict) and isinstance(group.get("hooks"), list):
                handlers += [(("hooks", event, at, "hooks", n), each) for n, each in enumerate(group["hooks"])]
    return [found for place, handler in handlers if (found := _wired(place, handler, "hook"))]


def is_plain(wired: Wired) -> bool:
    """A command with a pipe, a condition or a variable in it is the user's own work, and is never rewritten."""
    words = (*wired.program, *wired.call.words, wired.call.store or "")
    return not any(re.search(r"^\d?[|&;<>]|;$|\$[{(A-Z]|^~|^[A-Z_]+=", word) for word in words)


def put_hooks(project: Project, agent: Agent, launch: Launch) -> None:
    """A handler that is there keeps its place, its time-out and its matcher."""
    name, found = agent.hooks_file, wired_hooks(project, agent)
    settings = read_json(project, agent, name)
    if agent.name == CURSOR.name and settings.get(["version"]) is None:
        settings.put(["version"], 1)
    for hook, event, matcher in agent.triggers:
        words = [*launch.program, "hook", hook, "--agent", agent.name, *launch.flags()]
        own = [wired for wired in found if wired.place[1] == event]
        for wired in filter(is_plain, own):
            has_args = settings.get([*wired.place, "args"]) is not None
            keys = {"command": words[0], "args": words[1:]} if has_args else hook_command(words, agent)
            for key, value in keys.items():
                settings.put([*wired.place, key], value)
        if not own:
            handler = {**hook_command(words, agent), "timeout": agent.timeout}
            only = {"matcher": matcher} if matcher else {}
            added = {**only, "hooks": [{"type": "command", **handler}]} if agent.grouped else {**handler, **only}
            settings.put(["hooks", event, len(expect(settings, name, ["hooks", event], list))], added)
    project.write(name, settings.text)


def remove_hooks(project: Project, agent: Agent) -> None:
    found = wired_hooks(project, agent)
    settings = read_json(project, agent, agent.hooks_file)
    for wired in reversed(found):
        remove_value(settings, wired.place)
    if found:
        write_rest(project, agent.hooks_file, settings)


def remove_value(settings: JsonText, place: Place) -> None:
    """Also what held only this. A group of handlers goes with its last, whatever its matcher."""
    settings.remove(place)
    outer = place[:-1]
    if outer and not settings.get(outer):
        remove_value(settings, outer[:-1] if len(outer) == 4 else outer)


def write_rest(project: Project, name: str, settings: JsonText) -> None:
    """Saves the settings, or removes their file if nothing is left in it."""
    is_spent = settings.get() in ({}, {"version": 1}) and not settings.has_comments and not project.is_link(name)
    project.write(name, None if is_spent else settings.text)


def _servers(project: Project, agent: Agent) -> dict[str, Any]:
    name = agent.mcp_file
    if not name.endswith(".toml"):
        return dict(expect(read_json(project, agent, name), name, ["mcpServers"], dict))
    servers = read_toml(project, name).get("mcp_servers", {})
    if not isinstance(servers, dict):
        raise StrataError("bad-settings", f"{name}: `mcp_servers` must be a table.", _CORRECT_IT)
    return servers


def has_server(project: Project, agent: Agent) -> bool:
    """Whether some server has the name `strata`, Strata's own or not."""
    return "strata" in _servers(project, agent)


def wired_server(project: Project, agent: Agent) -> Wired | None:
    return _wired(("mcpServers", "strata"), _servers(project, agent).get("strata"), "mcp")


def put_server(project: Project, agent: Agent, launch: Launch, *, user: bool = False) -> None:
    """An entry that is there keeps its other keys, and flags such as --read-only."""
    found, is_cursor = wired_server(project, agent), agent.name == CURSOR.name
    kept = found.call.unknown if found else ()
    flags = [*launch.flags(WORKSPACE if is_cursor else ""), *dict.fromkeys([IF_STORE] * user + list(kept))]
    entry: dict[str, Any] = {"command": launch.program[0], "args": [*launch.program[1:], "mcp", *flags]}
    if not found and agent.name in (CLAUDE.name, CURSOR.name):
        entry = {"type": "stdio", **entry}
    if not found and is_cursor and user:
        # Cursor does not promise to start a server in the project.
        entry["env"] = {agent.project_variable: WORKSPACE.rstrip("/")}
    put_server_keys(project, agent, entry)


def put_server_keys(project: Project, agent: Agent, entry: Mapping[str, Any]) -> None:
    if agent.mcp_file.endswith(".toml"):
        text = project.text(agent.mcp_file)
        for key, value in entry.items():
            with project.naming(agent.mcp_file):
                text = with_value(text, ("mcp_servers", "strata", key), value)
    else:
        settings = read_json(project, agent, agent.mcp_file)
        for key, value in entry.items():
            settings.put(["mcpServers", "strata", key], value)
        text = settings.text
    project.write(agent.mcp_file, text)


def remove_server(project: Project, agent: Agent) -> None:
    name, found = agent.mcp_file, wired_server(project, agent)
    if found and name.endswith(".toml"):
        with project.naming(name):
            text = with_value(project.text(name), ("mcp_servers", "strata"), None)
        project.write(name, text if text.strip() or project.is_link(name) else None)
    elif found:
        settings = read_json(project, agent, name)
        remove_value(settings, found.place)
        write_rest(project, name, settings)
