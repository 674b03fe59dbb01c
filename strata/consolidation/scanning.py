"""Lines of any text that restate a dead claim."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from strata.acts.guard import epitaph
from strata.claims import ClaimIndex, Mention
from strata.model.entry import Entry
from strata.rules.view import View
from strata.text.decoding import plain_lines

_OPENS = re.compile(r"#+ Strata briefing$|<!--\s*(?:strata\W+(?:begin|start)|(?:begin|start)\W+strata)", re.I)
_CLOSES = re.compile(r"End of Strata briefing\.$|<!--\s*(?:strata\W+end|end\W+strata|/strata)", re.I)


class _Hit(NamedTuple):
    path: str
    mention: Mention
    dead: Entry


def scan(view: View, texts: Sequence[tuple[str, str]]) -> list[dict[str, Any]]:
    """`texts` are (name, text). An entry that was merged has no headstone: the one it was merged into speaks for it."""
    dead = ClaimIndex((e.key, e.claim) for e in view.entries() if view.phase(e) == "dead" and not e.merged_into)
    hits = []
    for path, text in texts:
        lines = plain_lines(text).split("\n")
        own = _own_lines(lines)
        for mention in dead.mentions(text):
            entry = view.require(mention.key)
            if not _is_headstone(view, entry, lines[mention.line - 1], mention.line in own):
                hits.append(_Hit(path, mention, entry))
    return [
        {
            "path": hit.path,
            "line": hit.mention.line,
            "text": hit.mention.text,
            "id": hit.dead.id,
            "headstone": epitaph(view, hit.dead),
            "entry": view.fact(hit.dead).to_dict(),
        }
        for hit in _without_live(view, hits)
    ]


def _own_lines(lines: Sequence[str]) -> set[int]:
    """The lines of Strata's briefings and managed blocks. One that is never closed hides nothing."""
    own: set[int] = set()
    opened = None
    for number, line in enumerate(lines, 1):
        line = line.lstrip("> \t\ufeff").rstrip()
        if _OPENS.match(line):
            opened = number
        elif opened and _CLOSES.match(line):
            own.update(range(opened, number + 1))
            opened = None
    return own


def _is_headstone(view: View, dead: Entry, line: str, own: bool) -> bool:
    if f"{dead.id} [DEAD" in line or f"{dead.id} ({view.fate(dead)}" in line:
        return True
    # A briefing that was pasted while the entry lived still shows it as a fact, which is just what a scan is for.
    return own and f"{dead.id} [" not in line


def _without_live(view: View, hits: list[_Hit]) -> list[_Hit]:
    """Pass a claim that a live entry states too, and a sentence that states a live claim which contains the dead one."""
    if not hits:
        return []
    live = ClaimIndex((entry.key, entry.claim) for entry in view.entries() if view.phase(entry) != "dead")
    hits = [hit for hit in hits if not live.restated(hit.dead.claim)]
    stated: dict[int, list[str]] = {}
    for mention in live.mentions("\n\n".join(hit.mention.text for hit in hits)):
        stated.setdefault(mention.line // 2, []).append(view.require(mention.key).claim)
    return [
        hit
        for number, hit in enumerate(hits)
        if number not in stated or not ClaimIndex([("", hit.dead.claim)]).mentions("\n\n".join(stated[number]))
    ]
