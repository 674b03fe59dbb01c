"""The review queue, over MCP."""

from __future__ import annotations

from strata.features.consolidate.verbs import ConsolidateVerbs
from strata.interface.mcp_tool import NO_ARGUMENTS, Command

READS = {"consolidate": Command(NO_ARGUMENTS, ConsolidateVerbs.consolidate)}
