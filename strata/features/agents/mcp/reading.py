"""The tools that only read. None takes a path to open, a template or a model."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from strata.features.notes.lines import note_lines
from strata.interface.mcp_arguments import Shape
from strata.interface.mcp_tool import Command, Tool, grouped
from strata.store import Store

_MOST_TOKENS = 20_000
_CLOCKS = {"as_of": str, "known_at": str}
_FILTERS = {"category": list, "status": list, "standing": list, "topic": list, **_CLOCKS}
_ID = Shape({"id": str}, unlisted=_CLOCKS)
_NOTHING = Shape(unlisted=_CLOCKS)


def _brief(store: Store, **given: Any) -> str:
    paths = given.pop("for", None)
    if "budget" in given:
        given["budget"] = min(given["budget"], _MOST_TOKENS)
    briefing = store.brief(paths=paths, **given)
    return "\n".join((briefing.text, *briefing.warnings))


def _search(store: Store, **given: Any) -> dict[str, Any]:
    return {"entries": store.search(**given)}


def _review(store: Store, plan: str) -> str:
    found = store.review(text=plan)
    return "\n".join((found["text"], *found["warnings"]))


_COMMANDS: Mapping[str, Command] = {
    "show": Command(_ID, lambda store, **given: store.show(**given).to_dict(full=True)),
    "why": Command(_ID, Store.why),
    "sweep": Command(_NOTHING, lambda store, **given: {"entries": store.sweep(**given)}),
    "list": Command(
        Shape(unlisted={**_FILTERS, "limit": int}), lambda store, **given: {"entries": store.list(**given)}
    ),
    "consolidate": Command(_NOTHING, Store.consolidate),
    "failure bank": Command(
        Shape(unlisted={"topic": list, "task": str, **_CLOCKS}),
        lambda store, **given: store.failure_bank(budget=_MOST_TOKENS // 2, **given)["text"],
    ),
    "goal list": Command(_NOTHING, lambda store, **given: {"entries": store.goal_list(**given)}),
    "procedure next": Command(
        Shape({"id": str}, {"at": str}, _CLOCKS), lambda store, **given: store.procedure_next(**given)["text"]
    ),
    "note show": Command(
        Shape(unlisted={"thread": str, **_CLOCKS}),
        lambda store, **given: "\n".join(note_lines(store.note_show(**given)))[-2 * _MOST_TOKENS :],
    ),
}

TOOLS = (
    Tool(
        "brief",
        "Call before a task. What is known on a topic or for file paths: current, in doubt, failed and dead.",
        Shape(
            optional={"topic": str, "for": list, "budget": int, "as_of": str},
            unlisted={"known_at": str, "thread": str},
            synonyms={"query": "topic", "path": "for", "paths": "for"},
        ),
        _brief,
    ),
    Tool(
        "search",
        "Find entries. Check each one's standing: dead ones are included.",
        Shape(
            {"query": str},
            {"limit": int},
            _FILTERS,
        ),
        _search,
    ),
    Tool(
        "review",
        "Hold a plan against past failures and dead claims. plan is its text, not a path.",
        Shape({"plan": str}, synonyms={"text": "plan"}),
        _review,
    ),
    grouped(
        "read",
        "show and why take an entry's id; procedure next takes id and the node you are at. sweep lists doubt.",
        _COMMANDS,
        {"id": str, "at": str},
    ),
)
