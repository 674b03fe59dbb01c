"""Plain text as sentences and words, and cut to the length of a claim."""

from __future__ import annotations

import re
import unicodedata

from strata.core.model.entry import MAX_CLAIM
from strata.core.readers.inline import CODE_SPAN


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


SMALL_WORDS = word_set("""
    a all an and any are as at be by can do for from has have how if in into is it its of on or our should so
    than that the their then there these this to up us use used uses using via was we when will with you your
""")
_ASIDE = re.compile(r"\([^()]{1,100}\)")


def clip(text: str, limit: int = MAX_CLAIM) -> str:
    """At most `limit` characters, cut at the largest joint that there is, with an ellipsis for what went."""
    if len(text) <= limit:
        return text
    head = text[: limit - 2]
    spans = [span for whole in (CODE_SPAN, _ASIDE) for span in whole.finditer(text) if span.start() < limit]
    masked = head
    for span in spans:
        masked = masked[: span.start()] + "x" * len(span[0]) + masked[span.end() :]
    for joints, least in (((". ", "! ", "? ", "。"), 0.45), (("; ", " — "), 0.6), ((", ",), 0.75), ((" ",), 0.4)):
        cut = max(masked.rfind(joint, 0, len(head)) for joint in joints)
        if cut >= limit * least:
            return head[: cut + 1].rstrip(" ,;") + " …"
    return head + "…"


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold())


def telling(text: str) -> set[str]:
    """The words that carry meaning, roughly stemmed."""
    return {word[:6].removesuffix("s") for word in words(text) if word not in SMALL_WORDS}


def slug(text: str, most: int = 4) -> str:
    """A few words of the text, joined by hyphens."""
    every = words(text.replace("'", "").replace("’", ""))
    return "-".join(([word for word in every if word not in SMALL_WORDS] or every)[:most])[:48].strip("-")


def joined(parts: list[str]) -> str:
    """The items of a list as running text."""
    text = ""
    for part in filter(None, parts):
        text += (" " if text[-1] in ".!?:;,。：" else "; ") + part if text else part
    return text
