"""Which anchored files have changed, told from their times, so that it does not matter what changed them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from strata.services.relevance.ties import ANCHOR, Ties

# After a command, at most this many files are looked over. With more, only those that it names, until the turn ends.
MOST_LOOKED_OVER = 2000


def within(top: str, paths: Iterable[str]) -> list[str]:
    """Those of the absolute paths that lie in the repository, relative to it."""
    start = os.path.join(top, "")
    real = (os.path.realpath(path) for path in paths)
    return list(dict.fromkeys(path[len(start) :].replace(os.sep, "/") for path in real if path.startswith(start)))


def anchored_files(ties: Ties, limit: int = -1) -> dict[str, bool]:
    """Each file or folder, and whether any anchor needs more of it than that it exists."""
    sql = "SELECT name, max(detail != 'path') FROM ties WHERE kind = ? GROUP BY name LIMIT ?"
    return {name: bool(needs_content) for name, needs_content in ties.rows(sql, ANCHOR, limit)}


def among_named(ties: Ties, top: str, paths: Sequence[str]) -> list[str]:
    """The anchored files that an edit of these paths may have broken. A path may be a folder that is gone."""
    sql = (
        "SELECT name, max(detail != 'path') FROM ties WHERE kind = ?1 AND name >= ?2 AND name < ?2 || '0' "
        "AND (name = ?2 OR substr(name, length(?2) + 1, 1) = '/') GROUP BY name"
    )
    found = (row for path in paths for row in ties.rows(sql, ANCHOR, path))
    return [name for name, content in found if (content and name in paths) or not _exists(top, name)]


def changed_since(top: str, files: dict[str, bool], since: int) -> list[str]:
    """A file that is gone changed when the nearest folder that is left did."""
    found = []
    for name, needs_content in files.items():
        path = os.path.join(top, name.rstrip("/"))
        changed, is_gone = change_time(path), False
        while changed is None and len(path) > len(top):
            path, is_gone = os.path.dirname(path), True
            changed = change_time(path)
        if (needs_content or is_gone) and (changed or 0) >= since:
            found.append(name)
    return found


def _exists(top: str, name: str) -> bool:
    return os.path.lexists(os.path.join(top, name))


def change_time(path: str) -> int | None:
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return None
    return max(status.st_mtime_ns, status.st_ctime_ns)
