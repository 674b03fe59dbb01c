"""Reads a transcript into turns that are fit to show a model: no credentials, and nothing that Strata itself said."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from strata.core.format.json_input import each_value, without_wrapping
from strata.core.model.errors import StrataError
from strata.core.text.secrets import mask, masked
from strata.features.curation import own_output
from strata.features.curation.client_sessions import chat_messages
from strata.features.curation.machine_text import true_speaker, without_injected

# A tool's long output is mostly listing; what it showed is nearly always at its start or its end.
MAX_TOOL_TEXT = 4000
_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "gpt", "gemini", "agent", "bot"), "assistant"),
    **dict.fromkeys(("tool", "function", "observation"), "result"),
}
_INSTRUCTIONS = ("system", "developer")
_CALLS = ("tool_use", "function_call", "custom_tool_call", "local_shell_call")
_RESULTS = ("tool_result", "function_call_output", "custom_tool_call_output")
_CHAT_KEYS = {"role", "from", "speaker", "message", "payload", "sessionid", "leafuuid"}


class Turn(NamedTuple):
    """`role` is user, assistant, subagent, call or result; or empty for plain text, which names its speakers."""

    role: str
    text: str

    def __str__(self) -> str:
        return f"{self.role}: {self.text}" if self.role else self.text


def turns_of(text: str, unread: list[int] | None = None) -> list[Turn]:
    """The turns of plain text, of chat messages in JSON or JSON Lines, or of an agent's session file.

    The numbers of JSON lines that do not parse, as the last of a live session often does not, are added to `unread`.
    """
    messages = _messages(text, [] if unread is None else unread)
    found = [Turn("", text)] if messages is None else _Conversation().turns(chat_messages(messages))
    turns = [turn for turn in map(_cleaned, found) if turn.text]
    if not turns:
        hint = "Give plain text, chat messages with `role` and `content`, or an agent's session file."
        raise StrataError("empty-transcript", "The transcript holds nothing but instructions and briefings.", hint)
    return turns


def _cleaned(turn: Turn) -> Turn:
    role, text = turn.role, without_injected(turn.text)
    if role == "user":
        role, text = true_speaker(text)
    is_own = role == "result" and own_output.shows_entry_file(text)
    text = "" if is_own else mask(own_output.without_own_text(text))
    text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", "", text).strip()
    if role in ("call", "result") and len(text) > MAX_TOOL_TEXT:
        half = MAX_TOOL_TEXT // 2
        text = f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"
    return Turn(role, text)


def _messages(text: str, unread: list[int]) -> list[Mapping[str, Any]] | None:
    """None for plain text."""
    bare = without_wrapping(text)
    # In plain text that quotes some JSON, a line of prose comes first.
    if not bare.lstrip("\ufeff \t\r\n").startswith(("{", "[")):
        return None
    found = list(each_value(bare))
    values = [each.value for each in found if isinstance(each.value, dict | list)]
    if len(values) * 2 < len(found):
        return None
    messages: list[Mapping[str, Any]] = []
    for value in values:
        inner = value.get("messages") or value.get("conversations") or value if isinstance(value, dict) else value
        messages += [item for item in (inner if isinstance(inner, list) else [inner]) if isinstance(item, dict)]
    if not any(
        _CHAT_KEYS & (keys := {key.lower() for key in item}) or {"type", "content"} <= keys for item in messages
    ):
        return None
    unread += [each.line for each in found if each.error]
    return messages


class _Conversation:
    """Remembers which calls were to Strata, so as to leave out their results."""

    def __init__(self) -> None:
        self._own_calls: set[str] = set()
        self._user_ran_strata = False

    def turns(self, lines: Iterable[Mapping[str, Any]]) -> Iterator[Turn]:
        for line in lines:
            inner = line.get("message") or line.get("payload")
            message = {key.lower(): value for key, value in (inner if isinstance(inner, dict) else line).items()}
            yield from self._message(message, str(line.get("type", "")))

    def _message(self, message: Mapping[str, Any], kind: str) -> Iterator[Turn]:
        if message.get("type") in (*_CALLS, *_RESULTS):
            yield self._block("assistant", message)
            return
        named = str(message.get("role") or message.get("from") or message.get("speaker") or "").strip()
        role = _ROLES.get((named or kind).lower(), named)
        if not role or role.lower() in _INSTRUCTIONS or str(message.get("tool_call_id")) in self._own_calls:
            return
        content = next((message[key] for key in ("content", "parts", "text", "value", "message") if key in message), "")
        for block in content if isinstance(content, list) else [content]:
            yield self._block(role, block)
        calls = message.get("tool_calls")
        for call in calls if isinstance(calls, list) else ():
            if isinstance(call, dict):
                function = call.get("function")
                yield self._call({**call, **function} if isinstance(function, dict) else call)

    def _block(self, role: str, block: Any) -> Turn:
        fields = block if isinstance(block, dict) else {}
        if fields.get("type") in _CALLS:
            return self._call(fields)
        if isinstance(call := fields.get("functionCall"), dict):
            return self._call(call)
        if fields.get("type") in _RESULTS:
            text = _text_in(fields.get("content") or fields.get("output"))
            return self._result(fields.get("tool_use_id") or fields.get("call_id"), text, bool(fields.get("is_error")))
        if isinstance(answer := fields.get("functionResponse"), dict):
            said = answer.get("response")
            error, output = (said.get("error"), said.get("output", said)) if isinstance(said, dict) else (None, said)
            return self._result(answer.get("id") or answer.get("name"), _text_in(error or output), bool(error))
        return self._said(role, "" if fields.get("thought") else _text_in(block))

    def _said(self, role: str, text: str) -> Turn:
        """A command that the user ran in the client stands in one message, and its output there or in the next."""
        is_command = role == "user" and text.lstrip().startswith(("<bash-input>", "<user_shell_command>"))
        is_output = self._user_ran_strata and text.lstrip().startswith("<bash-std")
        self._user_ran_strata = is_command and own_output.calls_strata(text)
        return Turn(role, "" if self._user_ran_strata or is_output else text)

    def _result(self, call: object, text: str, failed: bool) -> Turn:
        return Turn("result", "" if str(call) in self._own_calls else "(error) " * failed + text)

    def _call(self, call: Mapping[str, Any]) -> Turn:
        """What a command printed cannot be told apart by its steps, so one step of Strata's costs the whole result."""
        name = "__".join(str(part) for part in (call.get("namespace"), call.get("name") or "tool") if part)
        given = call.get("input") or call.get("arguments") or call.get("args") or call.get("action") or {}
        if isinstance(given, str) and len(found := list(each_value(given))) == 1 and not found[0].error:
            given = found[0].value
        command = given.get("command") or given.get("cmd") if isinstance(given, dict) else name == "exec" and given
        code = " ".join(map(str, command)) if isinstance(command, list) else str(command or "")
        is_own = own_output.is_own_tool(name)
        identity = str(call.get("call_id") or call.get("id") or name)
        self._own_calls.discard(identity)
        if is_own or own_output.calls_strata(code):
            self._own_calls.add(identity)
        if is_own or own_output.calls_only_strata(code):
            return Turn("call", "")
        return Turn(
            "call", f"{name} {given if isinstance(given, str) else json.dumps(masked(given), ensure_ascii=False)}"
        )


def _text_in(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text_in, content)))
    if isinstance(content, dict):
        # Images and a model's private thinking have a type and no text.
        plain = "text" in content or "type" in content
        return _text_in(content.get("text")) if plain else json.dumps(masked(content), ensure_ascii=False)
    return "" if content is None else str(content)
