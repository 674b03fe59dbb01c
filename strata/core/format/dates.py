"""Days and instants as people type them, to the one form that the rest of Strata compares."""

from __future__ import annotations

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta

from strata.core.model.errors import FormatError
from strata.core.text.months import MONTH_NUMBERS, MONTHS

_TIME = (
    r"(?i)(?:T|,?\s+(?:at\s+)?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*([ap]m)?\s*(z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$"
)
_MONTH = rf"\b(?P<month>{'|'.join(name[:3] for name in MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
# How a day may be written inside a longer text.
_FORMS = (
    r"(?<!\d)(?P<year>\d{4})\s?[-/.年년]\s?(?P<month>\d\d?)\s?[-/.月월]\s?(?P<day>\d\d?)(?!\d)",
    r"(?<!\d)(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)(?!\d)",
    rf"(?<!\d){_DAY}(?: of|\.)?[ -]{_MONTH}[ ,-]+(?P<year>\d{{4}})",
    rf"{_MONTH}[ -]{_DAY}[ ,-]+(?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}})[ -]{_MONTH}[ -]{_DAY}\b",
    r"(?<!\d)(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)[-/.](?P<year>\d{4})",
    # Without a day beside it, a word must be a month's very name: "decided 2024" is not in December.
    rf"\b(?P<month>{'|'.join(MONTH_NUMBERS)})\.?[ ,]+(?P<year>\d{{4}})",
    r"^(?P<year>\d{4})-(?P<month>\d\d)$",
)
_HINT = "Write it as YYYY-MM-DD, such as 2026-03-04."


def parse_day(text: str) -> str:
    """`YYYY-MM-DD`. A time of day is dropped; a date that could be read two ways is refused."""
    if len(text) == 10 and text[4] == text[7] == "-":
        try:
            return date.fromisoformat(text).isoformat()
        except ValueError:
            pass
    return _day(re.sub(_TIME, "", _tidy(text)), text).isoformat()


def day_in(text: str) -> str | None:
    """The first day that a text names; a month alone stands for its first day. Raises as `parse_day` does."""
    found = next(filter(None, (re.search(form, text, re.I) for form in _FORMS)), None)
    if not found:
        return None
    if "mark" in found.groupdict():
        return parse_day(found[0])
    month = found["month"].lower()
    number = int(month) if month.isdigit() else MONTH_NUMBERS[month]
    return parse_day(f"{found['year']}-{number:02}-{int(found.groupdict().get('day') or 1):02}")


def parse_instant(text: str, *, end_of_day: bool = False) -> str:
    """`YYYY-MM-DDTHH:MM:SSZ`. No zone means UTC, and a bare day its first second (or its last)."""
    if len(text) == 20 and text[10] == "T" and text[19] == "Z":
        try:
            return stamp(datetime.fromisoformat(text))
        except ValueError:
            pass
    tidy = _tidy(text)
    found = re.search(_TIME, tidy)
    if not found:
        return parse_day(text) + ("T23:59:59Z" if end_of_day else "T00:00:00Z")
    day = _day(tidy[: found.start()], text)
    hour, minute, second, half, zone = found.groups()
    hours = int(hour) % 12 + (12 if half.lower() == "pm" else 0) if half else int(hour)
    zone = zone if zone and zone[0] in "+-" else "Z"
    try:
        return stamp(datetime.fromisoformat(f"{day}T{hours:02}:{minute}:{second or '00'}{zone}"))
    except (ValueError, OverflowError):
        raise FormatError("bad-date", f"There is no such time as {text!r}.", "Write 2026-03-04T10:12:00Z.") from None


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).replace(microsecond=0, tzinfo=None).isoformat() + "Z"


def second_after(instant: str, seconds: int = 1) -> str:
    try:
        return stamp(datetime.fromisoformat(instant) + timedelta(seconds=seconds))
    except OverflowError:
        return instant


def days_between(earlier: str, later: str) -> int:
    """Whole days from one day or instant to another."""
    return (date.fromisoformat(later[:10]) - date.fromisoformat(earlier[:10])).days


def _tidy(text: str) -> str:
    return re.sub("[\u2010-\u2015\u2212]", "-", " ".join(unicodedata.normalize("NFKC", text[:80]).split()))


def _day(text: str, given: str) -> date:
    year, month, day = _parts(text, given)
    try:
        return date(year, month, day)
    except ValueError:
        raise FormatError("bad-date", f"There is no such day as {given!r}.", _HINT) from None


def _parts(text: str, given: str) -> tuple[int, int, int]:
    text = re.sub(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", "", text)
    year_first = r"(\d{4}) ?[-/.년年 ] ?(\d\d?) ?[-/.월月 ] ?(\d\d?) ?[.일日]?"
    if found := re.fullmatch(year_first, text) or re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return int(found[1]), int(found[2]), int(found[3])
    if found := re.fullmatch(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})", text):
        first, second, year = map(int, found.groups())
        if first != second and max(first, second) <= 12:
            raise FormatError(
                "ambiguous-date",
                f"{given!r} is ambiguous: the day or the month could come first.",
                f"Write {year}-{second:02}-{first:02} or {year}-{first:02}-{second:02} (YYYY-MM-DD).",
            )
        return year, min(first, second), max(first, second)
    words = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b", "", text.lower()))
    months = [n for n, name in enumerate(MONTHS, 1) for word in words if word[2:] and name.startswith(word)]
    numbers = sorted((word for word in words if word.isdecimal()), key=len)
    if len(words) == 3 and len(months) == 1 and len(numbers) == 2 and len(numbers[0]) <= 2 and len(numbers[1]) == 4:
        return int(numbers[1]), months[0], int(numbers[0])
    raise FormatError("bad-date", f"{given[:60]!r} is not a date.", _HINT)
