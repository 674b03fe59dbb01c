"""The body of a decision record's entry: all of the record but its form and the options that lost."""

from __future__ import annotations

import re

from strata.core.readers import blocks
from strata.core.readers.blocks import Block
from strata.core.readers.decisions import CONTEXT, PROPOSAL, decision_section
from strata.core.readers.documents import Document, Field, Section, own_blocks
from strata.core.readers.headers import text_of
from strata.core.readers.inline import plain
from strata.core.readers.prose import words
from strata.core.readers.references import references_in

_CONSEQUENCES = r"consequences|implications"
OPTIONS = re.compile(
    r"((considered|other|rejected|possible|evaluated)-)?(options|alternatives)(-(considered|rejected|evaluated))?"
    r"|pros-and-cons.*"
)
# Fields that the entry has as keys, or that say who took part.
_FORM = re.compile(
    r"status|state|tags|topics|keywords|id|adr|number|title|authors?|deciders|decision-makers|consulted|informed"
    r"|reviewers?|owners?|(\w+-)?date(-\w+)?|created|(last-)?updated|super[sc]ee?de(s|d-by)|replace(s|d-by)"
)
# A status with more words than this, beside names and numbers, explains something. Other fields list people.
_STATUS_WORDS, _FORM_WORDS = 4, 20
_LATER = r"(?:amendments?|amended|addend(?:um|a)|updates?|revisions?|revised|corrections?|errat(?:um|a)|postscript)"
_AMENDMENT_HEADING = re.compile(
    rf"\W*(?:[\d./-]+\W+)?(?:(?:later|status) )?{_LATER}(?: #?\d+| [A-Z]\b)?(?:\W*$|\s*[(:—–-]| (?:on|of|in) \d| \d)"
    r"|\W*(?:追記|改訂|修订|补充|개정|nachtrag|änderung|дополнение|поправка)\b",
    re.I,
)
_AMENDMENT_OPENING = re.compile(
    rf"(?:\[!\w+\])?\W*(?:(?:{_LATER}|edit(?:ed)?)\b[\s*_(,:—–-]*(?:(?:on|of|in) )?(?:\w+ ){{0,2}}\d{{4}}\b"
    r"|(?-i:EDIT|AMENDMENT)[*_]*:)",
    re.I,
)
_IN_THE_PAST = "Context, before this decision"


def amendments(document: Document) -> list[list[Block]]:
    """What was added to a record later: each section or dated paragraph that says so, with its heading."""
    found: list[list[Block]] = []
    for section in document.sections:
        inside = any(section.heading in earlier for earlier in found)
        if section.blocks and not inside and _is_amendment(section):
            found.append([section.heading, *section.blocks])
    taken = {id(block) for each in found for block in each}
    for block in document.blocks:
        opening = block.children[0] if block.kind == "blockquote" and block.children else block
        dated = opening.kind == "paragraph" and _AMENDMENT_OPENING.match(opening.text)
        # "Revised: 2024-03-01" alone is a date.
        if (
            dated
            and id(block) not in taken
            and len(re.sub(r"^\[!\w+\]\s*", "", opening.text).split("\n")[0].split()) > 4
        ):
            found.append([block])
    return sorted(found, key=lambda each: each[0].start)


def _is_amendment(section: Section) -> bool:
    """An addendum without a date is an appendix."""
    heading = plain(section.heading.text)
    is_appendix = re.search("addend", heading, re.I) and not re.search(
        r"\d{4}", f"{heading} {section.blocks[0].text[:80]}"
    )
    return bool(_AMENDMENT_HEADING.match(heading)) and not is_appendix


def body_of(document: Document) -> str:
    """Amendments, the decision's own text, what follows from it, why it came up, and then the rest."""
    decided = decision_section(document)
    first = decided or document.section(*PROPOSAL)
    body = _Body(document)
    for amendment in amendments(document):
        body.add(amendment)
    if first and first.blocks:
        body.add(first.blocks, heading=first)
        for pattern in (_CONSEQUENCES, CONTEXT) if decided else (*PROPOSAL, _CONSEQUENCES, CONTEXT):
            if section := document.section(pattern):
                # The context says "currently" of what the decision then changed, and must not be read as true today.
                label = _IN_THE_PAST if pattern == CONTEXT else plain(section.heading.text)
                body.add(section.blocks, label, section)
        for section in document.sections:
            if OPTIONS.fullmatch(section.name):
                body.taken |= {id(section.heading), *map(id, section.blocks)}
    body.add(document.blocks)
    return "\n\n".join(body.parts)


def _explains(field: Field) -> bool:
    text = text_of(field.value)
    for reference in reversed(references_in(text)):
        text = text[: reference.start] + text[reference.end :]
    return len(words(text)) > (_STATUS_WORDS if field.key in ("status", "state") else _FORM_WORDS)


class _Body:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.parts: list[str] = []
        self.taken = {id(document.heading)}
        by_line: dict[int, list[bool]] = {}
        for field in document.fields:
            is_form = _FORM.fullmatch(field.key) and not _explains(field)
            by_line.setdefault((field.line or 0) - 1, []).append(bool(is_form))
        self.form_lines = {line for line, fields in by_line.items() if all(fields)}
        for section in document.sections:
            if section.heading.start in self.form_lines and _FORM.fullmatch(section.name):
                self.taken |= {id(block) for block in own_blocks(section)[:1] if block.kind != "code"}

    def add(self, found: list[Block], label: str = "", heading: Section | None = None) -> None:
        """Adds the blocks that are not in yet. Headings become labels, which survive on one line."""
        if heading:
            self.taken.add(id(heading.heading))
        waiting = [(0, label)] if label else []
        for block in found:
            if block.kind == "heading":
                waiting = [(level, text) for level, text in waiting if level < block.level]
            if id(block) in self.taken or block.kind == "hr":
                continue
            self.taken.add(id(block))
            if block.kind == "heading":
                waiting += [(block.level, plain(block.text))] if block.start not in self.form_lines else []
                if len(block.text.split()) < 4:
                    continue
            text = "" if block.kind == "heading" else self._text_of(block)
            if text or block.kind == "heading":
                self.parts += [*(f"**{name.rstrip(':')}:**" for _, name in waiting), *([text] if text else [])]
                waiting = []

    def _text_of(self, block: Block) -> str:
        numbers = range(block.start, min(block.end, len(self.document.lines)))
        kept = [self.document.lines[n] for n in numbers if n not in self.form_lines]
        if block.kind == "table":
            # A table stays whole, unless no more than its head is left.
            rows = [n for n in numbers[2:] if n not in self.form_lines]
            return self.document.source_of([block]) if rows or len(kept) == len(numbers) else ""
        return blocks.excerpt(kept, 0, len(kept))
