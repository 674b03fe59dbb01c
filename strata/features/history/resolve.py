"""`resolve`: Git's conflicts in entries, settled field by field. It needs no merge driver."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from strata.acts.perform import Writer
from strata.core.format.conflicts import Sides, Version, combine, is_list, marked, sides_of, united
from strata.core.format.editor import edit
from strata.core.format.reader import claim_hash, read_entry, read_file
from strata.core.model.change import Change, FileChange, digest
from strata.core.model.entry import DEAD_STATUSES, Entry, Unreadable
from strata.core.model.errors import FormatError, Problem, StrataError
from strata.core.model.results import WriteResult
from strata.core.rules.catalog import MemoryCatalog
from strata.core.rules.history import graver
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage.files import read_bytes
from strata.core.storage.repository import Repository
from strata.core.text.decoding import decode
from strata.core.text.display import counted
from strata.features.history.revisions import Revisions

_EARLIER = ("valid-from", "valid-until", "recorded-at", "review-by")
_GREATER = ("verified-at", "core", "split")
_UNSETTLED = object()


class Resolution(NamedTuple):
    """`settled` are the paths with no conflict left, which Git should be told of if it has them as `unmerged`."""

    change: Change
    result: WriteResult
    settled: list[str]
    unmerged: list[str]


def resolve_conflicts(writer: Writer) -> WriteResult:
    """While Git has the files as unmerged they are staged, not committed: the merge is the user's to finish."""
    repository = Repository.around(writer.root)
    found: list[Resolution] = []

    def plan(snapshot: Snapshot) -> list[tuple[Change, WriteResult]]:
        found[:] = [_resolution(snapshot)]
        return [(found[0].change, found[0].result)]

    merging = repository is not None and bool(repository.operation() or repository.text("ls-files", "--unmerged"))
    (result,), notes = (replace(writer, commit=False) if merging else writer).perform_all(plan)
    staged = [path for path in found[0].settled if path in found[0].unmerged] if not writer.dry_run else []
    if repository and staged:
        listed = b"".join(os.fsencode(repository.prefix + path) + b"\0" for path in staged)
        try:
            repository.change("update-index", "--add", "--remove", "-z", "--stdin", given=listed)
        except StrataError as error:
            staged, notes = (
                [],
                (*notes, f"The files are settled, not staged. {error.message} Stage them with `git add`."),
            )
    return replace(result, warnings=(*notes, *result.warnings), details={**result.details, "staged": staged})


def _resolution(snapshot: Snapshot) -> Resolution:
    revisions = Revisions(snapshot, snapshot.repository) if snapshot.repository else None
    unmerged: list[str] = []
    with suppress(StrataError):
        unmerged = [path for path in (revisions.unmerged() if revisions else ()) if path.lower().endswith(".md")]
    paths = sorted({*unmerged, *(file.path for file in snapshot.index.unreadable() if file.code == "conflict")})
    files, settled, left, entries = [], [], [], []
    for path in paths:
        stages = (
            revisions.contents([(f":{n}", path) for n in (1, 2, 3)]) if revisions and path in unmerged else [None] * 3
        )
        data = read_bytes(snapshot.root, path)
        try:
            new = _resolved(data, *stages)
        except FormatError as error:
            left.append(Problem(error.code, "error", path, error.line, error.message, "Settle this file by hand."))
            continue
        if new is not None and new != data:
            files.append(FileChange(path, None if data is None else digest(data), new))
        file = read_file(path, new) if new is not None else None
        if isinstance(file, Unreadable):
            left.append(_left_to_people(path, new or b""))
        else:
            settled.append(path)
            entries += [file] if isinstance(file, Entry) else []
    view = View(MemoryCatalog(entries, base=snapshot.catalog), snapshot.moment.today)
    subject = f"resolve {counted(len(settled), 'conflict')}" if paths else "no conflicts in the store"
    change = Change("resolve", subject, tuple(settled), tuple(entry.id for entry in entries), tuple(files))
    result = WriteResult(
        summary=subject,
        entries=tuple(view.fact(entry) for entry in entries),
        doubted=tuple(
            view.fact(side, why=f"one side of a fork of {entry.id}")
            for entry in entries
            for side in _forked(view, entry)
        ),
        paths=tuple(change.paths),
        details={"resolved": settled, "unresolved": left},
    )
    return Resolution(change, result, settled, unmerged)


def _forked(view: View, entry: Entry) -> list[Entry]:
    return [end for end in view.chain_ends(entry) if view.fork_sides(end)]


def _left_to_people(path: str, data: bytes) -> Problem:
    lines = decode(data).text.split("\n")
    line = next((number for number, text in enumerate(lines, 1) if text.startswith("<<<<<<<")), 1)
    hint = "Keep one side, or write a text that holds both; then run `strata resolve` again."
    return Problem("conflict", "error", path, line, "Both sides changed this text, and only a person can choose.", hint)


def _resolved(data: bytes | None, base: bytes | None, ours: bytes | None, theirs: bytes | None) -> bytes | None:
    """The markers in the work tree come first, so that whatever a person has settled already stays settled."""
    if data is None:
        return ours if ours and not theirs else None
    decoded = decode(data)
    staged = Sides(decode(ours).text, decode(theirs).text) if ours and theirs else None
    # Git writes no markers into UTF-16, which it takes for binary, and leaves our side in place.
    sides = sides_of(decoded.text.replace("\n\ufeff", "\n")) or (staged if b"\0" in data and data == ours else None)
    if sides is None:
        return _with_chosen_claim(data, Version.of(decoded.text), staged)
    try:
        versions = Version.of(sides.ours), Version.of(sides.theirs)
    except FormatError:
        if staged is None:
            raise
        versions = Version.of(staged.ours), Version.of(staged.theirs)
    before = None
    with suppress(FormatError):
        before = Version.of(decode(base).text) if base else None
    text = _merged(before, *versions)
    try:
        return decoded.encode(text)
    except UnicodeEncodeError:
        return text.encode()


def _with_chosen_claim(data: bytes, settled: Version, staged: Sides | None) -> bytes:
    """Where the sides had different claims, the one that a person kept or wrote is no rewording, and gets its hash."""
    with suppress(FormatError):
        hashes = {Version.of(side).fields.get("claim-hash") for side in staged or ()}
        entry = read_entry("entry/entry.md", data)
        if entry.reworded and len(hashes) > 1 and settled.fields.get("claim-hash") in hashes:
            return edit(data, {"claim-hash": claim_hash(entry.claim)})
    return data


def _merged(base: Version | None, ours: Version, theirs: Version) -> str:
    settled = dict(_fields(base, ours, theirs))
    values = {key: value for key, value in settled.items() if value is not _UNSETTLED and value != ours.fields.get(key)}
    open_keys = [key for key, value in settled.items() if value is _UNSETTLED]

    def words(version: Version) -> list[str]:
        return "".join(version.prose).split()

    if words(ours) == words(theirs) or (base and words(theirs) == words(base)):
        prose = ours.prose
    else:
        prose = theirs.prose if base and words(ours) == words(base) else marked(ours.prose, theirs.prose)
    return combine(ours, theirs, values, open_keys, prose)


def _fields(base: Version | None, ours: Version, theirs: Version) -> Iterator[tuple[str, Any]]:
    statuses = [version.fields.get("status") or "assumed" for version in (ours, theirs)]
    for key in dict.fromkeys((*ours.fields, *theirs.fields)):
        mine, other, held = ours.fields.get(key), theirs.fields.get(key), base.fields.get(key) if base else None
        if key == "history" or mine == other:
            continue
        if is_list(key):
            yield key, united(held, mine, other) or None
        elif held in (mine, other) and (base or key != "status"):
            yield key, other if mine == held else mine
        elif key == "status":
            yield key, graver(*statuses)
        elif key == "reason":
            status = graver(*statuses)
            reasons = {reason for reason, own in zip((mine, other), statuses, strict=True) if reason and own == status}
            yield key, "; ".join(sorted(reasons)) or (mine or other if status in DEAD_STATUSES else None)
        elif key in _EARLIER or key in _GREATER or key in ("claim-hash", "recorded-by"):
            yield key, (max if key in _GREATER else min)(filter(None, (mine, other)))
        else:
            yield key, _UNSETTLED
