"""A whole store as JSON Lines."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from strata.core.followed.acts import as_file
from strata.core.format.document import MAX_FILE
from strata.core.model.entry import Entry, Unreadable
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage.files import is_confined
from strata.core.storage.outside_files import TextFile, opened
from strata.core.text import secrets
from strata.core.text.decoding import plain_lines
from strata.core.text.display import visible
from strata.features.exporting.destination import not_ours
from strata.features.exporting.jsonl_lines import File, is_exported, line_of
from strata.features.exporting.jsonl_settings import settings_line

# Strata could not get at these files' bytes, as opposed to making no sense of them.
_OUT_OF_REACH = ("not-a-file", "unreadable-file", "unreadable-folder")


class Lines(NamedTuple):
    """`counts` go by the lines' `type`."""

    text: str
    counts: Counter[str]
    warnings: list[str]


def lines(snapshot: Snapshot, view: View) -> Lines:
    """Entries first, then the files that cannot be read, the records and the settings, each in order of path."""
    index, made, warnings = snapshot.index, [], []
    # A followed entry goes as a file that needs no source, so that what rests on it, or replaced it, arrives whole.
    followed = {found[0].path: found for entry in index.entries() if (found := as_file(snapshot, entry))}
    entries = {entry.path: entry for entry in (*index.all_entries(), *(entry for entry, _ in followed.values()))}
    groups: list[list[File]] = [[*entries.values()], [*index.unreadable_files()], [*index.records()]]
    for file in (file for group in groups for file in sorted(group, key=lambda file: file.path)):
        data = followed[file.path][1] if file.path in followed else _bytes(snapshot, file)
        if data is None:
            why = file.message if isinstance(file, Unreadable) else "Its name is not one that every system can hold."
            warnings.append(f"{file.path} is left out. {why}")
            continue
        counting = view.entry(file.id) if isinstance(file, Entry) else None
        line = line_of(file, data, view.standing(counting) if counting else None)
        line |= {"followed": counting.followed._asdict()} if counting and counting.followed else {}
        if secret := secrets.find(line["file"].get("text", "")):
            warnings.append(
                f"{file.path}:{secret[1]} holds what looks like {secret[0]}; `import jsonl` will refuse it."
            )
        made.append(line)
    exported = {file.path for file in index.unreadable_files()}
    strays = (file for file in snapshot.catalog.unreadable() if not file.mount and file.path not in exported)
    warnings += [f"{file.path} is left out. {file.message}" for file in strays]
    if settings := settings_line(snapshot):
        made.append(settings)
    return Lines("".join(map(_dumped, made)), Counter(line["type"] for line in made), warnings)


def _bytes(snapshot: Snapshot, file: File) -> bytes | None:
    if (isinstance(file, Unreadable) and file.code in _OUT_OF_REACH) or not is_confined(snapshot.root, file.path):
        return None
    data = snapshot.read(file.path)
    return (snapshot.root / file.path).read_bytes() if data and len(data) > MAX_FILE else data


def _dumped(line: dict[str, Any]) -> str:
    """Readable in any script, unless a character could break the line or speak to a terminal."""
    text = json.dumps(line, ensure_ascii=False)
    return (text if visible(text) == text else json.dumps(line)) + "\n"


def earlier_export(path: Path) -> TextFile:
    """The file to replace, provided that it is absent, empty, or an export from its first line to its last."""
    file = opened(path)
    try:
        found = (json.loads(line) for line in plain_lines(file.text).split("\n") if line.strip())
        if all(isinstance(line, dict) and is_exported(line) for line in found):
            return file
    except (ValueError, RecursionError):
        pass
    raise not_ours(f"{path} exists, and `export jsonl` did not make it.", "Choose another name, or move it away.")
