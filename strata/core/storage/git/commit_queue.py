"""Commits that wait for a repository's hooks. The files of their acts are written; only Git's part is left."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.storage import redo
from strata.core.storage.files import STATE

_FILE = "commit-queue.json"


class Queued(NamedTuple):
    """`digests` gives each path's digest as the act left it, None for a file that it removed."""

    ticket: str
    message: str
    digests: dict[str, str | None]


def waiting(root: Path) -> list[Queued]:
    """Oldest first. A queue that is garbled, or reaches outside the store, is empty."""
    try:
        rows = json.loads((root / STATE / _FILE).read_bytes())
        queue = [Queued(str(ticket), str(message), dict(digests)) for ticket, message, digests in rows]
        return queue if all(redo.may_name(root, path, written=False) for each in queue for path in each.digests) else []
    except (OSError, ValueError, TypeError, AttributeError, RecursionError):
        return []


def add(root: Path, paths: list[str], message: str) -> str:
    """Call it with the store's lock held. Returns the ticket."""
    queued = Queued(os.urandom(8).hex(), message, {path: redo.on_disk(root, path) for path in paths})
    _save(root, [*waiting(root), queued])
    return queued.ticket


def remove(root: Path, done: list[Queued]) -> None:
    """Call it with the store's lock held."""
    _save(root, [each for each in waiting(root) if each not in done])


def next_group(queue: list[Queued]) -> list[Queued]:
    """The oldest, with every later act that changed one of its files: Git commits a file as it is now."""
    tickets, paths, size = {queue[0].ticket}, set(queue[0].digests), 0
    while size < len(tickets):
        size = len(tickets)
        for each in queue:
            if not paths.isdisjoint(each.digests):
                tickets.add(each.ticket)
                paths.update(each.digests)
    return [each for each in queue if each.ticket in tickets]


def _save(root: Path, queue: list[Queued]) -> None:
    # Not synced: if the queue is lost, `strata commit` finds the same acts in the files.
    path = root / STATE / _FILE
    if queue:
        path.with_suffix(".new").write_text(json.dumps(queue), "utf-8")
        os.replace(path.with_suffix(".new"), path)
    else:
        with suppress(FileNotFoundError):
            os.unlink(path)
