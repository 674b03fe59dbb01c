"""Reads a transcript into turns that are fit to show a model: no credentials, and nothing that Strata itself said."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from strata.core.model.errors import StrataError
from strata.core.text.secrets import mask, masked

# A tool's long output is mostly listing; what it showed is nearly always at its start or its end.
MAX_TOOL_TEXT = 4000
_BRIEFING_START, _BRIEFING_END = "# Strata briefing", "End of Strata briefing."
_BRIEFING_LINES = re.compile(r"[^\n]*(?:\n(?:[-#>* \t][^\n]*|(?=\n)))*")
_WRAPPERS = re.compile(
    r"<(system-reminder|command-name|command-message|local-command-\w+|environment_context|user_instructions)>.*?</\1>",
    re.DOTALL,
)
_READS_MEMORY = re.compile(r"strata (?:brief|search|show|list|why|sweep|failure bank)\b[^;&\n]*")
_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "gpt", "gemini", "agent", "bot"), "assistant"),
    **dict.fromkeys(("tool", "function", "observation"), "result"),
}
_INSTRUCTIONS = ("system", "developer")
_CALLS = ("tool_use", "function_call", "custom_tool_call")
_RESULTS = ("tool_result", "function_call_output", "custom_tool_call_output")


class Turn(NamedTuple):
    """`role` is user, assistant, call or result, or empty for plain text, which names its own speakers."""

    role: str
    text: str

    def __str__(self) -> str:
        return f"{self.role}: {self.text}" if self.role else self.text


def turns_of(text: str, unread: list[int] | None = None) -> list[Turn]:
    """The turns of plain text, of chat messages in JSON or JSON Lines, or of a Claude Code session.

    The numbers of JSON lines that do not parse, as the last of a live session often does not, are added to `unread`.
    """
    messages = _messages(text, [] if unread is None else unread)
    found = [Turn("", text)] if messages is None else _Conversation().turns(messages)
    turns = [turn for turn in map(_cleaned, found) if turn.text]
    if not turns:
        hint = "Give plain text, chat messages with `role` and `content`, or a Claude Code transcript."
        raise StrataError("empty-transcript", "The transcript holds nothing but instructions and briefings.", hint)
    return turns


def without_briefings(text: str) -> str:
    """Memory that is read back as evidence would confirm itself."""
    first, *pieces = text.split(_BRIEFING_START)
    kept = [first]
    for piece in pieces:
        _, end, after = piece.partition(_BRIEFING_END)
        if not end and (listed := _BRIEFING_LINES.match(piece)):
            # The agent cut the briefing short: it ends where its headings and lists do.
            after = piece[listed.end() :]
        kept.append(after)
    return "".join(kept)


def _cleaned(turn: Turn) -> Turn:
    text = mask(without_briefings(_WRAPPERS.sub("", turn.text)))
    text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", "", text).strip()
    if turn.role in ("call", "result") and len(text) > MAX_TOOL_TEXT:
        half = MAX_TOOL_TEXT // 2
        text = f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"
    return Turn(turn.role, text)


def _messages(text: str, unread: list[int]) -> list[Mapping[str, Any]] | None:
    """None for plain text."""
    stripped = enumerate((line.strip("\ufeff\x1a \t") for line in text.split("\n")), 1)
    numbered = {number: line for number, line in stripped if line and not line.startswith(("```", "//"))}
    lines = list(numbered.values())
    whole = _loaded("\n".join(lines))
    values = [_loaded(line.removesuffix(",")) for line in lines] if whole is None else [whole]
    if whole is None and sum(isinstance(value, dict | list) for value in values) * 2 < len(lines):
        return None
    messages: list[Mapping[str, Any]] = []
    for value in values:
        inner = value.get("messages") or value.get("conversations") or value if isinstance(value, dict) else value
        messages += [item for item in (inner if isinstance(inner, list) else [inner]) if isinstance(item, dict)]
    known = {"role", "from", "speaker", "message", "payload", "sessionid", "leafuuid"}
    chat = any(known & (keys := {key.lower() for key in item}) or {"type", "content"} <= keys for item in messages)
    # In plain text that quotes some JSON, a line of prose comes first.
    if not chat or not lines[0].startswith(("{", "[")):
        return None
    unread += [number for number, value in zip(numbered, values, strict=False) if value is None]
    return messages


def _loaded(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


class _Conversation:
    def __init__(self) -> None:
        self._memory_reads: set[str] = set()

    def turns(self, lines: list[Mapping[str, Any]]) -> Iterator[Turn]:
        seen: set[str] = set()
        for line in lines:
            identity = str(line.get("uuid") or "")
            if identity in seen or any(line.get(flag) for flag in ("isMeta", "isCompactSummary")):
                continue
            if identity:
                seen.add(identity)
            inner = line.get("message") or line.get("payload")
            message = {key.lower(): value for key, value in (inner if isinstance(inner, dict) else line).items()}
            # In a side chain, the one who asks is the main agent and not a person.
            yield from self._message(message, str(line.get("type", "")), bool(line.get("isSidechain")))

    def _message(self, message: Mapping[str, Any], kind: str, aside: bool) -> Iterator[Turn]:
        if message.get("type") in (*_CALLS, *_RESULTS):
            yield from self._block("assistant", message)
            return
        named = str(message.get("role") or message.get("from") or message.get("speaker") or "").strip()
        role = _ROLES.get((named or kind).lower(), named)
        if not role or role.lower() in _INSTRUCTIONS or str(message.get("tool_call_id")) in self._memory_reads:
            return
        content = next((message[key] for key in ("content", "parts", "text", "value", "message") if key in message), "")
        for block in content if isinstance(content, list) else [content]:
            yield from self._block("assistant" if aside else role, block)
        calls = message.get("tool_calls")
        for call in calls if isinstance(calls, list) else ():
            if isinstance(call, dict):
                function = call.get("function")
                yield self._call({**call, **function} if isinstance(function, dict) else call)

    def _block(self, role: str, block: Any) -> Iterator[Turn]:
        kind = block.get("type") if isinstance(block, dict) else None
        if kind in _CALLS:
            yield self._call(block)
        elif kind not in _RESULTS:
            yield Turn(role, _text_in(block))
        elif str(block.get("tool_use_id") or block.get("call_id")) not in self._memory_reads:
            failed = "(error) " if block.get("is_error") else ""
            yield Turn("result", failed + _text_in(block.get("content") or block.get("output")))

    def _call(self, call: Mapping[str, Any]) -> Turn:
        name = str(call.get("name") or "tool")
        given = call.get("input") or call.get("arguments") or call.get("args") or {}
        if isinstance(given, str) and (decoded := _loaded(given)) is not None:
            given = decoded
        command = given.get("command") if isinstance(given, dict) else None
        if name.startswith("mcp__strata__") or _READS_MEMORY.fullmatch(str(command)):
            self._memory_reads.add(str(call.get("call_id") or call.get("id") or ""))
            return Turn("call", "")
        return Turn("call", f"{name} {json.dumps(masked(given), ensure_ascii=False)}")


def _text_in(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text_in, content)))
    if isinstance(content, dict):
        # Images and a model's private thinking have a type and no text.
        plain = "text" in content or "type" in content
        return _text_in(content.get("text")) if plain else json.dumps(masked(content), ensure_ascii=False)
    return "" if content is None else str(content)
