"""The distiller turns a transcript into evidence. It is given no grade, no memory and no tools."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from strata.core.model.errors import StrataError
from strata.core.text.secrets import mask
from strata.core.text.tokens import estimate
from strata.features.curation.chunking import chunks
from strata.features.curation.transcripts import Turn
from strata.services.llm import Asker, Prompt, json_in, prompt_from

MAX_ITEMS = 12
# What one item is expected to cost, from which the number to ask for follows.
_ITEM_TOKENS = 80
_TASK_TOKENS = 120
_MAX_ROUNDS = 8


def distiller_prompts(
    texts: Sequence[str], room: int, budget: int, task: str = "", again: bool = False
) -> list[Prompt]:
    """One prompt of at most `room` tokens for each chunk. With `again`, the texts are evidence to be condensed."""
    most = max(min(budget // _ITEM_TOKENS, MAX_ITEMS), 3)
    items = {"type": "array", "items": {"type": "string", "maxLength": 300}, "maxItems": most}
    schema = {"type": "object", "properties": {"evidence": items}, "required": ["evidence"]}
    render = partial(prompt_from, "distiller", schema, most=most, task=task, again=again)
    pieces = chunks(texts, room - render(text="", part=999, parts=999).tokens - 20)
    return [render(text=text, part=part, parts=len(pieces)) for part, text in enumerate(pieces, 1)]


def task_of(turns: Sequence[Turn]) -> str:
    """How the work began, which later chunks would otherwise lack."""
    asked = next((turn.text for turn in turns if turn.role in ("user", "")), "")
    return chunks([asked[:2000]], _TASK_TOKENS)[0]


def distill(asker: Asker, turns: Sequence[Turn], budget: int) -> list[str]:
    """Evidence of at most `budget` tokens. What many chunks give is condensed by the same role until it fits."""
    task = task_of(turns)
    texts = [str(turn) for turn in turns]
    for again in range(_MAX_ROUNDS):
        prompts = distiller_prompts(texts, asker.model.room, budget, task, bool(again))
        replies = [asker.ask(prompt, partial(evidence_in, budget=budget)) for prompt in prompts]
        texts = list(dict.fromkeys(item for reply in replies for item in reply))
        if cost_of(texts) <= budget:
            return texts
    hint = "Nothing was written. Curate the transcript in parts, or raise --model-context."
    raise StrataError("reply-invalid", "The distiller did not bring the evidence down to a size that fits.", hint)


def cost_of(evidence: Sequence[str]) -> int:
    return sum(estimate(item) + 3 for item in evidence)


def evidence_in(reply: str, budget: int) -> list[str]:
    found = json_in(reply)
    items = found.get("evidence") if isinstance(found, dict) else found
    if not isinstance(items, list):
        raise StrataError("reply-invalid", "`evidence` must be a list.", 'Reply with {"evidence": ["..."]}.')
    evidence = []
    for number, item in enumerate(items, 1):
        text = "; ".join(f"{key}: {value}" for key, value in item.items()) if isinstance(item, dict) else item
        if not isinstance(text, str) or not any(char.isalnum() for char in text):
            raise StrataError("reply-invalid", f"Item {number} of `evidence` is not a sentence.", "Write it as text.")
        evidence.append(" ".join(mask(text).split()))
    if cost_of(evidence) > budget:
        raise StrataError("reply-invalid", "`evidence` is too long.", f"Keep it under {budget // 2} words in all.")
    return evidence
