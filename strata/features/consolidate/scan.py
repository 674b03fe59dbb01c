"""Lines of any text that restate a dead claim."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from strata.core.claims import ClaimIndex, Mention
from strata.core.model.entry import Entry
from strata.core.rules.headstones import epitaph, fate, has_headstone
from strata.core.rules.view import View
from strata.core.text.decoding import plain_lines
from strata.features.consolidate.results import Match

_OPENS = re.compile(r"#+ Strata briefing$|<!--\s*(?:strata\W+(?:begin|start)|(?:begin|start)\W+strata)", re.I)
_CLOSES = re.compile(r"End of Strata briefing\.$|<!--\s*(?:strata\W+end|end\W+strata|/strata)", re.I)
_LIVE_CARD = re.compile(r"[>\s]*- ([^\[]+) \[(?!DEAD)[^\]]*\] (.*)")


class _Hit(NamedTuple):
    path: str
    mention: Mention
    dead: Entry


def scan(view: View, texts: Sequence[tuple[str, str]]) -> list[Match]:
    """`texts` are (name, text)."""
    dead = ClaimIndex((e.key, e.claim) for e in view.entries() if _is_sought(view, e))
    hits = [_Hit(path, each, view.require(each.key)) for path, text in texts for each in _mentions(view, dead, text)]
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


def _mentions(view: View, dead: ClaimIndex, text: str) -> list[Mention]:
    lines = plain_lines(text).split("\n")
    own = _own_lines(lines)
    found = [
        mention
        for mention in dead.mentions(text)
        if mention.line not in own and not _is_headstone(view, view.require(mention.key), lines[mention.line - 1])
    ]
    # A briefing that was pasted while an entry lived still shows it as a fact, which is just what a scan is for.
    for number in own:
        card = _LIVE_CARD.match(lines[number - 1])
        if card and (entry := view.entry(card[1])) and _is_sought(view, entry):
            found.append(Mention(entry.key, number, card[2]))
    return sorted(found, key=lambda mention: (mention.line, mention.key))


def _is_sought(view: View, entry: Entry) -> bool:
    return has_headstone(view, entry) and not entry.merged_into


def _is_headstone(view: View, dead: Entry, line: str) -> bool:
    """As a listing or a refusal prints it."""
    return f"{dead.id} [DEAD" in line or f"{dead.id} ({fate(view, dead)}" in line


def _without_live(view: View, hits: list[_Hit]) -> list[_Hit]:
    """Pass a claim that a live entry states too, and a sentence whose live claim contains the dead one."""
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
