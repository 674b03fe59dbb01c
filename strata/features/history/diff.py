"""`diff`: how beliefs changed between two revisions, as Markdown fit for a pull request."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from strata.core.format.reader import read_file
from strata.core.model.entry import DEAD_STATUSES, Entry
from strata.core.rules.catalog import Catalog, MemoryCatalog
from strata.core.rules.explain import describe
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage.mounts import MountedCatalog
from strata.core.storage.rows import File
from strata.core.text.display import one_line
from strata.features.history.revisions import Revisions, repository_of

_TITLES = {
    "replaced": "Replaced",
    "buried": "Buried",
    "doubted": "Newly in doubt",
    "new": "New",
    "revived": "Revived",
    "cleared": "No longer in doubt",
    "changed": "Changed",
    "removed": "Deleted without a burial",
    "unreadable": "Cannot be read",
}
_WATCHED = ("claim", "status", "valid-from", "valid-until", "depends-on", "core", "source", "merged-into")


def diff(snapshot: Snapshot, view: View, span: str | None) -> dict[str, Any]:
    """`A..B`; a lone `A`, or none, is held against the work tree. Branches are compared from where they parted."""
    revisions = Revisions(snapshot, repository_of(snapshot))
    first, dots, second = re.split(r"(\.{2,3})", span or "", maxsplit=1) if ".." in (span or "") else (span, "", "")
    head = revisions.repository.head()
    start = revisions.commit(first or "HEAD") if first or head else None
    end = revisions.commit(second or "HEAD") if dots else None
    if start and (end or head):
        parted = revisions.fork_point(start, end or head or start)
        start = start if parted == (end or head) and dots != "..." else parted
    parsed: dict[tuple[str, bytes], File] = {}

    def at(commit: str | None) -> View:
        paths = [path for path in revisions.files(commit) if path.lower().endswith(".md")] if commit else []
        contents = revisions.contents([(commit or "", path) for path in paths])
        keys = [(path, data or b"") for path, data in zip(paths, contents, strict=True)]
        for key in keys:
            parsed[key] = parsed.get(key) or read_file(*key)
        catalog: Catalog = MemoryCatalog(parsed[key] for key in keys)
        mounted = {name: index for name, index in snapshot.indexes.items() if name}
        return View(
            MountedCatalog(catalog, mounted) if mounted else catalog, view.day, view.known_at, snapshot.moment.now
        )

    changes: dict[str, list[dict[str, Any]]] = {kind: [] for kind in _TITLES}
    lines: dict[str, list[str]] = {kind: [] for kind in _TITLES}
    for kind, item, line in _changes(at(start), at(end) if end else view):
        changes[kind].append(item)
        lines[kind].append(line)
    title = f"## Change in beliefs: {_code(span)}" if span else "## Change in beliefs since the last commit"
    parts = [f"### {_TITLES[kind]} ({len(found)})\n\n" + "\n".join(found) for kind, found in lines.items() if found]
    return {
        "from": start,
        "to": end,
        **changes,
        "text": "\n\n".join((title, *(parts or ["No belief changed."]))) + "\n",
    }


def _text(text: str) -> str:
    """Users' words as Markdown that shows just those words."""
    escaped = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text, 400))
    return escaped.replace("&", "&amp;").replace("<", "&lt;")


def _code(text: str) -> str:
    return f"`{one_line(text).replace('`', '')}`"


def _item(entry: Entry, struck: bool = False) -> str:
    return f"{_code(entry.id)} " + (f"~~{_text(entry.claim)}~~" if struck else _text(entry.claim))


def _changes(before: View, after: View) -> Iterator[tuple[str, dict[str, Any], str]]:
    now = [entry for entry in after.entries() if not entry.mount]
    earlier = {after.resolve(entry.id): entry for entry in before.entries() if not entry.mount}
    for entry in now:
        yield from _entry_changes(before, after, earlier.get(entry.key), entry)
    for key, old in earlier.items():
        if after.catalog.get(key) is None:
            yield "removed", before.fact(old).to_dict(), f"- {_item(old)}"
    for file in after.catalog.unreadable():
        if file not in before.catalog.unreadable():
            yield (
                "unreadable",
                {"path": file.path, "message": file.message},
                f"- {_code(file.path)} {_text(file.message)}",
            )


def _entry_changes(
    before: View, after: View, old: Entry | None, entry: Entry
) -> Iterator[tuple[str, dict[str, Any], str]]:
    def item(**details: Any) -> dict[str, Any]:
        return after.fact(entry, **details).to_dict()

    known = {after.resolve(each.id) for each in before.successors(old.key)} if old else set()
    successors = [each for each in after.successors(entry.key) if each.key not in known]
    reason = f"\n  - Why: {_text(why)}" if (why := after.reason(entry)) else ""
    was_dead = old is not None and (old.status in DEAD_STATUSES or before.phase(old) == "dead")
    is_dead = entry.status in DEAD_STATUSES or after.phase(entry) == "dead"
    if successors:
        nows = "".join(f"\n  - Now, from {each.valid_from or 'the start'}: {_item(each)}" for each in successors)
        yield "replaced", item(), f"- {_item(entry, after.phase(entry) == 'dead')}{nows}{reason}"
    elif is_dead and not entry.merged_into and (not was_dead or (old and old.status != entry.status)):
        yield "buried", item(), f"- {_item(entry, after.phase(entry) == 'dead')} ({after.fate(entry)}){reason}"
    elif was_dead and not is_dead:
        yield "revived", item(), f"- {_item(entry)}"
    elif old and (keys := [key for key in _WATCHED if old.field(key) != entry.field(key)]):
        told = "".join(f"\n  - {key}: {_shown(old.field(key))} → {_shown(entry.field(key))}" for key in keys)
        yield "changed", item(keys=keys), f"- {_item(entry, is_dead)}{told}"
    if old is None and not is_dead:
        yield (
            "new",
            item(),
            f"- {_item(entry)} ({entry.status} {_text(entry.category)}; source: {_text(entry.source or 'none')})",
        )
    was_doubted = old is not None and before.standing(old) == "doubt"
    if after.standing(entry) == "doubt" and not was_doubted:
        why = "; ".join(describe(after, entry, doubt) for doubt in after.doubts(entry))
        yield "doubted", item(why=why), f"- {_item(entry)}\n  - {_text(why)}"
    elif was_doubted and after.standing(entry) == "live":
        yield "cleared", item(), f"- {_item(entry)}"


def _shown(value: Any) -> str:
    return (
        _text(", ".join(value) if isinstance(value, tuple) else str(value).lower() if value is True else value or "")
        or "none"
    )
