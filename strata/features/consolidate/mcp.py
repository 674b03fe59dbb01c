"""The review queue, over MCP."""

from __future__ import annotations

from strata.features.consolidate.verbs import ConsolidateVerbs
from strata.interface.mcp_tool import NO_ARGUMENTS, Command


def _grouped_queue(store: ConsolidateVerbs) -> dict[str, object]:
    """A model reads it as a person would, so it gets like items joined, and only once."""
    queue = store.consolidate()
    return {"proposals": queue["groups"], "warnings": queue["warnings"]}


READS = {"consolidate": Command(NO_ARGUMENTS, _grouped_queue)}
