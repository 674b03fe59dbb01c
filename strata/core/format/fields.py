"""What each key of the format may hold, whether it comes from a file, a flag or JSON."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any

from strata.core.format.dates import parse_day, parse_instant
from strata.core.format.document import plain_key
from strata.core.format.scalars import scalar, split_commas
from strata.core.model.entry import STATUSES, Event, key_of
from strata.core.model.errors import FormatError, nearest

# What people type for "no link" and "no date".
_NOTHING = ("none", "null", "n/a", "-", "–", "—")
_BARE_ID = re.compile(r"[A-Za-z0-9]+(?:-[A-Za-z0-9]+)+")


def as_text(value: Any) -> Any:
    """A value from Python or JSON as front matter would give it: every scalar is text."""
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {str(key): as_text(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_text(item) for item in value]
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def tidy(text: str) -> str:
    return " ".join((text if text.isascii() else unicodedata.normalize("NFC", text)).split())


def _texts(value: Any) -> list[str]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise FormatError("bad-value", "The value must be text or a list of texts.", "Write it as [one, two].")
    return items


def _text(value: Any) -> str:
    text = value if isinstance(value, str) else "; ".join(_texts(value))
    return (text if text.isascii() else unicodedata.normalize("NFC", text)).strip()


def _one(value: Any) -> str:
    if type(value) is str and value.isascii() and " " not in value and value.isprintable():
        return value.strip("{}")
    return tidy(_text(value)).strip("{}“”‘’ ")


def _word(value: Any) -> str:
    word = _one(value)
    return plain_key(word if word.isascii() else unicodedata.normalize("NFKC", word))


def _status(value: Any) -> str:
    status = _word(value).strip("#*`.")
    if status not in STATUSES:
        hint = f"{nearest(status, STATUSES)}The statuses are {', '.join(STATUSES)}."
        raise FormatError("unknown-status", f"{_one(value)[:60]!r} is not a status.", hint)
    return status


def _flag(value: Any) -> bool:
    word = _word(value)
    if word not in ("true", "yes", "y", "on", "1", "false", "no", "n", "off", "0"):
        raise FormatError("bad-value", f"{word[:60]!r} is neither true nor false.", "Write true or false.")
    return word in ("true", "yes", "y", "on", "1")


def _unique(items: list[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for item in filter(None, items):
        first.setdefault(key_of(item), item)
    return tuple(first.values())


def _unpacked(value: Any) -> Any:
    """A list that was given as text, `["a", "b"]`, as agents and shells do. `[a]` may be a glob, and stays."""
    text = (value[0] if isinstance(value, list) and len(value) == 1 else value) or ""
    if isinstance(text, str) and re.fullmatch(r"""\[\s*(["'][^]]*|[^][]*,[^][]*)?]""", text.strip()):
        return [scalar(item) for item in split_commas(text.strip()[1:-1], flow=True)]
    return value


def _names(value: Any) -> tuple[str, ...]:
    value = _unpacked(value)
    items = [scalar(item) for item in split_commas(value)] if isinstance(value, str) else _texts(value)
    return _unique([tidy(item) for item in items])


def _topics(value: Any) -> tuple[str, ...]:
    return _unique([tag.strip(" “”") for name in _names(value) for tag in f" {name}".split(" #")])


def link_name(text: str) -> str:
    """The ID in `ID`, `[[folder/ID|label]]` or `[label](ID.md)`."""
    text = tidy(text).strip("\"'“”‘’` ")
    if text[:1] == "[":
        inline = re.fullmatch(r"\[[^\]]*\]\((.*)\)", text)
        text = re.split(r"[|#]", inline[1] if inline else text.strip("[] "))[0].strip()
    name = text.replace("\\", "/").rpartition("/")[2]
    return name[:-3] if name.lower().endswith(".md") else name


def _link_items(value: Any) -> list[str]:
    items = _texts(_unpacked(value))
    return [part for item in items for part in split_commas(re.sub(r"\]\]\s*\[\[|;", _separated, item))]


def _separated(found: re.Match[str]) -> str:
    return "," if found.group() == ";" else "]], [["


def _links(value: Any) -> tuple[str, ...]:
    return _unique(value if _are_bare(value) else [_link(item) for item in _link_items(value)])


def _are_bare(value: Any) -> bool:
    """Whether it is a list of IDs that need no cleaning."""
    return type(value) is list and all(type(item) is str and _BARE_ID.fullmatch(item) for item in value)


def _link(text: str) -> str:
    return "" if text.lower() in _NOTHING else link_name(text)


def _dated(parse: Callable[[str], str]) -> Callable[[Any], str | None]:
    return lambda value: None if (text := _one(value)).lower() in _NOTHING else parse(text)


def _premises(value: Any) -> tuple[str, ...]:
    if _are_bare(value):
        return _unique(value)
    items = (re.split(r"(?i)\sor\s", tidy(item)) if " " in item else [item] for item in _link_items(value))
    return _unique([" or ".join(_links(item)) for item in items])


def _mappings(value: Any) -> list[dict[str, Any]]:
    items = [value] if isinstance(value, dict) else value
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise FormatError("bad-value", "Each item must be a mapping.", "Write each as `- {key: value, key: value}`.")
    return [{plain_key(key): part for key, part in item.items()} for item in items]


def _changes(value: Any) -> dict[str, Any]:
    converted = {key: convert(key, part) for item in _mappings(value or {}) for key, part in item.items()}
    converted.pop("history", None)
    return converted


def _history(value: Any) -> tuple[Event, ...]:
    events = []
    for item in _mappings(value):
        if not item.get("at"):
            raise FormatError("bad-history", "A history line has no `at`.", "Give it its time, or restore it from Git.")
        at, act = parse_instant(_one(item["at"])), _word(item.get("act", "edit"))
        by, note = (_text(item.get(key, "")) or None for key in ("by", "note"))
        events.append(Event(at, act, by, _changes(item.get("was")), _changes(item.get("set")), note))
    return tuple(events)


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "category": _word,
    "status": _status,
    "claim": lambda value: tidy(_text(value)),
    "claim-hash": _word,
    "merged-into": lambda value: _link(_text(value)),
    "topics": _topics,
    "depends-on": _premises,
    "evidence": lambda value: tuple(dict.fromkeys(filter(None, map(_text, _texts(value))))),
    "probes": lambda value: tuple(_mappings(value)),
    "history": _history,
    **dict.fromkeys(("source", "reason", "recorded-by", "confidence", "origin", "origin-set"), _text),
    **dict.fromkeys(("valid-from", "valid-until", "review-by"), _dated(parse_day)),
    **dict.fromkeys(("recorded-at", "verified-at"), _dated(parse_instant)),
    **dict.fromkeys(("supersedes", "superseded-by", "related"), _links),
    **dict.fromkeys(("aliases", "applies-to"), _names),
    **dict.fromkeys(("core", "split"), _flag),
}
NESTED_KEYS = ("probes", "history")
PROSE_KEYS = ("source", "reason", "recorded-by", "origin", "origin-set", "evidence", "topics", "aliases", "applies-to")
KNOWN_KEYS = frozenset(_CONVERTERS) - {"claim"}


def convert(key: str, value: Any) -> Any:
    """The value in the form that `Entry` holds, or None if it is empty. Keys that the format does not name pass."""
    converter = _CONVERTERS.get(key)
    if converter is None:
        return value
    return (converter(value) or None) if value and value != [""] else None


def items_of(value: Any) -> list[Any]:
    """One item stands for a list of one."""
    return list(value) if isinstance(value, list | tuple) else [value] if value else []
