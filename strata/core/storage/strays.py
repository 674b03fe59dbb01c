"""Files in the store that look like entries, but lie where Strata does not read."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from strata.core.model.entry import RECORD_FOLDERS, Unreadable
from strata.core.model.errors import FormatError, nearest
from strata.core.storage.files import is_ignored, read_bytes

CODE = "stray-file"
# Every read looks, and a store may share its folder with a whole project.
_MOST_IN_FOLDER = 200
_DEEPEST = 3
# One of these makes a file an entry, as do two of the keys that other documents have too.
_OWN_KEYS = {b"supersedes", b"superseded-by", b"valid-from", b"valid-until", b"recorded-at"}
_COMMON_KEYS = {b"category", b"status", b"source", b"depends-on"}
_FRONT_MATTER = re.compile(rb"\W{0,8}?---+\s*?\n(.*?\n)---", re.DOTALL)


def stray_files(root: Path, categories: Collection[str], *, is_shared: bool) -> list[Unreadable]:
    """`is_shared` says that the store's folder is also the project's, whose documents are no strays.

    Each has its path for an ID, so that it never stands in for an entry of the same name.
    """
    found = []
    for path in _candidates(root, categories, is_shared):
        with suppress(FormatError):
            data = read_bytes(root, path) or b""
            folder = path.partition("/")[0] if "/" in path else ""
            if _is_entry(data, _is_plural(folder, categories), is_shared):
                from strata.core.format.reader import unreadable

                hint = "Move it into a category's folder, or add its folder under [categories] in strata.toml."
                message = "This file is not read: it is in no category's folder."
                error = FormatError(CODE, message, nearest(folder, categories) + hint)
                found.append(unreadable(path, data, error)._replace(id=path))
    return found


def _candidates(root: Path, categories: Collection[str], is_shared: bool) -> Iterator[str]:
    for name in sorted(os.listdir(root)):
        plain = name.lower().replace("_", "-")
        if plain in categories or plain in RECORD_FOLDERS or is_ignored(name) or os.path.islink(root / name):
            continue
        depth = 1 if is_shared and not _is_plural(name, categories) else _DEEPEST
        yield from islice(_markdown_files(root, name, depth), _MOST_IN_FOLDER)


def _markdown_files(root: Path, path: str, depth: int) -> Iterator[str]:
    if path.lower().endswith(".md"):
        yield path
    elif depth:
        with suppress(OSError), os.scandir(root / path) as items:
            names = [
                each.name
                for each in items
                if each.name.lower().endswith(".md") or (depth > 1 and each.is_dir(follow_symlinks=False))
            ]
            for name in sorted(name for name in names if not is_ignored(name)):
                yield from _markdown_files(root, f"{path}/{name}", depth - 1)


def _is_plural(folder: str, categories: Collection[str]) -> bool:
    plain = folder.lower().replace("_", "-")
    return plain.removesuffix("s") in categories or plain == "hypotheses"


def _is_entry(data: bytes, is_plural: bool, is_shared: bool) -> bool:
    front = _FRONT_MATTER.match(data.replace(b"\0", b""))
    keys = set(re.findall(rb"(?m)^([\w-]+):", front[1].lower().replace(b"_", b"-"))) if front else set()
    if b"claim-hash" in keys or (is_plural and not is_shared):
        return True
    if is_shared:
        return is_plural and b"category" in keys
    return bool(keys & _OWN_KEYS) or len(keys & _COMMON_KEYS) > 1
