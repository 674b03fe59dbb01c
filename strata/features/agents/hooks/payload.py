"""What an agent sends to a hook, and what it takes back. Any field may be missing, or of the wrong type."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from strata.core.model.errors import StrataError
from strata.core.text.decoding import decode
from strata.features.agents.contracts import AGENTS, CLAUDE, CODEX, CURSOR, GEMINI, PROMPT, Agent


class Payload:
    def __init__(self, data: bytes) -> None:
        try:
            value = json.loads(decode(data).text, strict=False)
        except (ValueError, RecursionError, StrataError):
            value = None
        self._fields: Mapping[str, Any] = value if isinstance(value, dict) else {}

    def text(self, *keys: str) -> str:
        """The first of these fields that holds text."""
        found = next((value for key in keys if isinstance(value := self._fields.get(key), str) and value), "")
        return found.encode("utf-8", "replace").decode()

    @property
    def session(self) -> str:
        """Empty if nothing says which conversation this is. A subagent has a context of its own."""
        name = self.text("session_id", "conversation_id", "transcript_path")
        return name and f"{name} {self.text('agent_id')}"

    def caller(self, named: str | None) -> Agent:
        """The agent named, else the one that payload or environment shows. Cursor runs Claude Code's hooks too."""
        agent = AGENTS.get((named or "").lower())
        if agent not in (None, CLAUDE):
            return agent
        event = self.text("hook_event_name")
        # One agent may run in another's terminal and inherit its variables, so the payload goes first.
        if "cursor_version" in self._fields or event in ("sessionStart", "beforeSubmitPrompt"):
            return CURSOR
        if agent is None and (event in ("BeforeAgent", "PreCompress") or "timestamp" in self._fields):
            return GEMINI
        if agent is None and "turn_id" in self._fields:
            return CODEX
        if os.environ.get("CLAUDECODE"):
            return CLAUDE
        if agent is None and os.environ.get("GEMINI_PROJECT_DIR"):
            return GEMINI
        return CURSOR if os.environ.get("CURSOR_VERSION") else CLAUDE

    def folders(self, agent: Agent) -> list[Path]:
        """Where the agent works, then its project. The hook's own folder counts only if neither is known."""
        roots = self._fields.get("workspace_roots")
        names = [
            self.text("cwd"),
            os.environ.get(agent.project_variable or ""),
            *(roots if type(roots) is list else ()),
        ]
        found = [Path(os.path.realpath(name)) for name in names if isinstance(name, str) and os.path.isdir(name)]
        return found or [Path.cwd()]


def answer(agent: Agent, hook: str, context: str = "", *, event: str = "", notice: str = "") -> str:
    """What the hook prints: one JSON object or nothing. `notice` is for the user."""
    if agent is CURSOR:
        reply: dict[str, Any] = {"continue": True} if hook == PROMPT else {}
        reply |= {"additional_context": context} if context and hook != PROMPT else {}
    elif context:
        if agent is GEMINI:
            # Gemini CLI would show the arrows of a doubt's chain as `-&gt;`.
            context = re.sub(r"(?m)^  doubt: .*", lambda line: line[0].replace(" -> ", " → "), context)
        reply = {"hookSpecificOutput": {"hookEventName": event or agent.events[hook], "additionalContext": context}}
        reply |= {"systemMessage": notice} if notice else {}
    else:
        reply = {}
    # With nothing on standard output, Gemini CLI takes standard error for the answer.
    return json.dumps(reply, ensure_ascii=False) + "\n" if reply or agent in (CURSOR, GEMINI) else ""
