"""An open goal ends by its test or by `goal abandon`. The daily acts must not be a way round that."""

from __future__ import annotations

from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.text.display import command


def is_bound(entry: Entry) -> bool:
    """An open commitment with no test has nothing to hold it to, and may be ended like any entry."""
    return entry.category == "commitment" and entry.status == "open" and bool(entry.extra.get("done-when"))


def refuse_ending_goal(entry: Entry, otherwise: str = "") -> None:
    if is_bound(entry):
        hint = (
            f"`{command('goal', 'check', entry.id)}` completes it when its test passes; "
            f"`strata goal abandon` ends it, given a reason and newer evidence. {otherwise}"
        )
        message = f"{entry.id} is an open goal, and cannot be ended this way."
        raise StrataError("goal-needs-check", message, hint.strip())
