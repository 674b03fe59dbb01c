"""A copy of a model that loads in a few milliseconds, kept in the user's cache folder.

ONNX Runtime spends a third of a second parsing and optimising a model. The copy is optimised already, and its weights
are in a file of their own, which is mapped and not read. It never lies in a store, where nothing may be run from.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import onnxruntime

from strata.services.search.semantic import ModelFiles

GRAPH, TOKENIZER, _ABOUT = "model.onnx", "tokenizer.json", "about.json"


class Prepared(NamedTuple):
    """`about` holds what was measured of the model when the copy was made."""

    folder: Path
    about: dict[str, Any]


def _folder(name: str) -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    identity = f"{name} {onnxruntime.__version__}".encode("utf-8", "replace")
    return Path(cache, "strata", "models", hashlib.sha256(identity).hexdigest()[:16])


def _stamps(paths: list[str]) -> dict[str, list[int]]:
    return {path: [(status := os.stat(path)).st_size, status.st_mtime_ns] for path in paths}


def find(name: str) -> Prepared | None:
    """The copy of a model, unless it or the files that it was made from have changed."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        about = json.loads((_folder(name) / _ABOUT).read_bytes())
        if _stamps(list(about["files"])) == about["files"]:
            return Prepared(_folder(name), about)
    return None


def keep(name: str, files: ModelFiles, write: Callable[[Path], dict[str, Any]]) -> Prepared | None:
    """`write` fills a folder and gives the `about`. None if the cache cannot be written."""
    import shutil
    import tempfile

    folder = _folder(name)
    with suppress(OSError):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
            staged = Path(scratch, "model")
            staged.mkdir()
            about = write(staged)
            made = {str(folder / path.name): _stamps([str(path)])[str(path)] for path in staged.iterdir()}
            about["files"] = _stamps([str(path) for path in files if path]) | made
            (staged / _ABOUT).write_text(json.dumps(about), encoding="ascii")
            if find(name) is None:  # Another process may have been quicker.
                shutil.rmtree(folder, ignore_errors=True)
                staged.rename(folder)
    return find(name)
