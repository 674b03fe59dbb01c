"""What every way of reaching a model has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

SECONDS = 300.0
CONTEXT = 8192
# `audit` calls a run invalid past this size, however large the model's context is.
MAX_PROMPT = 6000
# Kept free for canaries and for the validator's message on a retry.
RESERVE = 400


class Reply(NamedTuple):
    """What came back. The token counts are the model's own, and None if it gave none."""

    text: str
    cut_off: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None


class Model(ABC):
    def __init__(self, name: str, seconds: float = SECONDS, context: int = CONTEXT) -> None:
        self.name = name
        self.seconds = seconds
        self.context = context

    @property
    def reply_tokens(self) -> int:
        return min(max(self.context // 4, self.context - MAX_PROMPT), 16_384)

    @property
    def room(self) -> int:
        """How many tokens a prompt may have."""
        return room_in(self.context)

    @abstractmethod
    def complete(self, prompt: str, schema: Mapping[str, Any] | None = None) -> Reply:
        """One reply. `schema` is a JSON Schema, used where the model can be held to one."""


def room_in(context: int) -> int:
    return min(context - context // 4, MAX_PROMPT) - RESERVE


def count_in(usage: object, *names: str) -> int | None:
    """The sum of the named counts in a report of token use, if it has any."""
    counts = [usage.get(name) for name in names] if isinstance(usage, Mapping) else []
    found = [count for count in counts if isinstance(count, int)]
    return sum(found) if found else None
