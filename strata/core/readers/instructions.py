"""The text of one instruction or memory file, as items."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from strata.core.model.entry import CATEGORIES, DEAD_STATUSES
from strata.core.readers import blocks
from strata.core.readers.discovery import bare_name
from strata.core.readers.endings import is_unmistakable, marked_rule
from strata.core.readers.harvest import CONTEXT, Item, Notice
from strata.core.readers.headers import list_of, normal, split_header, text_of
from strata.core.readers.inline import plain
from strata.core.readers.prose import clip, slug, words
from strata.core.readers.rules import split_rules
from strata.core.readers.vocabulary import status_of
from strata.core.readers.wording import Rule, is_directive, warns
from strata.core.text.secrets import MASK

INDEX_LINE = re.compile(r"\s*[-*+]\s+\**\[[^\]]+\]\((?P<target>[^):#]+\.md)\)\**\s*[-—–:]*\s*(?P<hint>.*)")
_ONLY_IMPORTS = re.compile(r"(?:(?:[-*+]\s+)?(?:[Ss]ee |[Rr]ead )?@\S*[./]\S+\s*)+")
_STRUCK = re.compile(r"~~(?P<rule>[^~]+)~~(?P<rest>[^\w`]*(?P<after>.*))")
_NAME = re.compile(r"\S+( \S+)?|(`[^`]+`|[Tt]he|[Aa]n?)( \S+){0,3}")
_MEMORY_TYPES = {"user": "context", "feedback": "convention", "project": "context", "reference": "context"}
_SCOPED_BY_FOLDER = ("claude.md", "claude.local.md", "agents.md", "agents.override.md", "gemini.md")
_EVERYWHERE = ("*", "**", "**/*", "**/*.*")


@dataclass
class Instructions:
    origin: str
    items: list[Item] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    # Set if the whole file is one memory.
    name: str = ""
    # The lines of a memory index: the key of each line's item, and the file that it points to.
    pointers: dict[str, str] = field(default_factory=dict)


def read_instructions(origin: str, text: str) -> Instructions:
    lines = text.split("\n")
    header, taken = split_header(lines) if text.lstrip().startswith(("---", "<!--")) else ({}, 0)
    header = {normal(key): value for key, value in header.items()}
    if isinstance(nested := header.get("metadata"), Mapping):
        header = {**{normal(key): value for key, value in nested.items()}, **header}
    lines = [""] * taken + lines[taken:]
    split = split_rules(lines)
    file = Instructions(origin)
    is_memory = text_of(header.get("type")).lower() in _MEMORY_TYPES or "memory" in PurePosixPath(origin).parts[:-1]
    if is_memory and (header.get("name") or header.get("description")):
        _memory(file, header, lines, split.rules)
        return file
    file.notices = [Notice("skipped", origin, why, line) for line, why in split.skipped]
    fields = _scope(origin, header)
    status, wording = status_of(text_of(header.get("status")))
    first: dict[tuple[str, str, str], int] = {}
    for rule in (each for written in split.rules for each in _corrected(written)):
        if _ONLY_IMPORTS.fullmatch(rule.source):
            continue
        if MASK in rule.text and not words(rule.text.replace(MASK, "")):
            file.notices.append(Notice("skipped", origin, "nothing but a credential", rule.line))
            continue
        if not rule.headings and not rule.title and header:
            rule.title = _subject(origin)
        item = _rule(origin, rule, fields, file.notices)
        if status in DEAD_STATUSES:
            item.status, item.reason = status, clip(f"Its file says: {wording}")
        if (line := first.setdefault((item.claim, rule.context, item.body), rule.line)) != rule.line:
            file.notices.append(Notice("skipped", origin, f"repeats line {line}", rule.line))
            continue
        item.key = f"{origin}:{rule.line}:{len(file.items)}"
        file.items.append(item)
        if bare_name(PurePosixPath(origin).name) == "memory.md" and (pointer := INDEX_LINE.fullmatch(rule.source)):
            file.pointers[item.key] = pointer["target"]
    file.notices = list(dict.fromkeys(file.notices))
    return file


def _subject(origin: str) -> str:
    """A rule file without a heading has only its name to say what it is about."""
    name = re.sub(r"\..*", "", PurePosixPath(origin).name)
    name = re.sub(r"\b(cursor ?rules?|rules?|prompt|file|\d+)\b", "", re.sub("[-_]", " ", name), flags=re.I)
    return " ".join(name.split()).capitalize()


def _scope(origin: str, header: dict[str, Any]) -> dict[str, Any]:
    globs = [glob for key in ("globs", "paths", "apply-to") for glob in list_of(header.get(key))]
    path = PurePosixPath(origin)
    # A file in a subfolder, or in that subfolder's .cursor, speaks for the subfolder.
    dotted = next((index for index, part in enumerate(path.parts[:-1]) if part.startswith(".")), None)
    folder = "/".join(path.parts[:dotted]) if dotted is not None else ""
    if dotted is None and bare_name(path.name) in _SCOPED_BY_FOLDER:
        folder = "/".join(path.parts[:-1])
    everywhere = any(glob in _EVERYWHERE for glob in globs) and not any(glob.startswith("!") for glob in globs)
    if everywhere or text_of(header.get("always-apply")).lower() == "true":
        globs = []
    if folder:
        globs = [_within(folder, glob) for glob in globs] or [f"{folder}/**"]
    fields = {"applies-to": globs, "description": text_of(header.get("description"))}
    return {key: value for key, value in fields.items() if value}


def _within(folder: str, glob: str) -> str:
    if glob.startswith("!"):
        return f"!{_within(folder, glob[1:])}"
    return glob if glob.startswith(f"{folder}/") else f"{folder}/**/{glob}"


def _corrected(rule: Rule) -> list[Rule]:
    """A dead rule and a live one, from a line such as `~~Use yarn~~ Use pnpm`."""
    struck = _STRUCK.fullmatch(rule.text)
    if not struck or _is_epitaph(struck["rest"]) or not is_directive(struck["after"]):
        return [rule]
    source = re.sub(r"~~[^~]+~~\s*", "", rule.source, count=1)
    return [replace(rule, text=f"~~{struck['rule']}~~"), replace(rule, text=struck["after"], source=source)]


def _is_epitaph(rest: str) -> bool:
    """Whether what follows struck words says why they are struck, and does not go on with the rule."""
    ended = r"\W*(no longer|removed|obsolete|outdated|deprecated|super[sc]eded|replaced|fixed|resolved|done|dropped)\b"
    return bool(re.fullmatch(r"\W*|\s*\([^()]*\)\W*", rest) or re.match(ended, rest, re.I))


def _ending(origin: str, rule: Rule, notices: list[Notice]) -> str | None:
    """Why the rule is dead, if the file says that it is. A mark on the rule itself is taken off its text."""
    struck = _STRUCK.fullmatch(rule.text)
    if struck and _is_epitaph(struck["rest"]):
        rule.text, why = struck["rule"], struck["after"].rstrip(")")
        return f"Struck out in {origin}" + f": {why}" * bool(why)
    if (marked := marked_rule(rule.text)) and is_directive(marked) and not warns(marked):
        rule.text = marked
        return f"Marked as ended in {origin}"
    if not rule.ending:
        return None
    mark, line = rule.ending
    is_name = rule.kind == "names" or bool(_NAME.fullmatch(rule.text) and not is_directive(rule.text))
    if not is_unmistakable(mark) and (is_name or warns(rule.text)):
        notices.append(Notice("guessed", origin, f"stands under '{mark[:60]}' as a warning, and stays live", rule.line))
        return None
    notices.append(Notice("guessed", origin, f"the rules under '{mark[:60]}' are taken to have ended", line))
    rule.is_dead = True
    return f'{origin} says: "{clip(mark, 200)}"'


def _rule(origin: str, rule: Rule, fields: dict[str, Any], notices: list[Notice]) -> Item:
    reason = _ending(origin, rule, notices)
    item = Item(
        key="",
        origin=origin,
        id=f"{CATEGORIES[rule.own_category]}-{slug(rule.text.removeprefix('(1) '), 4)}".upper().strip("-"),
        claim=rule.claim,
        category=rule.category,
        source=f"{origin}:{rule.line}",
        body=rule.body,
        line=rule.line,
        end_line=rule.end_line,
        topics=rule.topics,
        fields=dict(fields),
        essence=rule.essence,
        passage="\n".join((rule.title, *rule.headings, *rule.leads, rule.source, rule.whole)),
    )
    if context := rule.context:
        item.fields[CONTEXT] = context
    if reason:
        item.status, item.reason = "retired", clip(reason)
    return item


def _memory(file: Instructions, header: dict[str, Any], lines: list[str], rules: list[Rule]) -> None:
    kind = text_of(header.get("type")).lower()
    file.name = text_of(header.get("name")) or PurePosixPath(file.origin).stem
    description = plain(text_of(header.get("description")))
    opening = rules[0].text.split(" Why:")[0] if rules and rules[0].kind == "text" else ""
    # A description is written to be found by, and may only name the subject; the first lines state the fact.
    stated = description if len(description.split()) >= 8 or not opening else opening
    named = stated is opening and description.casefold().rstrip(".") not in opening.casefold()
    context = description.rstrip(".") if named else ""
    category = _MEMORY_TYPES.get(kind, "context")
    body = blocks.excerpt(lines, 0, len(lines))
    line = next((number for number, text in enumerate(lines, 1) if text.strip()), 1)
    item = Item(
        key=file.origin,
        origin=file.origin,
        id=f"{CATEGORIES[category]}-{slug(file.name, 5)}".upper().strip("-"),
        claim=clip(stated or file.name),
        category=category,
        source=f"{file.origin}:{line}",
        body=body,
        line=line,
        end_line=blocks.last_line(lines, 0, len(lines)),
        topics=[kind] if kind else [],
        fields={CONTEXT: context} if context else {},
        essence=(f"{context}: " * bool(context) + (stated or file.name)).casefold(),
        passage=f"{text_of(header)}\n{body}",
    )
    marked = re.match(r"\W*(SUPERSEDED|DEPRECATED|OBSOLETE|OUTDATED|RETIRED)( by\b| \d|\s*[^\w\s]|$)", description)
    status, wording = status_of(text_of(header.get("status")) or (description if marked else ""))
    if status in DEAD_STATUSES:
        item.status, item.reason = status, clip(f"Its file says: {wording}")
    file.items.append(item)
