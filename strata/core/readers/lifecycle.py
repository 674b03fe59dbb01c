"""A document's status, wherever its author put it: in a field, a banner, the title or the name of a folder."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from strata.core.model.entry import DEAD_STATUSES
from strata.core.readers.blocks import descend
from strata.core.readers.documents import DECISION_KEYS, Document
from strata.core.readers.endings import DEAD_WORD, ends_text, without_callout
from strata.core.readers.extent import narrowed_after
from strata.core.readers.harvest import Harvest
from strata.core.readers.headers import list_of, text_of
from strata.core.readers.inline import plain
from strata.core.readers.record_body import amendments
from strata.core.readers.references import own_number, references_in
from strata.core.readers.vocabulary import is_empty, is_placeholder, is_unknown, split_status, status_of

_BANNER = re.compile(
    r"\W*(?:(?:note|update|warning|important|caution)\W+)?"
    r"(?:this (?:adr|decision|record|document|proposal|rfc|page|note)(?: record)? (?:is|was|has been)(?: now)? )?"
    rf"{DEAD_WORD}(?P<rest>$|[.!].*| ?[(—–].*| - .*|,? (?:\d|(?:by|on|since|as of|in favou?r|and)\b(?!:)).*"
    r"|: (?:this|see|use|do not|kept)\b.*)",
    re.I,
)
_OF_ITSELF = re.compile(r"\W*this adr (is|has been)( now)? (super[sc]eded|deprecated|obsolete)", re.I)
_NOTICE = r"deprecated|obsolete|outdated|superseded|archived|deprecation-(notice|warning)"
_IN_TITLE = re.compile(rf"[(\[]{DEAD_WORD}(?: by [^)\]]*)?[)\]]", re.I)
_BEFORE_TITLE = re.compile(rf"(?:^|[:.] ){DEAD_WORD}(?::| [-–—]) ", re.I)
_ONLY_A_LINK = re.compile(r"\W*(super[sc]ee?des|amends|replaces|overrides)\b", re.I)
_UNDONE = re.compile(
    r"\bthis (?:adr|decision|record) (?:(?:is|was|has been)(?: now| since| hereby)? "
    r"(?P<word>super[sc]eded|deprecated|obsolete|reversed|reverted|revoked|withdrawn)|no longer (?:applies|holds))"
    r"\b(?P<rest>.*)",
    re.I,
)
_STRUCK = re.compile(r"(?:[\w-]*\d\W+?)?~~[^~]+~~\W*(?:\(.*\))?")
_STAGE_KEYS = ("lifecycle", "stage", "phase", "standing")
_TAG = re.compile(rf"#?(?:status[/:-])?{DEAD_WORD}", re.I)
_FOLDER = re.compile(r"[\W\d_]*(super[sc]eded|deprecated|obsolete|withdrawn|rejected|retired)", re.I)


class Stated(NamedTuple):
    """`wording` is the line that states the status, and `text` the passage that holds that line."""

    status: str | None
    wording: str
    text: str


def stated_status(harvest: Harvest, document: Document, strict: bool = False) -> Stated:
    """People mark a page as dead and leave its status field as it was, so such a mark wins over a live status."""
    field = document.text("status", "state", "group-status")
    field = field or ("" if strict or not own_number(document) else split_status(document.title)[1])
    status, wording = status_of(field)
    if strict or status in DEAD_STATUSES:
        return Stated(status, wording, field)
    for word, text, place in _marks(document):
        if status:
            message = f"its status is '{wording[:40]}', but its {place} says {word.lower()}, which is taken to hold"
            harvest.note("guessed", document.origin, message)
        return Stated(status_of(word)[0], plain(text), text)
    if status == "open" and _ONLY_A_LINK.match(wording):
        return Stated(None, wording, field)
    if not status and any(unicodedata.category(character) == "So" for character in field):
        status, wording = "open", plain(field)  # A sign such as ❌, and no word.
    tags = document.find("tags", "tag")
    if tag := next(filter(_TAG.fullmatch, list_of(tags.value) if tags else ()), None):
        harvest.note("guessed", document.origin, f"has the tag '{tag}', which may only name a subject, and stays live")
    if status == "open" and is_unknown(wording):
        line = found.line if (found := document.find("status", "state")) else None
        harvest.note(
            "guessed", document.origin, f"the status '{wording[:40]}' is not known, and is taken as open", line
        )
    return Stated(status, wording, field)


def is_banner(paragraph: str) -> bool:
    """Whether a paragraph only says that its page has ended."""
    return bool(_BANNER.fullmatch(plain(without_callout(paragraph[:1000])))) or ends_text(paragraph)


def _marks(document: Document) -> Iterator[tuple[str, str, str]]:
    first = document.sections[0].heading.start if document.sections else len(document.lines)
    yield from _in_other_fields(document, first)
    head = [block for block in document.blocks if block.start < first and block.kind in ("paragraph", "blockquote")]
    later = [block for block in document.blocks if block.kind == "paragraph" and _OF_ITSELF.match(block.text)]
    for block in descend([*head[:3], *later]):
        text = " ".join(without_callout(block.text[:1000]).split()) if block.kind == "paragraph" else ""
        found = _BANNER.fullmatch(plain(text))
        if found and _is_whole(found["rest"]):
            yield found["word"], text, "text"
        elif not found and ends_text(text) and _is_whole(text.partition(". ")[0]):
            yield "deprecated", text, "text"
    for block in descend(block for amendment in amendments(document) for block in amendment):
        found = _UNDONE.search(plain(block.text[:1000])) if block.kind == "paragraph" else None
        if found and _is_whole(found["rest"]):
            yield found["word"] or "obsolete", found[0], "amendment"
    for section in document.sections[:1]:
        # Further down, or with a list under it, such a heading is about other things that have ended.
        if re.fullmatch(_NOTICE, section.name) and all(block.kind == "paragraph" for block in section.blocks):
            yield "deprecated", " ".join(block.text for block in section.blocks[:1]), "first section"
    if found := _IN_TITLE.search(document.title) or _BEFORE_TITLE.search(document.title):
        yield found["word"], found["word"], "title"
    if any(_STRUCK.fullmatch(plain(text)) for text in (document.title, document.text(*DECISION_KEYS))):
        yield "obsolete", "", "struck-out text"
    for folder in PurePosixPath(document.origin).parent.parts:
        if found := _FOLDER.fullmatch(folder):
            yield found[1], found[1], "folder"


def _in_other_fields(document: Document, head_end: int) -> Iterator[tuple[str, str, str]]:
    """A status may be written twice, and only one kept up. Lower down or in a table, it is that of something else."""
    top = min((section.heading.level for section in document.sections), default=0)
    headings = {section.heading.start + 1 for section in document.sections if section.heading.level == top}
    for key, value, line in document.fields:
        in_head = line is None or (line <= head_end and "|" not in document.lines[line - 1])
        if (key == "status" or key in _STAGE_KEYS) and (in_head or line in headings):
            status, wording = status_of(text := text_of(value))
            # Whether a named successor replaces all of it is judged with that record in hand.
            if status in DEAD_STATUSES and (status != "superseded" or not references_in(text)):
                yield status, text if key == "status" else wording, f"other {key}" if key == "status" else key


def _is_whole(rest: str) -> bool:
    if re.search(r"\b(if|once|when|unless)\b", rest.split(". ")[0]):
        return False
    successor = re.match(r",? by\b(.*)", rest)
    if successor and (is_empty(successor[1]) or is_placeholder(successor[1])):
        return False
    return not narrowed_after("superseded-by", re.sub(r"^,? by \S+( \d+)?", "", rest))
