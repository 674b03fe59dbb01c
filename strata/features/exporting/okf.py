"""A bundle in the Open Knowledge Format 0.3. What OKF has no key for goes under `x-strata-`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any
from urllib.parse import quote

from strata.core.format.writer import heading, key_lines
from strata.core.format.writer import inline as yaml_value
from strata.core.model.doubt import Doubt
from strata.core.model.entry import Entry, alternatives
from strata.core.rules.timeline import start
from strata.core.text import secrets
from strata.features.exporting.markup import inline, shown
from strata.features.exporting.pages import Pages, body_of
from strata.features.exporting.standing import Standings
from strata.features.exporting.wiki import sections

_ACTOR = "process:strata"
_AS_THEY_ARE = (
    *("source", "valid-until", "recorded-at", "recorded-by", "core", "applies-to", "confidence", "split", "evidence"),
    *("aliases", "verified-at", "review-by", "probes"),
)
# An entry's own key of such a name would change what the concept means to an OKF reader.
_OKF_KEYS = frozenset(
    ("type", "title", "description", "resource", "tags", "sources", "usage-window", "generated", "verified")
) | frozenset(("stale-after", "okf-version", "runtime", "parameters", "computation", "executor", "attester"))
_INDEX_HEADER = '---\nokf_version: "0.3"\ndescription: Facts exported from a Strata store.\n---\n'


def okf(standings: Standings) -> dict[str, str]:
    """Text by path."""
    pages = Pages(standings)
    files = {pages.paths[entry.key]: _concept(pages, entry) for entry in standings.entries}
    return files | {"index.md": "\n".join((_INDEX_HEADER, *_index(pages))), "log.md": "\n".join(_log(pages))}


def _status(standings: Standings, entry: Entry) -> str:
    standing = standings.view.standing(entry)
    if standing == "dead":
        return "deprecated"
    return "stable" if standing == "live" and standings.status(entry) != "open" else "draft"


def _description(standings: Standings, entry: Entry) -> str | None:
    """Searches and previews show this, and may not show the status."""
    standing = standings.view.standing(entry)
    if standing == "dead":
        return f"{standings.label(entry)}: {standings.reason(entry)}"
    if standing == "doubt":
        return f"IN DOUBT: {'; '.join(standings.doubts(entry)[:3])}"
    return f"NOT YET: it holds {standings.period(entry)}" if standing == "upcoming" else None


def _concept(pages: Pages, entry: Entry) -> str:
    standings, view = pages.standings, pages.view

    def paths(names: Iterable[str]) -> list[str]:
        found = ((name, view.entry(name)) for name in names)
        return [f"/{quote(pages.paths[e.key])}" if e and e.key in pages.paths else name for name, e in found]

    def surviving(name: str) -> str:
        """OKF knows no merge, so a premise that was folded into another is named by that other."""
        return found.id if (found := view.survivor(name)) else name

    is_dead = view.phase(entry) == "dead"
    ends = [end for end in view.onward(entry.key) if end.key in pages.paths]
    limits = [day for day in (entry.review_by, view.end(entry)) if day]
    header: dict[str, Any] = {
        "type": entry.category.replace("-", " ").title(),
        "title": entry.claim,
        "description": shown(_description(standings, entry) or "", 600),
        "tags": entry.topics,
        "status": _status(standings, entry),
        "superseded_by": paths([ends[0].id])[0] if is_dead and ends else None,
        "stale_after": None if is_dead else min(limits, default=None),
        "sources": [{"resource": each} for each in dict.fromkeys((entry.source, *entry.evidence)) if each],
        "generated": entry.recorded_at and {"by": _ACTOR, "at": entry.recorded_at},
        "verified": [{"by": _ACTOR, "at": entry.verified_at}] if entry.verified_at else None,
    }
    merged = [entry.merged_into] if entry.merged_into else []
    ours = {
        "id": entry.id,
        "category": entry.category,
        "status": standings.status(entry),
        "standing": view.standing(entry),
        "valid-from": start(entry),
        **{key: entry.field(key) for key in _AS_THEY_ARE},
        "valid-until": view.end(entry),
        "reason": view.reason(entry) if is_dead else entry.reason,
        "supersedes": paths(view.predecessor_ids(entry.key)),
        "superseded-by": paths([*(each.id for each in view.successors(entry.key)), *merged]),
        "depends-on": [" or ".join(paths(map(surviving, alternatives(p)))) for p in entry.depends_on],
        "related": paths(entry.related),
        "doubts": standings.doubts(entry),
        "unsettled": any(_is_lost_in_okf(pages, doubt) for doubt in view.doubts(entry)),
        "extra": {key: value for key, value in entry.extra.items() if _clashes(key)},
    }
    header |= {f"x-strata-{key}": value for key, value in ours.items()}
    header |= {key: value for key, value in entry.extra.items() if not _clashes(key) and key != "origin-hash"}
    lines = [
        line
        for key, value in header.items()
        if value
        for line in key_lines(yaml_value(key), secrets.masked(value, likely=False))
    ]
    text = "\n\n".join(filter(None, (heading(inline(entry.claim)), body_of(entry))))
    return "\n".join(("---", *lines, "---", "", text, ""))


def _is_lost_in_okf(pages: Pages, doubt: Doubt) -> bool:
    """Whether the links in a bundle are too little for an importer to find this doubt again."""
    is_outside = pages.view.resolve(doubt.chain[0]) not in pages.paths
    return is_outside or doubt.kind not in ("premise", "contradiction")


def _clashes(key: str) -> bool:
    return key in _OKF_KEYS or key.startswith("x-strata")


def _index(pages: Pages) -> Iterator[str]:
    for title, entries in sections(pages.standings):
        yield from (heading(title), "")
        for entry in entries:
            note = _description(pages.standings, entry) or pages.standings.label(entry)
            yield f"* [{inline(entry.claim, 300)}]({pages.address(entry)}) - {inline(note, 300)}"
        yield ""


def _log(pages: Pages) -> Iterator[str]:
    yield from ("# Log", "")
    for day, happenings in groupby(reversed(pages.happenings()), lambda each: each.at[:10]):
        yield from (f"## {day}", "")
        for each in happenings:
            ended = each.status not in (None, "settled", "assumed", "open")
            word = "Creation" if each.act == "file" else "Deprecation" if ended else "Update"
            note = f" (note: {inline(each.note, 300)})" if each.note else ""
            yield f"* **{word}**: {pages.mention(each.entry)}{note}"
        yield ""
