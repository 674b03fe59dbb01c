"""What a user gives for an entry, from flags, Python or JSON, checked and in the form that entries hold."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from strata.core.format.fields import convert
from strata.core.model.entry import alternatives
from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.storage.checked_values import checked_category, checked_claim, converted
from strata.core.text import secrets

__all__ = ["checked_category", "checked_claim", "checked_reason", "converted", "existing_links", "refuse_unfit_text"]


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
