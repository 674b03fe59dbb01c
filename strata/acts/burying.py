"""`bury` and `drop`, and `revive`, which undoes either."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from strata.acts.draft import Draft
from strata.acts.given import checked_reason, converted
from strata.acts.linking import fix_predecessors, last_live_status, unlink
from strata.acts.open_goals import refuse_ending_goal
from strata.core.model.entry import DEAD_STATUSES, NEVER_TRUE, Entry
from strata.core.model.errors import StrataError, nearest
from strata.core.rules.history import in_order
from strata.core.text.display import command, one_line

BURIALS = ("disproven", "rejected", "retired")


def bury(
    draft: Draft,
    name: str,
    reason: str | None,
    *,
    status: str = "disproven",
    valid_until: Any = None,
    evidence: Sequence[str] = (),
) -> Entry:
    entry, reason, status = draft.require(name), checked_reason(reason), status.strip().lower()
    if status not in BURIALS:
        hint = f"{nearest(status, BURIALS)}Use {', '.join(BURIALS)}; `strata supersede` replaces an entry."
        raise StrataError("unknown-status", f"An entry cannot be buried as {status[:40]!r}.", hint)
    given = converted({"valid-until": valid_until, "evidence": evidence})
    draft.shown.append(entry.id)
    is_retry = (entry.status, entry.reason, entry.dropped) == (status, reason, False)
    if is_retry and given.get("valid-until") in (None, entry.valid_until):
        draft.describe("bury", f"{entry.id} is already {status}; nothing changed")
        return entry
    is_unexplained = entry.status == status and draft.view.phase(entry) == "dead" and not entry.reason
    if is_unexplained and not (entry.merged_into or entry.dropped or given.get("valid-until")):
        draft.describe("bury", f"give the reason why {entry.id} is {status}", f"reason: {reason}")
        found = tuple(dict.fromkeys((*entry.evidence, *(given["evidence"] or ()))))
        return draft.update(entry, "bury", {"reason": reason, "evidence": found})
    _refuse_second_burial(draft, entry, status)
    refuse_ending_goal(entry)
    until = _last_day(draft, entry, status, given.get("valid-until"))
    fix_predecessors(draft, entry, "bury")
    for old in draft.view.predecessors(entry):
        if draft.view.phase(old) == "current" and (ends := draft.view.end(old)):
            keep = command("revive", old.id, "--reason", f"{entry.id} was called off")
            draft.warnings.append(f"{old.id} still ends on {ends}. To keep it: {keep}")
    found = tuple(dict.fromkeys((*entry.evidence, *(given["evidence"] or ()))))
    draft.describe("bury", f"bury {entry.id} ({status})", f"was: {entry.claim}", f"reason: {reason}")
    values = {"status": status, "valid-until": until, "reason": reason, "evidence": found, "dropped": None}
    return draft.update(entry, "bury", values)


def drop(draft: Draft, name: str, reason: str | None) -> Entry:
    """Retires an entry as noise: it gets no headstone, and its claim may be filed again."""
    entry, reason = draft.require(name), checked_reason(reason)
    view = draft.view
    draft.shown.append(entry.id)
    if entry.dropped:
        draft.describe("drop", f"{entry.id} is already dropped; nothing changed")
        return entry
    if view.successors(entry.key) or view.fate(entry) not in ("expired", "retired"):
        message = f"{entry.id} is already {view.fate(entry)}, and dropping it would hide that."
        raise StrataError("already-dead", message, f"`{command('why', entry.id)}` shows its chain.")
    refuse_ending_goal(entry)
    until = _last_day(draft, entry, "retired", None)
    fix_predecessors(draft, entry, "drop")
    for old in draft.view.predecessors(entry):
        keep = command("revive", old.id, "--reason", f"{entry.id} was dropped")
        draft.warnings.append(f"{old.id}, which {entry.id} replaced, does not come back. If it still holds: {keep}")
    draft.describe("drop", f"drop {entry.id}", f"was: {entry.claim}", f"reason: {reason}")
    return draft.update(entry, "drop", {"status": "retired", "valid-until": until, "reason": reason, "dropped": True})


def _refuse_second_burial(draft: Draft, entry: Entry, status: str) -> None:
    """What has ended may yet turn out never to have been true, and an end that is only scheduled may come sooner."""
    view = draft.view
    ended = entry.status in DEAD_STATUSES and view.phase(entry) == "dead" and not entry.dropped
    if entry.merged_into or entry.status in NEVER_TRUE or (ended and status != "disproven"):
        because = f": {one_line(entry.reason, 200).rstrip('.')}" if entry.reason else ""
        hint = f"`{command('why', entry.id)}` shows its chain, and `strata revive` undoes a burial."
        raise StrataError("already-dead", f"{entry.id} is already {view.fate(entry)}{because}.", hint)


def _last_day(draft: Draft, entry: Entry, status: str, given: str | None) -> str | None:
    end = draft.view.end(entry)
    if given and given < (entry.valid_from or ""):
        message = f"{entry.id} cannot end on {given}, before it starts on {entry.valid_from}."
        raise StrataError("bad-period", message, "Give a later day; if it was never true, use --as disproven.")
    if given and end and given > end:
        message = f"{entry.id} already ends on {end}, and a burial cannot lengthen that to {given}."
        raise StrataError("bad-period", message, f"Give {end} or an earlier day, or leave --valid-until out.")
    if given or status != "retired":
        return given or entry.valid_until
    today = draft.snapshot.moment.filing_day
    return max(min(today, end or today), entry.valid_from or "")


def revive(draft: Draft, name: str, reason: str | None) -> Entry:
    entry, reason = draft.require(name), checked_reason(reason)
    view = draft.view
    living = [] if entry.merged_into else view.live_ends(entry)
    if living:
        hint = f"Bury {living[0].id} first, or supersede it with the old claim and --despite {entry.id}."
        message = f'{entry.id} was replaced by {living[0].id} ("{one_line(living[0].claim, 120)}"), which is live.'
        raise StrataError("successor-live", message, hint)
    if view.fate(entry) == "expired" and not entry.merged_into:
        if view.phase(entry) != "dead":
            raise StrataError("not-dead", f"{entry.id} is not buried.", "To record a re-check, use `strata confirm`.")
        message = f"{entry.id} was not buried: its period ended on {entry.valid_until}."
        raise StrataError("not-buried", message, f"If it holds again, file it anew with --despite {entry.id}.")
    for successor in map(view.entry, view.successor_ids(entry.key)):
        if successor and successor.status != "open":
            unlink(draft, entry, successor, "revive")
    status = last_live_status(entry)
    values = {"status": status, "valid-until": end_before_burial(entry), "reason": None, "superseded-by": None}
    draft.shown.append(entry.id)
    draft.describe("revive", f"revive {entry.id}", entry.claim, f"reason: {reason}")
    values |= dict.fromkeys(("merged-into", "split", "dropped"))
    revived = draft.update(entry, "revive", values, note=reason)
    if draft.view.phase(revived) == "dead":
        draft.warnings.append(f"{entry.id} is still not current: its own period ended on {revived.valid_until}.")
    return revived


def end_before_burial(entry: Entry) -> str | None:
    """The `valid-until` that the entry had when it was last alive."""
    until = entry.valid_until
    # Two branches may each have buried it, so the first burial since it was last revived is the one to undo.
    found: list[str | None] = []
    for event in reversed(in_order(entry.history)):
        was_dead, is_dead = (side.get("status") in DEAD_STATUSES for side in (event.was, event.set))
        if found and was_dead and not is_dead:
            break
        if "valid-until" in event.set or "valid-until" in event.was:
            until = event.was.get("valid-until")
        if is_dead and not was_dead:
            found.append(until)
    return found[-1] if found else entry.valid_until if entry.status in NEVER_TRUE else None
