"""Values as people type them. YAML would cut `PR #12` and refuse `Fix: the bug`; here both are text."""

from __future__ import annotations

import re
from typing import Any

from strata.model.errors import FormatError

_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(\s+#.*)?""")
_ITEM = re.compile(r"[ \t\xa0]*[-*](?:[ \t\xa0]+(.*)|$)")


def split_comment(text: str, prose: bool) -> tuple[str, str]:
    """A value and the comment after it, with the space before the `#`.

    In prose only `# word` opens a comment: `PR #12`, `PR # 12` and `#billing` are part of the text.
    """
    if "#" not in text:
        return text, ""
    if quoted := _QUOTED.fullmatch(text):
        return quoted[1], quoted[2] or ""
    if text[0] in "[{" and (closed := re.fullmatch(r"(.*?[\]}])(\s+#[^\]}\"']*)?", text)):
        return closed[1], closed[2] or ""
    found = re.search(r"(?<!\S)#+(?:\s+[^\d\s]|$)" if prose else r"(?<!\S)#", text)
    value = text[: found.start()].rstrip() if found else text
    return value, text[len(value) :]


def scalar(text: str, prose: bool = True) -> str:
    """One value on one line, without its quotes and comment."""
    text = split_comment(text, prose)[0]
    if text[:1] in ('"', "'") and _QUOTED.fullmatch(text):
        if text[0] == "'":
            return text[1:-1].replace("''", "'")
        return _unescaped(text) if "\\" in text else text[1:-1]
    if text[:1] == "*" and re.fullmatch(r"\*[\w-]+", text):
        from strata.format.yaml_values import alias_error

        raise alias_error(1)
    return "" if text in ("~", "null") else text


def _unescaped(quoted: str) -> str:
    try:
        return str(nested([quoted]))
    except FormatError:
        return quoted[1:-1]  # A Windows path or a regular expression, typed without doubling its backslashes.


def nested(lines: list[str]) -> Any:
    from strata.format.yaml_values import load_value

    return load_value(lines)


def split_commas(text: str) -> list[str]:
    """The items of `a, "b, c", [[d]], *.{ts,tsx}`, still in their quotes."""
    if not any(mark in text for mark in "\"'[{("):
        return [item.strip() for item in text.split(",")]
    items: list[str] = []
    depth = start = 0
    for found in re.finditer(r"""(?<![^\s,\[])(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')|[\[\]{}(),]""", text):
        mark = found.group()
        depth = max(0, depth + (mark in ("[", "{", "(")) - (mark in ("]", "}", ")")))
        if mark == "," and not depth:
            items.append(text[start : found.start()].strip())
            start = found.end()
    return [*items, text[start:].strip()]


def is_flow_list(text: str) -> bool:
    """`[a, b]` and `[[[a]], [[b]]]` are lists; `[[a]]`, `[[a]], [[b]]` and `[draft] notes [1]` are not."""
    if text[:1] != "[" or text[-1] != "]":
        return False
    if text[:2] == "[[" and text[:3] != "[[[":
        return False
    inner = re.sub(r"""(?<![^\s,\[])(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')""", "", text[1:-1]) if "]" in text[:-1] else ""
    return "]" not in inner or -1 < inner.find("[") < inner.find("]")


def item_text(line: str) -> str | None:
    """What follows the dash of a list item's line."""
    found = _ITEM.fullmatch(line.rstrip("\r\n"))
    return (found[1] or "").strip() if found else None


def flat_value(lines: list[str], prose: bool) -> str | list[str]:
    """The value of a key that holds text or a list of texts."""
    first = split_comment(lines[0], prose)[0]
    if first[:1] in ("|", ">", "&") and re.fullmatch(r"[|>][-+\d]{0,2}|&[\w-]+( .*)?", first):
        return _flat(nested(lines))
    rest = [line.strip() for line in lines[1:] if line.strip() and not line.lstrip().startswith("#")]
    if rest and not first and item_text(rest[0]) is not None:
        return _items(lines, rest, prose)
    if rest and not first and re.match(r"[\w-]+:(\s|$)", rest[0]):
        return _flat(nested(lines))
    if rest and (first or rest[0])[0] in "\"'":
        return _flat(nested(lines))
    text = " ".join([first, *(split_comment(line, prose)[0] for line in rest)]).strip() if rest else first
    if is_flow_list(text):
        _refuse_depth(text)
        return [item for item in (scalar(part) for part in split_commas(text[1:-1])) if item]
    if text[:1] == "[" and "]" not in text:
        _refuse_depth(text)
        raise FormatError("bad-yaml", "The list is never closed.", "Add the missing ], or put the text in quotes.")
    return scalar(text, prose)


def _items(lines: list[str], rest: list[str], prose: bool) -> list[str]:
    texts = [item_text(line) for line in rest]
    if any(text is None or text[:1] in ("|", ">") for text in texts):
        return list(_flat(nested(lines)))
    return [item for item in (scalar(text or "", prose) for text in texts) if item]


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
    if len(lines) == 1 and first[:1] not in ("[", "{", "&", "|", ">"):
        return scalar(first)
    try:
        value = nested(lines)
    except FormatError as error:
        # An unclosed bracket or quote may have swallowed the lines after it, so only single lines are let through.
        if error.code != "bad-yaml" or (len(lines) > 1 and first[:1] in "[{\"'|>"):
            raise
        return " ".join(line.strip() for line in [first, *lines[1:]])
    if first[:2] == "[[" and len(lines) == 1 and re.fullmatch(r"\[\[[^\[\],]*\]\]", first):
        return first
    cut = "#" in "".join(lines) and isinstance(value, list) and all(isinstance(item, str) for item in value)
    return flat_value(lines, True) if cut else value
