"""Finds and reads what a probe names, without ever leaving the repository."""

from __future__ import annotations

import os
import re
import stat
from pathlib import Path

from strata.core.model.errors import StrataError
from strata.core.text.decoding import decode_lossy, plain_lines
from strata.services.probes.outcome import CannotRun

MAX_FILE = 16 << 20


def parts_of(written: str) -> list[str]:
    """The steps of a path as written in a probe, on any platform. Raises `bad-probe` if it points outside."""
    path = written.replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if path.startswith(("/", "~/")) or re.match(r"[A-Za-z]:", path) or ".." in parts or "\0" in path:
        hint = "Write it relative to the repository's root, without `..`."
        raise StrataError("bad-probe", f"The path {written!r} leads outside the repository.", hint)
    return parts


def locate(root: Path, written: str) -> Path:
    """The real path, which need not exist. Symbolic links are followed only while they end inside the root."""
    base = Path(os.path.realpath(root))
    if not base.is_dir():
        raise CannotRun("the repository's folder is missing")
    real = Path(os.path.realpath(base.joinpath(*parts_of(written))))
    if not real.is_relative_to(base):
        raise CannotRun(f"{written} is a link that leads outside the repository")
    if any(part.lower() == ".git" for part in real.relative_to(base).parts):
        raise CannotRun(f"{written} is inside .git, which may hold credentials")
    return real


def status(path: Path) -> os.stat_result | None:
    """None only if nothing is there. A folder that may not be read raises, since absence was not observed."""
    try:
        return path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_bytes(path: Path, written: str, limit: int = MAX_FILE) -> bytes | None:
    """The file's content, or None if it does not exist."""
    found = status(path)
    if found is None:
        return None
    if not stat.S_ISREG(found.st_mode):
        raise CannotRun(f"{written} is not a regular file")
    # The flags hold if the file is swapped for a pipe or a link after the check above.
    extra = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0)
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | extra)) as file:
        data = file.read(min(found.st_size + 4096, limit) + 1) or b""
        if found.st_size < len(data) <= limit:
            data += file.read(limit + 1 - len(data)) or b""
    if len(data) > limit:
        raise CannotRun(f"{written} is larger than {limit >> 20} MiB")
    return data


def text_of(data: bytes) -> str:
    """A file's text with `\\n` line ends, so that a probe gives one answer in every checkout."""
    return plain_lines(decode_lossy(data))
