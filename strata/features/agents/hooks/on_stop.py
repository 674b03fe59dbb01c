"""`hook stop`: at the end of a turn, one request to put the memory right, and only with a concrete cause."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from strata.features.agents.hooks import changes
from strata.features.agents.hooks.event import Event
from strata.features.agents.hooks.ledger import Session, remembering
from strata.features.agents.hooks.payload import Payload
from strata.services.relevance.ties import Ties

if TYPE_CHECKING:
    from strata.core.rules.view import View
    from strata.core.snapshot import Snapshot

_MOST_ASKED = 500


def respond(event: Event) -> str:
    payload = event.payload
    if _is_paused(payload):
        return ""
    if payload.fields.get("stop_hook_active") or payload.fields.get("loop_count"):
        return ""  # The turn goes on because of a request already. What it changed waits for the next.
    with closing(Ties(event.root, in_memory=event.in_memory)) as ties:
        if ties.is_fresh():
            with remembering(event) as memory:
                is_on = ties.fact("settings", {}).get("stop", True)
                if not (is_on and (_changed(ties, memory.session) or any(_lessons(event, memory.session)))):
                    _end_turn(memory.session)
                    return memory.count()
        return event.read(lambda snapshot, view: _request(event, ties, snapshot, view))


def _is_paused(payload: Payload) -> bool:
    """The user stopped the agent, or it waits for a subagent and will come back."""
    tasks = payload.fields.get("background_tasks")
    kinds = [str(task.get("type")) if isinstance(task, dict) else "" for task in tasks] if type(tasks) is list else []
    # A server that runs in the background may never end.
    is_waiting = any("shell" not in kind and "bash" not in kind and "monitor" not in kind for kind in kinds)
    return is_waiting or payload.text("status") in ("aborted", "error") or payload.event == "SubagentStop"


def _changed(ties: Ties, session: Session) -> list[str]:
    since = changes.changed_since(ties.fact("top"), changes.anchored_files(ties), session.turn_started)
    return list(dict.fromkeys((*session.changed, *since)))


def _lessons(event: Event, session: Session) -> Iterator[tuple[str, str]]:
    """Each cause's name and text, unless something has been recorded since."""
    last_act = changes.change_time(os.path.join(event.root, ".strata", "epoch")) or 0
    return ((name, text) for name, at, text in session.lessons if name not in session.asked and at > last_act)


def _end_turn(session: Session) -> None:
    session.broken_before += session.broken
    session.changed, session.broken, session.lessons, session.subagent = [], [], [], ""
    session.turn_started, session.has_worked = time.time_ns(), True
    session.asked = session.asked[-_MOST_ASKED:]


def _request(event: Event, ties: Ties, snapshot: Snapshot, view: View) -> str:
    from strata.features.agents.hooks.message import tokens_by_key
    from strata.features.agents.hooks.settings import is_on
    from strata.features.agents.hooks.stop_request import stop_request
    from strata.services.relevance.updating import update

    update(ties, snapshot, event.started)
    with remembering(event) as memory:
        session, text, keys = memory.session, "", list[str]()
        if is_on(snapshot.config, "stop"):
            learnt = dict(_lessons(event, session))
            text, keys = stop_request(event, ties, snapshot, view, session, _changed(ties, session), learnt)
        _end_turn(session)
        return memory.count(text, tokens_by_key(text, keys))
