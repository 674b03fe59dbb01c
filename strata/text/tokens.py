"""How many tokens a text costs a model, estimated without a tokenizer."""

from __future__ import annotations

import re

_PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,3}| ?[0-9]{1,3}|[!-/:-@\[-`{-~]{1,2}|\n| {2,}|[^ -~]")


def estimate(text: str) -> int:
    """An estimate that errs high."""
    return len(_PIECE.findall(text)) + (len(text.encode("utf-8", "replace")) - len(text)) // 4
