"""Strata's own templates, and the one set-up of Jinja. The briefing runs a store's template in a sandbox."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment


def shipped(name: str) -> Path:
    """One of Strata's own templates, or a folder of them."""
    return Path(next(iter(import_module("strata.templates").__path__)), name)


def jinja_options() -> dict[str, Any]:
    """A line with only a tag on it leaves nothing behind, and a misspelt name is an error."""
    from jinja2 import StrictUndefined

    return {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined, "auto_reload": False}


def environment(folder: str, **filters: Callable[..., Any]) -> Environment:
    """For a folder of Strata's own templates. In those named `*.html.j2`, values are escaped."""
    from jinja2 import Environment, FileSystemLoader, select_autoescape

    escaping = select_autoescape(["html.j2"], default_for_string=False)
    made = Environment(loader=FileSystemLoader(shipped(folder)), autoescape=escaping, **jinja_options())
    made.filters.update(filters)
    return made
