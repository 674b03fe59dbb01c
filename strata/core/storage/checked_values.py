"""Check a claim, a category and front-matter values, and convert them to the form that entries hold."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from strata.core.format.document import plain_key
from strata.core.format.fields import as_text, convert, tidy
from strata.core.model.entry import MAX_CLAIM
from strata.core.model.errors import FormatError, StrataError, nearest
from strata.core.storage.config import Config

# Other spellings of keys: those of the flags, which are singular.
_SPELLINGS = {"topic": "topics", "alias": "aliases", "probe": "probes"}


def converted(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Keys in their plain spelling and values converted. A None is dropped; an empty value stays, as None."""
    values: dict[str, Any] = {}
    for name, value in fields.items():
        key = _SPELLINGS.get(plain_key(name), plain_key(name))
        if value is None:
            continue
        if key in values:
            raise StrataError("duplicate-key", f"The key `{key}` is given twice.", "Keep one of them.")
        if not re.fullmatch(r"\w[\w.-]{0,79}", key):
            raise StrataError("bad-key", f"{name[:80]!r} cannot be a key.", "Use letters, digits and `-`.")
        try:
            values[key] = convert(key, as_text(value))
        except FormatError as error:
            raise StrataError(error.code, f"`{key}`: {error.message}", error.hint) from None
        except RecursionError:
            raise StrataError("too-deep", f"`{key}` is nested more than 20 deep.", "Flatten it.") from None
    return values


def checked_claim(claim: object) -> str:
    text = tidy(claim) if isinstance(claim, str) else ""
    if not text:
        raise StrataError("no-claim", "The claim is missing or empty.", "State one fact, in one sentence.")
    if len(text) > MAX_CLAIM:
        message = f"The claim has {len(text):,} characters, and the limit is {MAX_CLAIM}."
        raise StrataError("claim-too-long", message, "State one fact, and put the detail in the body (--body).")
    return text


def checked_category(category: str | None, config: Config) -> str:
    """A category by its name or its prefix."""
    by_prefix = {prefix.lower(): name for name, prefix in config.categories.items()}
    name = plain_key(category or "")
    if name in config.categories or name in by_prefix:
        return name if name in config.categories else by_prefix[name]
    listed = f"The categories are {', '.join(config.categories)}."
    if not name:
        raise StrataError("no-category", "The entry has no category.", f"Give one with -c. {listed}")
    raise StrataError(
        "unknown-category", f"{name[:60]!r} is not a category.", nearest(name, config.categories) + listed
    )
