"""What a shell offers for an argument: IDs, categories and topics."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from strata.core.model.errors import StrataError
from strata.interface.session import Session

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def _completer(words: Callable[[Any], Iterable[str]]) -> Completer:
    def complete(context: click.Context, option: click.Parameter, begun: str) -> list[str]:
        try:
            found = words(context.ensure_object(Session).store)
            return sorted({word for word in found if word.lower().startswith(begun.lower()) and word.isprintable()})
        except (StrataError, OSError):
            return []

    return complete


def _ids(store: Any) -> Iterable[str]:
    from strata.core.storage.config import load
    from strata.core.storage.files import is_ignored

    for category in load(store.root).categories:
        for _, _, names in os.walk(store.root / category):
            yield from (name[:-3] for name in names if name.endswith(".md") and not is_ignored(name))


def _categories(store: Any) -> Iterable[str]:
    from strata.core.storage.config import load

    return load(store.root).categories


def among(words: Sequence[str]) -> Completer:
    """For an option that is not a `click.Choice`, because its own refusal suggests the nearest word."""
    return lambda context, option, begun: [word for word in words if word.startswith(begun.lower())]


ids = _completer(_ids)
categories = _completer(_categories)
topics = _completer(lambda store: store._read(lambda snapshot, _: [topic for topic, _ in snapshot.index.topics(500)]))
