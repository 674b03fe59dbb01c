"""The `anchors:` key: one line for each anchor that held when the entry was filed or confirmed.

path src/billing/terms.py
path terms.py in src/billing/terms.py
name Queue.push() in src/queue.py
name terms.py::NET_DAYS in src/billing/terms.py
command make lint in Makefile
dependency black in pyproject.toml
value NET_DAYS = 30 in src/billing/terms.py
"""

from __future__ import annotations

from collections.abc import Iterable

from strata.core.anchors.model import Anchor, Held
from strata.core.anchors.patterns import pattern

# The whole of a key that was written when no anchor held. It keeps history from being asked about what had gone.
NONE_HELD = "none held"
_LINE = pattern(
    r"path (?P<path>\S+)(?: in (?P<at>.+))?"
    r"|(?P<kind>name|command|dependency) (?:(?P<place>\S+)::)?(?P<text>\S.*?) in (?P<files>.+)"
    r"|value (?P<name>\S+(?: version)?|.*….*) = (?P<value>.*) in (?P<sources>.+)"
)


def line_of(held: Held) -> str:
    anchor, files = held.anchor, ", ".join(held.witnesses)
    if anchor.kind == "path" and files == anchor.text:
        return f"path {files}"
    place = f"{anchor.place}::" if anchor.place else ""
    value = f" = {anchor.value}" if anchor.kind == "value" else ""
    return f"{anchor.kind} {place}{anchor.text}{value} in {files}"


def by_hand(lines: Iterable[str]) -> list[str]:
    """The lines that a person added: each is read as a code span of the text is, and history says if it held."""
    return [line for line in lines if line != NONE_HELD and not held_in(line)]


def held_in(line: str) -> Held | None:
    """None for a line of any other form, such as a name that someone wrote by hand."""
    found = _LINE.fullmatch(line.strip())
    if not found:
        return None
    witnesses = tuple((found["at"] or found["files"] or found["sources"] or found["path"]).split(", "))
    if found["path"]:
        return Held(Anchor("path", found["path"]), witnesses)
    if found["name"]:
        return Held(Anchor("value", found["name"], found["value"]), witnesses)
    return Held(Anchor(found["kind"], found["text"], place=found["place"] or ""), witnesses)
