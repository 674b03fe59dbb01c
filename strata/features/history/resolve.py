"""`resolve`: Git's conflicts in entries, settled field by field. It needs no merge driver."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypedDict

from strata.acts.perform import Writer
from strata.core.format.reader import read_file
from strata.core.model.change import Change, FileChange, digest
from strata.core.model.entry import Entry, Unreadable, key_of
from strata.core.model.errors import FormatError, StrataError
from strata.core.model.results import Problem, WriteResult
from strata.core.rules.catalog import MemoryCatalog
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage.files import read_bytes
from strata.core.storage.repository import Repository
from strata.core.text.decoding import decode
from strata.core.text.display import counted, one_line
from strata.features.history import shared_ids
from strata.features.history.merging import marked_sides, merge_files, settle_markers
from strata.features.history.revisions import Revisions
from strata.features.history.shared_ids import Renaming
from strata.features.history.stale_links import stale_links, still_to_come


class Renamed(TypedDict):
    was: str
    now: str


class ResolveDetails(TypedDict):
    """`resolved` and `staged` are paths. `renamed` are the facts that gave up an ID which another fact has too."""

    resolved: list[str]
    unresolved: list[Problem]
    renamed: list[Renamed]
    staged: list[str]


class Conflict(NamedTuple):
    """A file as the work tree has it, and Git's three versions of it while it is unmerged."""

    path: str
    data: bytes | None
    base: bytes | None = None
    ours: bytes | None = None
    theirs: bytes | None = None


def resolve_conflicts(writer: Writer) -> WriteResult:
    """While Git has the files as unmerged they are staged, not committed: the merge is the user's to finish."""
    repository = Repository.around(writer.root)
    to_stage: list[str] = []

    def plan(snapshot: Snapshot) -> list[tuple[Change, WriteResult]]:
        resolution = _Resolution(snapshot, writer.author)
        planned = resolution.planned()
        to_stage[:] = resolution.to_stage
        return [planned]

    merging = repository is not None and bool(repository.operation() or repository.text("ls-files", "--unmerged"))
    (result,), notes = (replace(writer, commit=False) if merging else writer).perform_all(plan)
    staged = to_stage if merging and not writer.dry_run else []
    if repository and staged:
        listed = b"".join(os.fsencode(repository.prefix + path) + b"\0" for path in staged)
        try:
            repository.change("update-index", "--add", "--remove", "-z", "--stdin", given=listed)
        except StrataError as error:
            staged = []
            notes = (*notes, f"The files are settled, not staged. {error.message} Stage them with `git add`.")
    return replace(result, warnings=(*notes, *result.warnings), details={**result.details, "staged": staged})


class _Resolution:
    def __init__(self, snapshot: Snapshot, author: str | None) -> None:
        self.snapshot, self.author = snapshot, author
        self.revisions = Revisions(snapshot, snapshot.repository) if snapshot.repository else None
        self.unmerged: list[str] = []
        with suppress(StrataError):
            found = self.revisions.unmerged() if self.revisions else ()
            self.unmerged = [path for path in found if path.lower().endswith(".md")]
        # What each file is to hold; None removes it.
        self.contents: dict[str, bytes | None] = {}
        self.left: list[Problem] = []
        self.warnings: list[str] = []
        self.to_stage: list[str] = []

    def planned(self) -> tuple[Change, WriteResult]:
        conflicts = self._conflicts()
        splits = {each.path: found for each in conflicts if (found := self._two_facts(each))}
        twins = list(shared_ids.twins(self.snapshot, self.revisions))
        renamings = [*(each for _, each in splits.values()), *twins]
        new_ids = {each.entry.key: each.new_id for each in renamings}
        for conflict in conflicts:
            if conflict.path in splits:
                self.contents[conflict.path] = splits[conflict.path][0]
            elif own := self._mispaired(conflict, new_ids):
                self.contents |= own
            else:
                self._settle(conflict, new_ids)
        for renaming in renamings:
            self._rename(renaming, new_ids)
        # After them all, since a twin may also hold a link that another renaming has rewritten.
        self.contents |= {each.entry.path: None for each in twins if each.entry.path not in splits}
        self._relink_stale()
        return self._concluded([each.path for each in conflicts], renamings)

    def _relink_stale(self) -> None:
        snapshot = self.snapshot
        files: dict[str, object] = {each.path: each for each in snapshot.index.all_entries()}
        files |= {path: data and read_file(path, data) for path, data in self.contents.items()}
        entries = [file for file in files.values() if isinstance(file, Entry)]
        for holder, old, new in stale_links(self.revisions, entries) if self.revisions else ():
            data = self.contents.get(holder.path) or snapshot.read(holder.path) or b""
            self.contents[holder.path] = shared_ids.with_new_ids(data, {key_of(old): new})

    def _conflicts(self) -> list[Conflict]:
        marked = (file.path for file in self.snapshot.index.unreadable_files() if file.code == "conflict")
        found = []
        for path in sorted({*self.unmerged, *marked}):
            stages = [(f":{number}", path) for number in (1, 2, 3)]
            versions = self.revisions.contents(stages) if self.revisions and path in self.unmerged else ()
            found.append(Conflict(path, read_bytes(self.snapshot.root, path), *versions))
        return found

    def _two_facts(self, conflict: Conflict) -> tuple[bytes, Renaming] | None:
        """Our file, and the renaming of theirs, if each side filed a fact of its own under this ID."""
        path, data, base, ours, theirs = conflict
        with suppress(FormatError, UnicodeError):
            if data is None or not _is_untouched(conflict):
                return None
            is_staged = bool(ours and theirs)
            if not is_staged and (sides := marked_sides(data)):
                ours, theirs = (decode(data).encode(side) for side in sides)
            first, second = read_file(path, ours or b""), read_file(path, theirs or b"")
            if not (ours and theirs and isinstance(first, Entry) and isinstance(second, Entry)):
                return None
            # A common version makes them one fact, unless a side moved that away and filed another in its place.
            # So too if an earlier stop of this rebase has parted them.
            was_parted = self.snapshot.index.get(key_of(shared_ids.second_id(second))) is not None
            if base is not None and not was_parted and len({first.recorded_at, second.recorded_at} - {None}) < 2:
                return None
            # Markers alone do not show that there was no common version. Two hashes do.
            if (is_staged or (first.claim_hash and second.claim_hash)) and shared_ids.are_different_facts(
                first, second
            ):
                return ours, shared_ids.renaming_of(self.snapshot, second, theirs, "HEAD" if is_staged else None)
        return None

    def _mispaired(self, conflict: Conflict, new_ids: dict[str, str]) -> dict[str, bytes]:
        """The files as their own branches have them, if Git took one for a rename of another fact and blended the two.

        Entries are short and share most of their front matter, so Git's guess is sometimes wrong.
        """
        path, data, base, ours, theirs = conflict
        revisions, tips = self.revisions, ("HEAD", "MERGE_HEAD")
        if not (revisions and revisions.repository.operation() == "merge"):
            return {}
        committed = revisions.contents([(tip, path) for tip in tips])
        if committed.count(None) != 1 or not (data in (ours, theirs) or _is_untouched(conflict)):
            return {}
        side = 1 - committed.index(None)
        own, other = committed[side] or b"", (ours, theirs)[1 - side]
        meant, found = read_file(path, own), read_file(path, (base if other else data) or b"")
        if not (isinstance(meant, Entry) and isinstance(found, Entry) and shared_ids.are_different_facts(meant, found)):
            return {}
        files = {path: (own, side)}
        if other:
            gone = [each for each in revisions.files(tips[1 - side]) if not os.path.lexists(self.snapshot.root / each)]
            contents = revisions.contents([(tips[1 - side], each) for each in gone])
            if other not in contents:
                return {}
            files[gone[contents.index(other)]] = (other, 1 - side)
        return {name: shared_ids.with_new_ids(text, new_ids) if at else text for name, (text, at) in files.items()}

    def _settle(self, conflict: Conflict, new_ids: dict[str, str]) -> None:
        path, data, base, ours, theirs = conflict
        try:
            relinked = shared_ids.with_new_ids(theirs, new_ids) if theirs and new_ids else theirs
            shared = self._last_shared(conflict)
            if ours and relinked and (relinked, shared) != (theirs, base) and _is_untouched(conflict):
                self.contents[path] = merge_files(shared, ours, relinked)
            else:
                self.contents[path] = settle_markers(data, base, ours, theirs)
        except FormatError as error:
            self.left.append(Problem(error.code, "error", path, error.line, error.message, "Settle this file by hand."))

    def _last_shared(self, conflict: Conflict) -> bytes | None:
        """Git's base is too old where one side has taken the other's acts already, by `adopt` or a squash."""
        path, _, base, ours, theirs = conflict
        if not (self.revisions and ours and theirs) or self.revisions.repository.operation() != "merge":
            return base
        return self.revisions.last_shared(path, "MERGE_HEAD", ours, theirs) or base

    def _rename(self, renaming: Renaming, new_ids: dict[str, str]) -> None:
        snapshot, old = self.snapshot, renaming.entry
        linking, unsure = shared_ids.holders(snapshot, self.revisions, renaming)
        for path in linking:
            if path not in self.unmerged and (data := self.contents.get(path) or snapshot.read(path)):
                self.contents[path] = shared_ids.with_new_ids(data, {old.key: renaming.new_id})
        self.contents.setdefault(old.path, None)
        relinked = renaming._replace(data=shared_ids.with_new_ids(renaming.data, new_ids))
        if adopted := read_bytes(snapshot.root, renaming.new_path):
            self.contents[renaming.new_path] = merge_files(None, adopted, relinked.data)
        else:
            self.contents[renaming.new_path] = shared_ids.renamed_file(relinked, snapshot.moment.now, self.author)
        said = f'Two different facts had the ID {old.id}. "{one_line(old.claim, 100)}" is now {renaming.new_id}.'
        if unsure:
            said += f" These name {old.id}, and may mean that fact: {one_line(', '.join(unsure), 300)}."
        if self.revisions and (later := still_to_come(snapshot, self.revisions, old.key)):
            said += f" Later commits link to it as {old.id} ({one_line(', '.join(later), 300)})."
            said += " Run `strata resolve` once more when the rebase has ended."
        self.warnings.append(said)

    def _concluded(self, conflicted: list[str], renamings: list[Renaming]) -> tuple[Change, WriteResult]:
        files, settled, entries = [], [], []
        for path, new in sorted(self.contents.items()):
            data = read_bytes(self.snapshot.root, path)
            if new != data:
                files.append(FileChange(path, None if data is None else digest(data), new))
            file = read_file(path, new) if new is not None else None
            if isinstance(file, Unreadable):
                self.left.append(_left_to_people(path, new or b""))
                continue
            settled += [path] if path in conflicted else []
            entries += [file] if isinstance(file, Entry) else []
            self.to_stage += [path] if path in self.unmerged or path not in conflicted else []
        number = len({*settled, *(each.entry.path for each in renamings)})
        subject = f"resolve {counted(number, 'conflict')}" if conflicted or renamings else "no conflicts in the store"
        if files and not (conflicted or renamings):
            subject = f"relink {counted(len(files), 'entry', 'entries')}"
        renamed = [Renamed(was=each.entry.id, now=each.new_id) for each in renamings]
        lines = (*settled, *(f"rename {each['was']} -> {each['now']}" for each in renamed))
        change = Change("resolve", subject, lines, tuple(entry.id for entry in entries), tuple(files))
        view = View(MemoryCatalog(entries, base=self.snapshot.catalog), self.snapshot.moment.today)
        forks = ((entry, side) for entry in entries for side in view.chain_ends(entry) if view.fork_sides(side))
        return change, WriteResult(
            summary=subject,
            entries=tuple(view.fact(entry) for entry in entries),
            doubted=tuple(view.fact(side, why=f"one side of a fork of {entry.id}") for entry, side in forks),
            warnings=tuple(self.warnings),
            paths=tuple(change.paths),
            details=ResolveDetails(resolved=settled, unresolved=self.left, renamed=renamed, staged=[]),
        )


def _is_untouched(conflict: Conflict) -> bool:
    """Whether nobody has begun to settle it. Git writes no markers into UTF-16, and leaves our side in place."""
    _, data, _, ours, theirs = conflict
    if data is None or (sides := marked_sides(data)) is None:
        return data is not None and b"\0" in data and data == ours
    if not (ours and theirs):
        return True
    staged = {line for side in (ours, theirs) for line in decode(side).text.splitlines()}
    return all(line in staged for side in sides for line in side.splitlines())


def _left_to_people(path: str, data: bytes) -> Problem:
    lines = decode(data).text.split("\n")
    line = next((number for number, text in enumerate(lines, 1) if text.startswith("<<<<<<<")), 1)
    hint = "Keep one side, or write a text that holds both; then run `strata resolve` again."
    return Problem("conflict", "error", path, line, "Both sides changed this text, and only a person can choose.", hint)
