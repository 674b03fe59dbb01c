"""`goal add`: a goal is admitted if its references resolve, its test is false now, and it repeats no open goal."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from strata.acts.draft import Draft
from strata.acts.filing import Filing, admit, complete_links, filing
from strata.acts.guard import Company
from strata.core.claims import ClaimIndex
from strata.core.format.document import plain_key
from strata.core.format.fields import as_text, items_of
from strata.core.model.entry import Entry, alternatives
from strata.core.model.errors import StrataError, nearest
from strata.core.rules.headstones import epitaph
from strata.core.storage.config import Config
from strata.core.text.display import one_line
from strata.features.goals.abandon import contemporaries
from strata.features.goals.results import AddDetails
from strata.features.goals.shape import CATEGORY, STEPS, TEST, hash_of, open_goals, probes_of, step_from
from strata.features.goals.targets import is_an_id, resolved
from strata.features.goals.trials import Trial, write_receipt
from strata.services import probes
from strata.services.probes import ERROR, MATCH

_KEYS = (
    *("claim", "source", TEST, STEPS, "depends-on", "id", "topics", "body", "related", "evidence", "applies-to"),
    *("review-by", "confidence", "core", "despite"),
)
_MOST_PROBES, _MOST_STEPS, _LONGEST_STEP = 20, 100, 200


def most_open(config: Config) -> int:
    return config.number("goals", "max-open", 24)


def goal_filing(raw: Mapping[str, Any]) -> Filing:
    given: dict[str, Any] = {}
    for name, value in raw.items():
        key = plain_key(str(name))
        if key not in _KEYS:
            hint = f"{nearest(key, _KEYS)}A goal takes {', '.join(_KEYS)}.".replace("-", "_")
            raise StrataError("bad-goal", f"A goal has no key `{one_line(str(name), 60)}`.", hint)
        if given.setdefault(key, value) is not value:
            raise StrataError("duplicate-key", f"The key `{key}` is given twice.", "Keep one of them.")
    own = {TEST: _test(given.get(TEST)), STEPS: _steps(given.get(STEPS)) or None}
    return filing(given.pop("claim", None), {**given, **own, "category": CATEGORY, "status": "open"})


def _test(given: Any) -> list[dict[str, str]]:
    items = items_of(given)
    if not 0 < len(items) <= _MOST_PROBES:
        hint = 'Say what will be true, as in "done_when": [{"file": "terms.py", "contains": "NET_DAYS = 30"}].'
        raise StrataError("bad-goal", f"A goal needs a test of 1 to {_MOST_PROBES} probes in `done_when`.", hint)
    test = []
    for number, item in enumerate(items, 1):
        try:
            test.append(probes.validate(item))
        except StrataError as error:
            raise error.at(f"`done_when` item {number}") from None
    return test


def _steps(given: Any) -> list[dict[str, str]]:
    hint = 'Write each as {"action": "edit", "target": "billing/terms.py"}.'
    steps = []
    for number, item in enumerate(items_of(as_text(given)), 1):
        step = step_from(item)
        if step is None or (isinstance(item, Mapping) and set(map(plain_key, item)) - {"action", "target"}):
            raise StrataError("bad-goal", f"Step {number} must have an `action`, a `target` and no other key.", hint)
        if number > _MOST_STEPS or max(map(len, step)) > _LONGEST_STEP:
            message = f"Step {number} is past a limit: {_MOST_STEPS} steps, and {_LONGEST_STEP} characters in a field."
            raise StrataError("bad-goal", message, "Split the goal, or put the detail in `body`.")
        steps.append(step._asdict())
    return steps


def add_goal(draft: Draft, asked: Filing, trial: Trial) -> Entry:
    """`trial` is a run of the goal's test, made just before the act."""
    view, snapshot = draft.view, draft.snapshot
    _refuse_dead_premises(draft, asked)
    steps = [dict(step) for step in asked.fields.get(STEPS) or ()]
    for number, step in enumerate(steps, 1):
        if is_an_id(snapshot, step["target"]):
            try:
                view.require(step["target"])
            except StrataError as error:
                raise error.at(f"The target of step {number}") from None
        step["target"] = resolved(snapshot, view, step["target"])
    _refuse_crowding(draft, asked)
    if trial.outcome == MATCH:
        message = f"The goal's test passes already, so it could not show that the work was done: {trial.observed}."
        raise StrataError("goal-already-met", message, "Give a test that is false now and true when you are done.")
    if trial.outcome == ERROR:
        message = f"The goal's test could not run, so it is not known to be false now: {trial.observed}"
        raise StrataError("goal-test-error", message, "Mend the probe, or add one that fails until it can run.")
    fields = {**asked.fields, STEPS: steps or None}
    goal = complete_links(draft, admit(draft, asked._replace(fields=fields), Company(draft)))
    write_receipt(draft, goal, trial, {TEST: fields[TEST], "contemporaries": contemporaries(draft.before, draft.now)})
    draft.warnings += [
        f"This part of the test cannot run yet: {each['expected']}: {each['observed']}"
        for each in trial.results
        if each["outcome"] == ERROR
    ]
    draft.shown.append(goal.id)
    draft.extra |= AddDetails(results=trial.results)
    draft.describe(
        "goal-add", f"add goal {goal.id}", goal.claim, *(f"done when {r['expected']}" for r in trial.results)
    )
    return goal


def _refuse_dead_premises(draft: Draft, asked: Filing) -> None:
    view = draft.view
    for premise in asked.fields.get("depends-on") or ():
        named = [view.survivor(view.require(name).id) for name in alternatives(premise)]
        dead = [entry for entry in named if entry and view.phase(entry) == "dead"]
        if len(dead) == len(named):
            message = f"The goal would rest on a dead premise: {epitaph(view, dead[0])}"
            raise StrataError("goal-blocked", message, "Rest it on what holds now.")


def _refuse_crowding(draft: Draft, asked: Filing) -> None:
    goals = [goal for goal in open_goals(draft.view) if not goal.mount]
    same_claim = ClaimIndex((goal.key, goal.claim) for goal in goals).restated(asked.claim)
    for goal in goals:
        same_test = hash_of(probes_of(goal)) == hash_of(asked.fields[TEST])
        if goal.key in same_claim or same_test:
            likeness = "says the same" if goal.key in same_claim else "has the same test"
            message = f'The open goal {goal.id} {likeness}: "{one_line(goal.claim, 200)}".'
            hint = "Work on that one." if probes_of(goal) else f"To give it a test, add `{TEST}` to {goal.path}."
            raise StrataError("goal-repeated", message, hint)
    if len(goals) >= (most := most_open(draft.snapshot.config)):
        hint = "Complete or abandon one: see `strata goal list`. The limit is max-open under [goals] in strata.toml."
        raise StrataError("too-many-goals", f"{len(goals)} goals are open, and the limit is {most}.", hint)
