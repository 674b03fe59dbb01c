"""`goal check`: only a test that passes completes a goal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from strata.acts.draft import STAMP, Draft
from strata.acts.linking import link
from strata.core.format.writer import inline
from strata.core.model.entry import Entry, Record
from strata.core.model.errors import StrataError
from strata.core.rules.explain import describe
from strata.core.rules.history import in_order
from strata.core.rules.receipts import Receipt, heads
from strata.core.rules.view import View
from strata.core.text.display import command, one_line
from strata.features.goals.abandon import require_goal
from strata.features.goals.results import Check, CheckDetails
from strata.features.goals.shape import (
    CATEGORY,
    TEST,
    admissions,
    has_passed,
    hash_of,
    is_test_changed,
    open_goals,
    probes_of,
    receipts_of,
)
from strata.features.goals.trials import Trial, run_test, write_receipt
from strata.services.probes import ERROR, MATCH

ACT = "goal-check"
_WORDS = {
    "unmet": "not met",
    "error": "could not run",
    "no-test": "with no test",
    "test-changed": "with a changed test",
}


def to_check(view: View, name: str | None) -> list[Entry]:
    if name is None:
        goals = [*open_goals(view), *(goal for goal in view.of_category(CATEGORY) if _is_unproven(view, goal))]
        return [goal for goal in goals if not goal.mount and view.phase(goal) == "current"]
    goal = require_goal(view, name)
    if goal.mount:
        message = f"{goal.id} belongs to a mounted store, and its test to that store's repository."
        raise StrataError("read-only-mount", message, "Run the command in that store, with --store.")
    if view.phase(goal) == "dead":
        hint = f"`{command('why', goal.id)}` says why, and `strata revive` opens it again."
        raise StrataError("already-dead", f"{goal.id} is {view.fate(goal)}, so it cannot be completed.", hint)
    return [goal]


def _is_unproven(view: View, goal: Entry) -> bool:
    is_marked = goal.status in ("assumed", "settled") and bool(probes_of(goal))
    return is_marked and not has_passed(goal, receipts_of(view, goal))


def runnable(view: View, goals: Sequence[Entry]) -> dict[str, list[Any]]:
    """The tests worth running, by the key of their goal."""
    return {goal.key: probes_of(goal) for goal in goals if not _obstacle(view, goal)}


def run_all(tests: Mapping[str, list[Any]], top: Path) -> dict[str, Trial]:
    return {key: run_test(test, top) for key, test in tests.items()}


def restoring(receipts: Sequence[Record]) -> str:
    admitted = admissions(receipts)[0].fields.get(TEST)
    back = f"Put back `{TEST}: {one_line(inline(admitted), 600)}`" if admitted else f"Restore `{TEST}` from Git"
    return f"{back}. If that test is wrong, abandon the goal and add a new one."


def _obstacle(view: View, goal: Entry) -> tuple[str, str] | None:
    """The state of a goal whose test cannot change anything, and why."""
    receipts = receipts_of(view, goal)
    if is_test_changed(goal, receipts):
        return "test-changed", f"Its test is not the one that it was admitted with. {restoring(receipts)}"
    if not probes_of(goal):
        return "no-test", f"It has no test. Add `{TEST}` to {goal.path}, or end it with `strata bury --as retired`."
    if goal.status == "settled" and has_passed(goal, receipts):
        return "done", "It was completed before."
    if goal.reworded or goal.twin or goal.status not in ("open", "assumed", "settled"):
        return "blocked", "Its file was changed by hand: `strata check` says what to do."
    if doubts := view.doubts(goal):
        return "blocked", f"It is in doubt: {describe(view, goal, doubts[0])}. See `{command('why', goal.id)}`."
    return None


def check_goals(draft: Draft, name: str | None, trials: Mapping[str, Trial]) -> None:
    checks = [_check(draft, goal, trials.get(goal.key)) for goal in to_check(draft.view, name)]
    # Among all the goals, one with no test is a note to a person, and fails nobody's build.
    fine = ("completed", "done") if name else ("completed", "done", "no-test")
    draft.extra |= CheckDetails(checks=checks, passed=all(each["state"] in fine for each in checks))
    completed = [each["id"] for each in checks if each["state"] == "completed"]
    states = Counter(each["state"] for each in checks)
    if len(completed) == 1:
        subject = f"complete goal {completed[0]}"
    elif completed:
        subject = f"complete {len(completed)} goals"
    else:
        tally = ", ".join(f"{count} {_WORDS.get(state, state)}" for state, count in states.items())
        subject = f"check goals: {tally}" if checks else "no goal is open"
    draft.describe(ACT, subject)


def _check(draft: Draft, goal: Entry, trial: Trial | None) -> Check:
    draft.shown.append(goal.id)
    said: Check = {"id": goal.id, "state": "error", "why": None, "results": [], "receipt": None}
    if obstacle := _obstacle(draft.view, goal):
        return {**said, "state": obstacle[0], "why": obstacle[1]}
    if trial is None or trial.test != hash_of(probes_of(goal)):
        return {**said, "why": "The goal changed while its test ran. Run the command again."}
    said["results"] = trial.results
    if trial.outcome == ERROR:
        return said
    receipts = receipts_of(draft.view, goal)
    if trial.outcome == MATCH or {Receipt.of(each).outcome for each in heads(receipts)} != {trial.outcome}:
        said["receipt"] = write_receipt(draft, goal, trial, None if receipts else {TEST: probes_of(goal)}).id
        draft.details.append(f"{goal.id}: {trial.outcome}: {trial.observed}")
    statuses = [event.set["status"] for event in in_order(goal.history) if "status" in event.set]
    if statuses[-1:] != [goal.status]:
        # A status that was only typed in has no place in history, where it would be replayed as having always held.
        draft.update(goal, None, {"status": "open"})
    if trial.outcome != MATCH:
        if goal.status != "open":
            draft.update(goal, ACT, {"status": "open"}, note="Its test does not pass")
            said["why"] = f"It was marked {goal.status} although its test does not pass, and is open again."
        return {**said, "state": "unmet"}
    if not receipts:
        draft.warnings.append(f"{goal.id} was not added with `goal add`, so its test was never seen to fail.")
    values = {"status": "settled", "verified-at": STAMP, "evidence": (*goal.evidence, said["receipt"])}
    done = draft.update(goal, ACT, values)
    for old in draft.view.predecessors(done):
        link(draft, old, done)
    return {**said, "state": "completed"}
