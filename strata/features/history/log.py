"""`log`: the acts, from Strata's own commits, and from the entries' history where a commit's message lacks them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TypedDict

from strata.core.format.dates import parse_instant
from strata.core.model.entry import RECORD_FOLDERS, Entry, key_of
from strata.core.model.errors import FormatError, StrataError
from strata.core.rules.view import id_in
from strata.core.snapshot import Snapshot
from strata.core.storage.config import NAME
from strata.core.storage.git.history import ChangedFile, Commit
from strata.core.storage.git.messages import Message, read_message
from strata.core.storage.git.runner import literal
from strata.features.history.revisions import Revisions, is_entry_or_record, repository_of
from strata.features.history.story import FileVersions, Told, acts_in

_STAMP = re.compile(rb"(?:recorded-at|\{at): [\"']?(\d{4}-[\d:T-]{14}Z)")
_MOST_MOVES = 20


class LoggedAct(TypedDict):
    """`act` is None for a commit that holds none. `commit` is empty while the act is not committed.

    `within` is the subject of the commit that carried it, unless Strata made that commit for it.
    """

    commit: str
    at: str
    author: str
    act: str | None
    entries: list[str]
    subject: str
    body: str
    within: str | None


def acts(snapshot: Snapshot, entry: Entry | None, until: str | None, limit: int | None) -> list[LoggedAct]:
    """Newest first. A commit made with plain Git is listed too, if it changed what no act accounts for."""
    if entry and entry.mount:
        raise StrataError(
            "read-only-mount", f"{entry.id} belongs to a mounted store.", "Run `strata log` there, with --store."
        )
    revisions = Revisions(snapshot, repository_of(snapshot))
    head = revisions.repository.head()
    paths = _paths(snapshot, entry)
    found = list(_uncommitted(snapshot, revisions, head, paths if entry else None))
    if head:
        prefixes = list(_prefixes(revisions, head))
        specs = [prefix + path for prefix in prefixes for path in paths]
        specs += [entry.followed.path] if entry and entry.followed else []
        commits = revisions.repository.history.log(paths=specs, max_count=None if until else limit)
        found += _committed(snapshot, revisions, commits, prefixes)
    return [act for act in found if not until or act["at"] <= until][:limit]


def _paths(snapshot: Snapshot, entry: Entry | None) -> list[str]:
    if entry is None:
        return [*snapshot.config.categories, *RECORD_FOLDERS, NAME]
    # Not --follow: entries are so alike that Git would take a neighbour for the file's earlier self.
    names = [name for name in (entry.id, *entry.aliases) if "/" not in name]
    own = [entry.path] if snapshot.has_file(entry) else []
    folders = {*snapshot.config.categories, *(path.rpartition("/")[0] for path in own)}
    return [*own, *(f"{folder}/{name}.md" for folder in sorted(folders) for name in names)]


def _prefixes(revisions: Revisions, head: str) -> Iterator[str]:
    """The folders that the store has been in, the present one first."""
    yield (prefix := revisions.repository.prefix)
    if revisions.prefix_at(head) != prefix:
        yield (prefix := revisions.prefix_at(head))
    for _ in range(_MOST_MOVES):
        oldest = revisions.repository.run("rev-list", head, "--", literal(prefix + NAME)).split()[-1:]
        head = (
            (revisions.repository.text("rev-parse", "-q", "--verify", f"{oldest[0].decode()}^") or "") if oldest else ""
        )
        if not head or (earlier := revisions.prefix_before(prefix, head)) == prefix:
            return
        yield (prefix := earlier)


def _uncommitted(
    snapshot: Snapshot, revisions: Revisions, head: str | None, only: Sequence[str] | None
) -> Iterator[LoggedAct]:
    paths = [path for path in revisions.changed_since(head) if only is None or path in only]
    olds = revisions.contents([(head, path) for path in paths]) if head else [None] * len(paths)
    files = [FileVersions(path, old, _present(snapshot, path)) for path, old in zip(paths, olds, strict=True)]
    return (_row(told, "", "", None) for told in acts_in(files)[0])


def _present(snapshot: Snapshot, path: str) -> bytes | None:
    try:
        return snapshot.read(path)
    except FormatError:
        return None


def _committed(
    snapshot: Snapshot, revisions: Revisions, commits: list[Commit], prefixes: list[str]
) -> Iterator[LoggedAct]:
    folders = {*snapshot.config.categories, *RECORD_FOLDERS}

    def within_store(file: ChangedFile) -> str:
        paths = (file.path.removeprefix(prefix) for prefix in prefixes if file.path.startswith(prefix))
        return next((path for path in paths if is_entry_or_record(path, folders)), "")

    wanted = list({blob for commit in commits for file in commit.files for blob in (file.old, file.new) if blob})
    blobs: dict[str | None, bytes | None] = dict(zip(wanted, revisions.repository.blobs(wanted), strict=True))
    for commit in commits:
        message = read_message(commit.message)
        files = [FileVersions(within_store(file), blobs.get(file.old), blobs.get(file.new)) for file in commit.files]
        is_own = len(message.acts) == 1
        in_store = [file for file in files if file.path]
        told, unexplained = (_added_later(in_store, message), True) if is_own else acts_in(in_store)
        yield from (_row(each, commit.id, commit.author, message.subject) for each in told)
        if unexplained or not told or len(in_store) < len(files):
            yield LoggedAct(
                commit=commit.id,
                at=message.at if message.at and is_own else parse_instant(commit.date),
                author=commit.author,
                act=message.acts[0] if is_own else None,
                entries=message.entries,
                subject=message.subject,
                body=message.body if is_own or not told else "",
                within=None,
            )


def _added_later(files: list[FileVersions], message: Message) -> list[Told]:
    """The acts that a fixup or an amendment has put into one of Strata's own commits."""
    at, named = message.at, set(map(key_of, message.entries))
    if at is None:
        return []

    def may_hold_one(file: FileVersions) -> bool:
        is_named = file.path.startswith(RECORD_FOLDERS) or key_of(id_in(file.path)) in named
        return not is_named or any(stamp.decode() > at for stamp in _STAMP.findall(file.new or b""))

    told = acts_in(files)[0] if any(map(may_hold_one, files)) else []
    return [each for each in told if each.at > at or not named.issuperset(map(key_of, each.entries))]


def _row(told: Told, commit: str, author: str, within: str | None) -> LoggedAct:
    return LoggedAct(
        commit=commit,
        at=told.at,
        author=told.by or author,
        act=told.act,
        entries=list(told.entries),
        subject=told.subject,
        body="\n".join(told.details),
        within=within,
    )
