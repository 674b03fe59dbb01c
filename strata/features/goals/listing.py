"""`goal list`."""

from __future__ import annotations

from strata.core.format.dates import days_between
from strata.core.model.entry import Entry
from strata.core.model.results import Fact
from strata.core.rules.history import last_stamp
from strata.core.rules.view import View
from strata.features.goals.abandon import is_abandoned
from strata.features.goals.shape import (
    CATEGORY,
    has_passed,
    next_step,
    open_goals,
    probes_of,
    receipts_of,
    steps_left,
    steps_of,
)
from strata.services import probes


def list_goals(view: View, *, ended: bool = False) -> list[Fact]:
    """Open goals, oldest first; with `ended`, the others after them."""
    goals = open_goals(view)
    if ended:
        keys = {goal.key for goal in goals}
        others = [goal for goal in view.of_category(CATEGORY) if goal.key not in keys and is_goal(view, goal)]
        goals += sorted(others, key=lambda goal: (goal.recorded_at or "", goal.key))
    return [_fact(view, goal) for goal in goals]


def is_goal(view: View, entry: Entry) -> bool:
    """A commitment may also be a standing promise, which was never open and has no test."""
    was_open = entry.status == "open" or any(event.was.get("status") == "open" for event in entry.history)
    return bool(was_open or probes_of(entry) or receipts_of(view, entry))


def state_of(view: View, goal: Entry) -> str:
    """`open`, `blocked`, `upcoming`, `done`, `abandoned`, `ended`, or `unproven` if only its status says it is over."""
    if goal.status != "open" and has_passed(goal, receipts_of(view, goal)):
        return "done"
    if view.phase(goal) == "dead":
        return "abandoned" if is_abandoned(goal) else "ended"
    if goal.status != "open":
        return "unproven"
    return {"live": "open", "doubt": "blocked", "upcoming": "upcoming"}[view.standing(goal)]


def _fact(view: View, goal: Entry) -> Fact:
    state, left = state_of(view, goal), steps_left(view, goal)
    touched = max([last_stamp(goal), *(record.recorded_at for record in view.records(about=goal))])
    idle = max(0, days_between(touched, view.day)) if touched else None
    return view.fact(
        goal,
        state=state,
        done_when=probes_of(goal),
        test=[probes.describe(probe) for probe in probes_of(goal)],
        steps=[{**step._asdict(), "taken": place not in left} for place, step in enumerate(steps_of(goal))],
        next_step=next_step(view, goal) if state in ("open", "blocked") else None,
        idle_days=idle,
    )
