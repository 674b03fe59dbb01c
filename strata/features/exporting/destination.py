"""Where an export may write, and writing there without touching what is someone else's."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.format.document import plain_key
from strata.core.model.change import digest
from strata.core.model.entry import CATEGORIES, RECORD_FOLDERS
from strata.core.model.errors import StrataError
from strata.core.storage import config
from strata.core.storage.files import STATE
from strata.core.storage.outside_files import TextFile, opened, save_all
from strata.core.text.decoding import plain_lines

# Lists the files of a folder that an export made. One line a file, so that it survives a merge in Git.
MANIFEST = ".strata-export"


class Saved(NamedTuple):
    written: list[str]
    removed: list[str]


def place(path: str | os.PathLike[str]) -> Path:
    """Where the path leads, provided that no store would read what is written there as its own."""
    if os.fspath(path) in ("", "-"):
        raise StrataError("bad-path", "This export needs the name of a file or folder.", "Only `export jsonl` takes -.")
    real = Path(os.path.realpath(os.path.expanduser(path)))
    if {".git", STATE} & {part.lower() for part in real.parts}:
        raise StrataError("inside-store", f"{path} is among Git's or Strata's working files.", "Choose another place.")
    for folder in real.parents:
        if os.path.isfile(folder / config.NAME) and plain_key(real.relative_to(folder).parts[0]) in _own_names(folder):
            message = f"{path} is among the files of the store {folder}, which would read the export as its own."
            raise StrataError("inside-store", message, "Choose a place outside the store's folders.")
    return real


def _own_names(root: Path) -> set[str]:
    try:
        categories = config.load(root).categories
    except StrataError:
        categories = CATEGORIES
    return {*categories, *RECORD_FOLDERS, "templates", config.NAME}


def not_ours(what: str, remedy: str) -> StrataError:
    return StrataError("not-ours", what, f"Nothing was written. {remedy}")


def save_folder(folder: Path, form: str, pages: Mapping[str, str], *, dry_run: bool) -> Saved:
    """Makes the export's files in `folder` those of `pages`. Other files there are left alone."""
    manifest = _found(folder, MANIFEST) if folder.is_dir() or not os.path.lexists(folder) else None
    if manifest is None:
        raise not_ours(f"{folder} is a file, and this export is a folder.", "Choose a new or empty folder.")
    known = _claimed(folder, form, manifest)
    changes: dict[str, tuple[TextFile, bytes | None]] = {}
    # Stale files go first: where case is ignored, one may have the name of a new one.
    for name in (*sorted(known.keys() - pages.keys()), *pages):
        file, text = _found(folder, name), pages.get(name)
        held = None if file.data is None else plain_lines(file.text)
        if held == text:
            continue
        if held is not None and _fingerprint(held) not in known.get(name, ()):
            what = "was edited after it was exported" if name in known else "was not made by this export"
            raise not_ours(f"{folder / name} {what}.", "Move or delete it, and make the change in the store.")
        changes[name] = (file, None if text is None else text.encode())
    if not dry_run:
        final = {name: {_fingerprint(text)} for name, text in pages.items()}
        # Until the last file is in place, both versions count as the export's own, so a run cut short can be repeated.
        both = {name: known.get(name, set()) | final.get(name, set()) for name in (*known, *final)}
        if changes:
            save_all([(manifest, _listing(form, both))])
            save_all(changes.values())
        if changes or known != final:
            save_all([(_found(folder, MANIFEST), _listing(form, final))])
        for parent in {file.path.parent for file, data in changes.values() if data is None} - {folder}:
            with suppress(OSError):
                parent.rmdir()
    return Saved(
        sorted(name for name, (_, data) in changes.items() if data is not None),
        sorted(name for name, (_, data) in changes.items() if data is None),
    )


def _found(folder: Path, name: str) -> TextFile:
    if any(os.path.islink(folder / part) for part in (Path(name), *Path(name).parents[:-1])):
        raise not_ours(f"{folder / name} is a link, or lies behind one.", "Remove the link, or choose another folder.")
    return opened(folder / name)


def _fingerprint(text: str) -> str:
    """Of text with plain line ends, since Git may check the files out with others."""
    return digest(text.encode())[:16]


def _heading(form: str) -> str:
    return f"# Files that `strata export {form}` made, and may replace."


def _listing(form: str, files: Mapping[str, set[str]]) -> bytes:
    lines = (f"{fingerprint} {name}" for name in sorted(files) for fingerprint in sorted(files[name]))
    return "\n".join((_heading(form), *lines, "")).encode()


def _has_visible_files(folder: Path) -> bool:
    for _, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "."]
        if any(name[0] != "." for name in names):
            return True
    return False


def _claimed(folder: Path, form: str, manifest: TextFile) -> dict[str, set[str]]:
    if manifest.data is None:
        if _has_visible_files(folder):
            raise not_ours(f"{folder} has files, and no export made it.", "Choose a new or empty folder.")
        return {}
    lines = plain_lines(manifest.text).split("\n")
    if _heading(form) not in lines:
        raise not_ours(f"{folder} holds another kind of export.", "Choose a new or empty folder.")
    files: dict[str, set[str]] = defaultdict(set)
    for line in lines:
        fingerprint, _, name = line.partition(" ")
        # The list may come with someone else's repository, and must not name a file outside the folder.
        is_inside = all(part and part[0] != "." for part in name.split("/")) and not {"\\", ":"} & set(name)
        if len(fingerprint) == 16 and is_inside and name.endswith(".md"):
            files[name].add(fingerprint)
    return dict(files)
