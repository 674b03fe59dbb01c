"""The `review` tool, and failure records over MCP."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from strata.features.failures.verbs import FailureVerbs
from strata.interface.mcp_arguments import Shape
from strata.interface.mcp_tool import CLOCKS, MOST_TOKENS, Command, Run, Tool, refuse_programs

_ADD = "failure add {tried,because,instead,command?,error?}"


def failure_document(act: Run) -> Run:
    """As `document`, but a record's own `command` is taken: it is text to recognise a failure by, and is never run."""

    def run(store: FailureVerbs, given: Mapping[str, Any]) -> Any:
        refuse_programs({key: value for key, value in given.items() if key != "command" or not isinstance(value, str)})
        return act(store, given)

    return run


def _review(store: FailureVerbs, plan: str) -> str:
    found = store.review(text=plan)
    return "\n".join((found["text"], *found["warnings"]))


TOOLS = (
    Tool(
        "review",
        "Hold a plan against past failures and dead claims. plan is its text, not a path.",
        Shape({"plan": str}, synonyms={"text": "plan"}),
        _review,
    ),
)
READS = {
    "failure bank": Command(
        Shape(unlisted={"topic": list, "task": str, **CLOCKS}),
        lambda store, **given: store.failure_bank(budget=MOST_TOKENS // 2, **given)["text"],
    ),
}
RECORDS = {"failure add": Command(None, failure_document(FailureVerbs.failure_add), help=_ADD)}
