"""What an act asks for: files, the state they must be found in, and the words for Git."""

from __future__ import annotations

from typing import NamedTuple


def digest(data: bytes) -> str:
    from hashlib import sha256  # A warm read hashes nothing, and need not load OpenSSL.

    return sha256(data).hexdigest()[:32]


class FileChange(NamedTuple):
    """`expected` is the digest of the file as the act read it, None if it must not exist. No `content` removes it."""

    path: str
    expected: str | None
    content: bytes | None


class Change(NamedTuple):
    """One act, and so one commit. `edited` are files that a person already changed and that the commit includes."""

    act: str
    subject: str
    details: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    files: tuple[FileChange, ...] = ()
    edited: tuple[str, ...] = ()
    at: str | None = None

    @property
    def paths(self) -> list[str]:
        return sorted({*self.edited, *(file.path for file in self.files)})
