"""The table of MCP tools, put together from each feature's `mcp.py`.

No tool takes a path to open, a template or a model, and none can make Strata run a program.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from strata import Store
from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.features.briefing import mcp as briefing
from strata.features.consolidate import mcp as consolidate
from strata.features.facts import mcp as facts
from strata.features.failures import mcp as failures
from strata.features.goals import mcp as goals
from strata.features.lookup import mcp as lookup
from strata.features.notes import mcp as notes
from strata.features.procedures import mcp as procedures
from strata.interface.mcp_tool import Command, Run, grouped

_READS = {**lookup.READS, **consolidate.READS, **failures.READS, **goals.READS, **procedures.READS, **notes.READS}
_RECORDS = {**notes.RECORDS, **facts.RECORDS, **failures.RECORDS, **goals.RECORDS, **procedures.RECORDS}
_WAITS = "Proposes, for a person to accept: "


def _described(commands: Mapping[str, Command]) -> str:
    return "; ".join(command.help for command in commands.values() if command.help)


def _proposing(op: str) -> Run:
    def run(store: Store, /, **given: Any) -> WriteResult:
        result = store.propose([{**given, "op": op}])
        for refused in result.details["refused"]:
            raise StrataError(refused["code"], refused["message"], refused["hint"])
        waits = "Nothing has changed yet: this waits in the inbox for a person's verdict."
        return replace(result, warnings=(*result.warnings, waits))

    return run


READING = (
    *briefing.TOOLS,
    *lookup.TOOLS,
    *failures.TOOLS,
    grouped("read", f"{_described(_READS)}.", _READS, {"id": str, "at": str}),
)
WRITING = (
    *facts.TOOLS,
    grouped("record", f"Each command's input: {_described(_RECORDS)}", _RECORDS, {"input": dict}, "changes"),
)
PROPOSING = (
    *(
        tool._replace(description=_WAITS + tool.description, run=_proposing(tool.name), effect="adds")
        for tool in facts.TOOLS
    ),
    # Notes, goals and procedures would be briefed with no verdict, so they are not offered.
    grouped(
        "record",
        f"{_WAITS}an attempt that failed. input: {failures.RECORDS['failure add'].help}",
        {
            "failure add": Command(
                None, failures.failure_document(lambda store, given: _proposing("failure")(store, **given))
            )
        },
        {"input": dict},
        "adds",
    ),
)
