"""The marks with which people say that a text no longer holds: in a heading, a banner or a callout."""

from __future__ import annotations

import re

from strata.core.readers.inline import plain

DEAD_WORD = r"(?P<word>super[sc]ee?ded|deprecated|obsolete|withdrawn|rejected|retired|archived|outdated)"
_NO_LONGER = r"no longer (?:appl(?:y|ies|icable)|valid|in (?:use|force|effect)|used|relevant|true|current|enforced)"
_ENDED = (
    rf"(?:super[sc]ee?ded|deprecated|obsolete|withdrawn|retired|archived|outdated|{_NO_LONGER}"
    r"|veraltete?|устаре[лв]\w*|已?[废弃][弃用]的?|廃止(?:済みの?|された)?|非推奨の?|폐기[됨된]?)"
)
_KINDS_OF_TEXT = (
    r"(?:rules?|guidelines?|guidance|instructions?|conventions?|decisions?|notes?|sections?|policies"
    r"|regeln|правила|规则|ルール|규칙)"
)
_IGNORE = r"(?:do not|don['’]t) follow|ignore(?: th(?:is|ese))?"
_ENDED_HEADING = re.compile(
    rf"\W*(?:{_ENDED}(?:(?: ?[/&] ?| and | or ){_ENDED})?(?: ?{_KINDS_OF_TEXT})?"
    rf"|(?:old|former|previous|removed|historical) {_KINDS_OF_TEXT}|archive)\W*(?:[(—–-].*)?"
    rf"|\W*(?:old|former|previous|historical|legacy)\b.*(?:[(\[,]|\s[—–-]) ?(?:{_IGNORE})\W*"
    rf"|.*(?:[(\[]|\s[—–-]\s)\W*{_ENDED}\b.*|\W*\[?{_ENDED}(?:\]|:| [—–-]) .*|.*\b{_NO_LONGER}\W*|~~[^~]+~~.*",
    re.I,
)
# The openers of GitHub's and Obsidian's callouts, MkDocs' and Docusaurus' admonitions.
_CALLOUT = re.compile(
    r"\s*(?:\[!(?P<a>[\w-]+)\][+-]?|(?:!!!|\?\?\?\+?) (?P<b>[\w-]+)|:::+ ?(?P<c>[\w-]+))(?P<title>.*)"
)
_OF_THE_TEXT = re.compile(
    rf"\W*(?:(?:note|update|warning|important|caution)\W+)?(?:{_ENDED}\W+)?"
    r"(?:(?:this|these|the following) (?:whole )?(?:file|document|page|section|rules?|guidelines|instructions)"
    r"|everything below)"
    rf"(?: below)? (?:(?:is|are|was|were|has been|have been)(?: now)? )?{_ENDED}\b.*|\W*{_ENDED}(?:\W*|[.!] .*)",
    re.I,
)
_MARKED_RULE = re.compile(
    rf"\W*(?:\[{_ENDED}\]|\({_ENDED}\)|{_ENDED}:) (?P<after>.+)|(?P<before>.+?) (?:[(\[]|[—–-] ){_ENDED}[)\]]?\.?", re.I
)


def ends_section(heading: str) -> bool:
    """Whether a heading says that what stands under it has ended. "Deprecated APIs" only names a subject."""
    return bool(_ENDED_HEADING.fullmatch(heading))


def ends_text(paragraph: str) -> bool:
    """Whether a paragraph of Markdown says that the file or the section in which it stands has ended."""
    return len(paragraph) < 1000 and bool(_OF_THE_TEXT.fullmatch(plain(without_callout(paragraph))))


def is_unmistakable(mark: str) -> bool:
    """Under a bare "Deprecated" there may also be warnings that hold today."""
    return bool(re.search(rf"{_NO_LONGER}|~~|\b{_KINDS_OF_TEXT}\b|\b(file|document|page)\b", mark, re.I))


def marked_rule(text: str) -> str | None:
    """The rule in `[DEPRECATED] Use X` or `Use X (no longer applies)`."""
    found = _MARKED_RULE.fullmatch(text) if len(text) < 1000 else None
    return (found["after"] or found["before"]) if found else None


def without_callout(paragraph: str) -> str:
    """A callout as sentences: its title, or its type where that is the message, and then its text."""
    first, _, rest = paragraph.partition("\n")
    if not (found := _CALLOUT.fullmatch(first)):
        return paragraph
    kind, title = found["a"] or found["b"] or found["c"], re.sub(r"^\[(?!\[)(.*)\]$", r"\1", found["title"].strip(' "'))
    said = [kind] if re.fullmatch(_ENDED, kind, re.I) else []
    return ". ".join(filter(None, (*said, title.rstrip(".:"), rest.removesuffix(":::").strip())))
