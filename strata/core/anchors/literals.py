"""Values as sentences and code spell them, and when two spellings mean the same."""

from __future__ import annotations

import re
from decimal import Decimal
from math import prod

from strata.core.anchors.patterns import pattern

NUMBER = r"-?\d+(?:[,_]\d{3})*(?:\.\d+)?"
_SECONDS = (1, 1000)
# For each unit, the factors by which code commonly counts it in a smaller one.
_UNITS: dict[str, tuple[int | str, ...]] = {
    r"ms|milliseconds?": (1, "0.001"),
    r"s|secs?|seconds?": _SECONDS,
    r"m|mins?|minutes?": (1, 60, 60_000),
    r"h|hrs?|hours?": (1, 60, 3600, 3_600_000),
    r"d|days?": (1, 24, 86_400, 86_400_000),
    r"%|percent": (1, "0.01"),
    r"k": (1000, 1024),
    r"ki?b": (1, 1000, 1024),
    r"mi?b": (1, 1_000_000, 1 << 20),
    r"gi?b": (1, 1024, 1 << 30),
}
UNIT = rf"(?i:{'|'.join(_UNITS)})(?![A-Za-z])"
_QUANTITY = pattern(rf"({NUMBER})[ -]?({UNIT})?")
_CODE_NUMBER = pattern(r"(?<![\w.])(-?\d[\d_]*(?:\.\d+)?)(?:[LlfFdn]|_?[uif](?:\d+|size))?(?![\w.])")
_WRAPPED = pattern(r"(?:[\w:.]+\((?:\w+\s*=\s*)?(?P<inner>[^(),]+)\)|(?P<count>[\d_]+) ?\* ?time\.\w+)")
_STRING = pattern(r"""[rbu]?(["'`])((?:(?!\1)[^\\$\n{]|\\.)*)\1(?:\.(?:to_string|into|to_owned)\(\))?""")
_CONSTANTS = {"true": "true", "false": "false", "none": "null", "null": "null", "nil": "null"}


def _plain(number: Decimal) -> str:
    return f"{number.normalize():f}"


def _decimal(text: str) -> Decimal:
    return Decimal(re.sub("[,_]", "", text))


def canonical(text: str) -> str:
    """One spelling for `30`, `30.0` and `"30"`; and for `True` and `true`. A version such as `3.10` stays as it is."""
    text = text.strip()
    if string := _STRING.fullmatch(text):
        text = string[2]
    if re.fullmatch(NUMBER, text):
        return re.sub(r"[,_]|\.0+$", "", text)
    return _CONSTANTS.get(text.lower(), text)


def evaluate(expression: str) -> str | None:
    """The value of a literal in code, of a product of numbers, or of a wrapper around one; else None."""
    expression = re.sub(r"\s+as \w+$", "", expression.strip())
    while expression.startswith("(") and expression.endswith(")"):
        expression = expression[1:-1].strip()
    if _STRING.fullmatch(expression) or expression.lower() in _CONSTANTS:
        return canonical(expression)
    factors = [_CODE_NUMBER.fullmatch(factor.strip()) for factor in expression.split("*")]
    if all(factors) and len(expression) < 60:
        numbers = [factor[1] for factor in factors if factor]
        return (
            canonical(numbers[0].replace("_", ""))
            if len(numbers) == 1
            else _plain(prod(map(_decimal, numbers), start=Decimal(1)))
        )
    wrapped = _WRAPPED.fullmatch(expression)
    if wrapped and (
        wrapped["count"] or re.match(r"(?i)[\w:.]*(?:duration|timedelta|decimal|path|some|int|float)", expression)
    ):
        return evaluate(wrapped["inner"] or wrapped["count"])
    return None


def spellings(stated: str) -> list[str]:
    """How code may give a stated value: "5 minutes" as 5, 300 or 300000."""
    quantity = _QUANTITY.fullmatch(stated)
    if not quantity or not quantity[2]:
        return [canonical(stated)]
    factors = next(each for unit, each in _UNITS.items() if re.fullmatch(unit, quantity[2], re.I))
    scaled = [_plain(_decimal(quantity[1]) * Decimal(factor)) for factor in factors]
    return [*scaled, canonical(quantity[1]) + quantity[2][0].lower(), stated]


def same(one: str, other: str) -> bool:
    return one == other or (is_number(one) and is_number(other) and _decimal(one) == _decimal(other))


def gives(stated: str, value: str) -> bool:
    return any(same(spelling, value) for spelling in spellings(stated))


def is_number(value: str) -> bool:
    return re.fullmatch(NUMBER, value) is not None


def restated(stated: str, was: str, now: str) -> str:
    """The new value in the unit in which the old one was stated."""
    quantity = _QUANTITY.fullmatch(stated)
    if quantity and is_number(was) and is_number(now) and _decimal(was):
        scaled = round(_decimal(now) * _decimal(quantity[1]) / _decimal(was), 6) if len(now) < 20 else _decimal(now)
        return (now if same(canonical(quantity[1]), was) else _plain(scaled)) + stated[quantity.end(1) :]
    if string := _STRING.fullmatch(stated):
        return f"{string[1]}{now}{string[1]}"
    return now.capitalize() if stated in ("True", "False") else now
