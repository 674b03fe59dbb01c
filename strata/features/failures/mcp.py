"""The `review` tool, and failure records over MCP."""

from __future__ import annotations

from strata.features.failures.record import VOCABULARIES
from strata.features.failures.verbs import FailureVerbs
from strata.interface.mcp_arguments import Shape
from strata.interface.mcp_tool import CLOCKS, MOST_TOKENS, Command, Tool, document

_KINDS = ",".join(f"{key.replace('-', '_')}:{'|'.join(words)}" for key, words in VOCABULARIES.items())
_ADD = f"failure add {{task_id,attempted_route,observation,rationale,recommended_alternative,failure:{{{_KINDS}}}}}"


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
RECORDS = {"failure add": Command(None, document(FailureVerbs.failure_add), help=_ADD)}
