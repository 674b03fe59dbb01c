"""The `search` tool, and the commands that look entries up."""

from __future__ import annotations

from strata.features.lookup.verbs import LookupVerbs
from strata.interface.mcp_arguments import Shape
from strata.interface.mcp_tool import CLOCKS, NO_ARGUMENTS, Command, Tool

_FILTERS = {"category": list, "status": list, "standing": list, "topic": list, **CLOCKS}
_ID = Shape({"id": str}, unlisted=CLOCKS)

TOOLS = (
    Tool(
        "search",
        "Find entries. Check each one's standing: dead ones are included.",
        Shape({"query": str}, {"limit": int}, _FILTERS),
        lambda store, **given: {"entries": store.search(**given)},
    ),
)
READS = {
    "show": Command(
        _ID, lambda store, **given: store.show(**given).to_dict(full=True), help="show and why take an entry's id"
    ),
    "why": Command(_ID, LookupVerbs.why),
    "sweep": Command(NO_ARGUMENTS, lambda store, **given: {"entries": store.sweep(**given)}, help="sweep lists doubt"),
    "list": Command(
        Shape(unlisted={**_FILTERS, "limit": int, "by": str, "unreviewed": bool}),
        lambda store, **given: {"entries": store.list(**given)},
    ),
}
