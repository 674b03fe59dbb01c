"""The one writer of files that are no entries: settings, instructions, exports, sites and skills.

A file is written beside its place and then moved there, so it is never seen half written.
"""

from __future__ import annotations

import errno
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.model.errors import FormatError, StrataError
from strata.core.storage import atomic
from strata.core.text.decoding import LEGACY, Decoded, decode

_STAGED = re.compile(r"\.(.+)\.\d+\.tmp")


class TextFile(NamedTuple):
    """A file as it was found. `path` is where its links lead, and `data` is None if there is no such file."""

    path: Path
    data: bytes | None
    decoded: Decoded

    @property
    def text(self) -> str:
        return self.decoded.text

    def encoded(self, text: str) -> bytes:
        """In the file's own encoding, and with its byte order mark."""
        try:
            return self.decoded.encode(text)
        except UnicodeEncodeError:
            kind = "Windows-1252" if self.decoded.encoding == LEGACY else self.decoded.encoding
            message = f"{self.path} is saved as {kind}, which cannot hold the new text."
            raise StrataError("encoding", message, "Save it as UTF-8, and try again.") from None


def opened(path: Path) -> TextFile:
    real = Path(os.path.realpath(path))
    try:
        if os.path.lexists(real) and not real.is_file():
            raise OSError(errno.EINVAL, "it is not a plain file")
        data = real.read_bytes()
        return TextFile(real, data, decode(data))
    except FileNotFoundError:
        return TextFile(real, None, Decoded(""))
    except OSError as error:
        message = f"Cannot read {path}: {error.strerror}."
        raise StrataError("unreadable-file", message, "Check the path and its permissions.") from None
    except FormatError as error:
        raise error.in_file(str(path)) from None


def save_all(changes: Iterable[tuple[TextFile, bytes | None]]) -> None:
    """None removes a file. Every new text is on the disk before the first file is replaced."""
    changed = [(file, data) for file, data in changes if data != file.data]
    made: list[Path] = []
    try:
        clear_leftovers(file.path for file, _ in changed)
        for file, data in changed:
            if opened(file.path).data != file.data:
                message = f"{file.path} changed meanwhile."
                raise StrataError("changed-meanwhile", message, "Nothing was written. Run it again.")
            if file.data is not None and not os.access(file.path, os.W_OK):
                raise PermissionError(errno.EACCES, "it is read-only", str(file.path))
            if data is not None:
                _stage(file.path, data, made, sync=True)
        for file, data in changed:
            if data is None:
                atomic.unlink(file.path)
            else:
                atomic.replace(_staged(file.path), file.path)
    except OSError as error:
        raise cannot_write(error) from None
    finally:
        _tidy(made)


def save_generated(path: Path, data: bytes, *, sync: bool = False) -> None:
    """For a file that can be made again. A link is replaced, and never written through."""
    made: list[Path] = []
    try:
        _stage(path, data, made, sync=sync)
        atomic.replace(_staged(path), path)
        made.clear()
    finally:
        _tidy(made)


def cannot_write(error: OSError) -> StrataError:
    message = f"Cannot write {error.filename or 'a file'}: {error.strerror or error}."
    return StrataError("cannot-write", message, "Check the permissions and the free space.")


def is_leftover(name: str) -> bool:
    """Whether a run that was killed may have left a file of this name."""
    return _STAGED.fullmatch(name) is not None


def clear_leftovers(paths: Iterable[Path]) -> None:
    """Removes the unfinished copies of these files that an earlier run left."""
    folders: dict[Path, set[str]] = defaultdict(set)
    for path in paths:
        folders[path.parent].add(path.name)
    for folder, names in folders.items():
        for name in os.listdir(folder) if folder.is_dir() else ():
            if (found := _STAGED.fullmatch(name)) and found[1] in names:
                (folder / name).unlink(missing_ok=True)


def _staged(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.tmp")


def _stage(path: Path, data: bytes, made: list[Path], *, sync: bool) -> None:
    missing = [] if path.parent.exists() else [folder for folder in path.parents if not folder.exists()]
    for folder in reversed(missing):
        folder.mkdir(exist_ok=True)
        made.append(folder)
    with open(_staged(path), "xb") as staged:
        made.append(_staged(path))
        if path.is_file():
            shutil.copymode(path, _staged(path))
        staged.write(data)
        if sync:
            staged.flush()
            os.fsync(staged.fileno())


def _tidy(made: list[Path]) -> None:
    """Only what is left over goes: a folder that now holds its file is not empty."""
    for path in reversed(made):
        with suppress(OSError):
            path.rmdir() if path.is_dir() else path.unlink()
