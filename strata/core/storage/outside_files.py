"""Saving files that are the user's and no entries: settings and instructions. All of them change, or none."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.model.errors import FormatError, StrataError
from strata.core.text.decoding import LEGACY, Decoded, decode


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
        for file, data in changed:
            if opened(file.path).data != file.data:
                message = f"{file.path} changed meanwhile."
                raise StrataError("changed-meanwhile", message, "Nothing was written. Run it again.")
            if file.data is not None and not os.access(file.path, os.W_OK):
                raise PermissionError(errno.EACCES, "it is read-only", str(file.path))
            if data is not None:
                _stage(file, data, made)
        for file, data in changed:
            if data is None:
                file.path.unlink()
            else:
                os.replace(_staged(file), file.path)
    except OSError as error:
        message = f"Cannot write {error.filename or 'a file'}: {error.strerror or error}."
        raise StrataError("cannot-write", message, "Check the permissions and the free space.") from None
    finally:
        # Only what is left over goes: a folder that now holds its file is not empty.
        for path in reversed(made):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()


def _staged(file: TextFile) -> Path:
    return file.path.with_name(f".{file.path.name}.{os.getpid()}.tmp")


def _stage(file: TextFile, data: bytes, made: list[Path]) -> None:
    for folder in reversed([folder for folder in file.path.parents if not folder.exists()]):
        folder.mkdir(exist_ok=True)
        made.append(folder)
    with open(_staged(file), "xb") as staged:
        made.append(_staged(file))
        if file.data is not None:
            shutil.copymode(file.path, _staged(file))
        staged.write(data)
        staged.flush()
        os.fsync(staged.fileno())
