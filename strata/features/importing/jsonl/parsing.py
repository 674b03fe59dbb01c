"""The objects in a file of JSON Lines. What jq prints without `-c`, and one array of objects, read the same."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from strata.core.model.errors import StrataError
from strata.core.text import secrets

# What may stand between objects: `cat` leaves a BOM in the middle, and a model its code fence.
_GAP = re.compile(r"(?:[\s\ufeff\x1a\x1e,]|```[a-zA-Z]*)*+")
_OPENING = re.compile(r"\s*\[(?=\s*[{\]])")
_DEEPEST = 30
# A try across lines that fails costs the whole text, so a file of garbage gets only a few.
_PATIENCE = 20


class Line(NamedTuple):
    """`fault` says why there are no `fields`."""

    number: int
    fields: dict[str, Any]
    fault: str | None = None


def parsed(text: str) -> Iterator[Line]:
    """Numbers stay as they are written, so `1.10` is not `1.1`."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=_without_repeats, strict=False)
    if (opening := _OPENING.match(text)) and text.rstrip().endswith("]"):
        text = opening[0][:-1] + text.rstrip()[opening.end() : -1]
    position, line_end, number, failures = 0, -1, 1, 0
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        start = gap.end()
        number += text.count("\n", position, start)
        if line_end < start:
            line_end = found if (found := text.find("\n", start)) >= 0 else len(text)
        position = line_end
        try:
            if failures < _PATIENCE:
                value, position = decoder.raw_decode(text, start)
            else:
                value = decoder.decode(text[start:position])
            if not isinstance(value, dict):
                raise StrataError("bad-json", "not a JSON object")
            if _depth(value) > _DEEPEST:
                raise RecursionError
            yield Line(number, value)
        except json.JSONDecodeError as error:
            failures += 1
            yield Line(number, {}, f"not valid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}")
        except RecursionError:
            yield Line(number, {}, "nested more than 20 deep")
        except StrataError as error:
            yield Line(number, {}, error.message)
        number += text.count("\n", start, position)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise StrataError("duplicate-key", f"the key `{key[:60]}` is repeated")
        found[key] = value
    return found


def _depth(value: Any) -> int:
    items = value.values() if isinstance(value, dict) else value
    return 1 + max((_depth(item) for item in items if isinstance(item, dict | list)), default=0)


def refuse_credentials(value: Any) -> None:
    """Anywhere in a line, in a key as in a value."""
    if isinstance(value, str):
        secrets.refuse(value, "The line")
    elif isinstance(value, Mapping):
        for key, item in value.items():
            refuse_credentials(f"{key}: {item}" if isinstance(item, str) else [key, item])
    elif isinstance(value, list):
        for item in value:
            refuse_credentials(item)
