"""Goals whose test passes already, although nobody has run `goal check`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.features.goals.shape import is_test_changed, probes_of, receipts_of

# A read starts no program and opens no database.
_FILE_KINDS = frozenset(("file", "path", "json", "toml", "yaml"))
_SECONDS = 0.2


def met_goals(snapshot: Snapshot, view: View, goals: Iterable[Entry]) -> set[str]:
    """The keys of the goals that `goal check` would complete, as far as looking at files can tell."""
    if view.known_at or view.day != snapshot.moment.today:
        return set()
    testable = [goal for goal in goals if _is_quick_to_test(view, goal)]
    if not testable:
        return set()
    from strata.services.probes import MATCH, run

    return {
        goal.key
        for goal in testable
        if all(run(probe, snapshot.top, seconds=_SECONDS).result == MATCH for probe in probes_of(goal))
    }


def _is_quick_to_test(view: View, goal: Entry) -> bool:
    test = probes_of(goal)
    if not test or not all(isinstance(probe, Mapping) and _FILE_KINDS.intersection(probe) for probe in test):
        return False
    return not (goal.mount or view.doubts(goal) or is_test_changed(goal, receipts_of(view, goal)))
