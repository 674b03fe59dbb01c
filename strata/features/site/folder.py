"""The folder that a site is written to. A list of the files that Strata made says which it may replace or remove."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from strata.core.model.errors import StrataError
from strata.core.storage.outside_files import clear_leftovers, is_leftover, save_generated

MANIFEST = ".strata-site.json"
_SUBFOLDERS = ("assets", "entry")
# The list may have been edited, or come from a stranger, so it counts only for names that a site can have.
_OWN = re.compile(r"(assets/|entry/)?[A-Za-z0-9][\w.-]*\.(html|css|js|svg)", re.ASCII)

# Each file's path in the site, and what makes its text. One page at a time is held in memory.
Files = Mapping[str, Callable[[], str]]


class Written(NamedTuple):
    written: int
    removed: int


def own_files(folder: Path) -> set[str]:
    """What an earlier build made. Raises if the folder holds anything and is not a site of Strata's."""
    hint = "Name a new or an empty folder."
    if not os.path.lexists(folder):
        return set()
    if not folder.is_dir():
        raise StrataError("not-a-site", f"{folder} is not a folder.", hint)
    manifest = folder / MANIFEST
    if not os.path.lexists(manifest):
        if any(name != f"{MANIFEST}.new" and not is_leftover(name) for name in os.listdir(folder)):
            message = f"{folder} is not empty, and `strata site` did not make it. Nothing was written."
            raise StrataError("not-a-site", message, hint)
        return set()
    try:
        names = json.loads(manifest.read_bytes())["files"] if manifest.is_file() else None
    except (ValueError, TypeError, KeyError, RecursionError):
        names = None
    if not isinstance(names, list):
        message = f"{manifest} is damaged, so the site's files cannot be told from yours. Nothing was written."
        raise StrataError("not-a-site", message, "Delete the folder yourself, or name a new one.")
    return {name for name in names if isinstance(name, str) and _OWN.fullmatch(name)}


def write_site(folder: Path, files: Files, progress: Callable[[int, int], None] | None = None) -> Written:
    """Files that would not change are left alone, so that a sync to a host copies only the rest."""
    try:
        before = own_files(folder)
        _refuse_strangers(folder, files, before)
        folder.mkdir(parents=True, exist_ok=True)
        clear_leftovers(folder / name for name in (MANIFEST, *before))
        # Claimed before they are written: a build that is cut short must not leave files that the next one refuses.
        _claim(folder, {*before, *files})
        stale = [name for name in sorted(before - files.keys()) if (folder / name).is_file()]
        for name in stale:
            (folder / name).unlink()
        for name in _SUBFOLDERS:
            (folder / name).mkdir(exist_ok=True)
        written = 0
        for done, (name, make) in enumerate(files.items(), 1):
            written += _save(folder / name, make().encode("utf-8", "replace"))
            if progress and len(files) > 1000 and (done % 100 == 0 or done == len(files)):
                progress(done, len(files))
        _claim(folder, files)
    except OSError as error:
        message = f"Cannot write the site at {error.filename or folder}: {error.strerror}."
        raise StrataError("unwritable-site", message, "Check the path, its permissions and the free space.") from None
    return Written(written, len(stale))


def rehearse_site(folder: Path, files: Files) -> Written:
    """What `write_site` would do, or refuse."""
    before = own_files(folder)
    _refuse_strangers(folder, files, before)
    written = sum(not _holds(folder / name, make().encode("utf-8", "replace")) for name, make in files.items())
    return Written(written, sum((folder / name).is_file() for name in before - files.keys()))


def _refuse_strangers(folder: Path, files: Files, before: set[str]) -> None:
    folded = {name.lower(): folder / name for name in before}

    def is_own(name: str) -> bool:
        """Where file names ignore case, the page of an ID that was respelled is there under its old name."""
        old = folded.get(name.lower())
        return name in before or (old is not None and old.exists() and old.samefile(folder / name))

    strangers = [name for name in _SUBFOLDERS if (folder / name).is_symlink() or (folder / name).is_file()]
    strangers += [name for name in files if os.path.lexists(folder / name) and not is_own(name)]
    if strangers:
        message = f"{folder / strangers[0]} is in the way, and `strata site` did not make it. Nothing was written."
        raise StrataError("not-a-site", message, "Move it, or name a new folder.")


def _claim(folder: Path, names: Iterable[str]) -> None:
    _save(folder / MANIFEST, json.dumps({"made-by": "strata site", "files": sorted(names)}, indent=0).encode() + b"\n")


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and not path.is_symlink() and path.stat().st_size == len(data) and path.read_bytes() == data


def _save(path: Path, data: bytes) -> bool:
    if _holds(path, data):
        return False
    save_generated(path, data)
    return True
