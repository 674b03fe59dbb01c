"""Values as people type them. YAML would cut `PR #12` and refuse `Fix: the bug`; here both are text."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from strata.core.format.document import is_block_scalar
from strata.core.model.errors import FormatError

_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(\s+#.*)?""")
# A quote opens only where an item does.
_QUOTED_ITEM = r"""(?:^|([,\[]))\s*+(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+')"""
_NUMBER = re.compile(r"\s*#\d")
_ITEM = re.compile(r"[ \t\xa0]*[-*](?:[ \t\xa0]+(.*)|$)")


def split_comment(text: str, prose: bool) -> tuple[str, str]:
    """A value and the comment after it, with the space before the `#`.

    In prose only `# word` opens a comment: `PR #12`, `PR # 12`, `"Fix it" #12` and `#billing` are part of the text.
    """
    if "#" not in text:
        return text, ""
    closed = _QUOTED.fullmatch(text) or (text[0] in "[{" and re.fullmatch(r"(.*?[\]}])(\s+#[^\]}\"']*)?", text))
    if closed and not (prose and _NUMBER.match(closed[2] or "")):
        return closed[1], closed[2] or ""
    found = re.search(r"(?<!\S)#+(?:\s+[^\d\s]|$)" if prose else r"(?<!\S)#", text)
    value = text[: found.start()].rstrip() if found else text
    return value, text[len(value) :]


def scalar(text: str, prose: bool = True) -> str:
    """One value on one line, without its quotes and comment."""
    text = split_comment(text, prose)[0]
    if text[:1] in ('"', "'") and (quoted := _QUOTED.fullmatch(text)) and not quoted[2]:
        if text[0] == "'":
            return text[1:-1].replace("''", "'")
        return _unescaped(text) if "\\" in text else text[1:-1]
    if text[:1] == "*" and re.fullmatch(r"\*[\w-]+", text):
        from strata.core.format.yaml_values import alias_error

        raise alias_error(1)
    return "" if text in ("~", "null") else text


def _unescaped(quoted: str) -> str:
    try:
        return str(nested([quoted]))
    except FormatError:
        import json

        # JSON writes an emoji as two escapes, which YAML refuses.
        with suppress(ValueError):
            return str(json.loads(quoted).encode().decode())
        return quoted[1:-1]  # A Windows path or a regular expression, typed without doubling its backslashes.


def nested(lines: list[str]) -> Any:
    from strata.core.format.yaml_values import load_value

    return load_value(lines)


def split_commas(text: str, *, flow: bool = False) -> list[str]:
    """The items of `a, "b, c", [[d]], *.{ts,tsx}`, still in their quotes. In a `flow` list, as in YAML, `(` is text."""
    if not any(mark in text for mark in "\"'[{("):
        return [item.strip() for item in text.split(",")]
    items: list[str] = []
    depth = start = 0
    for found in re.finditer(_QUOTED_ITEM + (r"|[\[\]{},]" if flow else r"|[\[\]{}(),]"), text):
        mark = found[1] or found.group()
        depth = max(0, depth + (mark in ("[", "{", "(")) - (mark in ("]", "}", ")")))
        if mark == "," and not depth:
            items.append(text[start : found.start()].strip())
            start = found.start() + 1
    return [*items, text[start:].strip()]


def is_flow_list(text: str) -> bool:
    """`[a, b]` and `[[[a]], [[b]]]` are lists; `[[a]]`, `[[a]], [[b]]` and `[draft] notes [1]` are not."""
    if text[:1] != "[" or text[-1] != "]":
        return False
    if text[:2] == "[[" and text[:3] != "[[[":
        return False
    inner = re.sub(_QUOTED_ITEM, r"\1", text[1:-1]) if "]" in text[:-1] else ""
    return "]" not in inner or -1 < inner.find("[") < inner.find("]")


def item_text(line: str) -> str | None:
    """What follows the dash of a list item's line."""
    found = _ITEM.fullmatch(line.rstrip("\r\n"))
    return (found[1] or "").strip() if found else None


def flat_value(lines: list[str], prose: bool) -> str | list[str]:
    """The value of a key that holds text or a list of texts."""
    text = split_comment(lines[0], prose)[0]
    if text[:1] in ("|", ">", "&", "!") and (is_block_scalar(text) or re.fullmatch(r"(&|!!)[\w/-]+( .*)?", text)):
        return _flat(nested(lines))
    if len(lines) > 1:
        rest = [line.strip() for line in lines[1:] if line.strip() and not line.lstrip().startswith("#")]
        lead = text or (rest[0] if rest else "")
        if not text and item_text(lead) is not None:
            return _items(lines, prose)
        unclosed = lead[:1] in ('"', "'") and not _QUOTED.fullmatch(lead)
        if unclosed or any(map(_is_key, rest)) or (not text and is_block_scalar(lead)):
            return _flat(nested(lines))
        if lead and lead[0] in "[\"'" and any(mark in line for line in lines for mark in "\"'"):
            with suppress(FormatError):
                return _flat(nested(lines))
        text = _folded(text, lines[1:], prose)
    if is_flow_list(text):
        _refuse_depth(text)
        return [item for item in (scalar(part) for part in split_commas(text[1:-1], flow=True)) if item]
    if text[:1] == "[" and "]" not in text:
        _refuse_depth(text)
        raise FormatError("bad-yaml", "The list is never closed.", "Add the missing ], or put the text in quotes.")
    return scalar(text, prose)


def _is_key(content: str) -> bool:
    return re.match(r"(?i)(?:- )?(?:[\w-]++|valid (?:from|until)|superseded by):(\s|$)", content) is not None


def _folded(first: str, lines: list[str], prose: bool) -> str:
    """Text that runs over several lines, joined as YAML joins it: a blank line is a line break."""
    parts, breaks, listed = [first], 0, first[:1] == "["
    for line in map(str.strip, lines):
        if not line:
            breaks += 1
        elif line[0] != "#" or (prose and _NUMBER.match(line)):
            listed = listed or (parts == [""] and line[0] == "[")
            parts += ["\n" * breaks if breaks and not listed else " ", split_comment(line, prose)[0]]
            breaks = 0
    return "".join(parts).strip()


def _items(lines: list[str], prose: bool) -> list[str]:
    """A list with a dash before each item. Each is read as a value is, so a wrapped `PR #12` is whole here too."""
    items: list[list[str]] = []
    margin = 0
    for line in lines[1:]:
        text, indent = item_text(line), len(line[: len(line) - len(line.lstrip())].expandtabs(4))
        above = items[-1][0] if items else ""
        holds_dashes = is_block_scalar(above) or (above[:1] in ('"', "'") and not _QUOTED.fullmatch(above))
        wraps = prose and " " in above and indent == margin + 2
        if text is not None and (indent <= margin or not (holds_dashes or wraps)):
            items.append([text])
            margin = indent
        elif items and (indent > margin or not line.strip()):
            items[-1].append(line[margin:] if line[:margin].strip(" ") == "" else line)
        elif line.strip()[:1] not in ("", "#"):
            return _listed(_flat(nested(lines)))
    texts = (scalar(item[0], prose) if _is_single(item) else flat_value(item, prose) for item in items)
    return [text for each in texts for text in _listed(each) if text]


def _is_single(item: list[str]) -> bool:
    return not any(map(str.strip, item[1:])) and not item[0].startswith("!!") and not is_block_scalar(item[0])


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _refuse_depth(text: str) -> None:
    if text.count("[") > 20 and re.search(r"(\[\s*){21}", text):
        nested([text])


def _flat(value: Any) -> str | list[str]:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return value
    raise FormatError("bad-value", "The value must be text or a list.", "Check the indentation, or put it in quotes.")


def any_value(lines: list[str]) -> Any:
    """The value of a key that may hold anything. What is not YAML is kept as the text that it is."""
    first = split_comment(lines[0], True)[0]
    if first and first[0] not in "[{&|>" and not first.startswith("!!"):
        if len(lines) == 1:
            return scalar(first)
        if first[0] not in "\"'":
            return _folded(first, lines[1:], True)
    try:
        value = nested(lines)
    except FormatError as error:
        # An unclosed bracket or quote may have swallowed the lines after it, so only single lines are let through.
        if error.code != "bad-yaml" or (len(lines) > 1 and first[:1] in "[{\"'|>"):
            raise
        return " ".join(line.strip() for line in [first, *lines[1:]])
    if first[:2] == "[[" and len(lines) == 1 and re.fullmatch(r"\[\[[^\[\],]*\]\]", first):
        return first
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        with suppress(FormatError):
            # Tags, one to a line, which YAML takes for comments.
            if any((item_text(line) or "")[:1] == "#" for line in lines[1:]):
                return flat_value(lines, True)
    return value
