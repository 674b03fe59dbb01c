"""Record that the store's folder was moved, as one commit that only renames, so that no entry looks new."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import NamedTuple

from strata.acts.perform import Writer, with_outcome
from strata.core.model.change import Change
from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.core.snapshot import Snapshot, with_snapshot
from strata.core.storage.clock import moment
from strata.core.storage.config import NAME
from strata.core.storage.git import commits, locks
from strata.core.storage.git.commits import Blob
from strata.core.storage.git.messages import message_of
from strata.core.storage.git.recording import Outcome, refusal
from strata.core.storage.git.runner import literal, names_in
from strata.core.storage.git.settings import GitSettings
from strata.core.storage.repository import Repository
from strata.features.history.revisions import Revisions


class Move(NamedTuple):
    """`blobs` go by path in the repository. `paths` are the moved files, relative to the store."""

    earlier: str
    blobs: dict[str, Blob | None]
    paths: list[str]


def record_move(writer: Writer, settings: GitSettings) -> WriteResult | None:
    """None if the store has not moved, or Git knows of it already. Edits made with the move are left to `commit`."""
    repository = Repository.around(writer.root)
    if repository is None or settings.mode == "none" or not _may_have_moved(repository, settings):
        return None
    move = with_snapshot(writer.root, moment(writer.now), lambda snapshot: _move(snapshot, repository))
    if move is None:
        return None
    subject = f"move the store from {move.earlier or './'} to {repository.prefix or './'}"
    result = WriteResult(summary=subject, paths=tuple(move.paths))
    if writer.dry_run:
        return replace(result, dry_run=True)
    try:
        if settings.mode == "stage":
            commits.stage_blobs(repository, move.blobs)
            return with_outcome(result, Outcome(staged=True))
        with locks.turn(writer.root, patient=True) as has_turn:
            if not has_turn:
                return None
            locks.note_hook_started(writer.root, stashes=True)
            try:
                message = message_of(Change("move", subject), settings)
                made = commits.commit_blobs(repository, move.blobs, message, signoff=settings.signoff)
            finally:
                locks.note_hook_ended(writer.root)
        return with_outcome(result, Outcome(made))
    except (StrataError, OSError) as error:
        return with_outcome(result, refusal("move", error, staging=settings.mode == "stage"))


def _may_have_moved(repository: Repository, settings: GitSettings) -> bool:
    """Whether Git lacks the store's settings at their present place."""
    asking = ("ls-files",) if settings.mode == "stage" else ("ls-tree", "--name-only", "HEAD")
    return repository.text(*asking, "--", literal(repository.prefix + NAME)) == "" and repository.head() is not None


def _move(snapshot: Snapshot, repository: Repository) -> Move | None:
    revisions, prefix = Revisions(snapshot, repository), repository.prefix
    earlier = revisions.prefix_at("HEAD")
    if earlier == prefix:
        return None
    rows = (line.partition("\t") for line in names_in(repository.run("ls-tree", "-r", "-z", "HEAD")))
    tree = {path: Blob(about.split()[0], about.split()[2]) for about, _, path in rows}
    own = set(revisions.ours(tree, earlier))
    move = Move(earlier, {}, [])
    for old in (old for old in tree if old.startswith(earlier) and not os.path.lexists(repository.top / old)):
        path = old.removeprefix(earlier)
        if path in own or os.path.lexists(snapshot.root / path):
            move.blobs.update({old: None, prefix + path: tree.get(prefix + path, tree[old])})
            move.paths.append(path)
    return move
