"""The tools that file, supersede and bury, and the `record` commands that confirm, drop or revive."""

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

# Several entries, by ID or by their document.
_SEVERAL: Mapping[str, type] = {"id": list, "origin": list}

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
    "supersede": "Replace the entry old with a new claim and the reason, or by existing entries. "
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
        Shape(
            unlisted={**_SEVERAL, "status": str, "depends_on": list, "evidence": list, "despite": list, "reason": str}
        ),
        FactVerbs.confirm,
        help="confirm {id}",
    ),
    "drop": Command(Shape({"reason": str}, unlisted=_SEVERAL), FactVerbs.drop, help="drop (noise) {id, reason}"),
    # The `bury` tool's schema has one ID, so several go this way.
    "bury": Command(Shape({"reason": str}, unlisted={**_SEVERAL, **_BURY.optional, **_BURY.unlisted}), _bury),
    "revive": Command(Shape({"id": str, "reason": str}), FactVerbs.revive),
}
