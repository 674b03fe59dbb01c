"""The `[[follow]]` tables of `strata.toml`."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from strata.core.format.dates import parse_instant
from strata.core.model.entry import Unreadable
from strata.core.model.errors import StrataError
from strata.core.storage.config import NAME, Config

KINDS = ("adr", "agents", "markdown")


class Source(NamedTuple):
    """A followed file or folder. `path` is relative to the repository.

    `kind` names the reader; if it is empty, the path decides. `since` is when following began. `name` is the
    set of an earlier `import --name` of the same files, whose entries these are.
    """

    path: str
    kind: str = ""
    since: str | None = None
    name: str = ""

    def covers(self, path: str) -> bool:
        return self.path in (".", path) or path.startswith(f"{self.path}/")


def sources_of(config: Config) -> tuple[list[Source], list[Unreadable]]:
    """The sources in order of path, each once, and a problem for each table that names none."""
    sources: dict[str, Source] = {}
    problems = []
    for number, table in enumerate(tables_of(config.tables), 1):
        try:
            source = source_of(table)
            sources.setdefault(source.path, source)
        except StrataError as error:
            message = f"[[follow]] table {number} is not read: {error.message}"
            problems.append(Unreadable(f"{NAME}#{number}", NAME, "bad-follow", 1, message, error.hint))
    return sorted(sources.values(), key=lambda source: source.path), problems


def tables_of(settings: Mapping[str, Any]) -> list[Any]:
    """One table, or one path, stands for a list of one."""
    given = settings.get("follow", [])
    return given if isinstance(given, list) else [given]


def source_of(table: Any) -> Source:
    keys = {key.lower(): value for key, value in table.items()} if isinstance(table, dict) else {"path": table}
    path, kind, since = keys.get("path"), str(keys.get("as", "")).strip().lower(), keys.get("since")
    if not isinstance(path, str) or not path.strip() or "\0" in path:
        raise StrataError("bad-follow", "it has no path.", 'Give it one, such as path = "docs/adr".')
    path = posixpath.normpath(path.strip().replace("\\", "/"))
    if os.path.isabs(path) or path.partition("/")[0] in ("..", "~", ""):
        hint = "Give the path from the top of the repository. `strata import` copies files from elsewhere."
        raise StrataError("bad-follow", f"{path} is outside the repository.", hint)
    if kind and kind not in KINDS:
        raise StrataError("bad-follow", f"{kind[:40]!r} is no kind of source.", f"The kinds are {', '.join(KINDS)}.")
    return Source(path, kind, parse_instant(str(since)) if since else None, str(keys.get("name", "")).strip())


def from_store(root: Path, top: Path, path: str) -> str:
    """A path of the repository, as it is reached from the store."""
    inner = root.parts[len(top.parts) :]
    return posixpath.relpath(f"/{path}", "/" + "/".join(inner)) if inner else path
