"""The `brief` tool."""

from __future__ import annotations

from typing import Any

from strata.features.briefing.verbs import BriefingVerbs
from strata.interface.mcp_arguments import Shape
from strata.interface.mcp_tool import MOST_TOKENS, Tool


def _brief(store: BriefingVerbs, **given: Any) -> str:
    paths = given.pop("for", None)
    if "budget" in given:
        given["budget"] = min(given["budget"], MOST_TOKENS)
    briefing = store.brief(paths=paths, **given)
    return "\n".join((briefing.text, *briefing.warnings))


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
)
