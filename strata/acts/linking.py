"""Both sides of a supersession, written or taken back."""

from __future__ import annotations

from collections.abc import Sequence

from strata.acts.draft import Draft
from strata.core.model.entry import LIVE_STATUSES, NEVER_TRUE, Entry
from strata.core.model.errors import StrataError
from strata.core.rules.history import in_order
from strata.core.rules.lineage import cycles, later
from strata.core.rules.timeline import start, takes_effect
from strata.core.rules.view import View
from strata.core.text.display import one_line


def with_link(view: View, links: tuple[str, ...], entry: Entry) -> tuple[str, ...]:
    return links if entry.key in map(view.resolve, links) else (*links, entry.id)


def without_link(view: View, links: tuple[str, ...], entry: Entry) -> tuple[str, ...]:
    return tuple(link for link in links if view.resolve(link) != entry.key)


def last_live_status(entry: Entry) -> str:
    earlier = (side.get("status") for event in reversed(in_order(entry.history)) for side in (event.set, event.was))
    return next((str(status) for status in (entry.status, *earlier) if status in LIVE_STATUSES), "assumed")


def refuse_cycle(view: View, old: Entry, new: Entry) -> None:
    if any(entry.key == old.key for entry in view.walk([new], lambda each: later(view, each))):
        what = "itself" if old.key == new.key else f"{new.id}, which it already replaces"
        hint = "To go back to an earlier claim, supersede the current entry with it (and --despite)."
        raise StrataError("supersession-cycle", f"{old.id} cannot be superseded by {what}: that is a cycle.", hint)


def in_cycles(view: View, entries: Sequence[Entry]) -> set[str]:
    """The keys that `refuse_cycle` must look at. One pass, since a walk from each entry is quadratic in a chain."""
    cyclic = {e.key for e in entries if e.key in map(view.resolve, (*e.supersedes, *e.superseded_by))}
    return cyclic.union(*cycles(view, entries))


def already_superseded(view: View, old: Entry) -> StrataError:
    ends = view.chain_ends(old)
    named = ", ".join(f'{end.id} ("{one_line(end.claim, 120)}")' for end in ends[:3]) or "an entry that is missing"
    if old.merged_into:
        return StrataError("already-superseded", f"{old.id} was merged; its chain ends at {named}.", "Act on that.")
    hint = f"Supersede {ends[0].id} instead." if ends else "Run `strata check`."
    if ends and view.phase(ends[0]) == "dead":
        named += ", which is dead too"
    if old.status not in NEVER_TRUE:
        hint += f" If {old.id} was never true, correct it with --disproven."
    return StrataError("already-superseded", f"{old.id} is already superseded; its chain ends at {named}.", hint)


def link(
    draft: Draft, old: Entry, new: Entry, *, reason: str | None = None, disproven: bool = False, at: str | None = None
) -> None:
    """Writes whatever is missing on either side. The old period is never lengthened, nor ended before its start."""
    view = draft.view
    old, new = view.require(old.id), view.require(new.id)
    ends = takes_effect(new) or disproven
    if not new.mount:
        # A proposal keeps the reason until it takes effect, as does a successor that was written by hand.
        kept = {"reason": reason} if reason and not ends and new.status == "open" else {}
        draft.update(new, "supersede", {"supersedes": with_link(view, new.supersedes, old), **kept})
    if old.mount or not ends:
        return
    reason = reason or (None if old.dropped else view.reason(old))
    if old.status == "open":
        fix_predecessors(draft, old, "supersede")
    values: dict[str, object] = {"status": "disproven" if disproven else "superseded"}
    if old.status in NEVER_TRUE and not disproven:
        values = {}
    elif not disproven:
        begins = start(new) or draft.snapshot.moment.filing_day
        values["valid-until"] = max(min(begins, old.valid_until or begins), old.valid_from or "")
    values["superseded-by"] = with_link(view, old.superseded_by, new)
    if old.dropped:
        values |= {"dropped": None, "reason": None}
    if reason:
        values["reason"] = reason
    draft.update(old, "supersede", values, at=at)


def unlink(draft: Draft, old: Entry, new: Entry, act: str) -> None:
    view = draft.view
    old, new = view.require(old.id), view.require(new.id)
    for entry, key, other in ((old, "superseded-by", new), (new, "supersedes", old)):
        if other.key in map(view.resolve, entry.field(key)):
            draft.update(entry, act, {key: without_link(view, entry.field(key), other)})


def fix_predecessors(draft: Draft, entry: Entry, act: str) -> None:
    """So that a change of an entry's status neither revives what it replaced nor ends what it did not."""
    for name in draft.view.predecessor_ids(entry.key):
        old = draft.view.entry(name)
        if old and takes_effect(entry):
            link(draft, old, entry)
        elif old and (old.status in LIVE_STATUSES or entry.key not in map(draft.view.resolve, old.superseded_by)):
            unlink(draft, old, entry, act)
            draft.update(entry, act, {"related": with_link(draft.view, draft.view.require(entry.id).related, old)})
