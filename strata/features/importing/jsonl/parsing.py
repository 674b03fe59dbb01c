"""The objects in a file of JSON Lines. What jq prints without `-c`, and one array of objects, read the same."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from strata.core.format.json_input import each_value
from strata.core.text import secrets

_OPENING = re.compile(r"\s*\[(?=\s*[{\]])")


class Line(NamedTuple):
    """`fault` says why there are no `fields`."""

    number: int
    fields: dict[str, Any]
    fault: str | None = None


def parsed(text: str) -> Iterator[Line]:
    """An array is opened up first, so that one bad item costs no other and each keeps its line."""
    if (opening := _OPENING.match(text)) and text.rstrip().endswith("]"):
        text = opening[0][:-1] + text.rstrip()[opening.end() : -1]
    for number, value, error in each_value(text):
        if isinstance(value, dict):
            yield Line(number, value)
        else:
            yield Line(number, {}, error.message if error else "not a JSON object")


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
