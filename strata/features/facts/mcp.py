"""The tools that file, supersede and bury."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from strata.core.model.entry import CATEGORIES
from strata.core.model.results import WriteResult
from strata.features.facts.verbs import FactVerbs
from strata.interface.mcp_arguments import Shape
from strata.interface.mcp_tool import Command, Run, Tool

_OTHER_KEYS = ("confidence", "review_by")

_ENTRY: Mapping[str, type] = {
    **dict.fromkeys(("id", "category", "status", "body", "valid_from", "valid_until"), str),
    **dict.fromkeys(("topics", "depends_on", "related", "applies_to", "evidence", "despite"), list),
    "core": bool,
    **dict.fromkeys(_OTHER_KEYS, str),
}

_FILE = Shape(
    {"claim": str, "category": str, "source": str},
    {
        name: _ENTRY[name]
        for name in ("id", "status", "body", "topics", "depends_on", "applies_to", "evidence", "valid_from", "despite")
    },
    _ENTRY,
)

_SUPERSEDE = Shape(
    {"old": str},
    {"claim": str, "source": str, "reason": str, "disproven": bool, "id": str, "by": list, "despite": list},
    _ENTRY,
    {"id": "old", "old_id": "old", "new_claim": "claim"},
)

_BURY = Shape({"id": str, "reason": str}, {"as": str}, {"valid_until": str, "evidence": list}, {"status": "as"})


def _with_fields(act: Run) -> Run:
    def run(store: FactVerbs, **given: Any) -> Any:
        fields = {key.replace("_", "-"): given.pop(key) for key in _OTHER_KEYS if key in given}
        return act(store, fields=fields, **given)

    return run


def _bury(store: FactVerbs, **given: Any) -> WriteResult:
    return store.bury(status=given.pop("as", "disproven"), **given)


_DESCRIPTIONS = {
    "file": "Record one lasting fact in one sentence. category: "
    + ", ".join(name for name in CATEGORIES if name not in ("negative-knowledge", "procedure", "commitment"))
    + ". status: assumed, settled or open.",
    "supersede": "Replace the entry old with a new claim and its source, or by existing entries. "
    "Set disproven if it was never true.",
    "bury": "Mark an entry dead with no replacement. as: disproven, retired or rejected.",
}


TOOLS = (
    Tool("file", _DESCRIPTIONS["file"], _FILE, _with_fields(FactVerbs.file), "adds"),
    Tool("supersede", _DESCRIPTIONS["supersede"], _SUPERSEDE, _with_fields(FactVerbs.supersede), "changes"),
    Tool("bury", _DESCRIPTIONS["bury"], _BURY, _bury, "changes"),
)
RECORDS = {
    "confirm": Command(
        Shape({"id": str}, unlisted={"status": str, "depends_on": list, "evidence": list, "reason": str}),
        FactVerbs.confirm,
        help="confirm {id}",
    ),
}
