"""`strata hook`. To an agent, status 2 means "block the prompt" and any other is an error, so this always gives 0."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from strata.features.agents.contracts import CLAUDE, CURSOR, HOOKS, START, Agent
from strata.features.agents.hooks.call import Call, find_store, parsed
from strata.features.agents.hooks.event import Event
from strata.features.agents.hooks.payload import Payload, answer, printed, read_payload
from strata.services.relevance.cache_file import CacheError


def run_hook(arguments: Sequence[str]) -> int:
    """`arguments` are the program's own, `hook` among them."""
    started = time.time_ns()
    with suppress(Exception, KeyboardInterrupt):
        text = _respond(parsed(arguments), read_payload(), started)
        try:
            sys.stdout.write(text)
            sys.stdout.flush()
        except OSError:
            # Python would try the flush again as it ends, and change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _respond(call: Call, payload: Payload, started: int) -> str:
    agent = payload.caller(call.agent)
    hook = call.words[1] if len(call.words) > 1 else ""
    silence = answer(agent, hook, payload)
    if call.unknown:
        _complain(f"ignored {' '.join(call.unknown)}")
    if hook not in HOOKS:
        _complain(f"{hook!r} is not one of {', '.join(HOOKS)}")
        return silence
    if os.environ.get("STRATA_MODEL_CALL"):
        # Strata itself started this agent to play a role, such as the distiller, which must not see the store.
        return silence
    try:
        folders = payload.folders(agent)
        if payload.event == "PreToolUse" and payload.text("tool_name").startswith("mcp__"):
            return _with_folder(agent, payload, folders[0])
        root = find_store(folders, call.store)
        if root is None and (named := call.store or os.environ.get("STRATA_STORE")):
            raise FileNotFoundError(f"{named} is not a store. Check the path, or run `strata init`.")
        # A project with no store is no fault.
        if root is None or (agent is CURSOR and call.agent == CLAUDE.name and _cursor_is_wired(folders, hook)):
            return silence
        return answer(agent, hook, payload, _handled(Event(hook, agent, payload, call, root, folders[0], started)))
    except Exception as error:  # Whatever went wrong, the agent's work goes on.
        cause = _complain(error)
        # Silence about a store that cannot be read would pass for "no facts".
        notice = f"Strata could not read the project's memory, so there is no briefing. {cause}"
        return answer(agent, hook, payload, notice, notice=notice) if hook == START else silence


def _handled(event: Event) -> str:
    handler = import_module(f"{__package__}.{HOOKS[event.hook].handler}")
    # Each failure removes a damaged cache, and there are two. One that is out of reach is then kept in memory.
    for _ in range(2):
        with suppress(CacheError):
            return str(handler.respond(event))
    return str(handler.respond(event._replace(in_memory=True)))


def _with_folder(agent: Agent, payload: Payload, folder: str) -> str:
    """Tells Strata's MCP server in which linked worktree the caller works, so that both use one store."""
    top = folder
    while not os.path.lexists(os.path.join(top, ".git")) and top != os.path.dirname(top):
        top = os.path.dirname(top)
    if agent is not CLAUDE or not os.path.isfile(os.path.join(top, ".git")):
        return printed(agent, {})
    updated = {"hookEventName": payload.event, "updatedInput": {**payload.tool_input, "cwd": folder}}
    return printed(agent, {"hookSpecificOutput": updated})


def _cursor_is_wired(folders: Sequence[str], hook: str) -> bool:
    """Then Cursor's own hook answers, and Claude Code's must not answer again."""
    for folder in (*folders, os.path.expanduser("~")):
        with suppress(OSError), open(os.path.join(folder, CURSOR.hooks_file), "rb") as file:
            if b"strata" in (text := file.read()) and f"hook {hook}".encode() in text:
                return True
    return False


def _complain(fault: Exception | str) -> str:
    from strata.core.model.errors import StrataError
    from strata.core.text.display import one_line

    message = one_line(str(fault) if isinstance(fault, StrataError | OSError | str) else repr(fault), 600)
    with suppress(Exception):
        sys.stderr.write(f"strata hook: {message}\n")
    return message
