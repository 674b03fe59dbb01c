"""Every file of a site, and the text of each."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, TypedDict

from jinja2 import Environment
from markupsafe import Markup

from strata.core.model.entry import Entry, key_of
from strata.core.model.results import plain
from strata.core.rules.history import last_stamp
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import counted, one_line, visible
from strata.core.text.templates import environment, shipped
from strata.features.site.addresses import chosen, numbered, page_of, source_page
from strata.features.site.cards import STANDING_WORDS, SiteView
from strata.features.site.code_page import by_cause
from strata.features.site.drawings import MOST_COUNTED
from strata.features.site.entry_page import EntryPages, record_name, shown_extra
from strata.features.site.epochs import epochs
from strata.features.site.folder import rehearse_site, write_site
from strata.features.site.overview import Noted, concerns, damage, next_change, overview
from strata.features.site.prose import is_web_address, with_code
from strata.features.site.sources import followed_files, source_lines

PAGE_LENGTH = 100
_ASSETS = ("site.css", "layers.css", "icon.svg", "page.js", "search.js", "standing.js", "layers.js")


class Built(TypedDict):
    """`entries` and `files` are how many the site has, and `written` and `removed` how many files changed."""

    path: str
    entries: int
    files: int
    written: int
    removed: int
    dry_run: bool
    warnings: list[str]


def build(
    snapshot: Snapshot,
    view: View,
    folder: Path,
    title: str | None,
    is_dated: bool,
    progress: Callable[[int, int], None] | None,
    dry_run: bool = False,
) -> Built:
    """`is_dated` says that a clock was set, so the site is meant to stay at its day."""
    site = _Site(snapshot, SiteView(view, snapshot.moment.now), title or snapshot.top.name or "Strata", is_dated)
    files = site.files()
    done = rehearse_site(folder, files) if dry_run else write_site(folder, files, progress)
    warnings = [f"{line} Run `strata check`." for line in damage(snapshot)]
    if mounted := len(site.view.entries()) - len(site.entries):
        warnings.append(f"Left out: {counted(mounted, 'entry', 'entries')} of mounted stores.")
    return {
        "path": str(folder),
        "entries": len(site.entries),
        "files": len(files),
        "written": done.written,
        "removed": done.removed,
        "dry_run": dry_run,
        "warnings": warnings,
    }


@cache
def _templates() -> Environment:
    """Strata's own, and never a store's: a store may come from a stranger."""
    templates = environment("site", with_code=with_code).overlay(
        finalize=lambda value: visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
    )
    templates.globals.update(
        chosen=chosen,
        source_page=source_page,
        most_counted=MOST_COUNTED,
        numbered=numbered,
        counted=counted,
        standing_words=STANDING_WORDS,
    )
    templates.tests["web_address"] = is_web_address
    return templates


def _script(name: str, value: Any) -> str:
    """Data as a script, since a page opened from a file may not fetch."""
    return f"window.{name} = {json.dumps(value, separators=(',', ':'))};\n"


class _Site:
    def __init__(self, snapshot: Snapshot, view: SiteView, title: str, is_dated: bool) -> None:
        self._snapshot = snapshot
        self.view = view
        # A mount may be somebody's private store, and a site is made to be handed round.
        self.entries = [entry for entry in view.entries() if not entry.mount]
        self._pages = EntryPages(view, self.entries)
        self._common = {
            "title": one_line(title, 80),
            "day": view.day,
            "known_at": view.known_at,
            "damage": damage(snapshot),
            "linked": self._pages.linked,
            "sees_code": view.code is not None,
            "stale_from": None if is_dated else next_change(view, self.entries),
        }

    def files(self) -> dict[str, Callable[[], str]]:
        view, entries = self.view, self.entries
        needs = concerns(view, entries)
        graves = [entry for entry in entries if view.card(entry.id).tone == "dead"]
        graves.sort(key=lambda e: (view.card(e.id).ends or last_stamp(e), e.valid_from or ""), reverse=True)
        aside = sum(view.phase(entry) == "dead" for entry in entries) - len(graves)
        files: dict[str, Callable[[], str]] = {
            **{f"assets/{name}": partial(shipped(f"site/assets/{name}").read_text, "utf-8") for name in _ASSETS},
            "assets/entries.js": lambda: _script("strataEntries", [self._searchable(entry) for entry in entries]),
            "assets/epochs.js": self._epochs,
            **{page_of(entry.id): partial(self._entry, entry) for entry in entries},
            **{source_page(path): partial(self._source, path, own) for path, own in followed_files(entries).items()},
            "search.html": partial(self._render, "search"),
            "layers.html": partial(self._render, "layers"),
            **self._paged("code", "code", by_cause(view, entries)),
            **self._paged("graveyard", "graveyard", [self._pages.headstone(entry) for entry in graves], aside=aside),
            **self._paged("list", "all", [Noted(view.card(e.id)) for e in entries], title="All entries", lead=""),
        }
        for each in needs:
            files |= self._paged("list", each.name, each.items, title=each.title, lead=each.explanation)
        files["index.html"] = lambda: self._render("home", concerns=needs, **overview(self._snapshot, view, entries))
        return files

    def _render(self, template: str, root: str = "", **values: Any) -> str:
        return _templates().get_template(f"{template}.html.j2").render(values, site=self._common, root=root) + "\n"

    def _entry(self, entry: Entry) -> str:
        return self._render("entry", "../", **self._pages.page(entry))

    def _source(self, path: str, entries: Sequence[Entry]) -> str:
        return self._render("source", path=path, lines=source_lines(self.view, self._snapshot.top, path, entries))

    def _paged(self, template: str, name: str, items: Sequence[Any], **values: Any) -> dict[str, Callable[[], str]]:
        starts = range(0, max(len(items), 1), PAGE_LENGTH)
        render = partial(self._render, template, name=name, total=len(items), pages=len(starts), **values)
        return {
            numbered(name, number): partial(render, number=number, items=items[first : first + PAGE_LENGTH])
            for number, first in enumerate(starts, 1)
        }

    def _epochs(self) -> str:
        view, now = self.view, self._snapshot.moment.now
        data = {
            "day": view.day,
            "knownAt": view.known_at,
            "builtOn": now[:10],
            "nodes": epochs(view, self.entries, now),
        }
        return _script("strataEpochs", data)

    def _searchable(self, entry: Entry) -> dict[str, Any]:
        card = self.view.card(entry.id)
        reason = self.view.reason(entry) if card.standing == "dead" else None
        rest = [entry.claim[len(card.claim) // 2 :] if card.claim.endswith("…") else "", entry.source, reason]
        rest += [entry.context, entry.origin]
        rest += [entry.body, *entry.aliases, *entry.evidence, *_texts(plain(shown_extra(entry)))]
        words = re.findall(r"[^\s\"()\[\]{}<>|*`,;]+", visible(" ".join(filter(None, rest))))
        ends = self.view.chain_ends(entry)[:3] if card.standing == "dead" else []
        found = {
            "id": one_line(entry.id),
            "page": card.page,
            "claim": card.claim,
            "name": record_name(entry),
            "context": card.context,
            "standing": card.standing,
            "tone": card.tone if card.tone != card.standing else None,
            "state": card.state,
            "status": entry.status,
            "category": one_line(entry.category),
            "period": card.period,
            "topics": sorted({one_line(key_of(topic)) for topic in entry.topics}),
            "notes": [one_line(note, 300) for note in ([reason] if reason else self._pages.doubts(entry)[:1])],
            "ends": [one_line(end.id) for end in ends if self.view.phase(end) != "dead"],
            "words": " ".join(dict.fromkeys(words)),
        }
        return {name: value for name, value in found.items() if value}


def _texts(value: Any) -> list[str]:
    items = value.values() if isinstance(value, dict) else value
    return [text for item in items for text in (_texts(item) if isinstance(item, dict | list) else [str(item)])]
