"""Keys that stand outside the front matter. Taken for prose, `status: disproven` would leave a dead fact live."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata.core.format.document import Document, is_fence, key_name
from strata.core.model.entry import ATTRIBUTES
from strata.core.model.errors import FormatError
from strata.core.text.markdown import Fences

# As YAML, TOML and JSON have it, and as Markdown does: in bold, in a list, in a table or as a heading.
_STATED = (
    r"(?i)[\W_]*+(category|status|valid[-_ ]?(?:from|until)|supersedes|superseded[-_ ]?by)"
    r"""[\s*_`"']*+(?:[:：=|]++[\W_]*+(.*)|$)"""
)
_DEAD = (
    r"(?i)[\W_]*+(?:super[sc]eded|retired|disprove[nd]|rejected|deprecated|obsolete)"
    r"(?:\s*+(?:[^\w\s]|_|$)| (?:by|on|in|as|since)\b)"
)


def refuse_flattened(document: Document) -> None:
    """A formatter that knows no front matter makes its first fence a rule, and its keys a heading or a paragraph."""
    lines = (line.strip() for line in document.lines[:6] if document.fence < 0 and line.strip())
    first, second = next(lines, ""), next(lines, "")
    is_ruled = re.fullmatch(r"(?:[_*] ?){3,}", first) is not None
    keys = re.findall(r"(?:^|\s)([a-z-]+): ", second if is_ruled else first if first.startswith("## ") else "")
    if len(ATTRIBUTES.keys() & keys) >= (1 if is_ruled else 3):
        message = "A Markdown formatter has turned the front matter into text."
        hint = "Restore the file from Git. With mdformat, install mdformat-frontmatter, or exclude the store."
        raise FormatError("flattened-front-matter", message, hint)


def refuse_misplaced(document: Document, heading: tuple[int, int] | None) -> None:
    """`heading` gives the lines of the claim's heading. Below it, a file that has a `status` may say what it likes."""
    lines, first = document.lines, document.fence + 1
    while first < len(lines) and not lines[first].strip():
        first += 1
    top = first + 1 if heading is None else heading[0] if heading[1] == heading[0] + 1 else heading[1]
    stop = top if "status" in document.blocks and heading is not None else len(lines)
    for number, key, value in _statements(lines, first, top, stop):
        keyed = bool(value) and lines[number].lstrip()[0].isalpha()
        fenced = any(map(is_fence, lines[max(first, number - 20) : number + 20]))
        if "status" in document.blocks:
            meant = keyed and (number < top or (fenced and is_fence(lines[first])))
        else:
            meant = _ends_a_fact(key, value) or (keyed and (number < top or (fenced and document.fence < 0)))
        if meant:
            hint = "Put the keys at the very top of the file, between two lines with only ---."
            raise FormatError("misplaced-front-matter", f"`{key}` stands outside the front matter.", hint, number + 1)


def _ends_a_fact(key: str, value: str) -> bool:
    if key == "status":
        return re.match(_DEAD, value) is not None
    return key in ("valid-until", "supersedes", "superseded-by") and value.lower() not in ("", "none", "n/a")


def _statements(lines: list[str], first: int, top: int, stop: int) -> Iterator[tuple[int, str, str]]:
    """Each line that gives a key a value. Code is passed over, unless it opens before line `top`."""
    fences, in_code = Fences(), False
    for number in range(first, stop):
        line = lines[number].strip()
        if fences.read(line) == "fence":
            in_code = fences.is_open and number >= top
        elif not in_code and (found := re.match(_STATED, line)):
            below = (text.strip() for text in lines[number + 1 : number + 4] if text.strip())
            yield number, key_name(found[1]), found[2] or next(below, "")
