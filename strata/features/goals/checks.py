"""What `check` says of goals: above all, of one that left the briefings with neither a passing test nor evidence."""

from __future__ import annotations

from collections.abc import Iterator

from strata.core.claims import ClaimIndex
from strata.core.format.fields import items_of
from strata.core.model.entry import LIVE_STATUSES, Entry
from strata.core.model.errors import StrataError
from strata.core.rules.checks import Finding
from strata.core.rules.receipts import Receipt, heads
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import command
from strata.features.goals.abandon import is_abandoned
from strata.features.goals.admission import most_open
from strata.features.goals.completion import restoring
from strata.features.goals.listing import is_goal
from strata.features.goals.shape import (
    CATEGORY,
    STEPS,
    TEST,
    has_passed,
    hash_of,
    is_test_changed,
    open_goals,
    probes_of,
    receipts_of,
    step_from,
)
from strata.features.verify.predictions import undecided
from strata.services import probes


def goal_findings(snapshot: Snapshot, view: View) -> Iterator[Finding]:
    goals = [goal for goal in open_goals(view) if not goal.mount]
    claims = ClaimIndex((goal.id, goal.claim) for goal in goals)
    for entry in view.of_category(CATEGORY):
        if not entry.mount:
            yield from _standing(view, entry, claims)
            yield from _malformed(entry) if view.phase(entry) != "dead" else ()
    yield from _vanished(view)
    for key, tally in undecided(view, snapshot.config).items():
        if tally.verdict == "disproven":
            entry = view.require(key)
            message = f"{entry.id} is still {entry.status}, although {tally}."
            hint = f"Run `{command('observe', entry.id)}`, which disproves it with those receipts."
            yield Finding("hypothesis-refuted", "error", entry.path, "status", message, hint)
    if len(goals) > (most := most_open(snapshot.config)):
        message = f"{len(goals)} goals are open, and the limit is {most}."
        yield Finding("too-many-goals", "warning", goals[-1].path, "status", message, "Complete or abandon some.")


def _standing(view: View, goal: Entry, open_claims: ClaimIndex) -> Iterator[Finding]:
    receipts = receipts_of(view, goal)
    checking = f"`{command('goal', 'check', goal.id)}`"
    is_dead, has_test = view.phase(goal) == "dead", bool(probes_of(goal) or receipts)
    if is_abandoned(goal) or (goal.status != "open" and has_passed(goal, receipts)):
        return
    if is_test_changed(goal, receipts):
        message = f"The test of {goal.id} is not the one that it was admitted with."
        yield Finding("goal-test-changed", "error", goal.path, TEST, message, restoring(receipts))
    if is_dead:
        survivor = view.survivor(goal.id) or goal
        carried = survivor.key != goal.key and hash_of(probes_of(survivor)) == hash_of(probes_of(goal))
        if has_test and not carried:
            message = f"The goal {goal.id} is {view.fate(goal)}, but was neither completed nor abandoned with evidence."
            undo = f"Run `{command('revive', goal.id, '--reason', 'WHY')}`"
            undo = "Take `valid-until` out" if view.fate(goal) == "expired" else undo
            undo = f"Bury {ends[0].id}. {undo}" if (ends := _successors(view, goal)) else undo
            hint = f"{undo}, then {checking} or `strata goal abandon`."
            yield Finding("goal-dropped", "error", goal.path, "status", message, hint)
    elif goal.status != "open" and (has_test or (goal.status == "settled" and is_goal(view, goal))):
        message = f"The goal {goal.id} is marked {goal.status}, but has no passing receipt."
        hint = f"Run {checking}: it completes the goal if its test passes, and opens it again if not."
        hint = hint if probes_of(goal) else f"Set `status: open`, and give it a test under `{TEST}`."
        yield Finding("goal-unproven", "error", goal.path, "status", message, hint)
    elif goal.status == "settled" and (same := open_claims.restated(goal.claim)):
        message = f"{goal.id} calls settled what the open goal {same[0]} has yet to show."
        hint = f"Bury it: only `{command('goal', 'check', same[0])}` completes the goal."
        yield Finding("goal-unproven", "error", goal.path, "status", message, hint)
    elif has_test and (view.phase(goal) == "upcoming" or view.end(goal)):
        key = "valid-until" if view.end(goal) else "valid-from"
        message = f"The open goal {goal.id} is left out of briefings outside its dates, whether or not it is met."
        yield Finding("goal-dated", "warning", goal.path, key, message, f"For a deadline use `review-by`, not `{key}`.")


def _successors(view: View, goal: Entry) -> list[Entry]:
    ends = [] if goal.merged_into else view.chain_ends(goal)
    return [end for end in ends if end.status in LIVE_STATUSES and view.phase(end) != "dead"]


def _malformed(goal: Entry) -> Iterator[Finding]:
    for probe in probes_of(goal):
        try:
            probes.validate(probe)
        except StrataError as error:
            yield Finding(error.code, "error", goal.path, TEST, f"`{TEST}`: {error.message}", error.hint)
    if not all(map(step_from, items_of(goal.extra.get(STEPS)))):
        hint = "Write each as `- {action: edit, target: billing/terms.py}`."
        yield Finding("bad-step", "warning", goal.path, STEPS, f"A step of {goal.id} has no action.", hint)


def _vanished(view: View) -> Iterator[Finding]:
    """The journal remembers a goal whose file was deleted, or moved to another category."""
    for receipt in heads([record for record in view.records("receipt") if Receipt.of(record).test]):
        for name in receipt.about if Receipt.of(receipt).outcome != "match" else ():
            entry = view.entry(name)
            if entry and entry.category != CATEGORY:
                message = f"The goal {entry.id} was made a {entry.category}, which takes it out of the briefings."
                yield Finding("goal-dropped", "error", entry.path, "category", message, f"Make it a {CATEGORY} again.")
            elif view.catalog.get(view.resolve(name)) is None:
                message = f"The goal {name} is gone, but was neither completed nor abandoned with evidence."
                hint = "Restore its file from Git. If it was renamed, list the old ID under `aliases`."
                yield Finding("goal-dropped", "error", receipt.path, "about", message, hint)
