"""The values that a sentence states: of a named setting, of a version, or of a setting that it only describes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from strata.core.anchors.literals import NUMBER, UNIT
from strata.core.anchors.model import Anchor
from strata.core.anchors.passages import Passage
from strata.core.anchors.patterns import pattern
from strata.core.anchors.shapes import path_anchor
from strata.core.anchors.words import stems

_SETTING = r"(?:--)?[A-Za-z_][\w.-]*"
_QUANTITY = pattern(rf"(?<![\w.#§/:-]){NUMBER}(?:[ -]?{UNIT})?(?![\w/]|[.:-]\d)")
_ASSIGNMENT = pattern(
    rf"(?:const |let |export )?(?P<name>{_SETTING})(?:: [\w\[\]]+(?= =))?\s*[=:]\s*(?P<value>[^\s=]+|\"[^\"]*\")"
)
_NAMED = pattern(rf"(?:(?P<place>[^\s:]+)::?)?(?P<name>{_SETTING})(?:\(\))?")
_BARE_SETTING = pattern(r"(?<![\w/.-])[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+(?![\w/])")
_COPULA = pattern(
    r"(?:\W*(?:in|from)\s+`§+`\)?)?[\s*]*(?:\w+\s+)?"
    r"(?:is|are|=|:|\(|\||of|equals|stays|remains)[\s*]*(?:(?:set to|now|currently|still|always|fixed at)\s+)?[\s*]*"
    r"|[^`]{0,120}?\b[Dd]efault(?:s to|s|\s+is|\s+of|\s+value)?[\s:=*]*"
)
_WORD_VALUE = pattern(r"""(?:[Tt]rue|[Ff]alse)\b|"[^"\n]{1,80}"|'[^'\n]{1,80}'""")
_INSTRUCTION = pattern(r"\b(?:set(?:ting)?|pass(?:ing)?|export|when|with|override|try|use)\s+\W*$", re.I)
_VERSION = pattern(
    r"(?<![\w/.-])`?(?P<name>[A-Za-z][\w.-]*[A-Za-z])`?\**(?: version)?:?\**\s*(?:\(|is )?(?:v|>=|≥|\^|==)?\s?"
    r"(?<![\w.-](?<!v))(?:`|\*\*)?(?P<version>\d+(?:\.\d+){0,2})(?![\w%/]|\.\d|-\D)"
)
_OWN_VERSION = pattern(
    r"(?i)(?:^\W*|\bthe )(?:current|package|app|application) (?:version|release)(?: is)?"
    r"[\s*:`]+v?(\d+\.\d+\.\d+)(?![\w-])"
)
# A bare label may be the document's or an API's, and those share a first or a round version with the project by chance.
_VERSION_LABEL = pattern(
    r"(?im)^\W*(?:[\w-]+ )?version\**:[\s*`]+v?(?!\d+\.0\.0|0\.1\.0|0\.0\.1\b)(\d+\.\d+\.\d+)(?![\w-])"
)
_FIRST_WORD = pattern(r"\b([A-Z][A-Za-z]+) $")
_REFERENCE = pattern(
    r"\b(?:step|phase|section|rule|item|line|issue|pr|adr|rfc|level|layer|tier|stage|part|option|table|case)s?\W*$",
    re.I,
)
_WINDOW = 6


class Found(NamedTuple):
    """An anchor at a place in a passage. One that is not `firm` is not asserted, whatever the words around it."""

    anchor: Anchor
    start: int
    end: int
    firm: bool = True
    is_link: bool = False


def stated_values(passage: Passage, masked: str, spans: list[re.Match[str]]) -> Iterator[Found]:
    """`masked` is the passage without its code spans and links."""
    text = passage.text
    paths = [path.text for span in spans if (path := path_anchor(span[2]))]
    place = paths[0] if len(paths) == 1 else ""
    names = [(_NAMED.fullmatch(span[2]), span) for span in spans if not path_anchor(span[2])]
    names += [(_NAMED.fullmatch(bare[0]), bare) for bare in _BARE_SETTING.finditer(masked if "_" in masked else "")]
    taken = set()
    for named, where in names:
        firm = not _INSTRUCTION.search(masked, 0, where.start())
        if named and (literal := _value_after(passage, masked, spans, where.end())):
            taken.add(literal[1])
            yield Found(Anchor("value", named["name"], literal[0], named["place"] or place), *where.span(), firm)
        elif not named and (given := _ASSIGNMENT.fullmatch(where[2])):
            yield Found(Anchor("value", given["name"], given["value"], place), *where.span(), firm)
    if not re.search(r"\d", text):
        return
    for version in _VERSION.finditer(text):
        if stems(version["name"]) or version["name"] == "Go":
            anchor = Anchor("value", f"{version['name']} version", version["version"])
            yield Found(anchor, *version.span(), firm=not _REFERENCE.match(version["name"]))
        # "Spring Boot 3.5" is `spring-boot` in a manifest.
        if version["name"][0].isupper() and (first := _FIRST_WORD.search(text, 0, version.start())):
            anchor = Anchor("value", f"{first[1]}-{version['name']} version", version["version"])
            yield Found(anchor, first.start(), version.end())
    for own in (*_OWN_VERSION.finditer(text), *_VERSION_LABEL.finditer(text)):
        yield Found(Anchor("value", "project version", own[1]), *own.span())
    numbers = [(found[0], *found.span()) for found in _QUANTITY.finditer(masked)]
    numbers += [(span[2], *span.span()) for span in spans if _QUANTITY.fullmatch(span[2])]
    for number, start, end in numbers:
        is_free = start not in taken and number not in ("0", "1", "2") and not _REFERENCE.search(masked, 0, start)
        is_listed = re.match(r", \d", masked[end:]) or re.search(r"\d, $", masked[max(start - 3, 0) : start])
        if is_free and not is_listed and (words := _words_near(text, start, end)):
            yield Found(Anchor("value", "", number, place, words), start, end)


def _value_after(passage: Passage, masked: str, spans: list[re.Match[str]], at: int) -> tuple[str, int] | None:
    starts = {
        span.start(): span[2] for span in spans if span.start() >= at and (" " not in span[2] or span[2][0] in "\"'")
    }
    for kind in (_QUANTITY, _WORD_VALUE):
        starts |= {found.start(): found[0] for found in kind.finditer(masked, at)}
    column = _default_column(passage)
    for start in sorted(starts)[:4]:
        in_column = masked.count("|", 0, start) == column and masked[:start].rstrip().endswith("|")
        if in_column or _COPULA.fullmatch(masked, at, start):
            return starts[start], start
    return None


def _default_column(passage: Passage) -> int | None:
    head = passage.leads[-1].split("|") if passage.leads and passage.text.lstrip().startswith("|") else []
    return next((n for n, cell in enumerate(head) if re.search(r"(?i)default|value", cell)), None)


def _words_near(text: str, start: int, end: int) -> tuple[str, ...]:
    """The words of the number's own clause: those beyond another number describe that one."""
    before = re.split(r"\d[\d.]*\S*\s+\S+|;", text[:start])[-1]
    after = re.split(r"\d|[;,+]|\b(?:and|with|or)\b", text[end:])[0]
    return tuple(dict.fromkeys([*stems(before)[-_WINDOW:], *stems(after)[: _WINDOW // 2]]))
