"""`supersede`: an entry gives way to a new claim, or to entries that exist."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from strata.acts.draft import Draft
from strata.acts.filing import Filing, admit, complete_links
from strata.acts.guard import Company
from strata.acts.linking import already_superseded, fix_predecessors, last_live_status, link, refuse_cycle
from strata.acts.open_goals import refuse_ending_goal
from strata.core.model.entry import LIVE_STATUSES, NEVER_TRUE, Entry
from strata.core.model.errors import StrataError
from strata.core.rules.explain import describe
from strata.core.rules.timeline import start, takes_effect
from strata.core.text.display import command


def supersede(draft: Draft, name: str, asked: Filing, *, reason: str | None = None, disproven: bool = False) -> Entry:
    """With `disproven` it is a correction: the new entry takes over the old one's period, successors and reason."""
    old = draft.require(name)
    refuse_ending_goal(old)
    view = draft.view
    later = view.successors(old.key)
    if old.merged_into or (later and (not disproven or old.status in NEVER_TRUE)):
        raise already_superseded(view, old)
    fields = {**_inherited(draft, old, disproven), **asked.fields}
    if fields.get("status") in ("open", "rejected") and not disproven:
        draft.warnings.append(_proposal_warning(old))
    else:
        _hand_reason_down(draft, old)
    company = Company(draft)
    new = complete_links(draft, admit(draft, asked._replace(fields=fields), company))
    if "depends-on" not in asked.fields:
        # Every premise is inherited, a missing one too: superseding must not wash a doubt away.
        draft.update(new, None, {"depends-on": old.depends_on})
    if disproven and draft.view.reason(draft.view.require(old.id)) and not reason and old.status not in NEVER_TRUE:
        reason = f"Corrected by {new.id}"  # The old reason told of the period's end, and has gone with the period.
    link(draft, old, new, reason=reason, disproven=disproven)
    new = draft.view.require(new.id)
    company.advise(new, premises=False)
    _describe(draft, old, [new], reason, disproven)
    return new


def with_default_source(draft: Draft, name: str, asked: Filing, reason: str | None) -> tuple[Filing, str | None]:
    """Where no source is given: the code that broke the old entry, or else the author, if they say why.

    Also returns the reason, which by default is what changed in the code.
    """
    if "source" in asked.fields:
        return asked, reason
    old, view = draft.require(name), draft.before
    broken = next((doubt for doubt in view.doubts(old) if doubt.kind == "code"), None)
    if not (broken or reason):
        return asked, reason
    source = f"stated by {draft.author}" if draft.author else "stated when superseding"
    if broken:
        source = f"the code ({f'commit {broken.commit[:7]}' if broken.commit else 'working tree'}), {source}"
        reason = reason or describe(view, old, broken)
    return asked._replace(fields={**asked.fields, "source": source}), reason


def _inherited(draft: Draft, old: Entry, disproven: bool) -> dict[str, Any]:
    view = draft.view
    status = last_live_status(old)
    fields: dict[str, Any] = {key: old.field(key) or None for key in ("category", "topics", "core", "applies-to")}
    fields["status"] = "assumed" if status == "open" else status
    if not disproven:
        return {**fields, "valid-from": max(draft.snapshot.moment.filing_day, old.valid_from or "")}
    later = tuple(entry.id for entry in view.successors(old.key))
    fields |= {"valid-from": start(old), "valid-until": view.end(old) or None, "superseded-by": later}
    if later or old.status in ("superseded", "retired"):
        fields |= {
            "status": "superseded" if later else old.status,
            "reason": view.reason(old),
            "split": old.split or None,
        }
    return {key: value or None for key, value in fields.items()}


def supersede_by(
    draft: Draft, name: str, by: Sequence[str], *, reason: str | None = None, disproven: bool = False
) -> None:
    """Several successors are a deliberate split. Naming every side of a fork makes it one."""
    old = draft.require(name)
    refuse_ending_goal(old)
    view = draft.view
    successors = list({entry.key: entry for entry in map(view.require, by)}.values())
    linked = {entry.key for entry in view.successors(old.key)}
    for new in successors:
        refuse_cycle(view, old, new)
        if (new.status in NEVER_TRUE or new.merged_into) and new.key not in linked:
            message = f"{new.id} is {view.fate(new)}, so it cannot replace {old.id}."
            raise StrataError("dead-successor", message, f"Name a live entry; see `{command('why', new.id)}`.")
    unnamed = linked - {entry.key for entry in successors}
    if old.merged_into or (unnamed and not disproven):
        raise already_superseded(view, old)
    if not disproven and not any(map(takes_effect, successors)):
        draft.warnings.append(_proposal_warning(old))
    else:
        _hand_reason_down(draft, old)
    for new in successors:
        link(draft, old, new, reason=reason, disproven=disproven)
    if len(successors) > 1:
        draft.update(old, "supersede", {"split": True})
    _describe(draft, old, successors, reason, disproven)


def _hand_reason_down(draft: Draft, old: Entry) -> None:
    """A live entry's `reason` may tell why it replaced another, and must not end up on its own headstone."""
    view = draft.view
    earlier = [found for name in view.predecessor_ids(old.key) if (found := view.entry(name))]
    is_theirs = any(view.reason(each) == old.reason for each in earlier) or (earlier and old.status == "open")
    if old.reason and old.status in LIVE_STATUSES and not view.successors(old.key) and is_theirs:
        fix_predecessors(draft, old, "supersede")
        draft.update(old, "supersede", {"reason": None})


def _proposal_warning(old: Entry) -> str:
    return (
        f"{old.id} stays as it is: an open entry replaces nothing until `strata confirm --status assumed` or settled."
    )


def _describe(draft: Draft, old: Entry, successors: Sequence[Entry], reason: str | None, disproven: bool) -> None:
    ended = draft.view.require(old.id)
    if ended.status == "superseded" and any((start(new) or "9") < (old.valid_from or "") for new in successors):
        draft.warnings.append(f"{old.id} began on {old.valid_from}, after its successor, so its period is now empty.")
    draft.shown += [*(new.id for new in successors), old.id]
    subject = f"supersede {old.id} -> {', '.join(new.id for new in successors)}"
    draft.describe("supersede", subject, f"was{' (never true)' if disproven else ''}: {old.claim}")
    draft.details += [*(f"now: {new.claim}" for new in successors), *([f"reason: {reason}"] if reason else [])]
