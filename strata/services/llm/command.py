"""A model reached through a program that reads the prompt on its standard input."""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from strata.core.model.errors import StrataError
from strata.core.storage.programs import arguments, run_program
from strata.core.text.secrets import mask
from strata.services.llm import refusals
from strata.services.llm.connection import CONTEXT, SECONDS, Model, Reply, count_in
from strata.services.llm.empty_folder import placed

# Set for the program, so that Strata's hooks can tell that an agent was started as a model and stay silent.
INSIDE_CALL = "STRATA_MODEL_CALL"
_TRY_IT = "Run the command by itself with a short prompt on its standard input."
_QUOTED = re.compile(r"""\\.|'[^']*'|"(?:[^"\\]|\\.)*\"""", re.DOTALL)
_FOR_A_SHELL = re.compile(r"[|;&<>`\n]|\$[\w({]|^\w+=")


def user_command(command: str | Sequence[str]) -> list[str]:
    """The words to run for a command line of the user's own. Only one that is written for a shell is given to one."""
    words = arguments(command)
    if not isinstance(command, str) or not _FOR_A_SHELL.search(_QUOTED.sub("", command.strip())):
        return words
    if (shell := shutil.which("sh")) is None:
        hint = "Put it in a script, and name that."
        raise StrataError("bad-command", "The command is written for a shell, and there is no `sh` on PATH.", hint)
    return [shell, "-c", command]


class CommandModel(Model):
    def __init__(self, command: str | Sequence[str], seconds: float = SECONDS, context: int = CONTEXT) -> None:
        self._words = user_command(command)
        # Only the program's name is recorded: its arguments may hold a key.
        super().__init__(Path(self._words[0]).name, seconds, context)

    def complete(self, prompt: str, schema: Mapping[str, Any] | None = None) -> Reply:
        try:
            with placed(self._words) as (words, folder, env):
                env[INSIDE_CALL] = "1"
                finished = run_program(
                    words, stdin=prompt, seconds=self.seconds, max_bytes=8 << 20, cwd=folder, env=env
                )
        except StrataError as error:
            if error.code == "program-timeout":
                raise StrataError("model-timeout", error.message, "Raise --model-timeout.") from None
            raise StrataError("model-failed", error.message, error.hint) from None
        reply = _unwrapped(finished.out)
        if finished.status:
            said = f": {mask(finished.last_words)}" if finished.last_words else "."
            raise StrataError("model-failed", f"{self.name} exited with status {finished.status}{said}", _TRY_IT)
        return reply


def _unwrapped(output: str) -> Reply:
    """The answer inside the JSON that Claude Code, Codex or Gemini CLI print when asked to; else the output."""
    whole = _loaded(output)
    if isinstance(whole, dict) and "stats" in whole and ("response" in whole or "error" in whole):
        if whole.get("error"):
            raise _failed(whole["error"])
        return Reply(str(whole.get("response") or ""))
    found = whole if isinstance(whole, list) else [whole] if whole else map(_loaded, output.split("\n"))
    events = {str(event.get("type")): event for event in found if isinstance(event, dict) and not _is_aside(event)}
    if "subtype" in (result := events.get("result", {})):
        if refusals.is_declined(ending := str(result.get("stop_reason") or "")):
            raise StrataError("model-failed", "The model declined to answer.", refusals.DECLINED_HINT)
        if result.get("is_error") or result["subtype"] != "success":
            raise _failed(result.get("result") or result.get("errors") or result["subtype"])
        structured, usage = result.get("structured_output"), result.get("usage")
        return Reply(
            json.dumps(structured) if structured else str(result.get("result") or ""),
            refusals.is_cut_off(ending),
            count_in(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
            count_in(usage, "output_tokens"),
        )
    if "turn.failed" in events:
        raise _failed(events["turn.failed"].get("error"))
    if events.keys() & {"thread.started", "turn.started", "turn.completed", "item.completed"}:
        text = events.get("item.completed", {}).get("item", {}).get("text")
        usage = events.get("turn.completed", {}).get("usage")
        counts = count_in(usage, "input_tokens"), count_in(usage, "output_tokens")
        return Reply(str(text or ""), "turn.completed" not in events, *counts)
    return Reply(output)


def _is_aside(event: Mapping[str, Any]) -> bool:
    item = event.get("item")
    return "item" in event and not (isinstance(item, dict) and item.get("type") == "agent_message")


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _failed(cause: Any) -> StrataError:
    said = cause.get("message", cause) if isinstance(cause, dict) else cause
    return StrataError("model-failed", f"The model's program reported an error: {mask(str(said))[:300]}", _TRY_IT)
