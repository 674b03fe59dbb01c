"""Notice and bring back the acts that were made during a merge or rebase, and that its abort undid."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from strata.acts.perform import Writer
from strata.core.format.reader import read_file
from strata.core.model.change import Change, FileChange, digest
from strata.core.model.entry import Entry, Unreadable
from strata.core.model.errors import FormatError
from strata.core.model.results import Problem, WriteResult
from strata.core.snapshot import Snapshot
from strata.core.storage.files import STATE
from strata.core.storage.git.kept_acts import KeptAct, KeptFile, forget, kept_acts
from strata.core.text.display import one_line
from strata.features.history.merging import merge_files


def undone_acts(snapshot: Snapshot) -> list[KeptAct]:
    """The copy of an act that outlived its merge is dropped, so that a later reset or revert is left alone."""
    repository, kept = snapshot.repository, kept_acts(snapshot.root)
    if not kept or repository is None or repository.operation():
        return []
    undone = []
    for act in (act for act in kept if act.branch == repository.branch()):
        if any(_is_lost(file, snapshot.read(file.path)) for file in act.files):
            undone.append(act)
        else:
            forget(act)
    return undone


def undone_problems(snapshot: Snapshot) -> Iterator[Problem]:
    for act in undone_acts(snapshot):
        yield _problem(act, "Run `strata commit`, which brings it back.")


def _problem(act: KeptAct, remedy: str) -> Problem:
    message = f"`{one_line(act.change.subject)}` was done during a {one_line(act.operation)}, and its abort undid it."
    hint = f"{remedy} If it is meant to be gone, delete {STATE}/{act.copy.name}."
    return Problem("undone-act", "error", act.files[0].path, 1, message, hint)


def _is_lost(file: KeptFile, present: bytes | None) -> bool:
    if present is None or present == file.before:
        return True
    meant, found = read_file(file.path, file.after), read_file(file.path, present)
    return isinstance(meant, Entry) and isinstance(found, Entry) and _latest(meant) not in (None, *_stamps(found))


def _stamps(entry: Entry) -> list[tuple[str, str]]:
    return [(event.at, event.act) for event in entry.history]


def _latest(entry: Entry) -> tuple[str, str] | None:
    return max(_stamps(entry), default=None)


def bring_back(writer: Writer, skipped: list[Problem]) -> list[str]:
    """Writes the files again, for `commit` to find as it finds any other act. Returns what to tell the user."""
    if not kept_acts(writer.root):
        return []
    restored: list[KeptAct] = []

    def plan(snapshot: Snapshot) -> list[tuple[Change, WriteResult]]:
        contents: dict[str, bytes] = {}
        restored.clear()
        skipped.clear()
        for act in undone_acts(snapshot):
            files = {
                file.path: _redone(file, contents.get(file.path) or snapshot.read(file.path)) for file in act.files
            }
            if all(files.values()):
                contents |= files
                restored.append(act)
            else:
                skipped.append(_problem(act, "Its files have changed too much since: do it again."))
        held = {path: snapshot.read(path) for path in contents}
        changes = tuple(
            FileChange(path, None if data is None else digest(data), contents[path]) for path, data in held.items()
        )
        return [(Change("restore", "restore aborted acts", files=changes), WriteResult(summary=""))]

    notes = writer.perform_all(plan)[1]
    for act in () if writer.dry_run else restored:
        forget(act)
    verb = "Would bring back" if writer.dry_run else "Brought back"
    said = (
        f"{verb} `{one_line(act.change.subject)}`, which an aborted {act.operation} had undone." for act in restored
    )
    return [*notes, *said]


def _redone(file: KeptFile, present: bytes | None) -> bytes:
    """Empty if only a person could join the act with what the file says now."""
    if present is None or present == file.before:
        return file.after
    if not _is_lost(file, present):
        return present
    with suppress(FormatError):
        merged = merge_files(file.before, present, file.after)
        return b"" if isinstance(read_file(file.path, merged), Unreadable) else merged
    return b""
