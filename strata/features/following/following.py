"""`follow`: change the `[[follow]]` tables, and report what is followed then."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from strata.acts.perform import with_outcome
from strata.core.anchors.watch import is_enabled
from strata.core.checkout import checkout_around
from strata.core.followed.follower import Follower
from strata.core.followed.reading import Reading, read
from strata.core.followed.revision import laid_over
from strata.core.followed.sources import Source, source_of, sources_of, tables_of
from strata.core.model.change import Change
from strata.core.model.errors import FormatError, StrataError
from strata.core.model.results import WriteResult
from strata.core.rules.catalog import MemoryCatalog
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot, with_snapshot
from strata.core.storage import config, transaction
from strata.core.storage.clock import moment
from strata.core.storage.git.locks import locked
from strata.core.storage.git.team_rules import advice
from strata.core.storage.outside_files import opened, save_all
from strata.core.storage.refresh import Progress
from strata.core.storage.rows import File
from strata.core.storage.tomltext import with_table, without_table
from strata.core.text.display import counted, one_line
from strata.features.following.choosing import chosen, to_remove
from strata.features.following.earlier_imports import imported_as
from strata.features.following.report import FollowDetails, details_of
from strata.services.out_of_date import out_of_date

_NAMED_IN_SUBJECT = 3


class Request(NamedTuple):
    paths: Sequence[str]
    kind: str | None = None
    remove: bool = False


class Plan(NamedTuple):
    """`sources` are all that is followed afterwards. A source whose kind changes is both removed and added."""

    added: list[Source]
    removed: list[Source]
    sources: list[Source]

    @property
    def summary(self) -> str:
        changed = [source.path for source in self.added or self.removed]
        if not changed:
            return "nothing new to follow; nothing changed"
        named = ", ".join(changed) if len(changed) <= _NAMED_IN_SUBJECT else counted(len(changed), "source")
        return one_line(f"{'follow' if self.added else 'stop following'} {named}")


def plan(root: Path, top: Path, settings: config.Config, request: Request, now: str) -> Plan:
    followed = {source.path: source for source in sources_of(settings)[0]}
    if request.remove:
        removed = to_remove(top, list(followed.values()), request.paths)
        return Plan([], removed, [source for source in followed.values() if source not in removed])
    added, removed = [], []
    is_named = bool(request.paths)
    for source in chosen(root, top, settings, request.paths, request.kind):
        if same := followed.get(source.path):
            if not (is_named and request.kind and same.kind != source.kind):
                continue
            removed.append(same)
        elif any(each.covers(source.path) and each.kind == source.kind for each in followed.values()) and not is_named:
            continue
        followed[source.path] = source._replace(since=same.since if same else now)
        added.append(followed[source.path])
    if not followed:
        hint = "Name a file or folder, as in `strata follow docs/design`, or start an empty store with `strata init`."
        raise StrataError("nothing-to-follow", f"No decision records or agents' rule files were found in {top}.", hint)
    return Plan(added, removed, list(followed.values()))


def follow(
    root: Path,
    request: Request,
    now: str | datetime | None,
    progress: Progress | None,
    *,
    dry_run: bool,
    commit: bool | None,
) -> WriteResult:
    top, instant = checkout_around(root) or root, moment(now)
    with nullcontext() if dry_run else locked(root):
        planned = plan(root, top, config.load(root), request, instant.now)
        planned = with_snapshot(root, instant, lambda s: _with_names(s, planned), progress, has_lock=not dry_run)
        changes = bool(planned.added or planned.removed)
        file = opened(root / config.NAME)
        text = _edited(file.text, planned) if changes else file.text
        if changes and not dry_run:
            save_all([(file, file.encoded(text))])
    is_written = changes and not dry_run
    outcome = transaction.record_settings(root, Change("follow", planned.summary), commit) if is_written else None

    def described(snapshot: Snapshot) -> FollowDetails:
        if dry_run and changes:
            index = snapshot.index
            files: list[File] = [*index.all_entries(), *index.unreadable_files()]
            return preview(root, top, snapshot.config, planned, files, instant.today)
        readings = Follower(root, snapshot.config).readings(snapshot.index.db)
        view = snapshot.view()
        details = details_of(view, readings, planned.added, planned.removed)
        if not request.remove and snapshot.repository and is_enabled(snapshot.config):
            details["code"] = out_of_date(snapshot, view, progress)
            details["code_history"] = "shallow" if snapshot.repository.is_shallow else "whole"
        return details

    details = with_snapshot(root, instant, described, progress)
    if fitting := advice(root):
        details["advice"] += [fitting.message, fitting.hint]
    paths = (config.NAME,) if changes else ()
    result = WriteResult(summary=planned.summary, paths=paths, dry_run=dry_run, details=details)
    return with_outcome(result, outcome) if outcome else result


def preview(
    root: Path, top: Path, settings: config.Config, planned: Plan, files: list[File], today: str
) -> FollowDetails:
    """What following would give, with nothing written."""
    readings = [Reading.from_json(source, read(top, source, settings).to_json()) for source in planned.sources]
    catalog = MemoryCatalog(laid_over(root, top, settings, readings, files, lambda path: (top / path).exists()))
    return details_of(View(catalog, today), readings, planned.added, planned.removed)


def _with_names(snapshot: Snapshot, planned: Plan) -> Plan:
    """A new source that was imported with `--name` takes that name, so that it goes on as the same entries."""
    imported = snapshot.index.imported() if planned.added else []
    named = {each.path: each._replace(name=imported_as(snapshot, each, imported)) for each in planned.added}
    return Plan(list(named.values()), planned.removed, [named.get(each.path, each) for each in planned.sources])


def _edited(text: str, planned: Plan) -> str:
    try:
        tables = {}
        with suppress(tomllib.TOMLDecodeError):
            tables = tomllib.loads(text)
        name = next((key for key in tables if key.lower() == "follow"), "follow")
        gone = {source.path for source in planned.removed}
        for number, table in reversed(list(enumerate(tables_of({"follow": tables.get(name, [])})))):
            if _path_in(table) in gone:
                text = without_table(text, name, number)
        for source in planned.added:
            keys = {"path": source.path, "as": source.kind, "name": source.name, "since": source.since}
            text = with_table(text, name, {key: value for key, value in keys.items() if value})
    except FormatError as error:
        raise error.at(config.NAME) from None
    return text


def _path_in(table: object) -> str | None:
    try:
        return source_of(table).path
    except StrataError:
        return None
