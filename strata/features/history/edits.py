"""What people did to the files: each entry beside its earlier self, and what its history does not explain."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from strata.core.format.fields import KNOWN_KEYS, as_text
from strata.core.format.reader import claim_hash, read_file
from strata.core.model.entry import LINK_KEYS, Entry, Event, alternatives, key_of
from strata.core.rules import older_history
from strata.core.rules.checks import Finding
from strata.core.rules.history import earliest, in_order, replay, unheeded_status
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.features.history.revisions import Revisions

_TRACKED = sorted(KNOWN_KEYS - {"history", "claim-hash", "recorded-at", "recorded-by"})


class Version(NamedTuple):
    entry: Entry
    data: bytes


class Edit(NamedTuple):
    """With no `was` the file is new, and with no `now` it is deleted."""

    was: Version | None
    now: Version | None

    @property
    def entry(self) -> Entry:
        either = self.now or self.was
        assert either is not None
        return either.entry

    @property
    def is_renamed(self) -> bool:
        return self.was is not None and self.was.entry.key != self.entry.key

    @property
    def is_restamped(self) -> bool:
        return self.was is not None and self.was.entry.recorded_at not in (None, self.entry.recorded_at)

    def new_events(self) -> list[Event]:
        known = self.was.entry.history if self.was else ()
        return in_order([event for event in self.entry.history if event not in known])

    def _absent_events(self) -> list[Event]:
        return [event for event in self.was.entry.history if event not in self.entry.history] if self.was else []

    def lost_events(self) -> list[Event]:
        """The history lines that were taken out, other than those that an act moved to the journal."""
        return [event for event in self._absent_events() if not older_history.was_moved(self.entry, event)]

    def _expected(self) -> dict[str, Any]:
        """The keys as Strata's own acts would have left them. Of a new file, only those that its history tells."""
        events = self.new_events()
        known = {key: self.was.entry.field(key) or None for key in ("claim", *_TRACKED)} if self.was else {}
        if self.was and (status := unheeded_status(self.was.entry)):
            known["status"] = status
        expected = replay({**earliest(events), **known}, events)
        if older_history.KEY in self.entry.extra:
            expected["evidence"] = self.entry.evidence  # Any item may have gone to the journal with its line.
        return expected

    def old_claim(self) -> str | None:
        """The claim that stood before, if no amendment accounts for the change."""
        claim = self._expected().get("claim")
        amended = any(event.set.get("claim") == self.entry.claim for event in self.new_events())
        return None if amended or claim == self.entry.claim else claim

    def unexplained(self, view: View) -> dict[str, Any]:
        """The earlier values of the keys that changed with no history line to say so."""

        def meaning(key: str, value: Any) -> Any:
            if key in LINK_KEYS and value:
                items = [value] if isinstance(value, str) else value
                return sorted(sorted(map(view.resolve, alternatives(item))) for item in items)
            return (
                sorted(value)
                if key in ("topics", "evidence", "aliases", "applies-to") and value
                else as_text(value or None)
            )

        if self.was and not self.was.entry.recorded_at:
            return {}  # It was never recorded, so there is no past to keep.
        expected = {key: value for key, value in self._expected().items() if key in _TRACKED}
        return {
            key: value for key, value in expected.items() if meaning(key, value) != meaning(key, self.entry.field(key))
        }


class Edits(NamedTuple):
    """`others` are changed files that are no entries; `lost` are journal files that were deleted, with their bytes."""

    entries: list[Edit]
    others: list[str]
    lost: dict[str, bytes]
    altered: list[str]


def edits_since(snapshot: Snapshot, revisions: Revisions, commit: str | None) -> Edits:
    paths = revisions.changed_since(commit)
    before = revisions.contents([(commit, path) for path in paths]) if commit else [None] * len(paths)
    edits = Edits([], [], {}, [])
    unreadable = {file.path for file in snapshot.catalog.unreadable()}
    gone: list[Version] = []
    added: list[Version] = []
    for path, old in zip(paths, before, strict=True):
        if path in unreadable:
            continue
        new = snapshot.read(path)
        if path.startswith("journal/") and old is not None and new is None:
            edits.lost[path] = old
        elif path == "strata.toml" or path.startswith(("journal/", "inbox/")):
            edits.others.append(path)
            if path.startswith("journal/") and old is not None and _unformatted(old) != _unformatted(new or b""):
                edits.altered.append(path)
        else:
            was, now = _version(path, old), _version(path, new)
            if was and now:
                edits.entries.append(Edit(was, now))
            elif was or now:
                (gone if was else added).extend(filter(None, (was, now)))
            else:
                edits.others.append(path)
    edits.entries[:] = [_without_namesake(edit, added) for edit in edits.entries]
    edits.entries.extend(_paired(snapshot, gone, added))
    return edits


def _unformatted(data: bytes) -> bytes:
    """Without the characters that a formatter adds, drops or swaps."""
    return re.sub(rb"""[\s\\*_'"]|,(?=\s*[]}])|^[ \t]*[-+](?= )""", b"", data, flags=re.MULTILINE)


def _without_namesake(edit: Edit, added: list[Version]) -> Edit:
    """Where `resolve` moved a fact aside for another of the same ID, the file's new claim is no rewording."""
    if edit.was is None or edit.was.entry.claim_hash in (None, edit.entry.claim_hash):
        return edit
    moved = (each.entry for each in added if any(event.act == "rename" for event in each.entry.history))
    return Edit(None, edit.now) if any(each.claim_hash == edit.was.entry.claim_hash for each in moved) else edit


def _version(path: str, data: bytes | None) -> Version | None:
    entry = None if data is None else read_file(path, data)
    return Version(entry, data) if isinstance(entry, Entry) and data is not None else None


def _marks(entry: Entry, *, is_new: bool) -> Iterator[tuple[str, ...]]:
    """What shows a new file to be a deleted one under another name, the surest first."""
    yield "id", entry.key
    yield from (("alias", name) for name in (map(key_of, entry.aliases) if is_new else (entry.key,)))
    yield "claim", entry.claim_hash or claim_hash(entry.claim), entry.recorded_at or ""


def _paired(snapshot: Snapshot, gone: list[Version], added: list[Version]) -> Iterator[Edit]:
    by_mark: dict[tuple[str, ...], list[Version]] = defaultdict(list)
    for version in added:
        for mark in _marks(version.entry, is_new=True):
            by_mark[mark].append(version)
    taken: set[str] = set()
    for old in gone:
        marks = _marks(old.entry, is_new=False)
        new = next((each for mark in marks for each in by_mark.get(mark, ()) if each.entry.path not in taken), None)
        taken.update([new.entry.path] if new else ())
        if new or snapshot.index.get(old.entry.key) is None:
            yield Edit(old, new)
        else:
            yield Edit(old, _present(snapshot, old.entry.key))
    yield from (Edit(None, version) for version in added if version.entry.path not in taken)


def _present(snapshot: Snapshot, key: str) -> Version | None:
    """The other file with the ID of one that was deleted."""
    found = snapshot.index.get(key)
    return _version(found.path, snapshot.read(found.path)) if found else None


def edit_findings(view: View, edits: Edits, repair: str) -> Iterator[Finding]:
    """`repair` is the command that records the edits."""
    for path in edits.lost:
        message = "This journal file was deleted, and the journal is never rewritten."
        yield Finding("deleted", "error", path, "", message, f"Run `{repair}`, which brings it back.")
    for path in edits.altered:
        message = "This journal file was changed, and each is meant to be written once."
        yield Finding("journal-changed", "warning", path, "", message, "Restore it from Git, unless this was meant.")
    for edit in edits.entries:
        entry = edit.entry
        if edit.now is None:
            hint = f"Run `{repair}`, which brings it back as retired, or restore it from Git."
            yield Finding(
                "deleted", "error", entry.path, "", f"{entry.id} was deleted; facts are buried instead.", hint
            )
            continue
        if edit.was and edit.is_renamed and edit.was.entry.key not in map(key_of, entry.aliases):
            message = f"{edit.was.entry.id} was renamed to {entry.id}."
            yield Finding("renamed", "warning", entry.path, "", message, f"Run `{repair}`, so that its links follow.")
        if edit.old_claim() is not None and not entry.reworded:
            hint = f"Run `{repair}` to make it a supersession, or add --amend if it was a typo."
            yield Finding("reworded", "error", entry.path, "claim", f"The claim of {entry.id} was reworded.", hint)
        if edit.lost_events():
            message = f"History lines of {entry.id} were removed or changed."
            yield Finding(
                "history-rewritten", "error", entry.path, "history", message, f"Run `{repair}` to restore them."
            )
        if edit.is_restamped:
            message = f"`recorded-at` of {entry.id} was removed or changed, which changes what was known when."
            yield Finding("restamped", "warning", entry.path, "recorded-at", message, f"Run `{repair}` to restore it.")
        if keys := edit.unexplained(view):
            message = f"{', '.join(f'`{key}`' for key in keys)} of {entry.id} changed with no history line."
            yield Finding("unrecorded-edit", "warning", entry.path, next(iter(keys)), message, f"Run `{repair}`.")
