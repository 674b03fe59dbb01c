"""`diff`: what changed between two revisions in what an agent is told, as Markdown fit for a pull request."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from strata.core.anchors.comparing import Comparison
from strata.core.followed.revision import with_followed
from strata.core.format.reader import read_file
from strata.core.model.errors import FormatError
from strata.core.rules.catalog import Catalog, MemoryCatalog
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage.config import NAME
from strata.core.storage.files import read_bytes
from strata.core.storage.mounts import MountedCatalog
from strata.core.storage.rows import File
from strata.core.text.decoding import decode
from strata.core.text.display import counted, one_line
from strata.features.history import diff_markdown as markdown
from strata.features.history.differences import TITLES, Differences, setting_differences
from strata.features.history.revisions import Revisions, repository_of
from strata.services.annotations import annotation

# Every briefing is written through it, so it counts as a setting.
_LAYOUT = "templates/briefing.md.j2"


def diff(snapshot: Snapshot, view: View, span: str | None) -> dict[str, Any]:
    """`A..B`; a lone `A`, or none, is held against the work tree. Branches are compared from where they parted."""
    revisions = Revisions(snapshot, repository_of(snapshot))
    start, end = _ends(revisions, span or "")
    past = _Past(snapshot, view, revisions)
    differences = Differences(past.view(start), past.view(end) if end else view, revisions.repository.prefix)
    code = Comparison({}, [])
    if start and view.code:
        code = snapshot.code.compare(differences.current(), start, end)
    settings = past.settings(end) if end else snapshot.config.tables
    layout = _layout_text(lambda: past.file(end, _LAYOUT) if end else read_bytes(snapshot.root, _LAYOUT))
    earlier = {**past.settings(start), _LAYOUT: _layout_text(lambda: past.file(start, _LAYOUT))}
    found = [*differences.all(code), *setting_differences(earlier, {**settings, _LAYOUT: layout})]
    kinds = {kind: [each for each in found if each.kind == kind] for kind in TITLES}
    title = f"## Change in beliefs: {markdown.code(span)}" if span else "## Change in beliefs since the last commit"
    parts = [
        f"### {TITLES[kind]} ({len(group)})\n\n" + "\n".join(each.markdown for each in group)
        for kind, group in kinds.items()
        if group
    ]
    return {
        "from": start,
        "to": end,
        **{kind: [each.item for each in group] for kind, group in kinds.items()},
        "broken": [change for each in kinds["doubted"] for change in each.item["code"]],
        "text": "\n\n".join((title, *(parts or ["No belief changed."]))) + "\n",
    }


def _layout_text(read: Callable[[], bytes | None]) -> str | None:
    try:
        data = read()
        return None if data is None else "\n".join(decode(data).text.splitlines())
    except FormatError as error:
        return f"(not read: {error.message})"


def _ends(revisions: Revisions, span: str) -> tuple[str | None, str | None]:
    """No start is a repository without a commit, and no end is the work tree."""
    first, dots, second = re.split(r"(\.{2,3})", span, maxsplit=1) if ".." in span else (span, "", "")
    head = revisions.repository.head()
    start = revisions.commit(first or "HEAD") if first or head else None
    end = revisions.commit(second or "HEAD") if dots else None
    if start and (end or head):
        parted = revisions.fork_point(start, end or head or start)
        start = start if parted == (end or head) and dots != "..." else parted
    return start, end


class _Past:
    """The store as commits have it, seen on the day and with the mounts of `present`."""

    def __init__(self, snapshot: Snapshot, present: View, revisions: Revisions) -> None:
        self._snapshot, self._present, self._revisions = snapshot, present, revisions
        self._parsed: dict[tuple[str, bytes], File] = {}

    def view(self, commit: str | None) -> View:
        snapshot, present = self._snapshot, self._present
        own = MemoryCatalog(with_followed(snapshot, commit, self._files(commit)) if commit else ())
        mounted = {name: index for name, index in snapshot.indexes.items() if name}
        catalog: Catalog = MountedCatalog(own, mounted) if mounted else own
        code = snapshot.code.at(commit, own.entries()) if commit and present.code else None
        return View(catalog, present.day, present.known_at, snapshot.moment.now, code)

    def _files(self, commit: str) -> Iterator[File]:
        paths = [path for path in self._revisions.files(commit) if path.lower().endswith(".md")]
        for path, data in zip(paths, self._revisions.contents([(commit, path) for path in paths]), strict=True):
            key = (path, data or b"")
            yield self._parsed.get(key) or self._parsed.setdefault(key, read_file(*key))

    def file(self, commit: str | None, path: str) -> bytes | None:
        return self._revisions.contents([(commit, path)])[0] if commit else None

    def settings(self, commit: str | None) -> Mapping[str, Any]:
        with suppress(FormatError, tomllib.TOMLDecodeError):
            if data := self.file(commit, NAME):
                return tomllib.loads(decode(data).text.replace("\xa0", " "))
        return {}


def annotation_lines(changes: Mapping[str, Any], strict: bool) -> Iterator[str]:
    """For GitHub Actions: each new doubt and each touched statement, at the line where it is written."""
    for each in changes["doubted"]:
        for place in each["code"] or [each]:
            message = f"{place['why']}\n{one_line(each['claim'], 300)}\nTo settle it: {each['command']}"
            title = f"This change puts {each['id']} in doubt"
            yield annotation("error" if strict else "warning", place["file"], place["line"], title, message)
    for each in changes["touched"]:
        message = f"{each['why']}\n{one_line(each['claim'], 300)}"
        yield annotation("notice", each["file"], each["line"], f"Is {each['id']} still true?", message)
    doubted = len(changes["doubted"])
    yield f"This change puts {counted(doubted, 'entry', 'entries') if doubted else 'nothing'} in doubt."
