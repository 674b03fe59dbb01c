"""Numbers, amounts, dates and times in one spelling: "two weeks", "14-day" and "336h" are one term."""

from __future__ import annotations

import re
from collections.abc import Sequence

from strata.core.claims.tokens import listed
from strata.core.text.months import MONTH_NUMBERS

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
NUMBER_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(listed("twenty thirty forty fifty sixty seventy eighty ninety"), 2)
}
SCALES = {"hundred": 100, "thousand": 1000, "k": 1000, "million": 10**6, "billion": 10**9, "bn": 10**9}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
ORDINALS = {word: n for n, word in enumerate(listed(_ORDINALS), 1)}
CURRENCIES = {"$": "usd", "€": "eur", "£": "gbp", "¥": "yen", "₩": "won"}

# Spelling to (sort, base unit, how many of it). A month is not a number of days, nor a gigabyte 1,024 megabytes.
UNITS: dict[str, tuple[str, str, float]] = {
    spelling: (sort, base, factor)
    for sort, base, factor, spellings in (
        ("#duration", "s", 1e-9, "ns nanosecond"),
        ("#duration", "s", 1e-6, "μs microsecond"),
        ("#duration", "s", 0.001, "ms msec millisecond"),
        ("#duration", "s", 1, "s sec second"),
        ("#duration", "s", 60, "min minute"),
        ("#duration", "s", 3600, "h hr hour"),
        ("#duration", "s", 86400, "d day"),
        ("#duration", "s", 604800, "wk week"),
        ("#duration", "s", 1209600, "fortnight"),
        ("#duration", "mo", 1, "month"),
        ("#duration", "mo", 12, "yr year"),
        ("#size", "b", 1, "byte"),
        ("#size", "b", 1e3, "kb kilobyte"),
        ("#size", "b", 1e6, "mb megabyte"),
        ("#size", "b", 1e9, "gb gigabyte"),
        ("#size", "b", 1e12, "tb terabyte"),
        ("#size", "b", 2**10, "kib ki"),
        ("#size", "b", 2**20, "mib mi"),
        ("#size", "b", 2**30, "gib gi"),
        ("#share", "%", 1, "% percent pct"),
        ("#money", "usd", 1, "usd dollar"),
        ("#money", "eur", 1, "eur euro"),
        ("#money", "gbp", 1, "gbp"),
        ("#money", "yen", 1, "yen jpy"),
        ("#money", "won", 1, "won krw"),
        ("#length", "m", 0.001, "mm millimeter millimetre"),
        ("#length", "m", 0.01, "cm centimeter centimetre"),
        ("#length", "m", 1, "meter metre"),
        ("#length", "m", 1000, "km kilometer kilometre"),
        ("#length", "mi", 1, "mile"),
        ("#length", "ft", 1, "ft foot feet"),
        ("#heat", "°c", 1, "celsius"),
        ("#heat", "°f", 1, "fahrenheit"),
        ("#weight", "lb", 1, "lb lbs"),
        ("#weight", "g", 1, "gram"),
        ("#weight", "g", 1000, "kg kilogram"),
        ("#pixels", "px", 1, "px pixel"),
    )
    for word in spellings.split()
    for spelling in ((word, word + "s") if len(word) > 2 or word == "hr" else (word,))
}

_PLAIN = re.compile(r"-?(?:\d{1,15}(?:\.\d+)?|\.\d+)")
_VERSION = re.compile(r"v?(\d+(?:\.(?:\d+|x))*)")
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))?")
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_DATE = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)")


def amount(number: float, unit: str) -> tuple[str, str]:
    """The term and the sort of so many of a unit."""
    sort, base, factor = UNITS[unit]
    return f"{number * factor:.15g}{base}", sort


def quantity(words: Sequence[str], at: int) -> tuple[str, str, int] | None:
    """The term and sort of the quantity that starts at `words[at]`, and where it ends. Words are in small letters."""
    ahead = [*words[at : at + 4], "", "", ""]
    if found := _date(ahead) or _clock(ahead):
        return found[0], found[1], at + found[2]
    word = ahead[0]
    if word in CURRENCIES:
        number = _number(words, at + 1)
        if not number:
            return None
        value, end = number
        if end < len(words) and words[end] == "m":
            value, end = value * 10**6, end + 1
        return *amount(value, CURRENCIES[word]), end
    if number := _number(words, at):
        value, end = number
        unit = words[end] if end < len(words) else ""
        unit = CURRENCIES.get(unit, unit)
        if unit == "m" and "".join(words[end + 1 : end + 2]) in ("tall", "high", "long", "wide", "deep"):
            unit = "meter"  # elsewhere it may be minutes or millions
        if unit in UNITS:
            return *amount(value, unit), end + 1
        # Digits stay as they are typed: 1.10 is not version 1.1, and 0123 is not 123.
        return (word if end == at + 1 and word not in NUMBER_WORDS else f"{value:.15g}"), "#number", end
    if version := _VERSION.fullmatch(word):
        return version[1], "#number", at + 1
    if word[:-2].isdigit() and word.endswith(("st", "nd", "rd", "th")):
        return word[:-2] + "th", "#ordinal", at + 1
    return None


def _number(words: Sequence[str], at: int) -> tuple[float, int] | None:
    if at >= len(words):
        return None
    total, end = 0.0, at + 1
    if words[at] in NUMBER_WORDS:
        part = float(NUMBER_WORDS[words[at]])
    elif _PLAIN.fullmatch(words[at]):
        part = float(words[at])
    else:
        return None
    spelled = words[at] in NUMBER_WORDS
    while end < len(words):
        word = words[end]
        if word == "hundred":
            part *= 100
        elif word in SCALES and part:
            total, part = total + part * SCALES[word], 0
        elif spelled and word in NUMBER_WORDS and _has_room(total + part, NUMBER_WORDS[word]):
            part += NUMBER_WORDS[word]
        elif not (word == "and" and words[end - 1] in SCALES and "".join(words[end + 1 : end + 2]) in NUMBER_WORDS):
            break
        end += 1
    return total + part, end


def _has_room(number: float, more: int) -> bool:
    return number >= 20 and number % (10 if more < 10 else 100) == 0


def _clock(words: list[str]) -> tuple[str, str, int] | None:
    half = words[1].replace(".", "")
    if half not in ("am", "pm") and ":" not in words[0]:
        return None
    clock = _CLOCK.fullmatch(str(NUMBER_WORDS.get(words[0], words[0])))
    if not clock:
        return None
    hour, minute = int(clock[1]), clock[2] or "00"
    if half in ("am", "pm"):
        return f"{hour % 12 + 12 * (half == 'pm'):02}:{minute}", "#time", 2
    return f"{hour:02}:{minute}", "#time", 1


def _date(words: list[str]) -> tuple[str, str, int] | None:
    if len(words[0]) > 7 and (iso := _DATE.fullmatch(words[0])):
        return f"{iso[1]}-{int(iso[2]):02}-{int(iso[3]):02}", "#date", 1
    if words[0] in MONTH_NUMBERS:
        month, day, end = words[0], words[1], 2
        if _is_year(day):
            return f"{day}-{MONTH_NUMBERS[month]:02}", "#date", 2
    elif words[1] in MONTH_NUMBERS:
        day, month, end = words[0], words[1], 2
        if month == "may" and words[2].isalpha() and words[2] not in ("at", "and", "in", "each", "every"):
            return None
    elif words[1] == "of" and words[2] in MONTH_NUMBERS:
        day, month, end = words[0], words[2], 3
    else:
        return None
    if not (found := _DAY.fullmatch(day)):
        return None
    date = f"{MONTH_NUMBERS[month]:02}-{int(found[1]):02}"
    year = end + (words[end] == ",")
    return (f"{words[year]}-{date}", "#date", year + 1) if _is_year(words[year]) else (date, "#date", end)


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit()
