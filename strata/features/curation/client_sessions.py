"""Turn the session files of Claude Code, Codex and Gemini CLI into plain chat messages.

Each client writes much that nobody said, and gives the user's role to text that no person wrote. None of the formats
is documented, so a line of an unknown kind is left out.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from strata.features.curation.machine_text import true_speaker

Line = Mapping[str, Any]


def chat_messages(lines: Sequence[Line]) -> list[Line]:
    """Lines that come from none of the three clients are given back as they are."""
    if any(line.get("type") == "response_item" for line in lines):
        return list(_codex(lines))
    if any(line.get("type") == "gemini" or "projectHash" in line or "$set" in line for line in lines):
        return list(_gemini(lines))
    if any(line.get("type") in ("user", "assistant") and isinstance(line.get("message"), dict) for line in lines):
        return list(_claude(lines))
    return list(lines)


def _mapping(value: object) -> Line:
    return value if isinstance(value, dict) else {}


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _claude(lines: Sequence[Line]) -> Iterator[Line]:
    """A resumed session repeats lines, and its record of each request repeats them as `message` of another type."""
    for line in {str(line.get("uuid") or number): line for number, line in enumerate(lines)}.values():
        attachment = _mapping(line.get("attachment"))
        if attachment.get("type") == "queued_command" and not attachment.get("isMeta"):
            # What the user typed while the agent worked.
            yield {"role": "user", "content": attachment.get("prompt")}
        is_made_up = any(line.get(flag) for flag in ("isMeta", "isCompactSummary", "isSynthetic", "isApiErrorMessage"))
        if line.get("type") in ("user", "assistant") and not is_made_up:
            # In a side chain, the one who asks is the main agent and not a person.
            is_aside = line.get("isSidechain") or line.get("parent_tool_use_id")
            yield {**_mapping(line.get("message")), "role": "assistant" if is_aside else line["type"]}


def _codex(lines: Sequence[Line]) -> Iterator[Line]:
    is_aside = "subagent" in _mapping(_mapping(lines[0].get("payload")).get("source"))
    for item in (_mapping(line.get("payload")) for line in lines if line.get("type") == "response_item"):
        if item.get("type") == "agent_message":
            yield {"role": "assistant" if is_aside else "subagent", "content": item.get("content")}
        elif item.get("role") == "user":
            yield {"role": "assistant" if is_aside else "user", "content": list(_not_from_codex_itself(item))}
        else:
            yield item


def _not_from_codex_itself(message: Line) -> Iterator[Any]:
    """Newer versions say where each part of a message comes from."""
    notes = _items(_mapping(message.get("internal_chat_message_metadata_passthrough")).get("content_item_metadata"))
    for number, part in enumerate(_items(message.get("content"))):
        source = _mapping(_mapping(notes[number]).get("provenance")).get("type") if number < len(notes) else None
        if source in (None, "user") or true_speaker(str(_mapping(part).get("text")))[0] != "user":
            yield part


def _gemini(lines: Sequence[Line]) -> Iterator[Line]:
    """A message is written again under its `id` as it grows. A result stands both in its call and after it."""
    written = (each for line in lines for each in _items(_mapping(line.get("$set")).get("messages")) or [line])
    messages = {str(each.get("id") or number): each for number, each in enumerate(map(_mapping, written))}
    asker = "assistant" if lines[0].get("kind") == "subagent" else "user"
    answered: set[str] = set()
    for message in messages.values():
        if message.get("type") == "gemini":
            yield {"role": "assistant", "content": message.get("content")}
        for call in map(_mapping, _items(message.get("toolCalls"))):
            yield {"role": "assistant", "content": [{"functionCall": call}]}
            for part in map(_mapping, _items(call.get("result"))):
                response = _mapping(part.get("functionResponse"))
                answered.add(str(response.get("id")))
                yield {"role": "tool", "content": [{"functionResponse": {**response, "id": call.get("id")}}]}
        if message.get("type") == "user":
            # `content` also has the text of each file that the user named with @.
            content = message.get("displayContent") or message.get("content")
            parts = content if isinstance(content, list) else [content]
            ids = (_mapping(_mapping(part).get("functionResponse")).get("id", "") for part in parts)
            yield {"role": asker, "content": [p for p, id in zip(parts, ids, strict=True) if str(id) not in answered]}
