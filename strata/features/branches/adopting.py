"""`adopt`: another branch's entries, taken byte for byte wherever this branch has not changed them too."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypedDict

from strata.acts.draft import Draft
from strata.acts.perform import Writer, conclude
from strata.core.format.reader import read_entry, read_file
from strata.core.model.change import Change, FileChange, digest
from strata.core.model.entry import Entry, Unreadable, key_of
from strata.core.model.errors import FormatError, StrataError, nearest
from strata.core.model.results import Problem, WriteResult
from strata.core.rules.view import id_in
from strata.core.snapshot import Snapshot
from strata.core.text.display import counted, one_line
from strata.features.branches.offer import Offer, Offered, other_named
from strata.features.history import shared_ids
from strata.features.history.merging import merge_files
from strata.features.history.revisions import Revisions, repository_of


class AdoptDetails(TypedDict):
    """`skipped` is what could not be taken, each with its reason."""

    branch: str
    skipped: list[Problem]


class _Arrival(NamedTuple):
    """`entry` is the reading of `data`. `replaces` is this branch's file of it, if that has another path."""

    entry: Entry
    data: bytes
    is_exact: bool
    replaces: str | None = None


def adopt(writer: Writer, branch: str, ids: Sequence[str]) -> WriteResult:
    (result,), notes = writer.perform_all(lambda snapshot: [_Adoption(snapshot, writer.author, branch).planned(ids)])
    return replace(result, warnings=(*notes, *result.warnings))


class _Adoption:
    def __init__(self, snapshot: Snapshot, author: str | None, branch: str) -> None:
        self.snapshot, self.draft = snapshot, Draft(snapshot, author)
        self.revisions = Revisions(snapshot, repository_of(snapshot))
        self.other = other_named(self.revisions.repository, branch)
        self.offer = Offer(snapshot, self.revisions, self.other)
        self.renamings = {key: found for key, each in self.offer.files.items() if (found := self._renaming(each))}

    def planned(self, ids: Sequence[str]) -> tuple[Change, WriteResult]:
        draft, wanted = self.draft, self._named(ids) if ids else self._all()
        arrivals: dict[str, _Arrival] = {}
        skipped: dict[str, Problem] = {}
        for key in self._group(wanted):
            try:
                arrivals |= {key: found} if (found := self._arrival(key)) else {}
            except StrataError as error:
                path = self.offer.files[key].file.path
                skipped[key] = Problem(error.code, "error", path, 1, error.message, error.hint)
        # Half of a supersession would pass a dead fact as live, or leave one without its successor.
        whole = (key for key in arrivals if not skipped or skipped.keys().isdisjoint(self._group([key])))
        taken = [arrivals[key] for key in whole]
        for arrival in taken:
            self._take(arrival)
        names = [arrival.entry.id for arrival in taken]
        what = ", ".join(names) if len(names) < 3 else counted(len(names), "entry", "entries")
        subject = f"adopt {what} from {self.other.name}" if names else f"nothing to adopt from {self.other.name}"
        draft.describe(
            "adopt", subject, *(f"{each.entry.id} ({each.entry.status}): {each.entry.claim}" for each in taken)
        )
        draft.extra |= AdoptDetails(branch=self.other.name, skipped=list(skipped.values()))
        self._warn(taken, [each.entry.id for each in arrivals.values() if each not in taken])
        change, result = conclude(draft)
        moved = (arrival.replaces for arrival in taken if arrival.replaces)
        gone = tuple(FileChange(path, digest(self.snapshot.read(path) or b""), None) for path in moved)
        change = change._replace(files=(*change.files, *gone))
        return change, replace(result, paths=tuple(change.paths))

    def _group(self, keys: Sequence[str]) -> list[str]:
        return self.offer.group(
            keys, lambda key: self.draft.before.entry(key) is not None and key not in self.renamings
        )

    def _all(self) -> list[str]:
        """A goal belongs to the task of its branch, so it comes only when it is named."""
        goals = {key for key, (file, _) in self.offer.files.items() if file.path.startswith("commitment/")}
        if left := [self.offer.files[key].file.id for key in sorted(goals) if not self.draft.before.entry(key)]:
            self.draft.warnings.append(f"Goals come only when they are named: {one_line(', '.join(left), 200)}.")
        for folder in sorted(self.offer.unknown_folders):
            self.draft.warnings.append(f"{one_line(folder)}/ is left out: add it under [categories] in strata.toml.")
        return [key for key in self.offer.files if key not in goals]

    def _named(self, ids: Sequence[str]) -> list[str]:
        names = [id_in(name.strip()) for name in ids]
        for name in names:
            if not (self.offer.knows(key_of(name)) or self.draft.before.entry(name)):
                known = [file.id for file, _ in self.offer.files.values()]
                message = f"{one_line(self.other.name)} has not filed or changed an entry {one_line(name, 100)}."
                hint = f"{nearest(name, known)}With --dry-run and no ID, `strata adopt` lists what it has."
                raise StrataError("not-found", message, hint)
        return list(map(key_of, names))

    def _renaming(self, offered: Offered) -> shared_ids.Renaming | None:
        """If its ID means another fact here, it gets the one that `resolve` would give it."""
        theirs, here = offered.file, self.snapshot.index.get(key_of(offered.file.id))
        if isinstance(theirs, Entry) and isinstance(here, Entry) and shared_ids.are_different_facts(here, theirs):
            return shared_ids.renaming_of(self.snapshot, theirs, offered.data, None)
        return None

    def _arrival(self, key: str) -> _Arrival | None:
        """None if this branch has all that the other one says of it."""
        theirs, offered = self.offer.files[key]
        branch = one_line(self.other.name)
        if isinstance(theirs, Unreadable):
            raise StrataError(theirs.code, f"On {branch}, it cannot be read. {theirs.message}", "Put it right there.")
        if theirs.reworded:
            message = f"On {branch}, the claim of {theirs.id} was reworded by hand, and that is not recorded yet."
            raise StrataError("reworded", message, "Run `strata commit` there first.")
        data = shared_ids.with_new_ids(offered, {key: each.new_id for key, each in self.renamings.items()})
        if renaming := self.renamings.get(key):
            theirs = read_entry(renaming.new_path, data)
            if self.snapshot.index.get(theirs.key) is None:
                data = shared_ids.renamed_file(renaming._replace(data=data), self.draft.now, self.draft.author)
        here = self._counterpart(theirs)
        if here and (ours := self.snapshot.read(here.path)):
            if (joined := self._joined(here, ours, theirs, data)) == ours:
                return None
            # Where this branch has renamed the entry, its own name stays.
            path = here.path if theirs.key in map(key_of, here.aliases) else theirs.path
            return _Arrival(
                read_entry(path, joined), joined, joined == offered, None if path == here.path else here.path
            )
        return _Arrival(read_entry(theirs.path, data), data, data == offered)

    def _counterpart(self, theirs: Entry) -> Entry | None:
        """This branch's file of the entry. One that is reworded, doubled or unreadable here is refused."""
        view = self.draft.before
        name = next((name for name in (theirs.id, *theirs.aliases) if view.catalog.get(view.resolve(name))), None)
        here = self.draft.require(name) if name else None
        if here is None or not self.snapshot.has_file(here):
            return None
        return read_entry(here.path, self.snapshot.read(here.path) or b"")

    def _joined(self, here: Entry, ours: bytes, theirs: Entry, data: bytes) -> bytes:
        if ours.splitlines() == data.splitlines():
            return ours
        base = self.revisions.last_shared(here.path, self.other.tip, ours, data)
        if base and base.splitlines() == ours.splitlines():
            return data
        earlier = read_file(here.path, base) if base else None
        has_acts = not isinstance(earlier, Entry) or earlier.history != theirs.history
        is_known = has_acts and here.body == theirs.body and all(event in here.history for event in theirs.history)
        if base == data or is_known:
            return ours
        try:
            read_entry(here.path, merged := merge_files(base, ours, data))
        except FormatError:
            message = f"Both branches changed the text of {here.id}, and only a person can choose."
            raise StrataError("conflict", message, "Merge the branch, or make the two files agree.") from None
        return merged

    def _take(self, arrival: _Arrival) -> None:
        if self.snapshot.catalog.get(arrival.entry.key) is None:
            self.draft.restore(arrival.entry, arrival.data)
        else:
            self.draft.adopt(arrival.entry, arrival.data, {}, None)

    def _warn(self, taken: Sequence[_Arrival], held_back: Sequence[str]) -> None:
        warnings, ids = self.draft.warnings, {arrival.entry.id for arrival in taken}
        for each in (each for each in self.renamings.values() if each.new_id in ids):
            warnings.append(f"{each.entry.id} is another fact here, so the adopted one is {each.new_id}.")
        if differing := one_line(", ".join(each.entry.id for each in taken if not each.is_exact), 300):
            warnings.append(
                f"Both branches changed {differing}, so a later merge may stop there. `strata resolve` settles it."
            )
        if held_back:
            warnings.append(
                f"Left out, since they go with what was not adopted: {one_line(', '.join(held_back), 300)}."
            )
