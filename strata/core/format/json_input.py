"""The input of a command that takes JSON: a file with an object, a list or JSON Lines, or the values themselves."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from typing import Any, TypeAlias

from strata.core.model.errors import StrataError
from strata.core.text.decoding import read_input

Objects: TypeAlias = str | PathLike[str] | Mapping[str, Any] | Iterable[Mapping[str, Any]]

# What may stand between values: `cat` leaves a BOM in the middle, and a model leaves its code fence.
_GAP = re.compile(r"(?:[\s\ufeff\x1a]+|```[a-zA-Z]*)*")


def objects_in(given: Objects) -> list[tuple[str, Mapping[str, Any]]]:
    """Each object with its place. Numbers in a file stay as they are written, so `1.10` is not `1.1`."""
    placed: list[tuple[str, Any]]
    if isinstance(given, str | PathLike):
        name = "standard input" if given == "-" else fspath(given)
        placed = values_in(read_input(given), name)
    elif isinstance(given, Mapping):
        name, placed = "The input", [("", given)]
    else:
        name, placed = "The input", [(f"item {number}", each) for number, each in enumerate(given, 1)]
    if not placed:
        raise StrataError("bad-json", f"{name} is empty.", "The command's --help shows what it takes.")
    for place, each in placed:
        if not isinstance(each, Mapping):
            raise StrataError("bad-json", f"{place}: this is not a JSON object.", 'Write it as {"key": "value"}.')
    return placed


def values_in(text: str, name: str) -> list[tuple[str, Any]]:
    """The values of a text, or the items of its one list, each with its place."""
    values = _values(text, name)
    if len(values) == 1 and isinstance(values[0][1], list):
        return [(f"{name}, item {number}", each) for number, each in enumerate(values[0][1], 1)]
    return [(name if len(values) == 1 else f"{name}:{line}", each) for line, each in values]


def one_object(given: Objects) -> tuple[str, Mapping[str, Any]]:
    placed = objects_in(given)
    if len(placed) > 1:
        raise StrataError("bad-json", f"{placed[1][0]}: one object is expected, and this is a second.", "Give one.")
    return placed[0]


def placed(error: StrataError, place: str) -> StrataError:
    return error.at(place) if place else error


def _values(text: str, name: str) -> list[tuple[int, Any]]:
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=_without_repeats, strict=False)
    values, at, line = [], 0, 1
    while (gap := _GAP.match(text, at)) and gap.end() < len(text):
        line += text.count("\n", at, gap.end())
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            message = f"{name}:{error.lineno}: not valid JSON: {error.msg} at column {error.colno}."
            raise StrataError("bad-json", message, "Check the quotes, commas and brackets there.") from None
        except RecursionError:
            raise StrataError("too-deep", f"{name}:{line}: this is nested too deep.", "Flatten it.") from None
        except StrataError as error:
            raise error.at(f"{name}:{line}") from None
        values.append((line, value))
        line += text.count("\n", gap.end(), at)
    return values


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise StrataError("duplicate-key", f"The key `{key[:80]}` is repeated.", "Keep one of the two.")
        found[key] = value
    return found
