"""Which statements the agent's own changes have broken or touched, apart from what was so before or came by a pull."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from strata.core.model.entry import Entry
from strata.core.rules.doubts.code import Breakage
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.features.agents.hooks.baseline import MOST_KEPT, name_of
from strata.features.agents.hooks.changes import change_time
from strata.features.agents.hooks.ledger import Session
from strata.services.relevance.ties import ANCHOR, Ties

if TYPE_CHECKING:
    from strata.core.anchors.model import Touch

_LOG_TAIL = 64_000
_MOST_COMPARED = 200


class Broken(NamedTuple):
    """`names` stand for its breakages, so that none is asked about twice."""

    entry: Entry
    names: list[str]


def broken_by(ties: Ties, snapshot: Snapshot, view: View, session: Session, changed: Sequence[str]) -> list[Broken]:
    """Rules and filed facts come before long documents. What is found is noted in the session."""
    paths, keys = set(changed), {tie.key for tie in ties.named(ANCHOR, changed)}
    commits = {new for _, new in _own_commits(snapshot, session)}
    before, known, found = set(session.broken_before), set(session.broken), []

    def is_own(key: str, each: Breakage) -> bool:
        # Without a turn's start nothing says what was broken before, so the very file must have changed.
        is_near = each.witness in paths or (key in keys and bool(session.turn_started))
        is_new = (each.pending or each.commit in commits) and name_of(key, each) not in before
        return name_of(key, each) in known or (is_near and is_new)

    for key, breakages in snapshot.code.look().items():
        names = [name_of(key, each) for each in breakages if is_own(key, each)]
        if names and (entry := view.entry(key)) and view.standing(entry) == "doubt":
            found.append(Broken(entry, names))
    session.broken = [name for each in found for name in each.names][:MOST_KEPT]
    return sorted(found, key=lambda each: (len(each.entry.body) > 1000, each.entry.key))


def touched_by(
    ties: Ties, snapshot: Snapshot, view: View, session: Session, changed: Sequence[str]
) -> list[tuple[Entry, Touch]]:
    """Live entries that name what was rewritten, best first. One that was confirmed or edited since is left out."""
    keys = dict.fromkeys(tie.key for tie in sorted(ties.named(ANCHOR, changed), key=lambda tie: -tie.weight))
    live = (entry for entry in map(view.entry, keys) if entry and view.standing(entry) == "live")
    entries = {entry.key: entry for entry, _ in zip(live, range(_MOST_COMPARED), strict=False)}
    if not entries:
        return []
    start = next((old for old, _ in _own_commits(snapshot, session)), "HEAD")
    touches = snapshot.code.compare(entries.values(), start, None, changed).touched
    found = ((entries[each.key], each) for each in touches if each.anchor)
    return [(entry, touch) for entry, touch in found if not _was_seen_to(snapshot, session, entry, touch)]


def _was_seen_to(snapshot: Snapshot, session: Session, entry: Entry, touch: Touch) -> bool:
    changed = change_time(os.path.join(snapshot.top, touch.file)) or 0
    written = change_time(os.path.join(snapshot.root, entry.path)) or 0
    if entry.followed and session.turn_started:
        # An agent that updates a document often does so before it changes the code.
        return written > changed or (change_time(os.path.join(snapshot.top, touch.path)) or 0) > session.turn_started
    return written > changed


def _own_commits(snapshot: Snapshot, session: Session) -> list[tuple[str, str]]:
    """HEAD before and after each commit made here in this turn, and since it last moved in any other way."""
    found: list[tuple[str, str]] = []
    if snapshot.repository and (since := session.turn_started):
        with suppress(OSError, ValueError), open(snapshot.repository.folder / "logs/HEAD", "rb") as log:
            size = os.fstat(log.fileno()).st_size
            log.seek(max(session.reflog_bytes if session.reflog_bytes <= size else 0, size - _LOG_TAIL))
            for line in reversed(log.read().decode(errors="replace").splitlines()):
                head, _, action = line.partition("\t")
                old, new, *_, at, _ = head.split(" ")
                if not action.startswith(("commit:", "commit (amend)")) or int(at) < since // 10**9:
                    break
                found.append((old, new))
    return found[::-1]
