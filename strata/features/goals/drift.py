"""`goal step` and `goal drift`: each action is scored against the live step of the plan."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from strata.acts.draft import Draft
from strata.core.model.entry import Record
from strata.core.model.errors import StrataError
from strata.core.rules.receipts import heads
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.features.goals.abandon import require_goal
from strata.features.goals.results import Drift, GoalRates, Rates, StepDetails
from strata.features.goals.shape import (
    CATEGORY,
    STEP_KIND,
    STEPS,
    LoggedStep,
    next_step,
    step_from,
    steps_left,
    steps_of,
)
from strata.features.goals.targets import resolved, same_action, same_target

VERDICTS = ("aligned", "bind", "abandon")
_LONGEST = 1000


def log_step(draft: Draft, name: str, action: str, target: str) -> None:
    """An aligned action moves the plan on. The last step stays live until the goal's test passes."""
    view, snapshot = draft.view, draft.snapshot
    goal = require_goal(view, name)
    if goal.status != "open" or view.phase(goal) == "dead":
        state = view.fate(goal) if view.phase(goal) == "dead" else goal.status
        raise StrataError("goal-not-open", f"{goal.id} is {state}, not open.", "`strata goal list` shows open goals.")
    goal, steps, taken = draft.require(goal.id), steps_of(goal), step_from({"action": action, "target": target})
    if taken is None or max(map(len, taken)) > _LONGEST:
        message = f"A step needs an action, and neither it nor its target may pass {_LONGEST:,} characters."
        raise StrataError("bad-step", message, "For example: --action edit --target billing/terms.py")
    if not steps:
        hint = f"Add `{STEPS}: [{{action: edit, target: PATH}}]` to {goal.path}."
        raise StrataError("no-steps", f"{goal.id} has no steps to score an action against.", hint)
    place = next(iter(steps_left(view, goal)), len(steps) - 1)
    live = steps[place]
    taken = taken._replace(target=resolved(snapshot, view, taken.target, typed=True))
    on_target = not live.target or same_target(snapshot, taken.target, resolved(snapshot, view, live.target))
    verdict = "abandon" if not same_action(taken.action, live.action) else "aligned" if on_target else "bind"
    # `turn` tells a step that the plan has twice from one that was taken on two branches.
    turn = steps[: place + 1].count(live)
    fields = {"verdict": verdict, **taken._asdict(), "planned": live._asdict(), "turn": turn if turn > 1 else None}
    latest = heads(view.records(STEP_KIND, goal))
    record = draft.record(STEP_KIND, fields, about=[goal.id], follows=[each.id for each in latest])
    if view.doubts(goal):
        draft.warnings.append(f"{goal.id} is blocked: it is in doubt. `strata sweep` says what settles that.")
    draft.shown.append(goal.id)
    draft.extra |= StepDetails(
        verdict=verdict,
        action=taken.action,
        target=taken.target,
        planned=live._asdict(),
        record=record.id,
        next_step=next_step(draft.view, goal),
    )
    details = (f"did: {one_line(str(taken), 200)}", f"planned: {one_line(str(live), 200)}")
    draft.describe("goal-step", f"log a step of {goal.id}: {verdict}", *details)


def drift(view: View, name: str | None) -> Drift:
    goals = [require_goal(view, name, by_prefix=True)] if name else view.of_category(CATEGORY)
    logs = [(goal, steps) for goal in goals if (steps := view.records(STEP_KIND, goal)) or name]
    each: list[GoalRates] = [{"id": goal.id, "claim": goal.claim, **_rates(steps)} for goal, steps in logs]
    return {**_rates([step for _, steps in logs for step in steps]), "goals": each}


def _rates(steps: Sequence[Record]) -> Rates:
    found = Counter(LoggedStep.of(step).verdict for step in steps)
    total = sum(found[verdict] for verdict in VERDICTS)
    return Rates(
        steps=total,
        aligned=found["aligned"],
        bind=found["bind"],
        abandon=found["abandon"],
        bind_rate=found["bind"] / total if total else None,
        abandon_rate=found["abandon"] / total if total else None,
    )
