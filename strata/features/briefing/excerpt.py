"""The start of an entry's body, as plain words on one line."""

from __future__ import annotations

import re

from strata.core.model.entry import Entry
from strata.core.text.display import command, one_line
from strata.core.text.markdown import Fences


def excerpt(entry: Entry, room: int) -> str:
    """Leaves out what costs tokens and tells a model nothing: markup, addresses, diagrams, and the claim over again."""
    if entry.category == "procedure" and (graph := re.search(r"(?im)^#+ graph\s*$", entry.body)):
        # Its stages name entries without their standing, which only `procedure next` can add.
        prose = excerpt(entry._replace(body=entry.body[: graph.start()]), room)
        return f"{prose} Steps: `{command('procedure', 'next', entry.id)}`".strip()
    text = entry.body[: room * 8 + len(entry.claim)]
    if any(mark in text for mark in ("<!--", "](", "**")):
        text = re.sub(r"(?s)<!--.*?(-->|$)|!\[[^\]\n]*\]\([^)\n]*\)|\*\*", "", text)
        text = re.sub(r"\[([^\]\n]*)\]\([^)\n]*\)", r"\1", text)
    parts: list[str] = []
    fences = Fences()
    for line in map(str.strip, text.split("\n")):
        if fences.read(line) == "fence" or not line.strip("-=|:+*#> "):
            continue
        if fences.is_open:
            parts.append(f"`{line}`")
        elif line.startswith("|"):
            parts.append(", ".join(filter(None, map(str.strip, line.split("|")))) + ";")
        elif line.startswith(("- ", "* ", "+ ")):
            if parts and not parts[-1].endswith(tuple(".:;,!?")):
                parts[-1] += ";"
            parts.append(line[2:])
        elif line.startswith("#"):
            parts.append(line.strip("#: ") + ":")
        else:
            parts.append(line.lstrip("> "))
    text = _without_claim(" ".join(" ".join(parts).split()), entry.claim)
    return "" if len(text) < 2 * len(entry.claim) and _words(text) <= _words(entry.claim) else one_line(text, room)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _without_claim(text: str, claim: str) -> str:
    """An imported claim is often a title, a colon and one sentence of the body."""
    if claim.endswith("…") and text.startswith(start := claim.rstrip(" …")):
        return text[len(start) :].lstrip(" ,;")  # The claim was cut, and the detail goes on from there.
    for said in (claim, claim.partition(": ")[2]):
        said = said.rstrip(". ")
        before, found, after = (
            text.partition(said) if len(said) > 20 or said == text.rstrip(". ") != "" else ("", "", "")
        )
        if found and after[:1] in ("", ".") and before.rstrip()[-1:] in ("", ".", ":"):
            rest = f"{before}{after.lstrip('. ')}"
            return "" if rest.rstrip().endswith(":") and not after.strip(". ") and " " not in rest.strip() else rest
    return text
