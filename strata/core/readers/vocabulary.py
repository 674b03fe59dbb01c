"""Other projects' words for a status, and the day in a field."""

from __future__ import annotations

import re

from strata.core.format.dates import day_in
from strata.core.model.entry import DEAD_STATUSES
from strata.core.model.errors import StrataError
from strata.core.readers.documents import Document
from strata.core.readers.harvest import Harvest
from strata.core.readers.headers import text_of
from strata.core.readers.inline import plain
from strata.core.readers.languages import status_in_english

_WORDS = {
    "rejected": r"rejected|declined|refused|withdrawn|abandoned|cancell?ed|dropped|discarded|denied|won['’]?t ?(do|fix)"
    r"|not (accepted|approved|adopted)",
    "superseded": r"super[sc]ee?ded|replaced|overridden|overriden|obsoleted(?= by)|succeeded(?= by)"
    r"|(ersetzt|abgelöst)(?= durch| von)|remplacée?|reemplazad[oa]|sustituid[oa]|substituíd[oa]",
    "retired": r"retired|deprecated|obsoleted?|archived|historic(al)?|outdated|expired|reverted|reversed|revoked"
    r"|rescinded|removed|discontinued|inactive|sunset(ted)?|retracted|no longer|dead|defunct|moot|void(ed)?|invalidated"
    r"|decommissioned",
    "disproven": r"disprove[nd]|refuted|falsified|debunked",
    "settled": r"settled|accepted|approved|adopted|agreed|decided|final(i[sz]ed)?|implemented|active|living|stable"
    r"|published|done|completed?|current|ratified|released|shipped|merged|verified|confirmed|evergreen|amended"
    r"|implementable|deployed|locked|live|valid|enacted|enforced|reali[sz]ed|in (use|effect|force)",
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
_TITLE_STATUS = re.compile(r"(?P<title>.+?) (?:[(\[](?P<bracketed>[\w ]+)[)\]]|[·|—–-] (?P<set_off>[\w ]+))")
_EMPTY = re.compile(r"\W*(n/?a|none|nil|null|nothing|no|not applicable|tb[ad]|)\W*", re.I)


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


def split_status(title: str) -> tuple[str, str]:
    """A title, and the status at its end: `Use queues [Accepted]`, `Use queues · OPEN`."""
    found = _TITLE_STATUS.fullmatch(title) if len(title) < 400 else None
    word = (found["bracketed"] or found["set_off"]) if found else ""
    # After a dash or in round brackets, "draft" or "active" may be the title's own word.
    is_marked = found and (word.isupper() or title.endswith("]") or " · " in title or word.lower().endswith("ed"))
    return (found["title"], word) if found and is_marked and _STATUS.fullmatch(word) else (title, "")


def is_unknown(wording: str) -> bool:
    """Whether `status_of` gave `open` for these words only because it does not know them."""
    return bool(wording) and not any(_STATUS.match(_bare(clause)) for clause in _CLAUSES.split(wording))


def _bare(clause: str) -> str:
    clause = re.sub(r"^this (adr|decision|record) (is|was|has been)( now)? ", "", _FILLER.sub("", clause), flags=re.I)
    return re.sub(r"(?<=\w)[-_](?=\w)", " ", clause)


def status_of(text: str) -> tuple[str | None, str]:
    """The status that a field states, and the words that state it. Unknown words are `open`; no words are None.

    Records are rarely rewritten: `Accepted` stays and `Deprecated` is added below it, so the furthest stage wins.
    """
    text = status_in_english(text[:2000])
    written = [line for line in text.split("\n") if not _lists_choices(line)]
    # The template's list of choices is left standing, alone or above the choice that was made.
    if len(written) <= text.count("\n") and all(map(is_unknown, filter(None, written))):
        return "open", ""
    text = "\n".join(written)
    stated: dict[str, str] = {}
    lines = [line for line in re.sub(r"~~.*?~~|<(del|s)>.*?</\1>", "", text).split("\n") if not line.startswith("[ ]")]
    # A badge says its status in its address.
    lines = [re.sub(r"!\[[^\]]*\]\([^)]*badge/status-([a-z]+)[^)]*\)", r"\1", line, flags=re.I) for line in lines]
    lines = [_OF_ANOTHER.sub(r"\1", line) for line in map(plain, lines) if line]
    for number, line in enumerate(lines):
        for index, clause in enumerate(_CLAUSES.split(line)):
            found = _STATUS.match(clause := _bare(clause))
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
