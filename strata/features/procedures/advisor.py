"""The advisor: a model that turns the subgraph and the last steps into advice. It never sees the facts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from strata.core.model.errors import StrataError
from strata.core.text.display import one_line
from strata.services.llm import Asker, Model, Prompt, Usage, json_in, prompt_from, usage_of

RECENT_STEPS = 3
_LONGEST = 1500
_SCHEMA = {
    "type": "object",
    "properties": {"advice": {"type": "string"}},
    "required": ["advice"],
    "additionalProperties": False,
}


def advisor_prompt(ahead: Mapping[str, Any], steps: Sequence[str], task: str | None) -> Prompt:
    return prompt_from(
        "advisor",
        _SCHEMA,
        claim=ahead["entry"]["claim"],
        at=ahead["at"],
        nodes=ahead["nodes"],
        edges=[{key: value for key, value in edge.items() if value} for edge in ahead["edges"]],
        prose=ahead["prose"],
        steps=[one_line(step, 600) for step in steps[-RECENT_STEPS:]],
        task=one_line(task or "", 1000),
    )


def _advice_in(reply: str) -> str:
    found = json_in(reply)
    advice = found.get("advice") if isinstance(found, dict) else None
    if not isinstance(advice, str) or not advice.strip():
        raise StrataError("reply-invalid", "The reply has no `advice`.", 'Reply with {"advice": "..."}.')
    if len(advice) > _LONGEST:
        raise StrataError("reply-invalid", f"`advice` has over {_LONGEST} characters.", "Give at most four sentences.")
    return advice.strip()


def advise(model: Model, prompt: Prompt) -> tuple[str, Usage]:
    """The advice, and what it cost."""
    if prompt.tokens > model.room:
        message = f"The advisor's prompt has about {prompt.tokens:,} tokens, and the model has room for {model.room:,}."
        raise StrataError("prompt-too-long", message, "Name a step with --at, or raise --model-context.")
    asker = Asker(model)
    return asker.ask(prompt, _advice_in), usage_of(asker.calls)
