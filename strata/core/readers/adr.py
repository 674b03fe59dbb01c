"""Architecture decision records: adr-tools, MADR, log4brains and records with a table on top."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path, PurePosixPath

from strata.core.format.dates import day_in
from strata.core.model.entry import DEAD_STATUSES
from strata.core.model.errors import StrataError
from strata.core.readers import decisions
from strata.core.readers.documents import INDEX_NAMES, Document, documents
from strata.core.readers.folders import name_folder, origin_of
from strata.core.readers.harvest import CONTEXT, Harvest, Item
from strata.core.readers.headers import list_of
from strata.core.readers.inline import plain
from strata.core.readers.lifecycle import stated_status
from strata.core.readers.logs import is_index, records_in
from strata.core.readers.markup import SUFFIXES
from strata.core.readers.prose import slug, word_set, words
from strata.core.readers.reasons import own_reason, reason_in, refusal
from strata.core.readers.record_body import amendments, body_of
from strata.core.readers.references import Catalogue, number_of, own_number
from strata.core.readers.relations import relate
from strata.core.readers.topics import topics_in
from strata.core.readers.vocabulary import PARTIAL, day_of, is_empty, is_unknown

_DATE_KEYS = ("decision-date", "date-decided", "decided", "date-accepted", "date", "created", "creation-date")
_LATER_DATE_KEYS = ("date-created", "date-proposed", "date-started", "last-updated", "updated")
_FORM_WORDS = word_set("""
    adr adrs madr decision record architecture short long full bare minimal x xx xxx xxxx nnnn
""")
_ABOUT_THE_FOLDER = INDEX_NAMES | {"toc", "summary", "contributing", "changelog", "license", "claude", "agents"}


def read_adrs(path: Path, store: Path | None = None, name: str | None = None) -> Harvest:
    path = path.resolve()
    harvest = Harvest(name_folder(path if path.is_dir() else path.parent, store, name))
    records = []
    found = [document for each in _with_siblings(path) for document in documents(harvest, each)]
    filed = {number[1] for document in found if (number := number_of(document.stem))}
    has_files = any(not is_index(document) and not _no_record(document) for document in found)
    for document in found:
        if logged := records_in(harvest, document, filed, has_files):
            records += logged
        elif why := _no_record(document):
            harvest.note("skipped", document.origin, why)
        else:
            records.append(document)
    shared = _shared_opening([document.title for document in records])
    pairs = [(document, _item(harvest, document, shared)) for document in records]
    harvest.items = [item for _, item in pairs]
    relate(harvest, pairs, Catalogue(records))
    if path.is_file() and number_of(path.stem):
        harvest.watched.add(path.parent)
        _narrow(harvest, origin_of(path, harvest.folder.root))
    return harvest


def _with_siblings(path: Path) -> list[Path]:
    """Whether a numbered record holds may be written in one of the records beside it."""
    if not (path.is_file() and number_of(path.stem)):
        return [path]
    beside = (file for file in path.parent.iterdir() if file.suffix.lower() in SUFFIXES and number_of(file.stem))
    return sorted({path, *(file for file in beside if file.is_file())})


def _narrow(harvest: Harvest, origin: str) -> None:
    """Leaves the record that was asked for, and the chain of supersessions that it is part of."""
    pairs = [
        {item.key, other}
        for item in harvest.items
        for kind in ("supersedes", "superseded-by")
        for other in item.links[kind]
    ]
    chain = {origin}
    while more := {key for pair in pairs if pair & chain for key in pair} - chain:
        chain |= more
    harvest.items = [item for item in harvest.items if item.key in chain]
    harvest.notices = [notice for notice in harvest.notices if notice.origin in chain]
    harvest.read &= chain


def is_template(document: Document) -> bool:
    """By name or by an unfilled title. Record 9, "Extension template", is a record."""
    number = number_of(document.stem)
    name = set(words(number[2] if number else document.stem)) - _FORM_WORDS
    if name == {"template"} or ("template" in name and not (number and number[1]) and not document.find("date")):
        return True
    folders = {part.lower().strip("_") for part in PurePosixPath(document.origin).parent.parts}
    unfilled = re.fullmatch(r"(\W*\w+\W+)?(\[[^\]]*title[^\]]*\]|\{.*\}|<.*>)|NUMBER\. TITLE", document.title, re.I)
    return bool(unfilled and not (number and number[1])) or bool(not number and folders & {"template", "templates"})


def _no_record(document: Document) -> str | None:
    if is_template(document):
        return "a template"
    numbered = bool(number_of(document.stem) or re.match(r"\d", document.stem))
    stated = bool(document.find("status"))
    if PurePosixPath(document.origin).stem.lower() in _ABOUT_THE_FOLDER and not numbered:
        return None if stated and decisions.decision_section(document) else "an index or a guide, not a record"
    if numbered or stated or decisions.decision_section(document):
        return None
    return "not a decision record: it has no number, no status and no decision section"


def _shared_opening(titles: list[str]) -> str:
    """A project's name that the template puts before every title, as in `Acme - Use queues`."""
    openings = Counter(found[0] for title in titles if (found := re.match(r"[^\d:–—]{3,40}? [-–—|] ", title)))
    opening, count = next(iter(openings.most_common(1)), ("", 0))
    return opening if count >= max(3, len(titles) / 4) else ""


def _item(harvest: Harvest, document: Document, shared: str) -> Item:
    title = decisions.title_of(document, shared)
    status, wording, stated = stated_status(harvest, document)
    if status not in DEAD_STATUSES and re.search(r"(^|/)_?archived?/", document.origin, re.I):
        if status:
            harvest.note("guessed", document.origin, f"lies in an archive, but says '{wording[:40]}' and stays live")
        else:
            status, wording, stated = "retired", "archived", "archived"
    own = own_number(document)
    number = f"{own[1]:04}" if own else ""
    tags = document.find("tags", "topics", "keywords")
    folders = [part for part in PurePosixPath(document.origin).parent.parts if part != document.stem]
    topics = [*(list_of(tags.value) if tags else []), *(part for part in folders if _names_subject(part))]
    topics += topics_in([document.text("group")])
    body = body_of(document)
    claim, context = decisions.claim_of(document, title)
    if status in DEAD_STATUSES:
        # The guard must know the words when they come back without their strokes.
        claim, context = (re.sub(r"~~([^~]+)~~(?=\W*(?:\(.*\))?$)", r"\1", text) for text in (claim, context))
    refused = refusal(document, title, claim) if status == "rejected" else None
    if refused:
        # "Do not bundle a broker" holds. What is dead is the proposal, which the title names.
        claim, context = title, ""
    if (amended := amendments(document)) and status not in DEAD_STATUSES:
        context = f"{context or title} (amended since)".strip()
        message = "was amended later; the claim is the first decision, and the body begins with the amendments"
        harvest.note("guessed", document.origin, message, amended[0][0].start + 1)
    elif status == "settled" and PARTIAL.search(wording) and re.search("super[sc]e|replac|deprecat", wording, re.I):
        context = f"{context or title} (superseded in part)".strip()
    item = Item(
        key=document.origin,
        origin=document.origin,
        id="-".join(filter(None, ("DEC", number, slug(title or claim, 3)))).upper(),
        claim=claim or document.stem,
        category="decision",
        source=harvest.folder.prefix + document.origin,
        status=status or "assumed",
        body=body,
        line=document.span[0],
        end_line=document.span[1],
        passage=document.passage,
        valid_from=day_of(harvest, document, *_DATE_KEYS, *_LATER_DATE_KEYS) or _day_in(wording, document.stem),
        topics=list(
            dict.fromkeys(slug(plain(topic)) for topic in topics if not is_empty(topic) and topic[0] not in "[{")
        ),
        fields={CONTEXT: context} if context else {},
        essence=f"{document.title}\n{body}",
    )
    if item.status in DEAD_STATUSES:
        item.reason = reason_in(stated, wording) or own_reason(document, item.status) or refused
        item.valid_until = _day_in(wording) if item.status in ("superseded", "retired") else None
    return item


def _names_subject(folder: str) -> bool:
    """Records are also sorted into folders by year and by status."""
    return (
        not folder.isdigit()
        and is_unknown(folder)
        and not re.fullmatch(r"_?(archive|old|drafts|adrs?|decisions)", folder, re.I)
    )


def _day_in(*texts: str) -> str | None:
    for text in texts:
        try:
            # A successor's dated file name is not this record's date.
            if day := day_in(re.split(r"\bby\b", text)[0]):
                return day
        except StrataError:
            continue
    return None
