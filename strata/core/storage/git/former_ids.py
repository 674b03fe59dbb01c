"""The entry that an ID stood for before its file was renamed or deleted with plain Git."""

from __future__ import annotations

from contextlib import suppress

from strata.core.format.reader import read_file
from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.storage.git.runner import OFFLINE, names_in
from strata.core.storage.repository import Repository


def former_holder(repository: Repository, name: str) -> Entry | None:
    """Its last committed version; None if Git has none, or cannot say. `name` is a valid ID, so it is no pattern."""
    shape = ("--format=", "--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=AM", "--max-count=1")
    with suppress(StrataError):
        found = names_in(
            repository.run("log", *shape, "HEAD", "--", f":(icase){repository.prefix}*/{name}.md", env=OFFLINE)
        )
        if found and (data := repository.blobs([found[0].split()[3]], OFFLINE)[0]):
            file = read_file(found[1].removeprefix(repository.prefix), data)
            return file if isinstance(file, Entry) else None
    return None
