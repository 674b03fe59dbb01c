"""Find what differs between two views of a store: in standing, and in anything else that an agent is told."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from strata.core.anchors.comparing import Comparison
from strata.core.anchors.statements import is_off
from strata.core.format.fields import as_text
from strata.core.model.entry import ATTRIBUTES, DEAD_STATUSES, Entry
from strata.core.readers.pairing import Wording, pair
from strata.core.rules.explain import describe, remedies
from strata.core.rules.view import View
from strata.features.history import diff_markdown as markdown
from strata.services.out_of_date import code_changes

TITLES = {
    "replaced": "Replaced",
    "buried": "Buried",
    "doubted": "Newly in doubt",
    "touched": "Still true? The change rewrote what these name",
    "new": "New",
    "revived": "Revived",
    "cleared": "No longer in doubt",
    "changed": "Changed",
    "removed": "Deleted without a burial",
    "unfollowed": "Gone from the followed sources",
    "unreadable": "Cannot be read",
    "notes": "Handoff notes",
    "settings": "Settings",
}
# Every other key counts, known or not, so that no new one can change a briefing unseen.
_BOOKKEEPING = {"history", "claim-hash", "recorded-at", "recorded-by", "verified-at", "anchors"}
_BOOKKEEPING |= {"origin", "origin-set", "origin-hash"}
# What the line of a supersession, a burial or a revival says already.
_FATE = {"status", "valid-until", "reason", "superseded-by", "dropped"}
# What the first line of a new entry says, and what is told of the entry that it replaces.
_HEADLINE = {"claim", "category", "status", "source", "valid-from", "supersedes", "topics", "origin-context"}
_UNTOLD_SETTINGS = ("format", "commit", "git")


class Difference(NamedTuple):
    """`kind` is a key of `TITLES`, and `item` the JSON."""

    kind: str
    item: dict[str, Any]
    markdown: str


class Differences:
    """`prefix` leads from the top of the repository to the store."""

    def __init__(self, before: View, after: View, prefix: str) -> None:
        self._before, self._after, self._prefix = before, after, prefix
        self._entries = [entry for entry in after.entries() if not entry.mount]
        self._earlier = {after.resolve(entry.id): entry for entry in before.entries() if not entry.mount}
        self._follow_rewordings()

    def _follow_rewordings(self) -> None:
        """A followed rule takes its ID from its words, so one that is reworded comes back under another."""
        gone = {key: old for key, old in self._earlier.items() if old.followed and not self._after.catalog.get(key)}
        come = [entry for entry in self._entries if entry.followed and entry.key not in self._earlier]
        for path in {entry.path for entry in come} & {old.path for old in gone.values()}:
            keys, news = [key for key in gone if gone[key].path == path], [each for each in come if each.path == path]
            olds = [Wording(gone[key].claim, (gone[key].context,)) for key in keys]
            for was, now, _ in pair(olds, [Wording(each.claim, (each.context,)) for each in news]):
                self._earlier[news[now].key] = self._earlier.pop(keys[was])

    def current(self) -> list[Entry]:
        return [entry for entry in self._entries if self._after.phase(entry) == "current"]

    def all(self, code: Comparison) -> Iterator[Difference]:
        for entry in self._entries:
            old = self._earlier.get(entry.key)
            yield from self._fate(old, entry)
            yield from self._doubt(old, entry, code)
        yield from self._touched(code)
        yield from self._missing()
        yield from self._notes()

    def _item(self, entry: Entry, **details: Any) -> dict[str, Any]:
        file, line = (entry.followed.path, entry.followed.line) if entry.followed else (self._prefix + entry.path, 1)
        return self._after.fact(entry, **{"file": file, "line": line, **details}).to_dict()

    def _fate(self, old: Entry | None, entry: Entry) -> Iterator[Difference]:
        before, after = self._before, self._after
        known = {after.resolve(each.id) for each in before.successors(old.key)} if old else set()
        successors = [each for each in after.successors(entry.key) if each.key not in known]
        reason = [f"Why: {markdown.text(why)}"] if (why := after.reason(entry)) else []
        struck = after.phase(entry) == "dead"
        was_dead = old is not None and (old.status in DEAD_STATUSES or before.phase(old) == "dead")
        is_dead = entry.status in DEAD_STATUSES or struck
        line = None
        if successors:
            kind, nows = "replaced", [f"Now, from {each.valid_from or 'the start'}: " for each in successors]
            nows = [start + markdown.entry_item(each)[2:] for start, each in zip(nows, successors, strict=True)]
            line = markdown.entry_item(entry, struck=struck, details=(*nows, *reason))
        elif is_dead and not entry.merged_into and (not was_dead or (old and old.status != entry.status)):
            kind = "buried"
            line = markdown.entry_item(entry, struck=struck, after=f" ({after.fate(entry)})", details=reason)
        elif was_dead and not is_dead:
            kind, line = "revived", markdown.entry_item(entry)
        if line:
            yield Difference(kind, self._item(entry), line)
        if old is None and not struck:
            yield self._new(entry)
        elif old and (keys := [key for key in self._changed_keys(old, entry) if not (line and key in _FATE)]):
            told = [markdown.value_change(key, _value(old, key), _value(entry, key)) for key in keys]
            line = markdown.entry_item(entry, struck=struck, after=_place(entry), details=told)
            yield Difference("changed", self._item(entry, keys=keys), line)

    def _changed_keys(self, old: Entry, new: Entry) -> list[str]:
        def differs(key: str) -> bool:
            was, now = as_text(_value(old, key) or ""), as_text(_value(new, key) or "")
            if key in ("supersedes", "superseded-by"):
                # A link that was gained is told as a replacement, and one that the other side still has is not lost.
                links = self._after.predecessor_ids if key == "supersedes" else self._after.successor_ids
                return not {*map(self._after.resolve, was)} <= {*map(self._after.resolve, (*now, *links(new.key)))}
            if key == "source" and old.followed and new.followed:
                return False  # It names a line, which moves with every edit above it.
            is_rewrapped = new.followed and isinstance(was, str) and isinstance(now, str) and was.split() == now.split()
            return was != now and not is_rewrapped

        return [] if old == new else list(filter(differs, _told_keys(old, new)))

    def _new(self, entry: Entry) -> Difference:
        about = f"{entry.status} {markdown.text(entry.category)}"
        about += f" from {entry.valid_from}" if self._after.phase(entry) == "upcoming" else ""
        about += "; **core**, so in every briefing" if entry.core else ""
        about += f"; {_written_at(entry)}" if entry.followed else f"; source: {markdown.text(entry.source or 'none')}"
        # The text of a followed entry is the project's own document, which is reviewed as such.
        keys = ["applies-to"] if entry.followed else [key for key in _told_keys(entry) if key not in _HEADLINE]
        told = [markdown.new_value(key, value) for key in keys if key != "core" and (value := _value(entry, key))]
        return Difference("new", self._item(entry), markdown.entry_item(entry, after=f" ({about})", details=told))

    def _doubt(self, old: Entry | None, entry: Entry, code: Comparison) -> Iterator[Difference]:
        after, was_doubted = self._after, old is not None and self._before.standing(old) == "doubt"
        doubts = after.doubts(entry)
        if was_doubted and after.standing(entry) == "live":
            yield Difference("cleared", self._item(entry), markdown.entry_item(entry))
        # A source that is followed from now on may have been out of date for years, which is not this change's doing.
        if was_doubted or (old is None and entry.followed):
            broken = {each.anchor for each in code.broken.get(entry.key, ())}
            doubts = tuple(each for each in doubts if each.anchor in broken or not (was_doubted or each.anchor))
        if not doubts:
            return
        changes = [each for each in code_changes(after, entry) if any(each["anchor"] == d.anchor for d in doubts)]
        others = [describe(after, entry, doubt) for doubt in doubts if doubt.kind != "code"]
        command = remedies(after, entry, min(doubts, key=lambda doubt: doubt.depth))[0][0]
        told = [f"{markdown.text(each['file'])}:{each['line']}: {markdown.sentence(each['why'])}" for each in changes]
        why = "; ".join(describe(after, entry, doubt) for doubt in doubts)
        place = {"file": changes[0]["file"], "line": changes[0]["line"]} if changes else {}
        line = markdown.entry_item(entry, details=(*told, *map(markdown.sentence, others)))
        yield Difference("doubted", self._item(entry, why=why, command=command, code=changes, **place), line)

    def _touched(self, code: Comparison) -> Iterator[Difference]:
        """Whoever wrote, reworded or confirmed an entry in this very change has answered the question."""
        for touch in code.touched:
            entry, old = self._after.require(touch.key), self._earlier.get(touch.key)
            if old and all(_value(old, key) == _value(entry, key) for key in ("claim", "body", "verified-at")):
                details = {"why": touch.why, "anchor": touch.anchor or None, "changed_file": touch.file}
                item = self._item(entry, file=touch.path, line=touch.line, **details)
                told = f"{markdown.text(touch.path)}:{touch.line}: {markdown.sentence(touch.why)}"
                yield Difference("touched", item, markdown.entry_item(entry, details=[told]))

    def _missing(self) -> Iterator[Difference]:
        before, after = self._before, self._after
        for key, old in self._earlier.items():
            if after.catalog.get(key) is None:
                line = markdown.entry_item(old, after=_place(old))
                yield Difference("unfollowed" if old.followed else "removed", before.fact(old).to_dict(), line)
        known = set(before.catalog.unreadable())
        for file in after.catalog.unreadable():
            # Git is asked only for the folders that are read, so the earlier view has no stray file.
            if file not in known and file.code != "stray-file":
                line = markdown.item(f"{markdown.code(file.path)} {markdown.text(file.message)}")
                yield Difference("unreadable", {"path": file.path, "message": file.message}, line)

    def _notes(self) -> Iterator[Difference]:
        known = {note.path: note.body.split() for note in self._before.records("note")}
        for note in self._after.records("note"):
            if note.body.strip() and known.get(note.path) != note.body.split():
                thread = str(note.fields.get("thread", ""))
                line = markdown.item(markdown.new_value(thread or "note", note.body.strip()).replace("\n", "\n  "))
                yield Difference("notes", {"id": note.id, "thread": thread, "text": note.body}, line)


def _told_keys(*entries: Entry) -> list[str]:
    keys = dict.fromkeys((*ATTRIBUTES, *(key for entry in entries for key in entry.extra), "body"))
    return [key for key in keys if key not in _BOOKKEEPING] + (["anchors"] if any(map(is_off, entries)) else [])


def _value(entry: Entry, key: str) -> Any:
    if key == "anchors":
        return "off" if is_off(entry) else "on"
    return entry.body if key == "body" else entry.field(key)


def _written_at(entry: Entry) -> str:
    return f"{markdown.text(entry.followed.path)}:{entry.followed.line}" if entry.followed else ""


def _place(entry: Entry) -> str:
    return f" ({_written_at(entry)})" if entry.followed else ""


def setting_differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[Difference]:
    """Budgets, mounts, followed sources and the switches of hooks and anchors all decide what an agent is told."""
    olds, news = dict(_flattened(before)), dict(_flattened(after))
    for key in dict.fromkeys((*news, *olds)):
        was, now = olds.get(key), news.get(key)
        if was != now and key.partition(".")[0] not in _UNTOLD_SETTINGS:
            line = markdown.item(markdown.value_change(key, was, now).replace("\n", "\n  "))
            yield Difference("settings", {"key": key, "was": was, "now": now}, line)


def _flattened(table: Mapping[str, Any], start: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{start}{key}.")
        else:
            yield start + key, as_text(value)
