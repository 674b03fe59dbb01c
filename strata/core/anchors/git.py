"""Reading a repository through Git's plumbing. Nothing is fetched, and a missing object reads as None."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen

from strata.core.model.errors import StrataError
from strata.core.storage.git.runner import OFFLINE, _for_reading, _start, names_in
from strata.core.storage.repository import Repository

# A larger file is data, and is passed over.
MAX_BYTES = 1 << 20
# Few enough requests to fit a pipe's buffer, so that writing them all before reading cannot block.
_BATCH = 50


class Git:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._reader: Popen[bytes] | None = None

    def run(self, *arguments: str, given: bytes | None = None) -> bytes | None:
        """Standard output, or None if Git failed. Status 1 is `grep` or `check-ignore` finding nothing."""
        try:
            return self.repository.run(*arguments, given=given, env=OFFLINE, ok=(0, 1))
        except StrataError:
            return None

    def fields(self, *arguments: str) -> list[str] | None:
        """The output of a command that was given `-z`."""
        output = self.run(*arguments)
        return None if output is None else names_in(output)

    def commit(self, revision: str) -> str | None:
        if revision.startswith("-"):
            return None
        output = self.run("rev-parse", "--quiet", "--verify", f"{revision}^{{commit}}")
        return output.decode().strip() if output else None

    def ignores(self, path: str) -> bool:
        return bool(self.run("check-ignore", "--no-index", "-z", "--stdin", given=os.fsencode(f"./{path}") + b"\0"))

    def read(self, name: str, limit: int = MAX_BYTES) -> bytes | None:
        return self._read_batch([name], limit)[0]

    def read_many(self, names: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        names = list(names)
        for start in range(0, len(names), _BATCH):
            batch = names[start : start + _BATCH]
            yield from zip(batch, self._read_batch(batch, MAX_BYTES), strict=True)

    def _read_batch(self, names: Sequence[str], limit: int) -> list[bytes | None]:
        found: list[bytes | None] = []
        while len(found) < len(names):
            try:
                for data in self._ask(names[len(found) :], limit):
                    found.append(data)
            except (OSError, EOFError, StrataError):
                # In a partial clone, Git ends at an object that it would have to fetch.
                self.close()
                found.append(None)
        return found

    def _ask(self, names: Sequence[str], limit: int) -> Iterator[bytes | None]:
        if self._reader is None:
            self._reader = _start(
                self.repository.top, _for_reading(["cat-file", "--batch"]), OFFLINE, PIPE, PIPE, DEVNULL
            )
        requests, replies = self._reader.stdin, self._reader.stdout
        assert requests and replies
        requests.write(b"".join(os.fsencode(name.replace("\n", " ")) + b"\n" for name in names))
        requests.flush()
        for _ in names:
            header = replies.readline().split()
            if not header:
                raise EOFError
            if not header[-1].isdigit():
                yield None
            elif (size := int(header[-1])) <= limit:
                yield replies.read(size + 1)[:-1]
            else:
                for start in range(0, size + 1, MAX_BYTES):
                    replies.read(min(MAX_BYTES, size + 1 - start))
                yield None

    def close(self) -> None:
        if self._reader:
            self._reader.kill()
            with suppress(OSError):
                self._reader.communicate()
            self._reader = None
