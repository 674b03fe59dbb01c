"""One run of a hook: who called, about which store, and how its handler reads that store."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from strata.features.agents.contracts import Agent
from strata.features.agents.hooks.call import Call
from strata.features.agents.hooks.payload import Payload

if TYPE_CHECKING:
    from strata.core.rules.view import View
    from strata.core.snapshot import Snapshot

Result = TypeVar("Result")
# The first look at a large project's code would outlast the agent's patience. Later reads finish it.
_LOOK_SECONDS = 8


class Event(NamedTuple):
    """`root` is the store, `folder` is where the agent works, and `started` is the time in nanoseconds."""

    hook: str
    agent: Agent
    payload: Payload
    call: Call
    root: str
    folder: str
    started: int
    # Set once the caches on disk have proved out of reach.
    in_memory: bool = False

    def read(self, use: Callable[[Snapshot, View], Result]) -> Result:
        """Opens the store as it is now. This is the slow part of a hook."""
        from pathlib import Path

        from strata.core.snapshot import with_snapshot
        from strata.core.storage.clock import moment

        def looked(snapshot: Snapshot) -> Result:
            # Before any lock is taken, since other hooks would wait for it.
            snapshot.code.limit(_LOOK_SECONDS)
            snapshot.code.look()
            return use(snapshot, snapshot.view())

        return with_snapshot(Path(self.root), moment(), looked)
