"""A file's bytes to an entry or a record."""

from __future__ import annotations

import re
from functools import lru_cache
from hashlib import sha256
from typing import Any

from strata.core.format.document import (
    MAX_FILE,
    MAX_FRONT_MATTER,
    MAX_LIVE_FILE,
    Document,
    front_matter_too_large,
    parse_document,
    plain_key,
)
from strata.core.format.end_marks import end_marks, folder_marks, said_replaced, said_successors
from strata.core.format.fields import KNOWN_KEYS, NESTED_KEYS, PROSE_KEYS, convert, tidy
from strata.core.format.misplaced import refuse_flattened, refuse_misplaced
from strata.core.format.reformatted import earlier_forms
from strata.core.format.scalars import any_value, flat_value, nested
from strata.core.model.entry import ATTRIBUTES, DEAD_STATUSES, Entry, Record, Unreadable
from strata.core.model.errors import FormatError
from strata.core.text import markdown
from strata.core.text.decoding import decode, plain_lines

ENDING_KEYS = ("status", "supersedes", "superseded-by")
_FLAT_KEYS = KNOWN_KEYS.difference(NESTED_KEYS)
# Values in which no character has a meaning: text, a quoted word, or a list of words.
_PLAIN_VALUE = re.compile(r'(?!.*null)(?:(\w[^#]*)|"([\w-]+)"|\[(\w[\w-]*(?:, \w[\w-]*)*)])')
_SYNC_COPY = r"(?i)\.sync-conflict-\d|\([^()]*conflicted copy[^()]*\)"


def claim_hash(claim: str) -> str:
    return sha256(tidy(claim).encode("utf-8", "replace")).hexdigest()[:8]


def id_of(path: str) -> str:
    return tidy(path.rpartition("/")[2][:-3])


def too_large() -> FormatError:
    return FormatError("file-too-large", "The file is over the limit of 1 MiB.", "Keep bulky evidence elsewhere.")


def read_document(data: bytes) -> Document:
    if len(data) > MAX_FILE:
        raise too_large()
    try:
        document = parse_document(decode(data).text)
    except FormatError:
        if len(data) > MAX_LIVE_FILE:
            raise too_large() from None
        raise
    if len(data) > MAX_FRONT_MATTER // 4 and not _has_room_to_end(document):
        if len(data) > MAX_LIVE_FILE:
            raise too_large()
        if document.front_matter_size > MAX_FRONT_MATTER:
            raise front_matter_too_large(document.fence)
    return document


def _has_room_to_end(document: Document) -> bool:
    """Whether it is an entry that has ended, or a record that took over the history of a full one."""
    status, kind = ("".join(document.value_lines(key)) if key in document.blocks else "" for key in ("status", "kind"))
    return kind == "history" or re.match(rf"(?i)\W*({'|'.join(DEAD_STATUSES)})", status) is not None


def is_tag(lines: list[str]) -> bool:
    """Whether a value is typed as a tag: `status: #disproven`. Taken for a comment, it would end nothing."""
    return lines[0][:1] == "#" and re.fullmatch(r"#[\w-]+", "".join(lines)) is not None


def read_fields(document: Document) -> dict[str, Any]:
    """Every key of the front matter, converted. An error names the key and its line."""
    fields = {}
    for key, (start, stop, column) in document.blocks.items():
        try:
            if stop == start + 1 and key in _FLAT_KEYS:
                fields[key] = _line_value(key, document.lines[start][column:])
            else:
                fields[key] = _value(key, document.value_lines(key))
        except FormatError as error:
            line = document.line_of(key) + error.line - 1
            raise FormatError(error.code, f"`{key}`: {error.message}", error.hint, line) from None
    return fields


def _value(key: str, lines: list[str]) -> Any:
    if key not in KNOWN_KEYS:
        return any_value(lines)
    if key in ENDING_KEYS and is_tag(lines):
        return convert(key, lines[0][1:])
    return convert(key, nested(lines) if key in NESTED_KEYS else flat_value(lines, key in PROSE_KEYS))


@lru_cache(maxsize=4096)
def _line_value(key: str, text: str) -> Any:
    """Most lines are the same in many files, and the value of a flat key cannot be changed."""
    text = text.strip()
    if plain := _PLAIN_VALUE.fullmatch(text):
        return convert(key, plain[1] or plain[2] or plain[3].split(", "))
    return _value(key, [text])


def find_heading(document: Document) -> tuple[int, int, str] | None:
    """The first heading outside code and comments: its first line, the line after it, and its text."""
    lines = document.lines
    top = document.fence + 1
    if top < len(lines) and lines[top].startswith("# ") and (found := markdown.heading(lines[top])):
        return top, top + 1, found[1]
    for number, line, kind in markdown.classified(lines[document.fence + 1 :], document.fence + 1):
        if kind != "text":
            continue
        if found := markdown.heading(line):
            return number, number + 1, found[1]
        if line.strip() and number + 1 < len(lines) and re.fullmatch(r"={2,}|-{3,}", lines[number + 1].strip()):
            start = number
            while start > document.fence + 1 and lines[start - 1].strip()[:1].isalnum():
                start -= 1
            return start, number + 2, " ".join(map(str.strip, lines[start : number + 1]))
    return None


def first_line(document: Document) -> tuple[int, int, str] | None:
    for number in range(document.fence + 1, len(document.lines)):
        line = document.lines[number].strip()
        if line.strip("#") and not (line.startswith("<!--") and line.endswith("-->")):
            return number, number + 1, re.sub(r"^#+(?=[^\W\d])", "", line)
    return None


def _body(lines: list[str]) -> str:
    text = plain_lines("".join(lines)).rstrip()
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


def read_entry(path: str, data: bytes) -> Entry:
    """`path` is relative to the store, with forward slashes."""
    document = read_document(data)
    fields = read_fields(document)
    if document.fence < 0:
        refuse_flattened(document)
    title = fields.get("title")
    place = find_heading(document)
    if place is None or place[:2] != (document.fence + 1, document.fence + 2) or "status" not in fields:
        refuse_misplaced(document, place[:2] if place else None)
    if place is None and isinstance(title, str) and title.strip():
        place = (document.fence + 1, document.fence + 1, title)
    place = place or first_line(document)
    if place is None:
        hint = "State the fact in a heading, such as `# Invoices are due in 30 days`."
        raise FormatError("no-claim", "The entry has no claim.", hint, document.fence + 2)
    start, stop, claim = place[0], place[1], tidy(place[2])
    known = {ATTRIBUTES[key]: value for key, value in fields.items() if key in KNOWN_KEYS and value is not None}
    known.setdefault("category", plain_key(path.partition("/")[0]))
    filed = _as_filed(claim, known.get("claim_hash"))
    body = _body(document.lines[document.fence + 1 : start] + document.lines[stop:])
    extra = {key: value for key, value in fields.items() if key not in KNOWN_KEYS}
    return Entry(
        id=id_of(path),
        path=path,
        claim=filed or claim,
        body=body,
        extra=extra,
        reworded=filed is None,
        end_marks=end_marks(claim, body, extra, is_imported="origin" in known) | folder_marks(path),
        said_replaced=said_replaced(extra) if extra else (),
        said_successors=said_successors(extra) if extra else (),
        **known,
    )


def _as_filed(claim: str, hashed: str | None) -> str | None:
    """The claim as it was before any formatter ran; None if it was reworded."""
    if hashed in (None, claim_hash(claim)):
        return claim
    return next((form for form in earlier_forms(claim) if claim_hash(form) == hashed), None)


def read_record(path: str, data: bytes) -> Record:
    document = read_document(data)
    refuse_flattened(document)
    fields = {}
    for key in document.blocks:
        try:
            fields[key] = any_value(document.value_lines(key))
            if key in ("about", "follows", "recorded-at", "recorded-by"):
                fields[key] = convert("related" if key in ("about", "follows") else key, fields[key])
            elif key == "history":
                events = convert(key, fields[key]) or ()
                fields[key] = [{name: part for name, part in each._asdict().items() if part} for each in events]
        except FormatError as error:
            raise FormatError(error.code, f"`{key}`: {error.message}", error.hint, document.line_of(key)) from None
    kind, recorded_at = fields.pop("kind", None), fields.pop("recorded-at", None)
    if not kind or not isinstance(kind, str) or not recorded_at:
        hint = "Add them, or move the file to a category's folder if it is an entry."
        raise FormatError("bad-record", "A journal or inbox file needs `kind` and `recorded-at`.", hint)
    by, about, follows = fields.pop("recorded-by", None), fields.pop("about", None), fields.pop("follows", None)
    body = _body(document.lines[document.fence + 1 :])
    return Record(id_of(path), path, plain_key(kind), recorded_at, by, about or (), follows or (), fields, body)


def unreadable(path: str, data: bytes, error: FormatError) -> Unreadable:
    """What can still be told of a broken file: above all, which entries it means to replace."""
    text = plain_lines(data[: 128 << 10].replace(b"\0", b"").decode("utf-8", "replace"))
    names: list[str] = []
    # Its line, and the lines below it up to the next key, heading or fence.
    stated = r"(?im)^[^\w\n]*+supersedes\b(.*(?:\n(?![^\w\n]*+[\w -]++[:=]\s|#|---|$).*){0,200})"
    for found in re.finditer(stated, text):
        names += [name.removesuffix(".md") for name in re.findall(r"\w[\w.:+-]*", found[1])]
    if error.code == "flattened-front-matter":
        listed = re.findall(r" supersedes: \\?\[([^]\n]*)]", text)
        names += [name for each in listed for name in re.findall(r"\w[\w.:+-]*", each.replace("\\", ""))]
    return Unreadable(id_of(path), path, error.code, error.line, error.message, error.hint, tuple(dict.fromkeys(names)))


def _refuse_name(path: str) -> None:
    if path.endswith((".markdown", ".mdx", ".md.txt")):
        raise FormatError("stray-file", "This file is not read, because its name does not end in .md.", "Rename it.")
    if "onflict" in path and re.search(_SYNC_COPY, path):
        hint = "Carry over what it has that the original lacks, and delete it."
        raise FormatError("sync-conflict", "This is a copy that a file-syncing program left.", hint)
    # No act could write to such a file, so its fact could never be buried.
    if "\\" in path or (not path.isprintable() and re.search("[\0-\x1f\ud800-\udfff]", path)):
        message = "The file's name holds a backslash, a control character or bytes that are not UTF-8."
        raise FormatError("bad-name", message, "Rename it.")


def read_file(path: str, data: bytes) -> Entry | Record | Unreadable:
    try:
        _refuse_name(path)
        return read_record(path, data) if path.lower().startswith(("journal/", "inbox/")) else read_entry(path, data)
    except FormatError as error:
        return unreadable(path, data, error)
