"""Strata's own templates."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path


def shipped(name: str) -> Path:
    """One of Strata's own templates."""
    return Path(next(iter(import_module("strata.templates").__path__)), name)
