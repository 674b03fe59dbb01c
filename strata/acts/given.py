"""What a user gives for an entry, from flags, Python or JSON, checked and in the form that entries hold."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from strata.core.format.document import plain_key
from strata.core.format.fields import as_text, convert, tidy
from strata.core.model.entry import MAX_CLAIM, alternatives
from strata.core.model.errors import FormatError, StrataError, nearest
from strata.core.rules.view import View
from strata.core.storage.config import Config
from strata.core.text import secrets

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


def checked_reason(reason: str | None) -> str:
    if not reason or not reason.strip():
        raise StrataError("no-reason", "The reason is empty.", "Say why with --reason: the next reader will need it.")
    return str(convert("reason", reason))


def existing_links(view: View, links: tuple[str, ...] | None) -> tuple[str, ...]:
    """Each link as its target spells its ID. A link to nothing is refused."""
    spelled = (" or ".join(view.require(name).id for name in alternatives(link)) for link in links or ())
    return tuple(dict.fromkeys(spelled))


def refuse_unfit_text(values: Mapping[str, Any]) -> None:
    """Credentials, and what no text file can hold."""
    for key, value in values.items():
        for text in _texts(value):
            secrets.refuse(text, f"The {key}")
            if "\0" in text or (not text.isascii() and re.search("[\ud800-\udfff]", text)):
                raise StrataError("encoding", f"The {key} holds bytes that are not text.", "Give it as UTF-8 text.")


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(item)
