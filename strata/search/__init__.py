"""Which entries a text is about: by keywords always, and by meaning too when a model is switched on."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from strata.search.keywords import rank
from strata.search.results import Hit, Searchable

__all__ = ["Hit", "Searchable", "Semantic", "find", "neighbours", "open_semantic"]

Semantic: TypeAlias = Any


def find(index: Searchable, query: str, limit: int | None, semantic: Semantic | None = None) -> list[Hit]:
    """The entries that match `query`, best first."""
    return rank(index, query, limit)


def neighbours(index: Searchable, claim: str, limit: int, semantic: Semantic | None = None) -> list[str]:
    """Keys of the entries whose claims share most with `claim`."""
    return [hit.key for hit in rank(index, claim, limit, ("claim",))]


def open_semantic(settings: Mapping[str, object], cache_dir: Path | None) -> tuple[Semantic | None, str | None]:
    """The model that `[semantic]` asks for, or None and a notice."""
    return None, "Semantic search is not available; using keywords." if settings.get("enabled") else None
