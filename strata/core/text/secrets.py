"""Text shaped like a well-known credential. Git keeps whatever it is given, so these never get in."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from strata.core.model.errors import StrataError

# Each shape has a literal that it must contain, so that ordinary text compiles no pattern at all.
_SHAPES: tuple[tuple[str, tuple[str, ...], str], ...] = (
    (
        "a private key",
        ("PRIVATE KEY",),
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:[A-Za-z0-9+/=\s:,]|\\n|-(?!----))*-----END [^\n-]*-----"
        r"|(?:(?:\s|\\n)*[A-Za-z0-9+/=]{16,})*)",
    ),
    ("an AWS access key", ("AKIA", "ASIA"), r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (
        "an AWS secret key",
        ("ecret_access", "ECRET_ACCESS", "ecretAccess"),
        r"(?i)secret_?access_?key[\"']?\s*[=:]\s*[\"']?[A-Za-z0-9/+]{40}",
    ),
    ("a GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"\bgh[pousr]_[A-Za-z0-9]{30,}"),
    ("a GitHub token", ("github_pat_",), r"\bgithub_pat_\w{40,}"),
    ("a GitLab token", ("glpat-",), r"\bglpat-[\w-]{20,}"),
    ("a Slack token", ("xox", "xapp-"), r"\b(?:xox[abeprs]|xapp)-\d[\w-]{9,}"),
    ("a Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/T\w+/B\w+/\w{16,}"),
    ("a Stripe key", ("k_live_", "k_test_", "whsec_"), r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    ("a model API key", ("sk-",), r"(?<![\w-])sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{24,}|[A-Za-z0-9]{32,})"),
    ("a Google API key", ("AIza",), r"\bAIza[\w-]{35}"),
    ("a Hugging Face token", ("hf_",), r"\bhf_[A-Za-z0-9]{30,}"),
    ("a package registry token", ("npm_", "pypi-"), r"\b(?:npm_[A-Za-z0-9]{36}|pypi-Ag[\w-]{48,})"),
    ("a SendGrid key", ("SG.",), r"\bSG\.[\w-]{22}\.[\w-]{43}"),
    ("a JSON web token", ("eyJ",), r"(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}"),
    (
        "a password in a URL",
        ("://",),
        r"(?i)(?<=://)([^\s/:@]{1,64}):(?![$<{\[*%]|(?:\1|pass(?:wo?r?d)?|pwd|secret|token|changeme|x+|\.+)@)"
        r"(?!(?:my|your|db)\w{0,12}pass\w{0,4}@)[^\s/@]{6,200}(?=@[\w\[])",
    ),
)
# Too loose to refuse a fact on, but worth hiding from a model.
_LIKELY = (
    r"(?i)((?:password|passwd|secret|api[_-]?key|access[_-]?key|token)\\?[\"']?\s*[=:]\s*\\?[\"']?)[^\s\"'\\,;]{6,}",
    r"(?i)(\b(?:bearer|authorization: basic)\s+)[\w.~+/=-]{16,}",
)
MASK = "[masked]"


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def find(text: str) -> tuple[str, int] | None:
    """What the first credential in the text looks like, and its line."""
    for name, literals, source in _SHAPES:
        if any(literal in text for literal in literals) and (found := _pattern(source).search(text)):
            return name, text.count("\n", 0, found.start()) + 1
    return None


def refuse(text: str, where: str) -> None:
    """Raises if the text holds a credential. The message does not repeat it."""
    if found := find(text):
        raise StrataError(
            "credential",
            f"{where} holds what looks like {found[0]}, and Git would keep it forever.",
            "Take it out, and say where the secret is kept instead.",
        )


def mask(text: str, *, likely: bool = True, keep_lines: bool = False) -> str:
    """The text without its credentials; with `likely`, also without values assigned to names such as `password`.

    With `keep_lines`, a credential of several lines leaves them blank, so that later lines keep their numbers.
    """
    for _, literals, source in _SHAPES:
        if any(literal in text for literal in literals):
            text = _pattern(source).sub(lambda found: MASK + "\n" * (keep_lines and found[0].count("\n")), text)
    for source in _LIKELY if likely else ():
        text = _pattern(source).sub(rf"\1{MASK}", text)
    return text


def masked(value: Any, *, likely: bool = True) -> Any:
    """JSON data without credentials. Once dumped, an escaped line end would hide where one begins."""
    if isinstance(value, Mapping):
        return {key: masked(item, likely=likely) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [masked(item, likely=likely) for item in value]
    return mask(value, likely=likely) if isinstance(value, str) else value
