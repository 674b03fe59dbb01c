"""Hand edits in the words of the acts that they stand for, so that `git log` reads the same either way."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from strata.acts.draft import Draft
from strata.core.model.entry import DEAD_STATUSES, Entry
from strata.core.text.display import counted
from strata.features.history.edits import Edit


class Step(NamedTuple):
    """What was done to one entry, in the words of a commit."""

    act: str
    subject: str
    details: tuple[str, ...]


def describe(draft: Draft, edits: Sequence[Edit]) -> None:
    """Call it once the edits are complete."""
    view, before = draft.view, {edit.entry.key: edit for edit in edits}
    steps: list[Step] = []
    told: set[str] = set()
    for old in map(view.require, draft.touched):
        edit = before.get(old.key)
        earlier = edit.was.entry if edit and edit.was else None if edit else draft.before.entry(old.id)
        known = set(map(view.resolve, earlier.superseded_by if earlier and earlier.status in DEAD_STATUSES else ()))
        if later := [new for new in view.successors(old.key) if new.key not in known]:
            details = (f"was: {old.claim}", *(f"now: {new.claim}" for new in later), *_reason(old))
            steps.append(Step("supersede", f"supersede {old.id} -> {', '.join(new.id for new in later)}", details))
            told.update((old.key, *(new.key for new in later)))
            draft.shown += [*(new.id for new in later), old.id]
    # An entry may have only looked half linked, because of an edit beside it.
    real = [edit for edit in edits if edit.was != edit.now or view.require(edit.entry.id) != edit.entry]
    steps += [_step(draft, edit) for edit in real or edits if edit.entry.key not in told]
    acts = {step.act for step in steps}
    act = steps[0].act if len(acts) == 1 else "commit"
    verb = act if len(acts) == 1 else "record changes to"
    subject = "; ".join(step.subject for step in steps)
    if len(steps) > 3:
        subject = f"{verb} {counted(len(draft.touched), 'entry', 'entries')}"
    lines = (line for step in steps for line in ((step.subject, *step.details) if len(steps) > 1 else step.details))
    draft.describe(act, subject, *lines)


def act_of(was: dict[str, Any], entry: Entry) -> str | None:
    if "status" not in was:
        return "edit" if was else None
    if entry.status in DEAD_STATUSES:
        return "supersede" if entry.status == "superseded" else "bury"
    return "revive" if was["status"] in DEAD_STATUSES else "confirm"


def _reason(entry: Entry) -> tuple[str, ...]:
    return (f"reason: {entry.reason}",) if entry.reason else ()


def _step(draft: Draft, edit: Edit) -> Step:
    entry, was = draft.view.require(edit.entry.id), edit.was.entry if edit.was else None
    if was and (status := edit.unexplained(draft.before).get("status")):
        was = was._replace(status=status)
    if was is None or not was.recorded_at:
        return Step("file", f"file {entry.id}", (entry.claim, f"source: {entry.source}"))
    if entry.merged_into and not was.merged_into:
        return Step("merge", f"merge {entry.id} -> {entry.merged_into}", (entry.claim,))
    if entry.status != was.status and entry.status in DEAD_STATUSES:
        return Step("bury", f"bury {entry.id} ({entry.status})", (f"was: {entry.claim}", *_reason(entry)))
    if edit.now is None:
        return Step("restore", f"restore {entry.id}", (entry.claim,))
    if edit.is_renamed:
        return Step("rename", f"rename {was.id} -> {entry.id}", (entry.claim,))
    if entry.claim != was.claim:
        return Step("amend", f"amend {entry.id}", (f"was: {was.claim}", f"now: {entry.claim}"))
    events = edit.new_events()
    act = act_of({"status": was.status}, entry) if entry.status != was.status else events[-1].act if events else None
    return Step(act or "edit", f"{act or 'edit'} {entry.id}", (entry.claim,))
