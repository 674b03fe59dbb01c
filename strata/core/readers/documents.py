"""A source file that is one record: its title, its fields wherever they are written, and its sections."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from strata.core.model.errors import StrataError
from strata.core.readers import blocks, markup
from strata.core.readers.blocks import Block
from strata.core.readers.folders import origin_of, read_source, walk
from strata.core.readers.harvest import Harvest
from strata.core.readers.headers import normal, split_header, text_of
from strata.core.readers.inline import plain, unwrap_shortcodes
from strata.core.readers.languages import ENGLISH_NAMES, status_in_english

INDEX_NAMES = frozenset({"readme", "index", "_index"})
# The end of the origin of a record that shares its file with others.
PART = re.compile(r"#([\w-]+)$")
# Where Kubernetes' proposals keep what others put in front matter.
_SIDECAR = "kep.yaml"
# The labels under which a record without sections states its decision.
DECISION_KEYS = (
    "decision", "choice", "chosen", "chosen-option", "outcome", "resolution", "verdict", "conclusion",
    "ruling", "answer", "solution", "what",
)  # fmt: skip
# `**Status** Accepted`, `Status - Accepted` and a bare `**Status**`, none of which has a colon.
_NO_COLON = re.compile(r"^\W*?(?:(\*\*|__)(status|date)\1(?!\s*:)|(status|date)(?: [-–—=] |\s*$))\s*[-–—]?", re.I)
_IN_BRACKETS = re.compile(r"^\s*【(\w{1,12})】[:：]?")
_BETWEEN_FIELDS = re.compile(r"<br\s*/?>|\s[|·•]\s(?=[*_]*[A-Z][\w ]{1,20}[*_]*:)|(?<=[\d.])\s+(?=[*_]*Status[*_]*:)")
_LABELLED = re.compile(
    r"(?:[*_\s]|[^\w\x00-\x7f])*([^\W\d_][\w /-]{1,30}?)[*_\s]*(?:::?[*_]*(?:\s+|$|(?=\w))|：[*_\s]*)(.*)"
)
_HEADING_FIELD = re.compile(
    r"status|state|date|tags|super[sc]ee?de(s|d-by)|replace(s|d-by)|amend(s|ed-by)|depends-on|requires"
)
# A heading of one of these names is a section, even where the file has no title above it.
_SECTION_NAMES = frozenset({*ENGLISH_NAMES.values(), "abstract", "summary", "context-and-problem-statement"})
_FRONT_SECTION = re.compile(r"status|state|meta.*|.*details|.*info(rmation)?|header|properties|overview|summary")


class Field(NamedTuple):
    key: str
    value: Any
    line: int | None


class Section(NamedTuple):
    """A heading and what stands under it, subsections included. `name` is the heading as a normal key."""

    name: str
    heading: Block
    blocks: list[Block]


@dataclass
class Document:
    origin: str
    header: dict[str, Any]
    lines: list[str]
    blocks: list[Block]
    title: str = ""
    heading: Block | None = None
    sections: list[Section] = field(default_factory=list)
    # Front matter first, then labelled lines and table rows above the text, then sections such as `## Status`.
    fields: list[Field] = field(default_factory=list)
    field_lines: set[int] = field(default_factory=set)
    # The first and last line, for a record that is a part of its file.
    place: tuple[int, int] | None = None

    @property
    def stem(self) -> str:
        """The file's name, or its folder's where that holds one record as `index.md`, or its number in a log."""
        if part := PART.search(self.origin):
            return part[1]
        path = PurePosixPath(self.origin)
        return path.parent.name if path.stem.lower() in INDEX_NAMES and path.parent.name else path.stem

    @property
    def span(self) -> tuple[int, int]:
        """The first and last line of the record in its file, counted from 1."""
        if self.place:
            return self.place
        first = 1 if self.header else next((n for n, line in enumerate(self.lines, 1) if line.strip()), 1)
        return first, blocks.last_line(self.lines, first - 1, len(self.lines))

    @property
    def passage(self) -> str:
        return "\n".join((self.origin, text_of(self.header), *self.lines[self.span[0] - 1 :]))

    def find(self, *keys: str) -> Field | None:
        return next((f for key in keys for f in self.fields if f.key == key and text_of(f.value)), None)

    def text(self, *keys: str) -> str:
        found = self.find(*keys)
        return text_of(found.value) if found else ""

    def section(self, *patterns: str) -> Section | None:
        """The highest section that matches the first pattern that any matches."""
        for pattern in patterns:
            if found := [section for section in self.sections if re.fullmatch(pattern, section.name)]:
                return min(found, key=lambda section: section.heading.level)
        return None

    def source_of(self, found: list[Block]) -> str:
        return blocks.excerpt(self.lines, found[0].start, found[-1].end) if found else ""

    def body(self) -> str:
        """Everything but the front matter and the title."""
        gone = range(self.heading.start, self.heading.end) if self.heading else range(0)
        return "\n".join(line for number, line in enumerate(self.lines) if number not in gone).strip("\n").rstrip()


def documents(harvest: Harvest, path: Path, comments: bool = False) -> list[Document]:
    """Every document at `path`, a file or a folder. What is no document is noted."""
    if (path / "strata.toml").is_file():
        hint = "To copy entries between stores, use `strata export jsonl` and `strata import jsonl`."
        raise StrataError("import-store", f"{path.name} is a Strata store.", hint)
    found = []
    for file in walk(harvest, path) if path.is_dir() else [path]:
        origin = origin_of(file, harvest.folder.root)
        if file != path and (file.name.startswith(".") or file.name == _SIDECAR):
            continue
        if file != path and file.suffix.lower() not in markup.SUFFIXES:
            harvest.note("skipped", origin, "not a Markdown file")
        elif (text := read_source(harvest, file)) is not None:
            if text.strip():
                found.append(read_document(origin, text, comments, _sidecar(harvest, file)))
            else:
                harvest.note("skipped", origin, "empty")
    return found


def _sidecar(harvest: Harvest, file: Path) -> dict[str, Any]:
    beside = file.with_name(_SIDECAR)
    if file.stem.lower() in INDEX_NAMES:
        harvest.watched.add(beside)
    text = read_source(harvest, beside) if file.stem.lower() in INDEX_NAMES and os.path.isfile(beside) else None
    return split_header(["---", *text.strip().removeprefix("---").split("\n"), "---"])[0] if text else {}


def read_document(origin: str, text: str, comments: bool = False, beside: dict[str, Any] | None = None) -> Document:
    """With `comments`, HTML comments stay in the lines; they are never read as text."""
    lines = text.split("\n")
    header, taken = split_header(lines)
    header = {**(beside or {}), **header}
    lines = markup.as_markdown([""] * taken + lines[taken:], PurePosixPath(origin).suffix.lower())
    lines = [unwrap_shortcodes(line) for line in lines]
    bare, _ = blocks.without_comments(lines)
    document = Document(origin, header, lines if comments else bare, blocks.parse(bare))
    document.fields = [Field(field_name(key), value, None) for key, value in header.items()]
    _find_title(document)
    _find_sections(document)
    _find_fields(document)
    document.fields = [
        each._replace(value=status_in_english(text_of(each.value))) if each.key in ("status", "state") else each
        for each in document.fields
    ]
    return document


def field_name(text: str) -> str:
    name = re.sub(r"^(?:\d+-)+|-optional$", "", normal(plain(text)))
    if name not in ENGLISH_NAMES and "-" in name:
        # A name in two languages: "Status / Статус".
        english = {ENGLISH_NAMES.get(word, word) for word in name.split("-")}
        if len(english) == 1 and english <= _SECTION_NAMES:
            return english.pop()
    return ENGLISH_NAMES.get(name, name)


def _find_title(document: Document) -> None:
    headings = [block for block in document.blocks if block.kind == "heading"]
    title = plain(document.text("title"))
    if headings:
        first = headings[0]
        alone = all(other.level > first.level for other in headings[1:])
        opens = first is document.blocks[0]
        is_section = field_name(first.text) in _SECTION_NAMES
        same = title and title.casefold() in plain(first.text).casefold()
        # Among its equals, as in a note that begins with `## Overview`, a lower heading is the first section.
        heads = opens and not title and (alone or _opens_record(document, first))
        if not is_section and (same or (first.level == 1 and (alone or not title)) or heads):
            document.heading = first
    document.title = title or (plain(document.heading.text) if document.heading else "")


def _opens_record(document: Document, heading: Block) -> bool:
    """Some records give their title the level of `## Status` and `## Decision`."""
    names = [field_name(block.text) for block in document.blocks if block.kind == "heading" and block is not heading]
    return bool(PART.search(document.origin)) or any(name in ENGLISH_NAMES.values() for name in names)


def _find_sections(document: Document) -> None:
    open_sections: list[Section] = []
    for block in document.blocks:
        if block.kind == "heading":
            open_sections = [section for section in open_sections if section.heading.level < block.level]
        for section in open_sections:
            section.blocks.append(block)
        if block.kind == "heading" and block is not document.heading:
            open_sections.append(Section(field_name(block.text), block, []))
            document.sections.append(open_sections[-1])


def own_blocks(section: Section) -> list[Block]:
    """What stands before the first subsection."""
    end = next((index for index, block in enumerate(section.blocks) if block.kind == "heading"), None)
    return section.blocks[:end]


def _find_fields(document: Document) -> None:
    first = document.sections[0].heading.start if document.sections else len(document.lines)
    head = [block for block in document.blocks if block.start < first]
    for section in document.sections[:2]:
        if _FRONT_SECTION.fullmatch(section.name):
            head += own_blocks(section)
    for found in _labelled(head):
        document.fields.append(found)
        if found.line and len(text_of(found.value)) < 400:
            document.field_lines.add(found.line - 1)
    top = min((section.heading.level for section in document.sections), default=0)
    for index, section in enumerate(document.sections):
        # Deep in the text, `### Status` is about something else.
        if section.heading.level > top and index > 3:
            continue
        line = section.heading.start + 1
        if _HEADING_FIELD.fullmatch(section.name):
            document.fields.append(Field(section.name, "\n".join(_statements(own_blocks(section))), line))
        elif (inline := _LABELLED.match(section.heading.text)) and _HEADING_FIELD.fullmatch(field_name(inline[1])):
            document.fields.append(Field(field_name(inline[1]), inline[2], line))


def _statements(found: list[Block]) -> Iterator[str]:
    for block in blocks.descend(found):
        if block.kind == "paragraph":
            # A line that ends on a joining word runs on.
            yield re.sub(r"(\b(?:by|and)|,)\s*\n", r"\1 ", block.text)
        yield from (" ".join(row) for row in block.rows)


def _in_paragraph(block: Block) -> list[Field]:
    found: list[Field] = []
    runs_on = False
    for offset, line in enumerate(block.text.split("\n")):
        for part in _BETWEEN_FIELDS.split(line):
            part = _NO_COLON.sub(lambda label: f"{label[2] or label[3]}: ", _IN_BRACKETS.sub(r"\1: ", part))
            if labelled := _LABELLED.match(part):
                found.append(Field(field_name(labelled[1]), labelled[2].strip(" \\"), block.start + offset + 1))
                runs_on = found[-1].key in DECISION_KEYS or bool(_HEADING_FIELD.fullmatch(found[-1].key))
            elif runs_on and (not found[-1].value or found[-1].key in DECISION_KEYS or re.match(r"\s*[a-z(\[]", part)):
                found[-1] = found[-1]._replace(value=f"{found[-1].value} {part.strip()}".strip())
            else:
                runs_on = False
    return found


def _labelled(found: list[Block]) -> Iterator[Field]:
    every = list(blocks.descend(found))
    for index, block in enumerate(every):
        if block.kind == "paragraph":
            for said in _in_paragraph(block):
                if said.key == "status" and not said.value and said.line == block.end:
                    below = next((other for other in every[index + 1 : index + 4] if other.kind == "paragraph"), None)
                    said = said._replace(value=below.text if below and not _LABELLED.match(below.text) else "")
                yield said
        elif block.kind == "item" and len(block.children) == 2 and block.children[1].kind == "list":
            labelled = _LABELLED.match(block.children[0].text)
            if labelled and not labelled[2]:
                yield Field(field_name(labelled[1]), ", ".join(_statements(block.children[1:])), block.start + 1)
        elif block.kind == "table":
            names = [field_name(cell) for cell in block.rows[0]]
            if len(block.rows) > 1 and "status" in names and (len(names) > 2 or {"date", "author"} & set(names)):
                yield from (Field(n, cell, block.end) for n, cell in zip(names, block.rows[-1], strict=False))
            else:
                rows = ((offset + (offset > 0), row) for offset, row in enumerate(block.rows) if len(row) > 1)
                yield from (Field(field_name(row[0]), row[1], block.start + offset + 1) for offset, row in rows)
