"""The user's own configuration. What may run or be read outside a repository is allowed here, never in a store."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from strata.core.storage.config import read_toml


def user_config_path() -> Path:
    if named := os.environ.get("STRATA_CONFIG"):
        return Path(named).expanduser()
    folder = os.environ.get("XDG_CONFIG_HOME") or (os.environ.get("APPDATA") if os.name == "nt" else None)
    return Path(folder or os.path.expanduser("~/.config"), "strata", "config.toml")


def user_settings() -> dict[str, Any]:
    """The file's tables, with keys in lower case and `-` for `_` at the top level; empty if there is no file."""
    path = user_config_path()
    return read_toml(path) if os.path.isfile(path) else {}
