"""Ask, validate, retry once; and keep of each call what `audit` needs."""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypedDict, TypeVar

from strata.core.model.errors import StrataError
from strata.core.text.secrets import mask
from strata.core.text.tokens import estimate
from strata.services.llm.connection import Model, Reply
from strata.services.llm.prompts import Prompt
from strata.services.llm.replies import cut_off, without_thinking

T = TypeVar("T")

CANARY_EVERY = 8
_RETURN_CANARIES = (
    "Each part above has a line with a check code. Start your reply with one line that reads `Check codes:` "
    "followed by all of those codes. Give the reply itself on the lines after it."
)
_CANARY_TRACES = re.compile(r"(?:`?Check codes?:`?[ \t]*)?(?:`?CANARY-[0-9a-f]{8}`?[ \t,.]*)+|Check codes:", re.I)
_AFTER_TWO_TRIES = {
    "reply-cut-off": "Raise --model-context if the model allows it, or use another model.",
    "reply-empty": "Check that the model answers a short prompt.",
}


class Call(NamedTuple):
    """One exchange. `prompt_tokens` is Strata's estimate of what it rendered; the next two are the model's counts."""

    role: str
    model: str
    prompt_tokens: int
    input_tokens: int
    output_tokens: int
    # The model reported no counts, so those above are estimates too.
    estimated: bool = False
    # The error code, if the reply was refused.
    refused: str | None = None
    canaries: int = 0
    canaries_returned: int = 0

    def to_fields(self) -> dict[str, str]:
        """As a flat mapping of text, for a journal record."""
        pairs = ((name.replace("_", "-"), value) for name, value in self._asdict().items())
        return {key: "true" if value is True else str(value) for key, value in pairs if value}

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Call:
        def count(key: str) -> int:
            text = str(fields.get(key, ""))
            return int(text) if text.isdecimal() and len(text) < 16 else 0

        return cls(
            str(fields.get("role", "")),
            str(fields.get("model", "")),
            count("prompt-tokens"),
            count("input-tokens"),
            count("output-tokens"),
            fields.get("estimated") == "true",
            str(fields.get("refused", "")) or None,
            count("canaries"),
            count("canaries-returned"),
        )


class Usage(TypedDict):
    """Token use, as commands report it. `estimated` is set if the model gave no counts for some call."""

    calls: int
    input_tokens: int
    output_tokens: int
    estimated: bool


def usage_of(calls: Iterable[Call]) -> Usage:
    made = list(calls)
    return {
        "calls": len(made),
        "input_tokens": sum(call.input_tokens for call in made),
        "output_tokens": sum(call.output_tokens for call in made),
        "estimated": any(call.estimated for call in made),
    }


class Asker:
    """Puts prompts to one model. `earlier` is how many calls the journal holds, so short runs get canaries too."""

    def __init__(self, model: Model, earlier: int = 0) -> None:
        self.model = model
        self.calls: list[Call] = []
        self._earlier = earlier

    def ask(self, prompt: Prompt, validate: Callable[[str], T]) -> T:
        """What `validate` makes of the reply. If it raises StrataError, the model is told why and tries once more."""
        first = self._attempt(prompt, validate)
        if not isinstance(first, StrataError):
            return first
        correction = f"Your last reply was refused. {str(first)[:500]}\nReply again, in full, with that put right."
        second = self._attempt(prompt._replace(parts=(*prompt.parts, mask(correction))), validate)
        if not isinstance(second, StrataError):
            return second
        code = _code_of(second)
        hint = _AFTER_TWO_TRIES.get(code, "Use a stronger model, or answer the prompt yourself with --print-prompt.")
        message = f"The {prompt.role}'s reply was refused twice. {second.message}"
        raise StrataError(code, message, f"Nothing was written. {hint}")

    def _attempt(self, prompt: Prompt, validate: Callable[[str], T]) -> T | StrataError:
        canaries: list[str] = []
        if (self._earlier + len(self.calls) + 1) % CANARY_EVERY == 0:
            prompt, canaries = _salted(prompt)
        reply = self.model.complete(prompt.text, prompt.schema)
        answer: T | StrataError
        try:
            answer = validate(_answer_in(reply, bool(canaries)))
        except StrataError as error:
            answer = error
        tokens = prompt.tokens
        self.calls.append(
            Call(
                prompt.role,
                self.model.name,
                tokens,
                tokens if reply.input_tokens is None else reply.input_tokens,
                estimate(reply.text) if reply.output_tokens is None else reply.output_tokens,
                reply.input_tokens is None or reply.output_tokens is None,
                _code_of(answer) if isinstance(answer, StrataError) else None,
                len(canaries),
                sum(canary.lower() in reply.text.lower() for canary in canaries),
            )
        )
        return answer


def _salted(prompt: Prompt) -> tuple[Prompt, list[str]]:
    """A fresh nonce at the head of each part. A schema would leave the model no place to return them."""
    canaries = [f"CANARY-{secrets.token_hex(4)}" for _ in prompt.parts]
    parts = [f"Check code: {canary}\n{part}" for canary, part in zip(canaries, prompt.parts, strict=True)]
    return Prompt(prompt.role, (*parts, _RETURN_CANARIES)), canaries


def _answer_in(reply: Reply, salted: bool) -> str:
    if reply.cut_off:
        raise cut_off()
    text = without_thinking(reply.text)
    text = (_CANARY_TRACES.sub("", text) if salted else text).strip()
    if not text:
        raise StrataError("reply-empty", "The reply was empty.", "An answer is needed even if there is nothing to say.")
    return text


def _code_of(error: StrataError) -> str:
    return error.code if error.code.startswith("reply-") else "reply-invalid"
