"""A goal as its file and its journal tell it: its test, its steps, and how far it has come.

The test stands under `done-when`, not `probes`: a goal that is not met yet is no reason for doubt.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from strata.core.format.fields import items_of
from strata.core.model.entry import Entry, Record
from strata.core.rules.receipts import Receipt, heads, probe_hash
from strata.core.rules.view import View
from strata.core.text.display import command, counted

CATEGORY = "commitment"
TEST, STEPS = "done-when", "steps"
STEP_KIND = "step"


class Step(NamedTuple):
    action: str
    target: str

    def __str__(self) -> str:
        return f"{self.action} {self.target}".strip()


class LoggedStep(NamedTuple):
    """A journal record of kind `step`. `turn` tells apart the times that a plan has the same step."""

    verdict: str
    planned: Step | None
    turn: str

    @classmethod
    def of(cls, record: Record) -> LoggedStep:
        fields = record.fields
        return cls(str(fields.get("verdict", "")), step_from(fields.get("planned")), str(fields.get("turn", "")))


def probes_of(goal: Entry) -> list[Any]:
    """As written, and so perhaps not valid."""
    return items_of(goal.extra.get(TEST))


def hash_of(probes: Sequence[Any]) -> str:
    from hashlib import sha256

    names = {probe_hash(probe if isinstance(probe, Mapping) else {"": probe}) for probe in probes}
    return sha256(" ".join(sorted(names)).encode()).hexdigest()[:12]


def step_from(item: Any) -> Step | None:
    """`{action, target}`, or a line of text whose first word is the action."""
    if isinstance(item, Mapping):
        given = {str(key).strip().lower(): value for key, value in item.items()}
        action, target = given.get("action"), given.get("target") or ""
    else:
        action, _, target = item.strip().partition(" ") if isinstance(item, str) else ("", "", "")
    if not (isinstance(action, str) and isinstance(target, str) and action.strip()):
        return None
    return Step(" ".join(action.split()), " ".join(target.split()))


def steps_of(goal: Entry) -> list[Step]:
    return [step for item in items_of(goal.extra.get(STEPS)) if (step := step_from(item))]


def open_goals(view: View) -> list[Entry]:
    """Oldest first, with those that have not begun."""
    goals = [goal for goal in view.of_category(CATEGORY) if goal.status == "open" and view.phase(goal) != "dead"]
    return sorted(goals, key=lambda goal: (goal.recorded_at or "", goal.key))


def receipts_of(view: View, goal: Entry) -> list[Record]:
    return [record for record in view.records("receipt", goal) if Receipt.of(record).test]


def admissions(receipts: Sequence[Record]) -> list[Record]:
    """The first receipts, which fix the test that the goal is held to."""
    return [receipt for receipt in receipts if not receipt.follows] or list(receipts[:1])


def is_test_changed(goal: Entry, receipts: Sequence[Record]) -> bool:
    return bool(receipts) and hash_of(probes_of(goal)) not in [Receipt.of(each).test for each in admissions(receipts)]


def has_passed(goal: Entry, receipts: Sequence[Record]) -> bool:
    """Whether a latest receipt shows the admitted test to pass."""
    passing = (hash_of(probes_of(goal)), "match")
    latest = [(each.test, each.outcome) for each in map(Receipt.of, heads(receipts))]
    return passing in latest and not is_test_changed(goal, receipts)


def steps_left(view: View, goal: Entry) -> list[int]:
    """The places of the steps not taken. They are told by their words, so a plan may be edited half-way through."""
    steps = steps_of(goal)
    logged = set(map(LoggedStep.of, view.records(STEP_KIND, goal))) if steps else set()
    # Two branches that took the same step have not taken two.
    taken = Counter(each.planned for each in logged if each.verdict == "aligned")
    left = []
    for place, step in enumerate(steps):
        taken[step] -= 1
        if taken[step] < 0:
            left.append(place)
    return left


def next_step(view: View, goal: Entry) -> str | None:
    """In a briefing's words."""
    steps, left = steps_of(goal), steps_left(view, goal)
    if view.doubts(goal):
        return "blocked until the doubt is settled" + (f"; then {steps[left[0]]}" if left else "")
    if left:
        return f"{steps[left[0]]} ({left[0] + 1} of {len(steps)})" if len(steps) > 1 else str(steps[0])
    if steps and probes_of(goal):
        return f"`{command('goal', 'check', goal.id)}` ({counted(len(steps), 'planned step')} taken)"
    return None
