"""Ways of saying "this no longer holds" that are not the format's own: `deprecated: true`, a struck-out claim.

None of them ends a fact, since each can mean something else. They put it in doubt: see `rules.doubts.marked`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from strata.core.format.dates import day_in
from strata.core.format.document import plain_key
from strata.core.format.fields import convert, items_of, tidy
from strata.core.model.errors import FormatError

# As keys, these take any remark. The other words must be plainly true, since `rejected: MySQL` is about something else.
_OUTDATED = ("deprecated", "obsolete", "outdated", "superseded", "superceded", "disproven", "disproved", "retracted")
_ENDED = (
    *_OUTDATED,
    *("archived", "retired", "rejected", "invalid", "invalidated", "stale", "dead", "withdrawn", "revoked", "expired"),
    *("cancelled", "canceled", "deleted", "replaced", "wrong", "incorrect", "inactive"),
    *("refuted", "debunked", "buried", "removed", "ended", "tombstone", "nolongertrue", "nolongervalid"),
)
_ALIVE = ("active", "valid", "current", "live")
_STATES = ("status", "state", "standing", "lifecycle", "validity")
_NESTS = ("metadata", "meta", "properties")
_YES = ("true", "yes", "y", "on", "1")
_NO = ("false", "no", "n", "off", "0")
_NOTHING = ("", "none", "null", "n/a", "never", "-")
_EXPIRY = (
    r"(?:expir(?:es?|y|ation)|sunset|(?:valid|effective)(?:to|till?|until|through|thru)|until|ends?|notafter)"
    r"(?:at|on|date|after)?"
)
_SUCCESSOR = (
    r"(?:replaced|super[sc]eded|obsoleted|deprecated|overridden|succeeded|corrected|disprove[nd]|refuted|invalidated)"
    r"(?:by|with)|successor|replacement|(?:use|see)instead"
)
# `deprecated-since: v2` and `archived-at: 2026-03-01` say what `deprecated` and `archived` say.
_CIRCUMSTANCE = r"(?:at|on|in|since|after|date|reason|because)$"
_FOLDERS = (*_OUTDATED, "archive", "archived", "retired", "trash", "graveyard")
_PREDECESSOR = r"replaces|super[sc]edes?|obsoletes|deprecates|overrides|predecessor"

_FALSE = (
    r"obsolete|outdated|out of date|super[sc]eded|disprove[nd]|retracted"
    r"|no longer (?:true|valid|correct|accurate|the case|applies|holds)"
    r"|not (?:true|valid|the case) any ?(?:more|longer)"
)
# "Deprecated: `fetch_all`" and "Python 2 (deprecated)" are live facts, so that word needs brackets or capitals.
_LABELLED = (
    rf"(?i)^[\W_]*(?:[(\[]deprecated[)\]]|(?:{_FALSE}|wrong)[*_]*\s*[:\])]|(?:{_FALSE}) by \S)"
    rf"|[(\[](?:{_FALSE}|wrong|(?-i:DEPRECATED))(?: by [^()\]]+)?[)\]]\W*$"
    rf"|^\W*(?-i:DEPRECATED|OBSOLETE|OUTDATED)(?::| [–—-] )|\s[–—-]\s+(?:{_FALSE}|(?-i:DEPRECATED))\W*$"
)
# Every label has one of these, and few claims do.
_LABEL_SIGN = re.compile(r"[:\])]| [Bb][Yy] |[–—-] ")
# GitHub strikes out between single tildes too, but "~5 to ~9" is a range.
_STRUCK = r"(?is)(?:~~(.+?)~~|<(del|s|strike)>(.+?)</\2>|~([^\W\d][^~]*)(?<=\S)~)"
# "Update 2026-03-01:", "**Edit:**"
_REMARK = r"(?:note|warning|updated?|edit|correction)\b[\W\d_]+"
_BANNER = (
    rf"(?i)[\W_]*(?:{_REMARK})?"
    r"(?:this (?:(?:fact|entry|note|page|decision) )?(?:(?:is|was|has been|turned out to be) (?:now )?)?)?"
    rf"(?:{_FALSE}|deprecated|replaced(?= by)|(?<=[se] )(?:wrong|false|incorrect))[*_\]]*"
    r"(?:$|[.!,;]| -->| (?:by|since|as of)\b|(?::| [–—-])[*_]* (?:see|use|we|this|now|replaced|super[sc]eded)\b)"
)
# Lower down, a bare "Deprecated." may be about whatever the line above it names.
_POSTSCRIPT = rf"(?i)[\W_]*(?:(?:{_REMARK})?(?:this |super[sc]eded by )|(?=update|edit|correction){_REMARK})"


def _keys(extra: Mapping[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """Each key as shown, its letters alone, and its value. A mapping such as `metadata` is looked into."""
    for key, value in extra.items():
        is_nest = key in _NESTS and isinstance(value, Mapping)
        for name, each in value.items() if is_nest else ((key, value),):
            yield f"{key}.{name}" if is_nest else key, plain_key(name).removeprefix("is-").replace("-", ""), each


def _day(text: str) -> str | None:
    """A month or a year stands for its first day, and a date that can be read two ways for the start of its year."""
    with suppress(FormatError):
        if day := day_in(text):
            return day
    year = re.fullmatch(r"(?:\d\d?[-/.]){0,2}((?:19|20)\d\d)", text)
    return f"{year[1]}-01-01" if year else None


def _ends_on(key: str, text: str) -> str | None:
    """The day from which a key says that the entry is over: empty for any day, None if it says no such thing."""
    word = text.lower().strip("#*`. ")
    if key in _ALIVE:
        return "" if word in _NO else None
    if word in (*_NOTHING, *_NO):
        return None
    if key == "tags":
        # A tag may name a subject, such as deprecations or dead code.
        return "" if word in _OUTDATED[1:] else None
    if key in _STATES:
        state = re.split(r" (?:by|since|in|on|as of) |\s*[(,:;]", word)[0]
        return "" if re.sub(r"[\s_-]", "", state) in _ENDED or re.fullmatch(_FALSE, state) else None
    if (ended := key if key in _ENDED else re.sub(_CIRCUMSTANCE, "", key)) in _ENDED:
        return _day(text) or ("" if word in _YES or ended in _OUTDATED else None)
    if re.fullmatch(_EXPIRY, key):
        return _day(text)
    return "" if re.fullmatch(_SUCCESSOR, key) else None


def _in_keys(extra: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for shown, key, value in _keys(extra):
        for item in items_of(value):
            text = tidy(item) if isinstance(item, str) else ""
            if (day := _ends_on(key, text)) is not None:
                yield f"it has `{shown}: {text[:80]}`", day


def _in_text(claim: str, body: str) -> Iterator[tuple[str, str]]:
    # "Terms are net ~~14~~ 30" is a correction, and holds.
    bare = claim.strip("*_")
    struck = re.match(_STRUCK, bare) if bare[:1] in "~<" else None
    if struck and (not re.sub(_STRUCK, "", bare).strip(" .") or len(struck[0].split()) > 2):
        yield "its claim is struck out", ""
    elif _LABEL_SIGN.search(claim) and (label := re.search(_LABELLED, claim)):
        yield f'its claim is labelled "{label.group().strip()[:80]}"', ""
    if not body:
        return
    first = re.sub(r"\A> ?\[!\w+]\s*", "", body[:200]).partition("\n")[0].strip()
    last = body.rpartition("\n")[2][:200].strip()
    if re.match(_BANNER, first):
        yield f'its text begins "{first[:80]}"', ""
    elif re.match(_POSTSCRIPT, last) and re.match(_BANNER, last):
        yield f'its text ends "{last[:80]}"', ""


def folder_marks(path: str) -> dict[str, str]:
    """The mark of an entry that was put away in a folder such as `finding/archive/`."""
    return {f"it lies in {name}/": "" for name in path.split("/")[1:-1] if name.strip("_").lower() in _FOLDERS}


def end_marks(claim: str, body: str, extra: Mapping[str, Any], *, is_imported: bool) -> dict[str, str]:
    """Each mark in words, and the day from which it counts. An importer has already judged its source's text."""
    return dict((*(_in_keys(extra) if extra else ()), *(() if is_imported else _in_text(claim, body))))


def said_replaced(extra: Mapping[str, Any]) -> tuple[str, ...]:
    """The IDs under a key such as `replaces`."""
    return _linked(extra, _PREDECESSOR)


def said_successors(extra: Mapping[str, Any]) -> tuple[str, ...]:
    """The IDs under a key such as `replaced-by`."""
    return _linked(extra, _SUCCESSOR)


def _linked(extra: Mapping[str, Any], keys: str) -> tuple[str, ...]:
    items = (item for _, key, value in _keys(extra) if re.fullmatch(keys, key) for item in items_of(value))
    return tuple(name for item in items if isinstance(item, str) for name in convert("related", item) or ())
