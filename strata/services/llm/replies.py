"""Finds the JSON in a reply, and tells a reply that was cut off from one that is wrong."""

from __future__ import annotations

import json
import re
from typing import Any

from strata.core.model.errors import StrataError

_THINKING = re.compile(r"\A\s*<(think|thinking)>(?:.*?</\1>|(?P<unfinished>.*))", re.DOTALL)
# Brackets in a sentence, such as [1] or [], are not the start of an answer.
_START = re.compile(r"""\{\s*["']|\[\s*[{"]|^[ \t]*(?:\[\s*(?:\][ \t]*$|\Z)|\{)""", re.MULTILINE)
_UNFINISHED_TOKEN = re.compile(r"(t(ru?)?|f(a(ls?)?)?|n(ul?)?|[-+.eE]+|\\?u[0-9a-fA-F]{0,4}|\\)?")


def cut_off() -> StrataError:
    return StrataError("reply-cut-off", "The reply was cut off before its end.", "Give a shorter, complete reply.")


def without_thinking(text: str) -> str:
    """The answer of a reasoning model, whose thoughts may hold drafts that must not be taken for it."""
    thoughts = _THINKING.match(text)
    if thoughts and thoughts["unfinished"] is not None:
        raise cut_off()
    return text[thoughts.end() :] if thoughts else text


def json_in(text: str) -> Any:
    """The one JSON object or list in a reply, which may stand in a code fence or between sentences."""
    start = _START.search(text)
    if start is None:
        message = f"The reply holds no JSON; it begins {text.strip()[:60]!r}."
        raise StrataError("reply-invalid", message, "Reply with the JSON alone.")
    # Only the outermost value is tried: a whole item inside a broken list would pass for the answer.
    rest = text[start.start() :].strip().removesuffix("```").rstrip()
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(rest)
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated") or _UNFINISHED_TOKEN.fullmatch(rest, error.pos):
            raise cut_off() from None
        message = f"The reply is not valid JSON: {error.msg} at {rest[error.pos : error.pos + 30]!r}."
        raise StrataError("reply-invalid", message, "Reply with valid JSON alone.") from None
    except (RecursionError, ValueError):
        raise StrataError("reply-invalid", "The reply's JSON is too deep or too large.", "Simplify it.") from None
    # Claude Code goes on after a reply that was cut off, and then prints only the last piece.
    closing = rest[end:].lstrip()[:1]
    if closing == "]" or (closing == "}" and text[: start.start()].rstrip().endswith((",", ":"))):
        raise cut_off()
    if _START.search(rest, end):
        raise StrataError("reply-invalid", "The reply holds more than one JSON value.", "Reply with exactly one.")
    return value
