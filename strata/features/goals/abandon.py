"""`goal abandon`: a goal is given up only for something that was learnt after it was set."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from strata.acts.draft import Draft
from strata.acts.filing import admit, already_filed, complete_links, filing
from strata.acts.given import checked_reason
from strata.acts.guard import Company
from strata.acts.linking import fix_predecessors
from strata.core.format.fields import link_name
from strata.core.model.entry import Entry, key_of
from strata.core.model.errors import StrataError
from strata.core.rules.history import in_order, last_stamp
from strata.core.rules.view import View
from strata.core.text.display import command
from strata.features.goals.shape import CATEGORY, admissions, has_passed, probes_of, receipts_of

ACT = "goal-abandon"
_MOST_CONTEMPORARIES = 200
_TOO_MANY = "too many"
_FILE_IT = 'Say what you learnt with --learnt "...", or give the ID of an entry that says it with --evidence.'


def require_goal(view: View, name: str, *, by_prefix: bool = False) -> Entry:
    goal = view.require(name, by_prefix=by_prefix)
    if goal.category != CATEGORY:
        message = f"{goal.id} is a {goal.category}, not a goal."
        raise StrataError("not-a-goal", message, "`strata goal list` shows the goals.")
    return goal


def contemporaries(view: View, now: str) -> dict[str, str] | str | None:
    """What a goal's stamp alone cannot show to be older: entries of its own second, or from a fast clock."""
    found = {entry.id: stamp for entry in view.entries() if (stamp := last_stamp(entry)) >= now}
    return _TOO_MANY if len(found) > _MOST_CONTEMPORARIES else found or None


def is_abandoned(goal: Entry) -> bool:
    changes = [event for event in in_order(goal.history) if "status" in event.set]
    return bool(changes) and changes[-1].act == ACT and changes[-1].set["status"] == goal.status


def abandon(draft: Draft, name: str, reason: str | None, evidence: Sequence[str], learnt: str | None = None) -> Entry:
    """What was `learnt` is filed in the same act, as the evidence, and is the reason unless one is given."""
    view = draft.view
    goal, reason = draft.require(require_goal(view, name).id), checked_reason(reason or learnt)
    draft.shown.append(goal.id)
    if is_abandoned(goal) and goal.reason == reason:
        draft.describe(ACT, f"{goal.id} is already abandoned; nothing changed")
        return goal
    receipts = receipts_of(view, goal)
    if view.phase(goal) == "dead":
        hint = f"If it was buried by hand, run `{command('revive', goal.id, '--reason', 'WHY')}` first."
        raise StrataError("already-dead", f"{goal.id} is already {view.fate(goal)}.", hint)
    if goal.status != "open" and (has_passed(goal, receipts) or not (probes_of(goal) or receipts)):
        hint = "`strata bury --as retired` ends a commitment that no longer holds."
        raise StrataError("goal-not-open", f"{goal.id} is {goal.status}, not an open goal.", hint)
    if not (evidence or learnt):
        raise StrataError(
            "no-evidence", f"{goal.id} is not abandoned without evidence that is newer than it.", _FILE_IT
        )
    named = [_evidence(view, goal, link_name(each)) for each in evidence]
    named += [_file_lesson(draft, goal, learnt)] if learnt else []
    if not any(is_newer for _, is_newer in named):
        message = f"Nothing given is newer than {goal.id}: it was set knowing {', '.join(each for each, _ in named)}."
        raise StrataError("old-evidence", message, _FILE_IT)
    fix_predecessors(draft, goal, ACT)
    values = {
        "status": "retired",
        "valid-until": max(draft.snapshot.moment.filing_day, goal.valid_from or ""),
        "reason": reason,
        "evidence": tuple(dict.fromkeys((*goal.evidence, *(each for each, _ in named)))),
    }
    details = (f"was: {goal.claim}", f"reason: {reason}", f"evidence: {', '.join(each for each, _ in named)}")
    draft.describe(ACT, f"abandon goal {goal.id}", *details)
    return draft.update(goal, ACT, values)


def _file_lesson(draft: Draft, goal: Entry, claim: str) -> tuple[str, bool]:
    """What the store has already is not filed twice, and is held to the same test as any other evidence."""
    company = Company(draft)
    if known := already_filed(draft, filing(claim, {}), company):
        return _evidence(draft.view, goal, known.id)
    fields = {"category": "finding", "source": f"Work on {goal.id}", "topics": goal.topics, "related": [goal.id]}
    lesson = complete_links(draft, admit(draft, filing(claim, fields), company))
    company.advise(lesson, premises=False)
    draft.shown.append(lesson.id)
    draft.details.append(f"learnt: {lesson.claim}")
    return lesson.id, True


def _evidence(view: View, goal: Entry, name: str) -> tuple[str, bool]:
    """An entry's or a receipt's ID, and whether it is newer than the goal. An old entry's burial is news too."""
    since = goal.recorded_at or goal.valid_from or ""
    known = next((each.fields.get("contemporaries") for each in admissions(receipts_of(view, goal))), None)
    receipt = next((each for each in view.records("receipt") if key_of(each.id) == key_of(name)), None)
    entry = view.entry(name)
    about = [entry.key] if entry else list(map(view.resolve, receipt.about)) if receipt else []
    if goal.key in about:
        raise StrataError("no-evidence", f"That {goal.id} is not met yet is no evidence against it.", _FILE_IT)
    if receipt and not entry:
        return receipt.id, receipt.recorded_at >= since
    try:
        entry = view.require(name)
    except StrataError as error:
        hint = error.hint.partition("`")[0] + f"Evidence must have a date. {_FILE_IT}"
        raise StrataError(error.code, error.message, hint) from None
    stamp = last_stamp(entry)
    if not stamp:
        message = f"{entry.id} was written by hand, and has no date yet."
        raise StrataError("no-evidence", message, "Run `strata commit`, which dates it.")
    if isinstance(known, Mapping) and known.get(entry.id) == stamp:
        return entry.id, False
    return entry.id, stamp > since or (stamp == since and known != _TOO_MANY)
