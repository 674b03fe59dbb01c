"""A wiki in the LLM Wiki manner: an index to read first, a log by date, and a page for each entry."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from strata.core.format.writer import heading, key_lines
from strata.core.model.entry import MAX_CLAIM, Entry, alternatives, link_targets
from strata.core.rules.timeline import start
from strata.core.text.templates import environment
from strata.features.exporting.markup import inline, shown
from strata.features.exporting.pages import Pages, body_of
from strata.features.exporting.standing import Standings

_SECTIONS = {"doubt": "In doubt", "upcoming": "Not yet in force", "dead": "Headstones"}


def wiki(standings: Standings, *, dated: bool) -> dict[str, str]:
    """Text by path. Only with `dated` does the index name its day, so that otherwise the same beliefs give no diff."""
    templates = environment("wiki", text=inline)

    def render(name: str, **values: Any) -> str:
        return templates.get_template(f"{name}.md.j2").render(pages=pages, **values).rstrip("\n") + "\n"

    pages, view = Pages(standings), standings.view
    files = {pages.paths[entry.key]: render("page", **_page(pages, entry)) for entry in standings.entries}
    clocks = {"as_of": view.day if dated else None, "known_at": view.known_at}
    files["index.md"] = render("index", sections=sections(standings), topics=_topics(standings), **clocks)
    files["log.md"] = render("log", happenings=pages.happenings())
    return files


def sections(standings: Standings) -> list[tuple[str, list[Entry]]]:
    """What is live by category, and then what is not, by standing."""
    live: dict[str, list[Entry]] = defaultdict(list)
    others: dict[str, list[Entry]] = {standing: [] for standing in _SECTIONS}
    for entry in standings.entries:
        standing = standings.view.standing(entry)
        (live[entry.category] if standing == "live" else others[standing]).append(entry)
    return [
        *((inline(category.replace("-", " ").capitalize()), live[category]) for category in sorted(live)),
        *((_SECTIONS[standing], entries) for standing, entries in others.items() if entries),
    ]


def _topics(standings: Standings) -> list[tuple[str, list[Entry]]]:
    """Only what is live, since the list has no room for a caveat."""
    topics: dict[str, list[Entry]] = defaultdict(list)
    for entry in standings.entries:
        for topic in entry.topics if standings.view.standing(entry) == "live" else ():
            topics[topic.lower()].append(entry)
    return sorted(topics.items(), key=lambda pair: pair[0])


def _page(pages: Pages, entry: Entry) -> dict[str, Any]:
    standings, view = pages.standings, pages.view

    def mentions(names: Iterable[str]) -> list[str]:
        found = ((name, view.entry(name)) for name in names)
        return [pages.mention(other, entry) if other else f"{inline(name)} (MISSING)" for name, other in found]

    header = {
        "category": shown(entry.category),
        "status": standings.status(entry),
        "standing": view.standing(entry),
        "valid-from": start(entry),
        "valid-until": view.end(entry),
        "reason": shown(standings.reason(entry)) if view.phase(entry) == "dead" else None,
        "tags": [shown(topic) for topic in entry.topics],
    }
    facts = {
        "Source": entry.source or "none given",
        "Recorded": entry.recorded_at and " by ".join(filter(None, (entry.recorded_at[:10], entry.recorded_by))),
        "Evidence": "; ".join(entry.evidence),
        "Applies to": ", ".join(entry.applies_to),
    }
    related = [*map(view.name, link_targets(entry.related)), *(e.id for e in view.linking(entry.key, "related"))]
    links = {
        "Rests on": [", **or** ".join(mentions(alternatives(premise))) for premise in entry.depends_on],
        "Supports": mentions(other.id for other in view.linking(entry.key, "depends-on")),
        "Earlier": mentions(view.predecessor_ids(entry.key)),
        "Later": mentions(view.successor_ids(entry.key)),
        "Related": mentions(dict.fromkeys(related)),
    }
    return {
        "entry": entry,
        "header": [line for key, value in header.items() if value for line in key_lines(key, value)],
        "heading": heading(inline(entry.claim, MAX_CLAIM * 10)),
        "label": standings.label(entry),
        "facts": [(name, value) for name, value in facts.items() if value],
        "links": [(name, lines) for name, lines in links.items() if lines],
        "body": body_of(entry),
    }
