"""Other projects' words for a status, and their ways of writing a day."""

from __future__ import annotations

import re

from strata.core.format.dates import parse_day
from strata.core.model.entry import DEAD_STATUSES
from strata.core.model.errors import StrataError
from strata.core.readers.documents import Document
from strata.core.readers.harvest import Harvest
from strata.core.readers.headers import text_of
from strata.core.readers.prose import plain

_WORDS = {
    "rejected": r"rejected|declined|refused|withdrawn|abandoned|cancell?ed|dropped|discarded|denied|won'?t ?(do|fix)"
    r"|not (accepted|approved|adopted)|abgelehnt|rejetée?|rechazad[oa]|rejeitad[oa]|отклонен\w*|却下|已?拒绝|거부됨?",
    "superseded": r"super[sc]ee?ded|replaced|overridden|overriden|obsoleted(?= by)|succeeded(?= by)|ersetzt|abgelöst"
    r"|remplacée?|reemplazad[oa]|sustituid[oa]|substituíd[oa]|заменен\w*|已?取代|대체됨?",
    "retired": r"retired|deprecated|obsoleted?|archived|historic(al)?|outdated|expired|reverted|reversed|revoked"
    r"|rescinded|removed|discontinued|inactive|sunset(ted)?|retracted|no longer|dead|defunct|moot|void(ed)?|invalidated"
    r"|decommissioned|veraltet|obsolète|dépréciée?"
    r"|obsolet[oa]|устарел\w*|廃止|非推奨|已?弃用|已?废弃|폐기됨?",
    "disproven": r"disprove[nd]|refuted|falsified|debunked",
    "settled": r"settled|accepted|approved|adopted|agreed|decided|final(i[sz]ed)?|implemented|active|living|stable"
    r"|published|done|completed?|current|ratified|released|shipped|merged|verified|confirmed|evergreen|amended"
    r"|implementable|deployed"
    r"|in (use|effect|force)|akzeptiert|angenommen|acceptée?|aceptad[oa]|aceit[oa]|aprobad[oa]|принят\w*"
    r"|承認(済み?)?|採用|已?接受|已?采纳|승인됨?|채택됨?",
    "assumed": r"assumed",
    "open": r"open|proposed|proposal|draft|stagnant|(in |under )?(review|discussion)|pending|on hold|deferred|postponed"
    r"|last call|in progress|wip|provisional|experimental|idea|rfc|tbd",
}
_STATUS = re.compile("|".join(rf"(?P<{status}>{words})\b" for status, words in _WORDS.items()), re.I)
PARTIAL = re.compile(
    r"\b(partial(ly)?|partly|in parts?|parts? of|portions?|some (aspects|parts))\b|部分|一部|일부", re.I
)
# What follows a successor's number is judged with that record's title in hand.
_UNTITLED = re.compile(r"(?<=\d)(?::| [-–—]|\.) [A-Z].*")
_OF_ANOTHER = re.compile(r"(\b(?:super[sc]edes|replaces|amends|extends|builds on)\b[^(;]{1,80}?) \([^()]*\)", re.I)
_CLAUSES = re.compile(r"(?:->|→|=>|[.;,(—–]| - | but | then | and (?=later|now|since|subsequently))\s*")
_FILLER = re.compile(r"^(?:\[x\]|:\w+:|[\W\d_]|(?:status|now|later|then|since|subsequently|fully)\b)+", re.I)
_PLACEHOLDER = re.compile(r"(?<![a-z])(x{3,}|n{3,}|y{3,})(?![a-z])|\{.*\}|<[\w -]+>", re.I)
_EMPTY = re.compile(r"\W*(n/?a|none|nil|null|nothing|no|not applicable|tb[ad]|)\W*", re.I)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"\b(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DAY_FORMS = [
    re.compile(form, re.I)
    for form in (
        r"(?<!\d)(?P<year>\d{4})\s?[-/.年년]\s?(?P<month>\d\d?)\s?[-/.月월]\s?(?P<day>\d\d?)(?!\d)",
        r"(?<!\d)(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)(?!\d)",
        rf"(?<!\d){_DAY}(?: of|\.)?[ -]{_MONTH}[ ,-]+(?P<year>\d{{4}})",
        rf"{_MONTH}[ -]{_DAY}[ ,-]+(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})[ -]{_MONTH}[ -]{_DAY}\b",
        r"(?<!\d)(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)[-/.](?P<year>\d{4})",
        rf"{_MONTH}[ ,]+(?P<year>\d{{4}})",
        r"^(?P<year>\d{4})-(?P<month>\d\d)$",
    )
]


def is_empty(text: str) -> bool:
    return bool(_EMPTY.fullmatch(text))


def is_placeholder(text: str) -> bool:
    """What a template has where a record's name belongs, such as `ADR-XXXX`."""
    return bool(_PLACEHOLDER.search(text))


def _lists_choices(text: str) -> bool:
    """Three statuses with nothing but bars or slashes between them. A dated list is a history."""
    if not re.search(r"\w ?[|/] ?\w.*[|/] ?\w", text) or re.search(r"\d{4}-\d\d-", text):
        return False
    return sum(bool(_STATUS.match(part.strip(' [{<*"`'))) for part in re.split("[|/]", text)) > 2


def status_of(text: str) -> tuple[str | None, str]:
    """The status that a field states, and the words that state it. Unknown words are `open`; no words are None.

    Records are rarely rewritten: `Accepted` stays and `Deprecated` is added below it, so the furthest stage wins.
    """
    text = text[:2000]
    if _lists_choices(text):
        return "open", ""  # The template's list of choices, never filled in.
    stated: dict[str, str] = {}
    lines = [line for line in re.sub(r"~~.*?~~|<(del|s)>.*?</\1>", "", text).split("\n") if not line.startswith("[ ]")]
    # A badge says its status in its address.
    lines = [re.sub(r"!\[[^\]]*\]\([^)]*badge/status-([a-z]+)[^)]*\)", r"\1", line, flags=re.I) for line in lines]
    lines = [_OF_ANOTHER.sub(r"\1", line) for line in map(plain, lines) if line]
    for number, line in enumerate(lines):
        for index, clause in enumerate(_CLAUSES.split(line)):
            clause = _FILLER.sub("", clause)
            clause = re.sub(r"^this (adr|decision|record) (is|was|has been)( now)? ", "", clause, flags=re.I)
            found = _STATUS.match(re.sub(r"(?<=\w)[-_](?=\w)", " ", clause))
            if not found or not found.lastgroup:
                continue
            rest = clause[found.end() :]
            # Further on, only a bare status counts: "Replaced the cache last May" is prose.
            bare = re.match(r"\W*($|\d|(by|on|in|as|since|with|because|due|after|see)\b)", rest, re.I)
            if (number or index) and stated and (not bare or (index and found[0].lower() == "removed")):
                continue
            if found.lastgroup in DEAD_STATUSES and PARTIAL.search(_UNTITLED.sub("", line)):
                stated.setdefault("settled", line)
            else:
                stated.setdefault(found.lastgroup, line)
    for status in ("superseded", "disproven", "retired", "rejected", "settled", "assumed", "open"):
        if status in stated:
            return status, stated[status]
    if not lines or is_empty(lines[0]):
        return None, ""
    return ("settled" if PARTIAL.match(lines[0]) and _STATUS.search(lines[0]) else "open"), lines[0]


def day_in(text: str) -> str | None:
    """The first day that the text names; a month alone stands for its first day. Raises if the day is unclear."""
    for form in _DAY_FORMS:
        if not (found := form.search(text)):
            continue
        parts = found.groupdict()
        month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"].lower()) + 1
        day = int(parts.get("day") or 1)
        if month > 12 and parts.get("mark"):
            day, month = month, day
        elif parts.get("mark") and day <= 12 and day != month:
            raise StrataError("bad-date", f"{found[0]} may be day first or month first")
        return parse_day(f"{parts['year']}-{month:02}-{day:02}")
    return None


def day_of(harvest: Harvest, document: Document, *keys: str) -> str | None:
    """The day in the first of these fields that holds one. A field that holds something else is noted."""
    for key in keys:
        # Below the title stands the author's date; the front matter's is often a site generator's.
        fields = [field for field in document.fields if field.key == key and not is_empty(text_of(field.value))]
        for field in sorted(fields, key=lambda field: field.line is None):
            text = plain(text_of(field.value))
            try:
                if day := day_in(text):
                    return day
                problem = f"'{text[:60]}' is not a date"
            except StrataError as error:
                problem = error.message.rstrip(".")
            harvest.note("unresolved", document.origin, f"{key}: {problem}; write it as YYYY-MM-DD", field.line)
    return None
