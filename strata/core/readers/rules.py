"""Splitting an agent's instruction file into rules that each make sense alone."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

from strata.core.readers import blocks
from strata.core.readers.blocks import Block, descend
from strata.core.readers.endings import ends_section, ends_text
from strata.core.readers.inline import plain
from strata.core.readers.prose import SMALL_WORDS, joined
from strata.core.readers.tidying import tidied
from strata.core.readers.wording import (
    CURSOR_RULE,
    Rule,
    is_boilerplate,
    is_directive,
    is_generic,
    is_label,
    leans_back,
    summary_of,
)
from strata.core.text.english.sentences import sentences

_SEQUENCE = re.compile(
    r"step|workflow|process|procedure|how to|order|checklist|set ?up|install|releas|flow|before|after", re.I
)
_SEPARATE = re.compile(
    r"rule|principle|guideline|convention|constraint|practice|standard|gotcha|important|note|tip|remember|reminder"
    r"|preference|polic(?:y|ies)|style",
    re.I,
)
_STRONG = re.compile(r"\b(never|always|must|do not|don['’]t|prefer|avoid|should)\b", re.I)
_LABEL_FIRST = re.compile(r"[^:.]{1,50}(?::| [-–—]) \S")
_STATES = re.compile(r"(?:\S+ ){1,5}(?:is|are|has|have|uses?|lives?|runs?)\b")
_NEXT = re.compile(r"(?:first|then|next|finally|afterwards?|repeat|step \d)\b", re.I)
_LISTS = ("list", "steps")
# A point with its sub-points is one claim up to this length.
_FITS = 230
# Below every heading.
_INNERMOST = 8


@dataclass
class Split:
    rules: list[Rule] = field(default_factory=list)
    # What holds no rule, by line (from 1), and why.
    skipped: list[tuple[int, str]] = field(default_factory=list)


def split_rules(lines: list[str]) -> Split:
    """`lines` is a file with its front matter blanked."""
    split = Split()
    lines = tidied(lines, split.skipped)
    _Splitter(lines, split).read(blocks.parse(lines))
    return split


class _Splitter:
    def __init__(self, lines: list[str], split: Split) -> None:
        self.lines = lines
        self.split = split
        self.headings: list[tuple[int, str]] = []
        self.title: str | None = None
        # The marks in force that say "this has ended", each with the level of the heading that it lies under.
        self.endings: list[tuple[int, tuple[str, int]]] = []
        # The rule that a following example, table or "This means…" belongs to.
        self.last: Rule | None = None

    def read(self, found: list[Block]) -> None:
        tops = [block for block in found if block.kind == "heading" and block.level == 1]
        if len(tops) == 1 and tops[0] is next(block for block in found if block.kind == "heading"):
            self.title = plain(tops[0].text)
        self._blocks(found, ())

    def _blocks(self, found: list[Block], leads: tuple[str, ...]) -> None:
        found = [piece for block in found for piece in _lines_apart(block)]
        lead: tuple[str, ...] = ()
        for index, block in enumerate(found):
            following = found[index + 1] if index + 1 < len(found) else None
            if block.kind == "heading":
                self._heading(block, following)
            elif block.kind == "paragraph":
                lead = self._paragraph(block, following, leads)
                continue
            elif block.kind in _LISTS:
                self._list(block, leads + lead)
            elif block.kind == "blockquote":
                self._blocks(block.children, leads + lead)
            elif block.kind in ("code", "table"):
                if block.kind == "table" and index and len(found[index - 1].children) > 1:
                    self.last = None  # A table below a list is no part of the list's last point.
                self._exhibit(block, leads + lead)
            elif block.kind == "hr" and self.last and following and following.kind == "paragraph":
                # What stands below a line is a footer, and no longer part of the last section.
                self.headings, self.last = [], None
            lead = ()

    def _add(self, text: str, start: int, end: int, leads: tuple[str, ...], kind: str = "text") -> Rule:
        headings = tuple(text for _, text in self.headings if text and text != self.title)
        source = blocks.excerpt(self.lines, start, end)
        self.last = Rule(text, source, start + 1, headings, leads, self.title or "", kind)
        self.last.end_line = blocks.last_line(self.lines, start, end)
        self.last.ending = self.endings[-1][1] if self.endings else None
        self.split.rules.append(self.last)
        return self.last

    def _extend(self, text: str, block: Block) -> None:
        assert self.last
        source = blocks.excerpt(self.lines, block.start, block.end)
        self.last.extend(text, source, blocks.last_line(self.lines, block.start, block.end))

    def _heading(self, block: Block, following: Block | None) -> None:
        text = plain(block.text)
        self.headings = [(level, above) for level, above in self.headings if level < block.level]
        self.endings = [(level, mark) for level, mark in self.endings if level < block.level]
        if ends_section(text):
            self.endings.append((block.level, (text, block.start + 1)))
        self.last = None
        empty = following is None or following.kind == "hr" or 0 < following.level <= block.level
        if empty and text and text != self.title:
            if is_label(text):
                self.split.skipped.append((block.start + 1, "a heading with nothing under it"))
            else:
                self._add(text, block.start, block.end, ())
        elif following and following.kind == "heading" and _STRONG.search(text) and len(text.split()) > 3:
            # Its subsections' own headings will stand nearer to their rules.
            self._add(text, block.start, block.end, ())
        self.headings.append((block.level, text))

    def _paragraph(self, block: Block, following: Block | None, leads: tuple[str, ...]) -> tuple[str, ...]:
        """Files the paragraph, and returns the words with which it introduces the next block."""
        text = re.sub(r"^\[!(\w+)\]\s*", lambda found: f"{found[1].capitalize()}: ", plain(block.text)).strip()
        if not re.search(r"\w", text):
            return ()
        if ends_text(block.text):
            whole = re.search(r"\b(this (file|document|page)|everything below)\b", text, re.I)
            level = self.headings[-1][0] if self.headings and not whole else 0
            self.endings.append((level, (text, block.start + 1)))
            return ()
        if is_boilerplate(text):
            self.split.skipped.append((block.start + 1, "says only what the file is"))
            return ()
        kind = following.kind if following else ""
        bold = re.fullmatch(r"(\*\*|__)[^*]+\1:?", block.text.strip())
        if kind in (*_LISTS, "blockquote") and (text.endswith((":", "：")) or is_label(text) or bold):
            *before, lead = sentences(text)
            if before and leans_back(lead):
                lead = f"{before.pop()} {lead}"
            if before:
                self._add(" ".join(before), block.start, block.end, leads)
            return (lead,)
        if kind in ("code", "table") and is_label(text) and not (self.last and is_generic(text)):
            self.last = None
            return (text,)
        if kind == "paragraph" and ((is_label(text) and bold) or (text.endswith(":") and (bold or is_label(text)))):
            self._heading(Block("heading", block.start, block.end, text, level=7), following)
        elif self.last and (leans_back(text) or (kind in ("code", "table") and is_label(text))):
            self._extend(text, block)
        else:
            self._add(text, block.start, block.end, leads)
        return ()

    def _exhibit(self, block: Block, leads: tuple[str, ...]) -> None:
        if not summary_of(block).strip(":"):
            return
        if self.last and block.info != CURSOR_RULE:
            self._extend(summary_of(block, self.last.text), block)
            self.last.exhibits = True
        else:
            shell = block.info in ("sh", "bash", "shell", "console", "zsh", "powershell")
            self._add(summary_of(block), block.start, block.end, leads, "steps" if shell else "data").exhibits = True

    def _list(self, block: Block, leads: tuple[str, ...]) -> None:
        items = [item for item in block.children if _text_of(item)]
        texts = [_text_of(item) for item in items]
        about = " ".join([*(text for _, text in self.headings[-1:]), *leads[-1:]])
        entries = [inner.text for inner in descend([block]) if inner.kind == "paragraph"]
        if entries and all(re.fullmatch(r"\**\[[^\]]+\]\(#[^)]*\)\**", entry) for entry in entries):
            self.split.skipped.append((block.start + 1, "a table of contents"))
            return
        if block.kind == "steps" and len(items) > 1 and _is_sequence(about, texts):
            numbered = joined([f"({number}) {text}" for number, text in enumerate(texts, 1)])
            self._add(numbered, block.start, block.end, leads, "steps")
        elif _names_only(texts) and (leads or self.headings) and len(joined(texts)) <= _FITS:
            self._add(joined(texts), block.start, block.end, leads, "names")
        else:
            self.last = None
            marked = bool(leads) and ends_section(leads[-1].rstrip(":"))
            self.endings += [(_INNERMOST, (leads[-1].rstrip(":"), block.start + 1))] if marked else []
            first = len(self.split.rules)
            for item, text in zip(items, texts, strict=True):
                self._item(item, text, leads)
            if block.kind == "steps":
                self._note_whole(first, block)
            self.endings = self.endings[:-1] if marked else self.endings
            return
        assert self.last
        self.last.exhibits = any(inner.kind in ("code", "table") for inner in descend([block]))

    def _note_whole(self, first: int, block: Block) -> None:
        for rule in self.split.rules[first : first + 1]:
            rule.whole = blocks.excerpt(self.lines, block.start, block.end)

    def _item(self, item: Block, text: str, leads: tuple[str, ...]) -> None:
        head, *rest = item.children
        label = plain(head.text)
        nested = head.kind == "paragraph" and any(block.kind in _LISTS for block in rest)
        if (
            nested
            and len(label) <= 130
            and rest[0].kind in _LISTS
            and (len(text) > _FITS or _heads_rules(label, rest[0]))
        ):
            # Each point goes alone, under its parent's words.
            first = len(self.split.rules)
            if not (is_label(label) or label.endswith(":")):
                self._add(label, head.start, head.end, leads)
            self.last = None
            self._blocks(rest, (*leads, label))
            self._note_whole(first, item)
        elif self.last and leans_back(text) and not (leads and text.lower().startswith("exception")):
            self._extend(text, item)
        else:
            rule = self._add(text, item.start, item.end, leads)
            rule.exhibits = any(block.kind in ("code", "table") for block in descend([item]))


def _text_of(item: Block) -> str:
    text = ""
    for block in item.children:
        if block.kind in _LISTS:
            part = joined([_text_of(inner) for inner in block.children])
        elif block.kind in ("code", "table"):
            part = summary_of(block, text)
        else:
            part = plain(block.text) or _text_of(block)
        if part:
            text += (" " if text[-1] in ".!?:;," else ": ") + part if text else part
    return re.sub(r"^\[[xX]\] ", "Done: ", text.removeprefix("[ ] "))


def _is_sequence(about: str, texts: list[str]) -> bool:
    """Whether a numbered list is steps. People also number rules that have nothing to do with each other."""
    ordered, separate = (
        max((m.start() for m in words.finditer(about)), default=-1) for words in (_SEQUENCE, _SEPARATE)
    )
    if ordered > separate or (ordered >= 0 and about.endswith(":")):
        return True
    if separate >= 0 or 2 * sum(bool(_STRONG.search(text)) for text in texts) >= len(texts):
        return False
    # Without a word on it, steps are what does not read as "Subject: what holds of it".
    stated = (_LABEL_FIRST.match(text) or _STATES.match(text) for text in texts if not is_directive(text))
    return any(map(_NEXT.match, texts)) or 2 * sum(map(bool, stated)) <= len(texts)


def _heads_rules(label: str, points: Block) -> bool:
    """Whether a point is only a name for sub-points that are whole statements."""
    texts = [_text_of(point) for point in points.children]
    whole = all(len(text.split()) >= 4 and text[0].isupper() for text in texts)
    return points.kind == "list" and is_label(label) and not is_directive(label) and whole


def _names_only(texts: list[str]) -> bool:
    """A list such as React, Vite, Zod, whose items are nothing apart."""
    short = all(len(text.split()) <= 3 and ": " not in text and text.isascii() for text in texts)
    return len(texts) > 1 and short and not any(is_directive(text) or SMALL_WORDS & set(text.split()) for text in texts)


def _lines_apart(block: Block) -> list[Block]:
    """A paragraph that is one rule to a line, with no blank lines between, as its lines."""
    lines = [line.strip() for line in block.text.split("\n")]
    if block.kind != "paragraph" or len(lines) < 2:
        return [block]
    width = max(map(len, lines))
    for above, below in pairwise(lines):
        opens = re.match(r"\*\*|[^\x00-\x7f]|[A-Z@]", below)
        # A wrapped line runs to the margin and stops anywhere.
        closed = above.rstrip("*").endswith((".", "!", "?", ":", "。")) or above.startswith(("**", "@"))
        ragged = (len(above) + len(below.split(" ")[0]) < min(width, 70) or width < 60) and not above.endswith(",")
        if not opens or not (closed or ragged or is_directive(below)):
            return [block]
    return [Block("paragraph", block.start + n, block.start + n + 1, line) for n, line in enumerate(lines)]
