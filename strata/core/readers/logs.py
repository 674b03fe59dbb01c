"""A decision log: one file, such as DECISIONS.md, with a heading, a row or a point for each record."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from string import digits
from typing import NamedTuple

from strata.core.readers import blocks
from strata.core.readers.blocks import Block
from strata.core.readers.decisions import decision_section
from strata.core.readers.discovery import LOG_NAME
from strata.core.readers.documents import DECISION_KEYS, INDEX_NAMES, Document, field_name, read_document
from strata.core.readers.endings import ends_section
from strata.core.readers.harvest import Harvest
from strata.core.readers.inline import plain
from strata.core.readers.prose import slug
from strata.core.readers.references import number_of

_NUMBER = re.compile(r"\W*((?:[A-Z]{1,5}[-_ ]?|Decision #?)\d{1,5}|0\d{2,4})(?![\w-]|\.\d)")
_PLAIN_NUMBER = re.compile(r"\W*(\d{1,3})[.):]\s")
_DAY = r"(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?"
_DATED = re.compile(rf"^[\s*_\[(]*({_DAY})(?:[ T]\d\d:\d\d(?::\d\d)?)?[\s*_\]):—–|·•-]*|[\s,—–-]*[(\[]?({_DAY})[)\]]?$")
# The headings within one record.
_PART_OF_RECORD = re.compile(
    r"status|date|context.*|decision(-(outcome|drivers|makers))?|consequences|rationale|reason\w*|why|implications"
    r"|(considered-)?(options|alternatives)(-considered)?|pros-and-cons.*|implementation(-details)?|notes?|links"
    r"|references|background|problem.*|summary|overview|introduction"
)
_ABOUT_THE_LOG = re.compile(
    r"(table-of-)?contents|index|about.*|purpose|legend|usage|how-to.*|(\w+-){0,2}(template|format)|conventions|references"
)
_DECIDED = re.compile(r"what-(\w+-){1,2}(decided|chose|chosen)|(final|the|our)-decision|decision-(made|taken|summary)")
_DECISION_LINE = re.compile(r"^[*_]*decision[*_]*:", re.I | re.M)
_TITLE_COLUMNS = ("title", "topic", "subject", "question", "area", "name")
_NUMBER_COLUMNS = ("id", "adr", "no", "number", "ref", "")


class _Part(NamedTuple):
    """One record of a log: its name in the origin, its lines from 0, and what its place in the log says of it."""

    name: str
    start: int
    end: int
    header: dict[str, str]
    # Its text, where that is not simply its lines.
    text: str | None = None


def records_in(harvest: Harvest, document: Document, filed: set[int], has_files: bool) -> list[Document]:
    """The records of a log, each with the origin `FILE#NAME`; none if the document is no log.

    `filed` has the numbers of the records with a file of their own: a page that sums those up is an index.
    `has_files` says that there are such records, with or without numbers.
    """
    if number_of(document.stem):
        return []
    named = bool(LOG_NAME.fullmatch(document.stem) or re.search(r"\b(decisions|decision log)\b", document.title, re.I))
    # Beside records with files of their own, a README is their index, whatever its title.
    named &= not ((filed or has_files) and is_index(document))
    for parts in _readings(document, named):
        numbers = [number_of(part.name) for part in parts]
        if parts and all(number and number[1] in filed for number in numbers):
            return []
        records = _records(document, parts)
        decided = sum(bool(record.find("status", *DECISION_KEYS) or decision_section(record)) for record in records)
        if records and (2 * decided >= len(records) > 1 or named):
            _report_rest(harvest, document, parts)
            return records
    return []


def _readings(document: Document, named: bool) -> Iterator[list[_Part]]:
    """The ways in which the document may be a log, the surest first."""
    headings = [block for block in document.blocks if block.kind == "heading"]
    numbered = _numbered(headings)
    if len(numbered) > 1 or (numbered and named and numbered[0][0] is not document.heading):
        yield _under(document, numbered)
    decisions = [section.heading for section in document.sections if section.name == "decision"]
    if len(decisions) > 1 and all(section.heading.level >= decisions[0].level for section in document.sections):
        yield _repeated(document, decisions)
    # A record of one decision has its status or its decision at the top, and its other headings are its own.
    top = min((section.heading.level for section in document.sections), default=0)
    if any(s.name in ("decision", "decision-outcome", "status") and s.heading.level == top for s in document.sections):
        return
    rows = [row for block in document.blocks if block.kind == "table" for row in _rows(document, block, named)]
    status = document.find("status")
    if not named and ((status and status.line not in {row.end for row in rows}) or re.match(r"\d", document.stem)):
        return
    if named and len(bold := _bold_titled(document)) > max(1, len(rows)):
        yield bold
    titled = _titled(document)
    for parts in (_dated_lines(document), _labelled(document)) if named else ():
        if len(parts) > max(1, len(rows), len(titled)):
            yield parts
    if len(titled) > 1 and _have_fields(document, titled):
        yield _under(document, titled)
    if named:
        yield _loose(document, titled, rows)
    elif not is_index(document):
        yield rows


def _numbered(headings: list[Block]) -> list[tuple[Block, str]]:
    """The highest headings with a record's number, and lower ones of their series that stand under a topic."""
    found, inside = [], 0
    for block in headings:
        if not inside or block.level <= inside:
            number = _NUMBER.match(plain(block.text))
            inside = block.level if number else 0
            found += [(block, re.sub(r"[ #]+", "-", number[1]))] if number else []
    top = min((block.level for block, _ in found), default=0)
    series = {name.rstrip(digits) for block, name in found if block.level == top}
    return [(block, name) for block, name in found if name.rstrip(digits) in series]


def _bold_titled(document: Document) -> list[_Part]:
    """Records that open with a day or a number in bold, where others would have a heading."""
    titles = {}
    for block in document.blocks:
        bold = re.match(r"\*\*(.{1,600}?)\*\*", block.text, re.S) if block.kind == "paragraph" else None
        if bold and (_NUMBER.match(title := plain(bold[1])) or re.match(_DAY, title)):
            titles[block.start] = title
    return _opened_by(document, titles, "title")


def _dated_lines(document: Document) -> list[_Part]:
    """Records that are a line with the day in front, as agents append them to a memory bank."""
    lines = {}
    for block in (block for block in document.blocks if block.kind == "paragraph"):
        for number, line in enumerate(block.text.split("\n"), block.start):
            if re.match(rf"[\[(]?{_DAY}", line) and len(_undated(line)[1].split()) > 2:
                lines[number] = plain(line)
    return _opened_by(document, lines, "decision")


def _opened_by(document: Document, openings: dict[int, str], key: str) -> list[_Part]:
    """A record from each of these lines to the next, or to a heading. The line gives its day and its field `key`."""
    stops = sorted({*openings, *(section.heading.start for section in document.sections), len(document.lines)})
    parts = []
    for start, end in pairwise(stops):
        if start in openings:
            day, said = _undated(openings[start])
            header = _from_above(document, start) | {key: said} | ({"date": day} if day else {})
            parts.append(_Part(_name_of(openings[start]), start, end, header))
    return parts


def _labelled(document: Document) -> list[_Part]:
    """Records with no heading, each with a line `Decision:`, which opens it unless horizontal rules part them."""
    decided = [block for block in document.blocks if block.kind == "paragraph" and _DECISION_LINE.search(block.text)]
    breaks = [block for block in document.blocks if block.kind in ("hr", "heading")]
    parts: list[_Part] = []
    for block, following in zip(decided, [*decided[1:], None], strict=False):
        above = max((each.end for each in breaks if each.end <= block.start), default=0)
        start = block.start if parts and parts[-1].end > above else above
        end = min((each.start for each in breaks if each.start > block.start), default=len(document.lines))
        end = min(end, following.start) if following else end
        said = plain(_DECISION_LINE.split(block.text)[1].split("\n")[0].lstrip("*_"))
        parts.append(_Part(_name_of(said), start, end, _from_above(document, block.start)))
    return parts


def is_index(document: Document) -> bool:
    return document.origin.rpartition("/")[2].partition(".")[0].lower() in INDEX_NAMES


def _titled(document: Document) -> list[tuple[Block, str]]:
    """The headings that name a subject, and have no such heading below them."""
    found, skipped = [], 0
    for section in document.sections:
        if section.heading.start < skipped:
            continue
        if _ABOUT_THE_LOG.fullmatch(section.name) or _PART_OF_RECORD.fullmatch(section.name):
            skipped = section.blocks[-1].end if section.blocks else 0
            continue
        below = [field_name(block.text) for block in section.blocks if block.kind == "heading"]
        is_group = below and not any(map(_PART_OF_RECORD.fullmatch, below[:1])) and section.blocks[0].kind == "heading"
        if section.blocks and not is_group:
            found.append((section.heading, _name_of(plain(section.heading.text))))
            skipped = section.blocks[-1].end
    return found


def _have_fields(document: Document, titled: list[tuple[Block, str]]) -> bool:
    records = _records(document, _under(document, titled))
    return 2 * sum(bool(r.find("status", *DECISION_KEYS) or decision_section(r)) for r in records) >= len(records)


def _name_of(text: str) -> str:
    """A record's number; else its day and a few words. Other digits would be taken for a number."""
    if number := _NUMBER.match(text) or _PLAIN_NUMBER.match(text):
        return re.sub(r"[ #]+", "-", number[1])
    day, rest = _undated(text)
    return "-".join(filter(None, (re.sub(r"\D", "-", day), slug(re.sub(r"\w*\d\w*", "", rest), 4)))) or "record"


def _undated(text: str) -> tuple[str, str]:
    """The day at the start or the end of a text, and the text without it."""
    found = _DATED.search(text)
    return (found[1] or found[2], text[: found.start()] + text[found.end() :]) if found else ("", text)


def _under(document: Document, headings: list[tuple[Block, str]]) -> list[_Part]:
    """A record under each heading. Some logs give `## Status` the level of the record's own heading."""
    starts = {block.start for block, _ in headings}
    every = [block for block in document.blocks if block.kind == "heading"]
    parts = []
    for heading, name in headings:
        ends = (
            block.start
            for block in every
            if block.start > heading.start
            and (block.start in starts or block.level < heading.level or _is_beside(block, heading))
        )
        day, title = _undated(plain(heading.text))
        header = _from_above(document, heading.start, heading.level) | ({"date": day, "title": title} if day else {})
        parts.append(_Part(name, heading.start, next(ends, len(document.lines)), header))
    return parts


def _is_beside(block: Block, heading: Block) -> bool:
    return block.level == heading.level and bool(_ABOUT_THE_LOG.fullmatch(field_name(block.text)))


def _from_above(document: Document, line: int, level: int = 7) -> dict[str, str]:
    """What the headings above a record say of it: its day, its topic, or that it has ended."""
    header: dict[str, str] = {}
    for section in document.sections:
        if section.heading.level < level and section.blocks and section.heading.start < line < section.blocks[-1].end:
            day, text = _undated(plain(section.heading.text))
            verdict = re.fullmatch(
                r"\W*(accepted|rejected|proposed|open|pending|active)( decisions| questions)?", text, re.I
            )
            header |= {"date": day} if day else {}
            if verdict or ends_section(text):
                header["group-status"] = (
                    verdict[1] if verdict else "superseded" if "supers" in text.lower() else "retired"
                )
            elif text:
                header["group"] = text
    return header


def _repeated(document: Document, headings: list[Block]) -> list[_Part]:
    """Records without titles, each of which begins with the heading that the first begins with."""
    opener = next(s.name for s in document.sections if _PART_OF_RECORD.fullmatch(s.name))
    starts = [section.heading.start for section in document.sections if section.name == opener]
    starts = starts if len(starts) == len(headings) else [block.start for block in headings]
    parts = []
    for heading, start, end in zip(headings, starts, [*starts[1:], len(document.lines)], strict=True):
        below = (b for b in blocks.descend(document.blocks) if b.kind == "paragraph" and heading.start < b.start < end)
        if first := next(below, None):
            day, said = _undated(plain(first.text))
            parts.append(_Part(_name_of(plain(first.text)), start, end, {"date": day, "decision": said}))
    return parts


def _loose(document: Document, titled: list[tuple[Block, str]], rows: list[_Part]) -> list[_Part]:
    """In a file that calls itself a log, bare points and sections of prose are decisions, like the rows of a table."""
    parts = list(rows)
    sections = {id(section.heading): section for section in document.sections}
    lists = [] if document.sections else [block for block in document.blocks if block.kind in ("list", "steps")]
    for (heading, _), whole in zip(titled, _under(document, titled), strict=True):
        found = sections[id(heading)].blocks
        if any(whole.start < part.start < whole.end for part in parts):
            continue
        only_points = all(block.kind in ("list", "steps", "hr") for block in found)
        is_record = _NUMBER.match(whole.name) or whole.header.get("title") or _has_labels(found)
        if only_points and not is_record:
            lists += found
        else:
            parts.append(whole)
    for item in (item for block in lists for item in block.children if item.children):
        text = plain(item.children[0].text)
        if re.search(r"\w", text) and not re.fullmatch(r"\[[^\]]+\]\([^)]+\)\W*", item.children[0].text):
            day, said = _undated(text)
            header = _from_above(document, item.start) | {"decision": said} | ({"date": day} if day else {})
            parts.append(_Part(_name_of(text), item.start, item.end, header))
    return sorted(parts, key=lambda part: part.start)


def _has_labels(found: list[Block]) -> bool:
    labels = (field_name(block.text.partition(":")[0]) for block in blocks.descend(found) if ":" in block.text)
    return any(label in DECISION_KEYS or _PART_OF_RECORD.fullmatch(label) for label in labels)


def _rows(document: Document, table: Block, named: bool) -> Iterator[_Part]:
    names = ["decision" if _DECIDED.fullmatch(name := field_name(cell)) else name for cell in table.rows[0]]
    decides = set(names) & set(DECISION_KEYS) or (named and "status" in names and set(names) & set(_TITLE_COLUMNS))
    if not decides or len(table.rows) < (2 if named else 3):
        return
    for line, row in enumerate(table.rows[1:], table.start + 2):
        cells = {name: cell for name, cell in zip(names, row, strict=False) if cell.strip(" -–—")}
        title = next((plain(cells[name]) for name in _TITLE_COLUMNS if name in cells), "")
        said = next((plain(cells[name]) for name in DECISION_KEYS if name in cells), title)
        if not said:
            continue
        given = next((plain(cells[name]) for name in _NUMBER_COLUMNS if name in cells), "")
        name = re.sub(r"[^\w-]+", "-", given).strip("-") if number_of(given) else _name_of(title or said)
        header = _from_above(document, line) | {key: cell for key, cell in cells.items() if key} | {"title": title}
        labelled = zip(table.rows[0], row, strict=False)
        text = "\n\n".join(f"**{plain(label)}:** {cell}" for label, cell in labelled if cell and field_name(label))
        yield _Part(name, line, line + 1, header, text)


def _records(document: Document, parts: list[_Part]) -> list[Document]:
    seen: Counter[str] = Counter()
    records = []
    for part in parts:
        seen[part.name] += 1
        origin = f"{document.origin}#{part.name}" + f"-{seen[part.name]}" * (seen[part.name] > 1)
        own = "\n".join(document.lines[part.start : part.end]).rstrip("\n-") if part.text is None else part.text
        record = read_document(origin, "\n" * part.start + own, beside=part.header)
        record.place = (part.start + 1, blocks.last_line(document.lines, part.start, part.end))
        records.append(record)
    return records


def _report_rest(harvest: Harvest, document: Document, parts: list[_Part]) -> None:
    """Notes each run of text that lies in no record."""
    covered = {line for part in parts for line in range(part.start, part.end)}
    runs: list[list[int]] = []
    joins = False
    for block in document.blocks:
        lines = range(block.start, min(block.end, len(document.lines)))
        # The head of a table is in each of its rows' records.
        lines = lines[2:] if block.kind == "table" and covered.intersection(lines) else lines
        for line in () if block.kind in ("heading", "hr") else lines:
            if line in covered:
                joins = False
            elif document.lines[line].strip():
                runs += [] if joins else [[line + 1, line + 1]]
                runs[-1][1], joins = line + 1, True
    for first, last in runs:
        harvest.note("skipped", document.origin, f"the text up to line {last} is in none of the log's records", first)
