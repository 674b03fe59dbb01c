"""The state of the code as a turn starts, so that the agent is asked only about its own changes."""

from __future__ import annotations

import os
from contextlib import suppress

from strata.core.rules.doubts.code import Breakage
from strata.core.snapshot import Snapshot
from strata.features.agents.hooks.ledger import Session

MOST_KEPT = 2000


def name_of(key: str, each: Breakage) -> str:
    return f"broke {key} {each.anchor} {each.change} {each.now}"


def note_earlier(snapshot: Snapshot, session: Session) -> None:
    """As a turn starts: what someone else's uncommitted work has broken. An interrupted turn's is the agent's still."""
    found = (
        name_of(key, each) for key, breakages in snapshot.code.look().items() for each in breakages if each.pending
    )
    session.broken_before = [name for name in found if name not in session.broken][:MOST_KEPT]
    with suppress(OSError):
        session.reflog_bytes = os.path.getsize(snapshot.repository.folder / "logs/HEAD") if snapshot.repository else 0
