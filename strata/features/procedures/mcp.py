"""Procedures, over MCP."""

from __future__ import annotations

from strata.features.procedures.verbs import ProcedureVerbs
from strata.interface.mcp_arguments import Shape
from strata.interface.mcp_tool import CLOCKS, Command, document

READS = {
    "procedure next": Command(
        Shape({"id": str}, {"at": str}, CLOCKS),
        lambda store, **given: store.procedure_next(**given)["text"],
        help="procedure next takes id and the node you are at",
    ),
}
RECORDS = {
    "procedure add": Command(
        None,
        document(ProcedureVerbs.procedure_add),
        help="procedure add {claim,source,nodes:[{id,description}],edges:[{source,target}]}",
    ),
    "procedure record": Command(
        Shape({"id": str, "outcome": str}, unlisted={"run": str, "steps": list, "score": float, "note": str}),
        ProcedureVerbs.procedure_record,
        help="procedure record {id,outcome:success|failure}",
    ),
}
