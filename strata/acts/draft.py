"""An act being put together. It sees its own changes, and writes nothing: `finish` gives the `Change`."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from strata.acts.given import checked_category, refuse_unfit_text
from strata.acts.long_history import compact, shortened
from strata.core.followed.acts import UNTOLD, LaidOver, differences, outdated_lines, outdated_warnings
from strata.core.format.dates import second_after
from strata.core.format.editor import edit
from strata.core.format.fields import KNOWN_KEYS, as_text
from strata.core.format.reader import claim_hash, read_entry, read_record
from strata.core.format.writer import new_file
from strata.core.model.change import Change, FileChange, digest
from strata.core.model.entry import DEAD_STATUSES, LINK_KEYS, RECORD_FOLDERS, Entry, Event, Record, Unreadable, key_of
from strata.core.model.errors import FormatError, StrataError
from strata.core.rules import older_history
from strata.core.rules.catalog import MemoryCatalog, one_of
from strata.core.rules.history import last_stamp, with_values
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage.ids import checked_id, random_suffix, stem_of
from strata.core.text.decoding import plain_lines
from strata.core.text.display import one_line

# As a value: the act's stamp, which is settled only once all its entries are known.
STAMP = "9999-12-31T23:59:59Z"


@dataclass
class _Pending:
    """`original` is None for a new entry. `was` holds the earlier values of the keys that go on the history line."""

    original: Entry | None
    values: dict[str, Any]
    data: bytes | None = None
    was: dict[str, Any] = field(default_factory=dict)
    act: str | None = None
    note: str | None = None


class Draft:
    """Values are given by front-matter key, in the form that `acts.given.converted` returns."""

    def __init__(self, snapshot: Snapshot, author: str | None, suffix: Callable[[], str] = random_suffix) -> None:
        self.snapshot = snapshot
        self.author = author
        self.now = snapshot.moment.now
        self.before = snapshot.view()
        self.act = "edit"
        self.subject = ""
        self.details: list[str] = []
        self.warnings: list[str] = []
        # For the result: the entries to show first, the advice, and a command's own JSON fields.
        self.shown: list[str] = []
        self.rivals: list[tuple[str, dict[str, str]]] = []
        self.suggested_premises: list[tuple[str, dict[str, str]]] = []
        self.extra: dict[str, Any] = {}
        self._suffix = suffix
        self._catalog = MemoryCatalog(base=snapshot.catalog)
        self._view: View | None = None
        self._pending: dict[str, _Pending] = {}
        self._files: dict[str, FileChange] = {}
        self._edited: list[str] = []

    @property
    def view(self) -> View:
        """Today's store with this act's changes so far. Ask for it anew after each change."""
        if self._view is None:
            code, overwritten = self.before.code, self.before.find_overwritten
            self._view = View(self._catalog, self.snapshot.moment.today, code=code, overwritten=overwritten)
        return self._view

    @property
    def touched(self) -> list[str]:
        """The keys of the entries made or changed, in that order."""
        return list(self._pending)

    def describe(self, act: str, subject: str, *details: str) -> None:
        """`act` is the commit's `Strata-Act`; `subject` is its first line, and what the command prints."""
        self.act, self.subject = act, subject
        self.details += details

    def require(self, name: str) -> Entry:
        """The entry with exactly this ID, provided that it may be written."""
        entry = self.view.require(name)
        if entry.mount:
            message = f"{entry.id} belongs to a mounted store, which is read-only here."
            raise StrataError("read-only-mount", message, "Run the command in that store, with --store.")
        if entry.twin:
            message = f"Two files have the ID {entry.id}: {entry.path} and {entry.twin}."
            raise StrataError("duplicate-id", message, "Rename one of them.")
        if entry.reworded:
            message = f"The claim of {entry.id} was reworded by hand, and that is not recorded yet."
            raise StrataError("reworded", message, "Run `strata commit` first (with --amend if it was a typo).")
        return entry

    def is_taken(self, name: str) -> bool:
        return self._catalog.get(self.view.resolve(name)) is not None

    def new_id(self, category: str, claim: str) -> str:
        stem = stem_of(self.snapshot.config.categories[category], claim)
        while self.is_taken(name := f"{stem}-{self._suffix()}"):
            pass
        return name

    def create(self, claim: str, fields: Mapping[str, Any], body: str = "", id: str | None = None) -> Entry:
        """Adds an entry, with no guard and no check of its links. A default is left out by giving None for it."""
        category = checked_category(fields.get("category"), self.snapshot.config)
        body = plain_lines(body).strip("\n").rstrip()
        refuse_unfit_text({"claim": claim, "body": body, "ID": id, **fields})
        name = self.new_id(category, claim) if id is None else checked_id(id)
        if taken := self._catalog.get(self.view.resolve(name)):
            hint = f"Choose another, or leave --id out. To replace that entry, run `strata supersede {taken.id}`."
            raise StrataError("id-taken", f"The ID {name} is taken by {taken.path}.", hint)
        if id is not None and not fields.get("origin"):
            _refuse_former_id(self.snapshot, self.before, name, claim)
        defaults = {"status": "assumed", "valid-from": self.snapshot.moment.filing_day, "recorded-at": STAMP}
        values = {**defaults, "recorded-by": self.author, **fields, "category": category, "claim": claim, "body": body}
        self._pending[key_of(name)] = _Pending(None, values)
        return self._put(Entry(name, f"{category}/{name}.md", claim, category), values)

    def update(
        self, entry: Entry, act: str | None, values: Mapping[str, Any], note: str | None = None, at: str | None = None
    ) -> Entry:
        """Sets keys (None empties one) and notes that in history, unless `act` is None. An act writes one line a file.

        An entry made by this very act gets a line only with `at`, a moment after its own `recorded-at`.
        """
        entry = self.require(entry.id)
        if entry.key not in self._pending and values.get("status") not in DEAD_STATUSES:
            _refuse_overwritten(self.view, entry)
        changed = {
            key: value or None for key, value in values.items() if (value or None) != (_held(entry, key) or None)
        }
        if not changed and note is None:
            return entry
        refuse_unfit_text({**changed, "reason": [note, changed.get("reason")]})
        pending = self._pending.setdefault(entry.key, _Pending(entry, {}))
        was = {key: _held(entry, key) or None for key in changed if key != "body"}
        if act and pending.original is not None:
            pending.was = {**was, **pending.was}
            pending.act, pending.note = pending.act or act, pending.note or note
        elif act and at and last_stamp(entry) < at:
            changed["history"] = (*entry.history, _event(at, act, self.author, was, changed, note))
        pending.values.update(changed)
        return self._put(entry, changed)

    def record_anchors(self, entry: Entry) -> Entry:
        """Takes the code as it is now for the entry's baseline."""
        lines = self.snapshot.code.record(entry)
        return entry if lines is None else self.update(entry, None, {"anchors": tuple(lines)})

    def adopt(
        self, entry: Entry, data: bytes, was: Mapping[str, Any], act: str | None, note: str | None = None
    ) -> Entry:
        """Takes a file that a person changed or deleted into the act.

        `data` is what it should hold, and `entry` the reading of that.
        `was` gives the earlier values of the keys that they changed, for the history line.
        """
        self._pending[entry.key] = _Pending(entry, {}, data, dict(was), act, note)
        self._edited.append(entry.path)
        return self._put(entry, {})

    def restore(self, file: Entry | Record | Unreadable, data: bytes) -> None:
        """Adds a file from another store byte for byte. `file` is the reading of `data`, and its path must be free."""
        self._files[file.path] = FileChange(file.path, None, data)
        if isinstance(file, Record):
            self._catalog.put(file)
        elif file.path.partition("/")[0] not in RECORD_FOLDERS:
            twin = self._catalog.get(key_of(file.id))
            self._catalog.put(one_of([twin, file]) if twin else file)
            self.shown += [file.id] if isinstance(file, Entry) else []
        self._view = None

    def include(self, path: str) -> None:
        """Has the commit take in a file as it now is, or its removal."""
        self._edited.append(path)

    def record(
        self,
        kind: str,
        fields: Mapping[str, Any],
        *,
        about: Sequence[str] = (),
        follows: Sequence[str] = (),
        body: str = "",
        folder: str = "journal",
    ) -> Record:
        """Adds a file to `journal/` or `inbox/`. `follows` are the IDs of the latest records of its series."""
        refuse_unfit_text({**fields, "text": body})
        return self._record(kind, {**fields, "about": about or None, "follows": follows or None}, body, folder)

    def _record(self, kind: str, fields: Mapping[str, Any], body: str = "", folder: str = "journal") -> Record:
        name = f"{self.now.replace('-', '').replace(':', '')}-{kind}-{self._suffix()}{self._suffix()}"
        common = {"kind": kind, "recorded-at": self.now, "recorded-by": self.author}
        data = new_file({**fields, **common}, None, plain_lines(body))
        return self._put_record(f"{folder}/{name}.md", None, data)

    def remove(self, record: Record) -> None:
        """Takes a record out of the inbox. Entries and the journal are never removed."""
        data = self.snapshot.read(record.path)
        self._files[record.path] = FileChange(record.path, None if data is None else digest(data), None)
        self._catalog.remove_record(record.path)
        self._view = None

    def _put_record(self, path: str, expected: str | None, data: bytes) -> Record:
        try:
            record = read_record(path, data)
        except FormatError as error:
            raise StrataError(error.code, f"The record cannot be stored. {error.message}", error.hint) from None
        self._files[path] = FileChange(path, expected, data)
        self._catalog.put(record)
        self._view = None
        return record

    def _put(self, entry: Entry, values: Mapping[str, Any]) -> Entry:
        entry = with_values(entry, _stamped(values, self.now))
        self._catalog.put(entry)
        self._view = None
        return entry

    def finish(self) -> Change:
        """One stamp serves the whole act, later than every stamp in the files that it changes."""
        originals = [p.original for p in self._pending.values() if p.original and p.act]
        stamp = max([self.now, *(second_after(last) for last in map(last_stamp, originals) if last)])
        files = [file for key, pending in self._pending.items() if (file := self._render(key, pending, stamp))]
        self._view = None
        if outdated := outdated_lines(self.before, self.view, self._pending):
            self.extra["out_of_date"] = outdated
            self.warnings += outdated_warnings(outdated)
        names = [self.view.name(key) for key in dict.fromkeys([*map(key_of, self.shown), *self._pending])]
        changes = (*files, *self._files.values())
        return Change(self.act, self.subject, tuple(self.details), tuple(names), changes, tuple(self._edited), stamp)

    def _render(self, key: str, pending: _Pending, stamp: str) -> FileChange | None:
        meant = self._catalog.get(key)
        assert isinstance(meant, Entry)
        values = _stamped(pending.values, stamp)
        if pending.original is None or "claim" in values or meant.claim_hash is None:
            values["claim-hash"] = claim_hash(meant.claim)
        meant = with_values(meant, values)
        original = pending.original
        if original and (original.followed or not pending.data) and (laid_over := LaidOver.of(self.snapshot, original)):
            return self._render_followed(laid_over, meant, pending, stamp)
        on_disk = None if pending.original is None else self.snapshot.read(meant.path)
        try:
            if pending.original is None:
                _refuse_occupied(self.snapshot, meant)
                claim, body = values.pop("claim"), values.pop("body")
                data = new_file(values, claim, body or "")
            else:
                new = {key: _held(meant, key) or None for key in pending.was}
                # A file that this act records for the first time has no past for a line to tell.
                act = pending.act if pending.original.recorded_at or "recorded-at" not in values else None
                event = _event(stamp, act, self.author, pending.was, new, pending.note) if act else None
                restored = self._files.pop(meant.path, None)
                base = pending.data or (restored and restored.content) or on_disk or b""
                data, meant = self._edited_file(base, meant, values, event)
            written = read_entry(meant.path, data)
        except FormatError as error:
            raise StrataError(error.code, f"{meant.path} would be unreadable. {error.message}", error.hint) from None
        _refuse_misread(meant, written)
        self._catalog.put(written)
        return None if data == on_disk else FileChange(meant.path, None if on_disk is None else digest(on_disk), data)

    def _render_followed(self, base: LaidOver, meant: Entry, pending: _Pending, stamp: str) -> FileChange | None:
        """The file catches up with the source in the same write, and the act's history line tells of both."""
        meant = meant._replace(path=base.stored.path, recorded_at=meant.recorded_at or base.stored.recorded_at)
        if base.on_disk is None:
            _refuse_occupied(self.snapshot, meant)
        values = differences(base.stored, meant)
        was = {key: _held(base.stored, key) or None for key in (*pending.was, *values) if key not in UNTOLD}
        new = {key: _held(meant, key) or None for key in was}
        act = pending.act or ("follow" if was else None)
        try:
            event = _event(stamp, act, self.author, was, new, pending.note) if act else None
            data, meant = self._edited_file(base.data, meant, values, event)
            written = read_entry(meant.path, data)
        except FormatError as error:
            raise StrataError(error.code, f"{meant.path} would be unreadable. {error.message}", error.hint) from None
        _refuse_misread(meant, written)
        self._catalog.put(written._replace(followed=meant.followed))
        expected = None if base.on_disk is None else digest(base.on_disk)
        return None if data == base.on_disk else FileChange(meant.path, expected, data)

    def _edited_file(
        self, data: bytes, meant: Entry, values: Mapping[str, Any], event: Event | None
    ) -> tuple[bytes, Entry]:
        """The file with its new keys and history line, and what it should read as once old lines have moved out."""
        data = edit(data, values, [compact(event, meant.history)] if event else [])
        if not (event and (short := shortened(data))):
            return data, meant
        self._record(older_history.KIND, {"about": [meant.id], "history": short.moved})
        return short.data, meant._replace(evidence=short.evidence)


def _held(entry: Entry, key: str) -> Any:
    return entry.body if key == "body" else entry.field(key)


def _stamped(values: Mapping[str, Any], stamp: str) -> dict[str, Any]:
    return {key: stamp if value == STAMP else value for key, value in values.items()}


def _event(
    at: str, act: str, by: str | None, was: Mapping[str, Any], new: Mapping[str, Any], note: str | None
) -> Event:
    keys = [key for key in was if was[key] != new.get(key)]
    return Event(at, act, by, {k: was[k] for k in keys if was[k]}, {k: new[k] for k in keys if new.get(k)}, note)


def _refuse_overwritten(view: View, entry: Entry) -> None:
    """An act would give the file its `claim-hash`, and so make it pass for one that was never buried."""
    if buried := view.overwritten(entry):
        message = f"The file of {entry.id} was written over after it was buried as {buried.status}."
        hint = "Run `strata commit` to put the burial back, then `strata revive` if it is true again."
        raise StrataError("dead-claim", message, hint)


def _refuse_former_id(snapshot: Snapshot, view: View, name: str, claim: str) -> None:
    """After a rename with plain Git, links still have the old ID, and would lead to whatever took that next."""
    holders = (each for link in LINK_KEYS if link != "related" for each in view.linking(key_of(name), link))
    if snapshot.repository and (holder := next(holders, None)):
        from strata.core.storage.git.former_ids import former_holder

        if (former := former_holder(snapshot.repository, name)) and former.claim != claim:
            message = f'The ID {name} is taken: {holder.id} still uses it for "{one_line(former.claim, 100)}".'
            raise StrataError("id-taken", message, f"Choose another, or correct the link in {holder.path}.")


def _refuse_occupied(snapshot: Snapshot, entry: Entry) -> None:
    if os.path.lexists(snapshot.root / entry.path):
        raise StrataError("id-taken", f"{entry.path} already exists.", "Choose another ID, or move that away.")


def _refuse_misread(meant: Entry, written: Entry) -> None:
    """The last line of defence: a write that does not read back as it was meant is never made."""
    for key in ("claim", *(KNOWN_KEYS - {"history"})):
        wanted, found = meant.field(key) or None, written.field(key) or None
        if wanted != found and as_text(wanted) != as_text(found):
            message = f"{meant.path}: `{key}` would not read back as it was given."
            raise StrataError("cannot-edit", message, "Nothing was written. Simplify that value, or edit it by hand.")
