"""Results as a model reads them: the JSON of the command line, without what is empty, and bounded."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from strata.core.model.results import plain
from strata.core.text.display import visible

# Claude Code cuts a result at 25,000 tokens.
_MOST_BYTES = 40_000
_MOST_ITEMS = 50
_LONGEST = 12_000
_NOISE = ("path", "paths", "recorded_at", "origin")


def as_text(result: Any) -> str:
    """Text is passed on as it is. Anything else is one JSON value, with less of its lists if it would be too long."""
    if isinstance(result, str):
        return result
    data, items, longest = plain(result), _MOST_ITEMS, _LONGEST
    while True:
        text = json.dumps(_lean(data, items, longest), ensure_ascii=False, separators=(",", ":"))
        if len(text.encode()) <= _MOST_BYTES or items == 1:
            return text
        items, longest = items // 2, max(longest // 2, 600)


def _lean(value: Any, items: int, longest: int) -> Any:
    if isinstance(value, str):
        return visible(value) if len(value) <= longest else f"{visible(value[:longest])}… (cut short)"
    if isinstance(value, list):
        more = [f"… and {len(value) - items:,} more"] if len(value) > items else []
        return [*(_lean(item, items, longest) for item in value[:items]), *more]
    if isinstance(value, Mapping):
        noise = _NOISE if "standing" in value or "summary" in value else ()
        kept = (key for key, item in value.items() if key not in noise and not _is_idle(key, item))
        return {visible(str(key)): _lean(value[key], items, longest) for key in kept}
    return value


def _is_idle(key: str, value: Any) -> bool:
    """`entries: []` is an answer, where `topics: []` is not."""
    if key in ("entries", "proposals"):
        return False
    return value in (None, "", [], {}) or (value is False and key in ("core", "dropped", "dry_run"))
