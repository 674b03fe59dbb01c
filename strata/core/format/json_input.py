"""The one reader of JSON that users give: an object, a list, JSON Lines, or indented objects one after another.

Numbers stay as they are written, so `1.10` is not `1.1`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike, fspath
from typing import Any, NamedTuple, TypeAlias

from strata.core.model.errors import FormatError, StrataError
from strata.core.text.decoding import read_input

Objects: TypeAlias = str | PathLike[str] | Mapping[str, Any] | Iterable[Mapping[str, Any]]

# What may stand between values: `cat` leaves a BOM in the middle, and a model its code fence or a comma.
_GAP = re.compile(r"(?:[\s\ufeff\x1a\x1e,]|```[a-zA-Z]*)*+")
_DEEPEST = 30
# A try across lines that fails costs the whole text, so a file of garbage gets only a few.
_PATIENCE = 20


class Parsed(NamedTuple):
    """A value and the line on which it starts. If it cannot be read, `error` says why and at which line."""

    line: int
    value: Any = None
    error: FormatError | None = None


def each_value(text: str) -> Iterator[Parsed]:
    """Every value of a text. After one that cannot be read, the reading goes on at the next line."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=_without_repeats, strict=False)
    position, line_end, line, failures = 0, -1, 1, 0
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        start = gap.end()
        line += text.count("\n", position, start)
        if line_end < start:
            line_end = found if (found := text.find("\n", start)) >= 0 else len(text)
        position = line_end
        try:
            if failures < _PATIENCE:
                value, position = decoder.raw_decode(text, start)
            else:
                value = decoder.decode(text[start:position])
            if _depth(value) > _DEEPEST:
                raise RecursionError
            yield Parsed(line, value)
        except json.JSONDecodeError as error:
            failures += 1
            yield Parsed(line, error=_invalid(error, line, text[start:line_end].strip()))
        except RecursionError:
            yield Parsed(line, error=FormatError("too-deep", f"nested more than {_DEEPEST} deep", "Flatten it.", line))
        except FormatError as error:
            yield Parsed(line, error=FormatError(error.code, error.message, error.hint, line))
        line += text.count("\n", start, position)


def without_wrapping(text: str) -> str:
    """The text with code fences and `//` comments blanked, as they stand around a model's answer."""
    return re.sub(r"(?m)^[\ufeff \t]*(?://|```).*", "", text)


def _invalid(error: json.JSONDecodeError, line: int, opening: str) -> FormatError:
    """A line of JSON Lines that is cut short is at fault itself, though the parser stumbles only on the next one."""
    is_indented = error.lineno > line + 1 or (error.lineno > line and opening[-1] in "[{,")
    column = f" at column {error.colno}" if is_indented or error.lineno == line else ""
    message = f"not valid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}{column}"
    hint = "Check the quotes, commas and brackets there."
    return FormatError("bad-json", message, hint, error.lineno if is_indented else line)


def _depth(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    items = value.values() if isinstance(value, dict) else value
    return 1 + max((_depth(item) for item in items if isinstance(item, dict | list)), default=0)


def objects_in(given: Objects) -> list[tuple[str, Mapping[str, Any]]]:
    """Each object with its place."""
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
    return _only_objects(placed)


def objects_in_text(text: str, name: str) -> list[tuple[str, Mapping[str, Any]]]:
    """Each object of a text with its line, or with its number in the one list. There may be none."""
    values = _values(text, name)
    return _only_objects(_items(values, name) or [(f"{name}:{line}", each) for line, each in values if each != []])


def _only_objects(placed: list[tuple[str, Any]]) -> list[tuple[str, Mapping[str, Any]]]:
    for place, each in placed:
        if not isinstance(each, Mapping):
            raise StrataError("bad-json", f"{place}: this is not a JSON object.", 'Write it as {"key": "value"}.')
    return placed


def _items(values: list[tuple[int, Any]], name: str) -> list[tuple[str, Any]]:
    only = values[0][1] if len(values) == 1 and isinstance(values[0][1], list) else []
    return [(f"{name}, item {number}", each) for number, each in enumerate(only, 1)]


def values_in(text: str, name: str) -> list[tuple[str, Any]]:
    """The values of a text, or the items of its one list, each with its place."""
    values = _values(text, name)
    if len(values) == 1 and isinstance(values[0][1], list):
        return _items(values, name)
    return [(name if len(values) == 1 else f"{name}:{line}", each) for line, each in values]


def one_object(given: Objects) -> tuple[str, Mapping[str, Any]]:
    placed = objects_in(given)
    if len(placed) > 1:
        raise StrataError("bad-json", f"{placed[1][0]}: one object is expected, and this is a second.", "Give one.")
    return placed[0]


def placed(error: StrataError, place: str) -> StrataError:
    return error.at(place) if place else error


def _values(text: str, name: str) -> list[tuple[int, Any]]:
    values = []
    for line, value, error in each_value(text):
        if error:
            raise StrataError(error.code, f"{name}:{error.line}: {error.message}.", error.hint)
        values.append((line, value))
    return values


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise FormatError("duplicate-key", f"the key `{key[:60]}` is repeated", "Keep one of the two.")
        found[key] = value
    return found
