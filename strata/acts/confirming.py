"""`confirm`: someone checked an entry again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from strata.acts.draft import STAMP, Draft
from strata.acts.given import converted, existing_links
from strata.acts.linking import fix_predecessors, link
from strata.core.model.entry import LIVE_STATUSES, Entry
from strata.core.model.errors import StrataError
from strata.core.rules.headstones import epitaph
from strata.core.rules.view import View
from strata.core.text.display import command


def confirm(draft: Draft, name: str, given: Mapping[str, Any], note: str | None = None) -> Entry:
    """`given` may hold `status`, `depends-on` (the new premises), `evidence`, `core`, `review-by`, `despite`."""
    entry, values = draft.require(name), converted(given)
    view = draft.view
    if view.phase(entry) == "dead":
        hint = "`strata revive` undoes a burial."
        raise StrataError("already-dead", f"A dead entry cannot be confirmed. {epitaph(view, entry)}", hint)
    status = values["status"] = values.get("status") or entry.status
    if status != entry.status:
        _refuse_status(entry, status)
    if "depends-on" in values:
        values["depends-on"] = existing_links(view, values["depends-on"])
        if entry.id in values["depends-on"]:
            raise StrataError("own-premise", f"{entry.id} cannot rest on itself.", "Take it out of --depends-on.")
    if named := values.pop("despite", None):
        values["despite"] = _overruled(view, entry, [named] if isinstance(named, str) else named)
    values["evidence"] = tuple(dict.fromkeys((*entry.evidence, *(values.get("evidence") or ()))))
    if entry.review_by and entry.review_by <= view.day:
        values.setdefault("review-by", None)
    if status == "open" != entry.status:
        fix_predecessors(draft, entry, "confirm")
    confirmed = draft.update(entry, "confirm", {**values, "verified-at": STAMP}, note=note or None)
    confirmed = draft.record_anchors(confirmed)
    if entry.status == "open" != status:
        for old in draft.view.predecessors(confirmed):
            link(draft, old, confirmed)
    changes = [
        f"{key}: {_shown(entry.field(key))} -> {_shown(confirmed.field(key))}"
        for key in ("status", "depends-on")
        if entry.field(key) != confirmed.field(key)
    ]
    draft.shown.append(entry.id)
    draft.describe("confirm", f"confirm {entry.id}", entry.claim, *changes, *([f"reason: {note}"] if note else []))
    if draft.view.standing(draft.view.require(entry.id)) == "doubt":
        draft.warnings.append(
            f"{entry.id} is in doubt all the same: `{command('why', entry.id)}` says what settles it."
        )
    return confirmed


def _overruled(view: View, entry: Entry, names: Sequence[str]) -> tuple[str, ...]:
    """As at `file`, naming one dead entry with the same claim overrides them all."""
    named, dead = [view.require(name).id for name in names], [each.id for each in view.dead_repeats(entry)]
    return tuple(dict.fromkeys((*entry.despite, *named, *(dead if set(named) & set(dead) else ()))))


def _shown(value: str | tuple[str, ...]) -> str:
    return value if isinstance(value, str) else ", ".join(value) or "none"


def _refuse_status(entry: Entry, status: str) -> None:
    if status not in LIVE_STATUSES:
        hint = f"Use {', '.join(LIVE_STATUSES)}. `strata bury` and `strata supersede` end an entry."
        raise StrataError("unknown-status", f"An entry cannot be confirmed as {status}.", hint)
    if entry.status not in LIVE_STATUSES:
        message = f"{entry.id} is {entry.status} from {entry.valid_until}, and a live status would hide that."
        raise StrataError("already-dead", message, "Leave --status out, or run `strata revive`.")
    if entry.category == "commitment" and (entry.status == "open" or status == "settled"):
        hint = (
            f"`{command('goal', 'check', entry.id)}` completes it when its test passes; `strata goal abandon` ends it."
        )
        raise StrataError(
            "goal-needs-check", f"{entry.id} is a goal, and saying that it is done does not make it so.", hint
        )
