"""Holds an observed value against a probe's tests. What is expected is always text; what is observed has a type."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from strata.core.model.errors import StrataError
from strata.services.probes.outcome import CannotRun

if TYPE_CHECKING:
    import regex

# The regex package unrolls a counted repeat while compiling, where no time limit applies.
MAX_UNROLLED = 200_000
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def truth(text: str) -> bool | None:
    return _TRUTH.get(text.strip().lower())


def number(text: str) -> Decimal | None:
    text = text.strip()
    return Decimal(text) if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,4})?", text) else None


@lru_cache(maxsize=64)
def compiled(pattern: str) -> regex.Pattern[str]:
    import regex

    if _unrolled(pattern) > MAX_UNROLLED:
        raise StrataError("bad-probe", "The regular expression repeats too much.", "Use smaller counts in {...}.")
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        message = f"`{pattern[:80]}` is not a regular expression: {error}."
        raise StrataError("bad-probe", message, "Escape its symbols, or use `contains` for plain text.") from None


def _unrolled(pattern: str) -> int:
    """An upper bound on the compiled size. A count on a group may multiply all that came before it."""
    if re.search(r"\(\?[\w-]*x[\w-]*[:)]", pattern) and re.search(r"\{[\s\d]*#", pattern):
        # In verbose mode a comment can stand between the digits of a count.
        return MAX_UNROLLED + 1
    size, position = 0, 0
    simple = "#" not in pattern
    for count in re.finditer(r"\{\s*(\d[\d\s]*)[,}]", pattern):
        times = max(int("".join(count[1].split())[:12]), 1)
        size += count.start() - position
        position = count.end()
        on_atom = simple and not pattern[: count.start()].rstrip().endswith((")", "}"))
        size = size + times if on_atom else size * (times + 1)
    return size


def find(test: str, wanted: str, text: str, seconds: float) -> int | None:
    """Where `text` contains or matches what a test names, if it does."""
    if test.endswith("contains"):
        position = text.find(wanted)
        return position if position >= 0 else None
    try:
        found = compiled(wanted).search(text, timeout=seconds)
    except TimeoutError:
        raise CannotRun(f"the regular expression did not finish in {seconds:g} seconds") from None
    except (MemoryError, RuntimeError):
        raise CannotRun("the regular expression needs too much memory") from None
    return found.start() if found else None


def shown(value: object) -> str:
    """A value as the tests on text see it: text as it is, and everything else as JSON."""
    if isinstance(value, str | Decimal):
        return str(value)
    if value is None or isinstance(value, bool | int | float | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def holds(probe: Mapping[str, str], value: object, seconds: float) -> bool:
    """Whether the value passes every test of the probe that applies to a value."""
    return all(_passes(test, wanted, value, seconds) for test, wanted in probe.items())


def _passes(test: str, wanted: str, value: object, seconds: float) -> bool:
    negated = test.startswith("not-")
    if test.endswith("equals"):
        return _equal(value, wanted) != negated
    if test.endswith("contains") and isinstance(value, list):
        return any(_equal(item, wanted) for item in value) != negated
    if test.endswith(("contains", "matches")):
        return (find(test, wanted, shown(value), seconds) is not None) != negated
    if test in ("at-least", "at-most"):
        seen, bound = number(shown(value)), Decimal(wanted.strip())
        return seen is not None and (seen >= bound if test == "at-least" else seen <= bound)
    return True


def _equal(value: object, wanted: str) -> bool:
    if isinstance(value, bool):
        return truth(wanted) is value
    if value is None:
        return wanted.strip().lower() in ("null", "~")
    if isinstance(value, int | float | Decimal) and (expected := number(wanted)) is not None:
        return number(shown(value)) == expected
    if isinstance(value, int) and wanted.lower() in ("true", "false"):
        # SQLite has no booleans: a comparison gives 1 or 0.
        return value == truth(wanted)
    return shown(value) == wanted
