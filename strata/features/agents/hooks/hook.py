"""`strata hook`. To an agent, status 2 means "block the prompt" and any other is an error, so this always gives 0."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from strata.core.model.errors import StrataError
from strata.core.text.display import one_line
from strata.features.agents.contracts import CLAUDE, COMPACT, CURSOR, PROMPT, START, Agent
from strata.features.agents.hooks.payload import Payload, answer
from strata.features.agents.setup.commands import Call, parsed, store_from

# Gemini CLI announces an automatic compression whenever it considers one, which is before every call of the model.
# Taken at its word, it would be briefed in full at each prompt.
_PROMPTS_BETWEEN_COMPRESSIONS = 5


def run_hook(arguments: Sequence[str]) -> int:
    """`arguments` are the program's own, `hook` among them."""
    with suppress(Exception, KeyboardInterrupt):
        call = parsed(arguments)
        data = b""
        with suppress(Exception):
            data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
        text = _respond(call, Payload(data))
        try:
            sys.stdout.write(text)
            sys.stdout.flush()
        except OSError:
            # Python would try the flush again as it ends, and change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _respond(call: Call, payload: Payload) -> str:
    agent = payload.caller(call.agent)
    hook = call.words[1] if len(call.words) > 1 else ""
    if call.unknown:
        _complain(f"ignored {' '.join(call.unknown)}")
    if hook not in (START, PROMPT, COMPACT):
        _complain(f"{hook!r} is not one of {START}, {PROMPT} and {COMPACT}")
        return answer(agent, hook)
    if os.environ.get("STRATA_MODEL_CALL"):
        # Strata itself started this agent to play a role, such as the distiller, which must not see the store.
        return answer(agent, hook)
    event = "SubagentStart" if payload.text("hook_event_name") == "SubagentStart" else ""
    try:
        folders = payload.folders(agent)
        if agent is CURSOR and (hook == PROMPT or (call.agent == CLAUDE.name and _cursor_is_wired(folders))):
            return answer(agent, hook)
        return answer(agent, hook, _context(store_from(folders, call.store), agent, hook, payload), event=event)
    except Exception as error:  # Whatever went wrong, the agent's work goes on.
        cause = one_line(str(error) if isinstance(error, StrataError) else repr(error), 600)
        _complain(cause)
        # A project with no store is no fault. A store that cannot be read is: silence would pass for "no facts".
        is_unused = isinstance(error, StrataError) and error.code == "no-store" and call.store is None
        notice = f"Strata could not read the project's memory, so there is no briefing. {cause}"
        return answer(agent, hook, "" if is_unused or hook != START else notice, event=event, notice=notice)


def _context(root: Path, agent: Agent, hook: str, payload: Payload) -> str:
    from strata.core.snapshot import Snapshot, with_snapshot
    from strata.core.storage.clock import moment
    from strata.features.agents.hooks import context
    from strata.features.agents.hooks.told import Told

    if hook == COMPACT:
        told = Told(root, payload.session)
        is_unsure = payload.text("hook_event_name") == "PreCompress" and payload.text("trigger") == "auto"
        told.owed = (told.owed or _PROMPTS_BETWEEN_COMPRESSIONS) if is_unsure else 1
        told.save()
        return ""

    def use(snapshot: Snapshot) -> tuple[str, Told]:
        told, view = Told(root, payload.session), snapshot.view()
        if hook == START:
            return context.opening(snapshot, view, agent, told), told
        return context.on_prompt(snapshot, view, agent, told, payload.text("prompt")), told

    text, told = with_snapshot(root, moment(), use)
    told.save()
    return text


def _cursor_is_wired(folders: Sequence[Path]) -> bool:
    """Then Cursor's own hook gives the briefing, and Claude Code's must not give it again."""
    from strata.features.agents.setup.project import Project
    from strata.features.agents.setup.settings import wired_hooks

    with suppress(StrataError):
        return any(wired_hooks(Project(folder), CURSOR) for folder in folders)
    return False


def _complain(message: str) -> None:
    with suppress(Exception):
        sys.stderr.write(f"strata hook: {one_line(message)}\n")
