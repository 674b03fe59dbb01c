"""A tool call of any agent, in one form: the files that it read and changed, and how its command ended."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from strata.features.agents.hooks.payload import Payload, text_in

if TYPE_CHECKING:
    from strata.features.agents.hooks.shell import Command

_READS = ("read", "read_file")
_EDITS = ("edit", "multiedit", "write", "notebookedit", "delete", "replace", "write_file")
_SHELLS = ("bash", "powershell", "shell", "run_shell_command")
_PATCHED = r"(?m)^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.+?)\s*$"
_MOST_FILES = 20
_TRANSCRIPT_TAIL = 2_000_000


class ToolCall(NamedTuple):
    """Paths are absolute. `edited` of a command are only the paths that it names: it may have changed others."""

    read: Sequence[str] = ()
    edited: Sequence[str] = ()
    line: str = ""
    commands: Sequence[Command] = ()
    output: str = ""
    # None if the agent does not say, or the user stopped the command.
    has_failed: bool | None = None

    @property
    def working(self) -> list[Command]:
        """The commands that do more than look."""
        return [each for each in self.commands if not each.only_looks]

    @property
    def may_change_any(self) -> bool:
        return any(each.written or not each.only_looks for each in self.commands)


def tool_call(payload: Payload, folder: str) -> ToolCall:
    name, given = payload.text("tool_name").lower(), payload.tool_input
    if name in _SHELLS:
        return _shell_call(payload, os.path.join(folder, text_in(given, "dir_path", "working_directory", "cwd")))
    if name == "apply_patch":
        patched = _joined(folder, re.findall(_PATCHED, text_in(given, "command", "input", "patch")))
        return ToolCall(_files(patched), patched)
    paths = _joined(folder, [text_in(given, "file_path", "absolute_path", "notebook_path", "path", "target_file")])
    response = payload.fields.get("tool_response")
    if payload.event.endswith("Failure") or (isinstance(response, dict) and response.get("error")):
        return ToolCall()
    # An agent may write a file that it has never read.
    return ToolCall(paths) if name in _READS else ToolCall(paths, paths) if name in _EDITS else ToolCall()


def _shell_call(payload: Payload, folder: str) -> ToolCall:
    from strata.features.agents.hooks.shell import commands_in

    line = text_in(payload.tool_input, "command", "cmd")
    output, has_failed = _outcome(payload)
    if has_failed is None and "turn_id" in payload.fields:
        item = _codex_item(payload)
        has_failed = item["exit_code"] != 0 if isinstance(item.get("exit_code"), int) else None
        folder = text_in(item, "cwd").removeprefix("file://") or folder
    commands = commands_in(line, folder)
    read = [path for each in commands if each.reads for path in _arguments(each.folder, each.words[1:])]
    edited = [
        path
        for each in commands
        for path in _arguments(each.folder, (*each.written, *(() if each.only_looks else each.words[1:])))
    ]
    edited += _joined(folder, re.findall(_PATCHED, line)) if "*** Begin Patch" in line else ()
    return ToolCall(_files(read), edited, line, commands, output, has_failed)


def _outcome(payload: Payload) -> tuple[str, bool | None]:
    fields = payload.fields
    if payload.event.endswith("Failure"):
        was_stopped = fields.get("is_interrupt") or fields.get("failure_type") == "permission_denied"
        return ("", None) if was_stopped else (payload.text("error", "error_message"), True)
    response = fields.get("tool_response", fields.get("tool_output"))
    if "tool_output" in fields and isinstance(response, str):  # Cursor's is JSON within a string.
        with suppress(ValueError, RecursionError):
            response = json.loads(response)
    if not isinstance(response, dict):
        return payload.text("tool_response", "tool_output"), None
    if text := text_in(response, "llmContent"):
        return text, any(code != "0" for code in re.findall(r"(?m)^Exit Code: (\S+)$", text[-300:])[-1:])
    output = "\n".join(text_in(response, key) for key in ("stdout", "output", "stderr"))
    is_unfinished = response.get("interrupted") or payload.tool_input.get("run_in_background")
    return output, None if is_unfinished else bool(response.get("exitCode"))


def _codex_item(payload: Payload) -> dict[str, Any]:
    """Codex gives a command's exit status and folder only in its transcript, whose format is its own and may change."""
    name, path = payload.text("tool_use_id"), payload.text("transcript_path")
    if name and os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - _TRANSCRIPT_TAIL))
            tail = file.read()
            end = len(tail)
            while (at := tail.rfind(name.encode(), 0, end)) >= 0:
                end = tail.rfind(b"\n", 0, at) + 1
                with suppress(ValueError, LookupError, TypeError, RecursionError):
                    item = json.loads(tail[end:].partition(b"\n")[0])["payload"]["item"]
                    if item["id"] == name and "exit_code" in item:
                        return dict(item)
    return {}


def _joined(folder: str, names: Iterable[str]) -> list[str]:
    return [os.path.join(folder, os.path.expanduser(name)) for name in names if name and "\0" not in name]


def _arguments(folder: str, words: Iterable[str]) -> Iterator[str]:
    for word in list(words)[:200]:
        if word.startswith("-") or len(word) > 500 or "\n" in word:
            continue
        yield from _joined(folder, [word])
        if "*" in word and "\0" not in word and word.count("*") < 3:
            from glob import glob

            yield from _joined(folder, sorted(glob(word, root_dir=folder))[:_MOST_FILES])


def _files(paths: Iterable[str]) -> list[str]:
    return [path for path in dict.fromkeys(paths) if os.path.isfile(path)][:_MOST_FILES]
