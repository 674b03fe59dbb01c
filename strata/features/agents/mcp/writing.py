"""The tools that write, and their stand-ins that only propose. None can make Strata run a program."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from strata.core.model.entry import CATEGORIES
from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.features.failures.record import VOCABULARIES
from strata.interface.mcp_arguments import Shape
from strata.interface.mcp_tool import Command, Run, Tool, grouped
from strata.store import Store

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
_NOTE = Shape({"text": str}, unlisted={"thread": str})

_KINDS = ",".join(f"{key.replace('-', '_')}:{'|'.join(words)}" for key, words in VOCABULARIES.items())
_FAILURE = f"failure add {{task_id,attempted_route,observation,rationale,recommended_alternative,failure:{{{_KINDS}}}}}"
_GOAL_EXAMPLE = 'Other probes: {"path","exists"}, {"json"|"toml"|"yaml","key","equals"}, {"sqlite","query","equals"}.'


def _refuse_programs(value: Any) -> None:
    """The user may allow a probe to run a named command. That is for the command line, where an agent has to ask."""
    queue = [value]
    for each in queue:
        if isinstance(each, Mapping) and "command" in (str(key).strip().lower() for key in each):
            hint = "Use a probe of a file, a key or a query, or ask the user to run this with the command line."
            raise StrataError("no-programs", "A probe that runs a command cannot be used through MCP.", hint)
        queue += each.values() if isinstance(each, Mapping) else each if isinstance(each, list | tuple) else ()


def _document(act: Run) -> Run:
    def run(store: Store, document: Mapping[str, Any]) -> Any:
        _refuse_programs(document)
        return act(store, document)

    return run


def _with_fields(act: Run) -> Run:
    def run(store: Store, **given: Any) -> Any:
        fields = {key.replace("_", "-"): given.pop(key) for key in _OTHER_KEYS if key in given}
        return act(store, fields=fields, **given)

    return run


def _bury(store: Store, **given: Any) -> WriteResult:
    return store.bury(status=given.pop("as", "disproven"), **given)


def _goal_check(store: Store, id: str | None = None) -> WriteResult:
    key = id and store.show(id).id
    for goal in store.goal_list(all=id is not None):
        if key in (None, goal.id):
            _refuse_programs(goal.details["done_when"])
    return store.goal_check(id)


def _proposing(op: str) -> Run:
    def run(store: Store, /, **given: Any) -> WriteResult:
        result = store.propose([{**given, "op": op}])
        for refused in result.details["refused"]:
            raise StrataError(refused["code"], refused["message"], refused["hint"])
        waits = "Nothing has changed yet: this waits in the inbox for a person's verdict."
        return replace(result, warnings=(*result.warnings, waits))

    return run


_COMMANDS: Mapping[str, Command] = {
    "note add": Command(_NOTE, Store.note_add),
    "note rewrite": Command(_NOTE, Store.note_rewrite),
    "confirm": Command(
        Shape({"id": str}, unlisted={"status": str, "depends_on": list, "evidence": list, "reason": str}), Store.confirm
    ),
    "failure add": Command(None, _document(Store.failure_add)),
    "goal add": Command(None, _document(Store.goal_add), _GOAL_EXAMPLE),
    "goal step": Command(Shape({"id": str, "action": str}, {"target": str}), Store.goal_step),
    "goal check": Command(Shape(optional={"id": str}), _goal_check),
    "goal abandon": Command(Shape({"id": str, "reason": str}, {"evidence": list}), Store.goal_abandon),
    "procedure add": Command(None, _document(Store.procedure_add)),
    "procedure record": Command(
        Shape({"id": str, "outcome": str}, unlisted={"run": str, "steps": list, "score": float, "note": str}),
        Store.procedure_record,
    ),
}
_DESCRIPTIONS = {
    "file": "Record one lasting fact in one sentence. category: "
    + ", ".join(name for name in CATEGORIES if name not in ("negative-knowledge", "procedure", "commitment"))
    + ". status: assumed, settled or open.",
    "supersede": "Replace the entry old with a new claim and its source, or by existing entries. "
    "Set disproven if it was never true.",
    "bury": "Mark an entry dead with no replacement. as: disproven, retired or rejected.",
}

TOOLS = (
    Tool("file", _DESCRIPTIONS["file"], _FILE, _with_fields(Store.file), "adds"),
    Tool("supersede", _DESCRIPTIONS["supersede"], _SUPERSEDE, _with_fields(Store.supersede), "changes"),
    Tool("bury", _DESCRIPTIONS["bury"], _BURY, _bury, "changes"),
    grouped(
        "record",
        f"Each command's input: note add|rewrite {{text}}, for the next session; confirm {{id}}; {_FAILURE}; "
        "goal add {claim,source,done_when:[{file,contains}],steps:[{action,target}]}; goal step {id,action,target}; "
        "goal check {id}, the only way to complete one; goal abandon {id,reason,evidence}; "
        "procedure add {claim,source,nodes:[{id,description}],edges:[{source,target}]}; "
        "procedure record {id,outcome:success|failure}",
        _COMMANDS,
        {"input": dict},
        "changes",
    ),
)

_WAITS = "Proposes, for a person to accept: "
PROPOSING_TOOLS = (
    *(
        tool._replace(description=_WAITS + tool.description, run=_proposing(tool.name), effect="adds")
        for tool in TOOLS[:3]
    ),
    # Notes, goals and procedures would be briefed with no verdict, so they are not offered.
    grouped(
        "record",
        f"{_WAITS}an attempt that failed. input: {_FAILURE}",
        {"failure add": Command(None, _document(lambda store, doc: _proposing("failure")(store, **doc)))},
        {"input": dict},
        "adds",
    ),
)
