"""Replacing and removing a file in one step, also while another program has it open."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from pathlib import Path

# Windows refuses while an editor, an indexer or a virus scanner holds the file: access denied, or a sharing violation.
_HELD_OPEN = (5, 32)
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)


def replace(source: Path, target: Path) -> None:
    _patiently(lambda: os.replace(source, target))


def unlink(path: Path) -> None:
    _patiently(lambda: os.unlink(path))


def _patiently(step: Callable[[], None]) -> None:
    for pause in _PAUSES:
        try:
            return step()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD_OPEN:
                raise
        time.sleep(pause)
    return step()
