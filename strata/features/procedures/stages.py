"""The facts that apply at a stage, each with its standing. They are resolved here, apart from any advice."""

from __future__ import annotations

from collections.abc import Iterable

from strata.core.model.entry import Entry
from strata.core.rules.explain import describe
from strata.core.rules.headstones import epitaph
from strata.core.rules.timeline import start
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.features.procedures.results import Stage, Stated

_MOST_ENDS = 5


def stated(view: View, entry: Entry) -> str:
    """An entry on one line that begins with Strata's words. A dead one is only ever given as its headstone."""
    standing = view.standing(entry)
    if standing == "dead":
        return one_line(f"DEAD, do not build on it: {epitaph(view, entry)}")
    status = f"later {entry.status}" if entry.status in ("superseded", "retired") else entry.status
    label = {"live": "", "doubt": "IN DOUBT, ", "upcoming": f"NOT YET, from {start(entry)}, "}[standing]
    parts = [f"{entry.id} [{label}{status} {entry.category}] {one_line(entry.claim, 300)}"]
    parts += [f"doubt: {describe(view, entry, doubt)}" for doubt in view.doubts(entry)[:3]]
    if end := view.end(entry):
        coming = ", ".join(each.id for each in view.chain_ends(entry)[:_MOST_ENDS] if view.phase(each) != "dead")
        parts.append(f"current until {end}" + (f", then {coming}" if coming else ""))
    if isinstance(instead := entry.extra.get("recommended-alternative"), str):
        parts.append(f"instead: {one_line(instead, 400)}")
    return one_line("; ".join(parts) + (f" (source: {one_line(entry.source, 120)})" if entry.source else ""))


def stage_entries(view: View, names: Iterable[str]) -> list[Entry]:
    """The entries named, with the live end of each dead one and the other sides of each fork."""

    def companions(entry: Entry) -> list[Entry]:
        if view.phase(entry) != "dead":
            return view.fork_sides(entry)
        return view.live_ends(entry)[:_MOST_ENDS]

    found = (each for name in names if (entry := view.survivor(name)) for each in view.walk([entry], companions))
    return list({entry.key: entry for entry in found}.values())


def shown(view: View, entry: Entry) -> Stated:
    """The entry's JSON, with its line as `text`."""
    return view.fact(entry, text=stated(view, entry)).to_dict()


def stage_facts(view: View, names: Iterable[str]) -> Stage:
    names = list(names)
    facts = [shown(view, entry) for entry in stage_entries(view, names)]
    return {"facts": facts, "missing": [name for name in names if view.entry(name) is None]}
