"""Tell from a server's words why it gave no whole answer, and what the user can do about it."""

from __future__ import annotations

import re

_CUT_OFF = re.compile(r"length|max_?(output_|completion_|new_)?tokens|token_limit|context_window", re.IGNORECASE)
_BROKEN_OFF = re.compile(r"error|abort|cancel|time_?out|insufficient|malformed|incomplete", re.IGNORECASE)
_DECLINED = re.compile(r"filter|refus|safety|recitation|prohibited|blocklist|guardrail|sensitive|spii", re.IGNORECASE)
_FILTERED = re.compile(r"content[ _](filter|policy|management)|moderation|flagged", re.IGNORECASE)
_NO_CREDIT = re.compile(
    r"insufficient[ _](quota|credit|balance|funds)|billing_hard_limit|credit balance", re.IGNORECASE
)

DECLINED_HINT = "The model or its content filter declined this text. Take out the part at fault, or use another model."
BROKEN_OFF_HINT = "Try again, and see the server's log."
WRONG_ADDRESS_HINT = "Check --model and --model-url; the address usually ends in /v1."
_TOO_LONG = "If the prompt was too long, give the model's real context size with --model-context."
_NO_KEY = "Put the server's key in STRATA_MODEL_KEY."
_HINTS = {
    400: _TOO_LONG,
    401: _NO_KEY,
    403: _NO_KEY,
    404: WRONG_ADDRESS_HINT,
    408: "The server's own time limit ran out. Try again, or lower --model-context for shorter prompts.",
    413: _TOO_LONG,
    422: _TOO_LONG,
}


def is_cut_off(finish_reason: str) -> bool:
    """Gateways pass on each vendor's own word, in its own case."""
    return bool(_CUT_OFF.search(finish_reason))


def is_broken_off(finish_reason: str) -> bool:
    return bool(_BROKEN_OFF.search(finish_reason))


def is_declined(finish_reason: str) -> bool:
    return bool(_DECLINED.search(finish_reason))


def is_passing(status: int, said: str) -> bool:
    """Whether waiting may help. An empty account answers 429 as well, and stays empty."""
    return (status == 429 or status >= 500) and not _NO_CREDIT.search(said)


def hint_for(status: int, said: str) -> str:
    if status == 402 or _NO_CREDIT.search(said):
        return "The account has no quota or credit left. See its billing, or use another key."
    if _FILTERED.search(said):
        return DECLINED_HINT
    return "Try again later." if is_passing(status, said) else _HINTS.get(status, "Check --model-url.")
