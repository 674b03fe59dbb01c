"""Exact duplicates: the only likeness that is safe to act on without asking."""

from __future__ import annotations

import unicodedata


def exact_form(claim: str) -> str:
    """The claim without its case, spacing, Unicode form and final full stop."""
    if not claim.isascii():
        # Compatibility forms are kept apart on purpose: NFKC would make 10² and 102 one text.
        claim = unicodedata.normalize("NFC", unicodedata.normalize("NFD", claim).casefold())
    text = " ".join(claim.lower().split())
    return text[:-1].rstrip() if text.endswith((".", "。", "．")) else text


def same_text(a: str, b: str) -> bool:
    """Whether two claims differ only in case, spacing, Unicode form or a final full stop."""
    return exact_form(a) == exact_form(b)
