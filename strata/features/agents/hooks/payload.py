"""What an agent sends to a hook, and what it takes back. Any field may be missing, or of the wrong type."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from strata.features.agents.contracts import AGENTS, CLAUDE, CODEX, CURSOR, GEMINI, PROMPT, STOP, Agent

_SILENT_SECONDS = 3


def read_payload() -> Payload:
    """Standard input, up to the end of its JSON object. An agent may leave it open, or send nothing."""
    data = b""
    with suppress(Exception):
        stream: Any = sys.stdin.buffer
        while not stream.isatty() and _has_input(stream) and (chunk := stream.read1(1 << 20)):
            data += chunk
            if chunk.rstrip().endswith(b"}") and (fields := _fields_in(data)):
                return Payload(fields)
    return Payload(_fields_in(data))


def _has_input(stream: Any) -> bool:
    import select

    try:
        return bool(select.select([stream], [], [], _SILENT_SECONDS)[0])
    except (OSError, ValueError):  # Windows cannot wait on a pipe.
        return True


def _fields_in(data: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        # The command's output is in it as the tool gave it, and one stray byte must not lose the rest.
        value = json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)
        return value if isinstance(value, dict) else {}
    return {}


def text_in(fields: object, *keys: str) -> str:
    """The first of these fields that holds text."""
    values = (fields.get(key) for key in keys) if isinstance(fields, dict) else ()
    found = next((value for value in values if isinstance(value, str) and value), "")
    return found if found.isascii() else found.encode("utf-8", "replace").decode()


class Payload:
    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields

    def text(self, *keys: str) -> str:
        return text_in(self.fields, *keys)

    @property
    def event(self) -> str:
        return self.text("hook_event_name")

    @property
    def session(self) -> str:
        """Empty if nothing says which it is. A subagent has its parent's."""
        return self.text("session_id", "conversation_id", "transcript_path")

    @property
    def tool_input(self) -> dict[str, Any]:
        found = self.fields.get("tool_input")
        return found if isinstance(found, dict) else {}

    def caller(self, named: str | None) -> Agent:
        """The agent named, else the one that payload or environment shows. Cursor runs Claude Code's hooks too."""
        agent = AGENTS.get((named or "").lower())
        if agent not in (None, CLAUDE):
            return agent
        # One agent may run in another's terminal and inherit its variables, so the payload goes first.
        if "cursor_version" in self.fields or self._is_of(CURSOR):
            return CURSOR
        if agent is None and (self._is_of(GEMINI) or "timestamp" in self.fields):
            return GEMINI
        if agent is None and ("turn_id" in self.fields or self.text("tool_name") == "apply_patch"):
            return CODEX
        if os.environ.get("CLAUDECODE"):
            return CLAUDE
        if agent is None and os.environ.get("GEMINI_PROJECT_DIR"):
            return GEMINI
        return CURSOR if os.environ.get("CURSOR_VERSION") else CLAUDE

    def _is_of(self, agent: Agent) -> bool:
        return self.event in {each.event for each in agent.triggers} - {each.event for each in CLAUDE.triggers}

    def folders(self, agent: Agent) -> list[str]:
        """Where the agent works, then its project. The hook's own folder counts only if neither is known."""
        roots = self.fields.get("workspace_roots")
        names = [
            self.text("cwd"),
            os.environ.get(agent.project_variable or ""),
            *(roots if type(roots) is list else ()),
        ]
        found = [os.path.realpath(name) for name in names if isinstance(name, str) and os.path.isdir(name)]
        return found or [os.getcwd()]


def answer(agent: Agent, hook: str, payload: Payload, text: str = "", *, notice: str = "") -> str:
    """What the hook prints: one JSON object or nothing. `notice` is for the user."""
    reply = _reply(agent, hook, payload, text) if text else {}
    if agent is CURSOR and hook == PROMPT:
        reply = {"continue": True}
    return printed(agent, reply | ({"systemMessage": notice} if text and notice and agent is not CURSOR else {}))


def printed(agent: Agent, reply: Mapping[str, Any]) -> str:
    # With nothing on standard output, Gemini CLI takes standard error for the answer.
    return json.dumps(reply, ensure_ascii=False) + "\n" if reply or agent in (CURSOR, GEMINI) else ""


def _reply(agent: Agent, hook: str, payload: Payload, text: str) -> dict[str, Any]:
    if agent is CURSOR:
        return {"followup_message" if hook == STOP else "additional_context": text}
    # Claude Code also goes on after a block, but shows the user a "stop hook problem".
    if hook == STOP and agent is not CLAUDE:
        return {"decision": "block", "reason": text}
    events = [each.event for each in agent.triggers if each.hook == hook]
    event = payload.event if payload.event in events else events[0]
    if event == "BeforeTool":
        # No event of Gemini CLI's reaches a subagent, but its task can be rewritten.
        task = f"<hook_context>{text}</hook_context>\n\n{text_in(payload.tool_input, 'prompt')}"
        return {"hookSpecificOutput": {"hookEventName": event, "tool_input": {**payload.tool_input, "prompt": task}}}
    if agent is GEMINI:
        # Gemini CLI would show the arrows of a doubt's chain as `-&gt;`.
        text = re.sub(r"(?m)(?:^ | \|) doubt: .*", lambda line: line[0].replace(" -> ", " → "), text)
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
