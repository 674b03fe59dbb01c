"""A rule file as people paste and type it, made into ordinary Markdown line for line."""

from __future__ import annotations

import re
from textwrap import dedent

from strata.core.readers import blocks
from strata.core.readers.prose import word_set
from strata.core.readers.wording import CURSOR_RULE

_TAG_LINE = re.compile(r"\s*<(/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?/?>\s*")
_HTML_TAGS = word_set("""
    a br center details div hr img p picture pre source summary table tbody td th thead tr
""")
_MANAGED = re.compile(r"(?=.*\bstrata\b)(?=.*\b(?:(begin|start)|end)\b)|/strata\b", re.I | re.S)
# Longer than any fence that a rule's examples may hold.
_FENCE = "~" * 8


def tidied(lines: list[str], skipped: list[tuple[int, str]]) -> list[str]:
    """Comments and Strata's own block are blanked; typed bullets, dividers and XML sections become Markdown.

    What is left out is added to `skipped`, with its line.
    """
    lines, comments = blocks.without_comments(lines)
    lines, opened = _outdented(lines), None
    for number, text in comments:
        marker = _MANAGED.match(text)
        if marker and marker[1]:
            opened = number
        elif marker and opened is not None:
            lines[opened:number] = [""] * (number - opened)
            skipped.append((opened + 1, "a block that Strata manages"))
            opened = None
        elif text and opened is None:
            skipped.append((number + 1, "an HTML comment"))
    _fence_yaml_rules(lines)
    code = blocks.code_lines(lines)
    for number, line in enumerate(lines):
        if number in code:
            continue
        line = re.sub(r"^(\s*)[•◦▪‣–]\s+", r"\1- ", line.replace("\xa0", " "))
        line = re.sub(r"^\s*(?:<details[^>]*>\s*)?<summary>(.*)</summary>\s*$", r"###### \1", line)
        line = re.sub(r"^([=*~-])\1{2,} +(\w[^=*~]*?) +\1{3,}\s*$", r"# \2", line)
        line = re.sub(r"^(#{2,6})(?=[^\W\d])", r"\1 ", line)
        if tag := _TAG_LINE.fullmatch(line):
            # A bare `######` closes what the opening tag's heading began.
            name = "" if tag[1] else re.sub("[-_]", " ", tag[2]).capitalize()
            line = f"###### {name}" if tag[2].lower() not in _HTML_TAGS or tag[0].strip() == "</details>" else ""
        lines[number] = line
    return lines


def _outdented(lines: list[str]) -> list[str]:
    """Rules pasted from a web page are often indented from their second line on, which would make them code."""
    first = next((number for number, line in enumerate(lines) if line.strip()), len(lines))
    rest = dedent("\n".join(lines[first + 1 :])).split("\n")
    if re.match(r"[-*+] |\d+[.)] |```|~~~|.*:$", "".join(lines[first : first + 1])) or first + 1 >= len(lines):
        return list(lines)
    return [*lines[:first], lines[first].lstrip(), *rest]


def _fence_yaml_rules(lines: list[str]) -> None:
    """The YAML that Cursor's users write between `<rule>` tags is code, and its comments are no headings."""
    opened, code = None, blocks.code_lines(lines)
    for number, line in enumerate(lines):
        if line.strip() == "<rule>" and number not in code:
            opened = number
        elif line.rstrip() == "</rule>" and opened is not None:
            if _is_yaml(lines[opened + 1 : number]):
                lines[opened], lines[number] = _FENCE + CURSOR_RULE, _FENCE
            opened = None
    if opened is not None and _is_yaml(lines[opened + 1 :]):
        lines[opened] = _FENCE + CURSOR_RULE


def _is_yaml(lines: list[str]) -> bool:
    first = next((line for line in lines if line.strip() and not line.lstrip().startswith("#")), "")
    return bool(re.match(r"\s*[a-z_]+:(\s|$)", first))
