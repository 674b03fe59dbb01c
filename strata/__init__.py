"""Memory for AI agents and the people who work with them, kept as plain Markdown in Git.

What this module exports is the whole public API. Everything in its subpackages may change.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from strata.core.model.errors import StrataError
    from strata.core.model.results import Briefing, Doubt, Fact, Problem, WriteResult
    from strata.store import Store

__version__ = "0.1.0"
__all__ = ["Briefing", "Doubt", "Fact", "Problem", "Store", "StrataError", "WriteResult", "__version__"]

_HOMES = {"Store": "store", "StrataError": "core.model.errors"}


def __getattr__(name: str) -> Any:
    """Names are imported on first use, so that importing a subpackage loads nothing above it."""
    if name not in __all__:
        raise AttributeError(f"module 'strata' has no attribute {name!r}")
    return getattr(import_module(f"strata.{_HOMES.get(name, 'core.model.results')}"), name)


def __dir__() -> list[str]:
    return __all__
