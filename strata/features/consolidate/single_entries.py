"""Single entries that need a look: in doubt, due, long assumed, neglected, wrongly core, or dead for no reason."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from strata.core.format.dates import days_between
from strata.core.model.doubt import Doubt
from strata.core.model.entry import Entry
from strata.core.rules import headstones
from strata.core.rules.explain import describe, remedies
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import command, counted
from strata.features.consolidate.groups import origin_of
from strata.features.consolidate.proposal import SAFE_PART, WHY, Proposal
from strata.features.goals.met import met_goals

_DOUBT_RANK, _REVIEW_RANK, _GOAL_RANK, _CORE_RANK, _FAR_DOUBT_RANK, _ASSUMPTION_RANK = 90, 60, 55, 45, 35, 20
_REASON_RANK = 32


def _own(view: View) -> Iterator[Entry]:
    return (entry for entry in view.entries() if not entry.mount and view.phase(entry) == "current")


def doubts(view: View) -> Iterator[Proposal]:
    """The sides of one fork or contradiction make one item. Doubt far from its cause lifts with it, and ranks low."""
    found: dict[tuple[str, str], Proposal] = {}
    for entry in _own(view):
        for doubt in view.doubts(entry):
            shared = doubt.kind in ("fork", "contradiction")
            key = (doubt.kind, doubt.chain[-1] if shared else entry.key)
            if key not in found:
                rank = _DOUBT_RANK + 2 * shared + entry.core if doubt.depth <= 1 else _FAR_DOUBT_RANK + 1 / doubt.depth
                why, choices = describe(view, entry, doubt), tuple(remedies(view, entry, doubt))
                found[key] = Proposal("doubt", (entry.id,), why, choices, rank, likeness=_cause(doubt))
            elif entry.id != found[key].ids[-1]:
                found[key] = found[key]._replace(ids=(*found[key].ids, entry.id))
    yield from found.values()


def _cause(doubt: Doubt) -> str:
    """What the doubts have in common that one decision settles."""
    if doubt.kind == "premise":
        return f"rest on {doubt.chain[-1]}" + (" by way of others" if doubt.depth > 1 else ", which does not hold")
    if doubt.kind == "code":
        change = {"gone": "is gone", "moved": f"has moved to {doubt.now}"}.get(
            doubt.change or "", f"is now {doubt.now}"
        )
        return f"name `{doubt.anchor}`, which {change}"
    return ""


def reviews(view: View) -> Iterator[Proposal]:
    for entry in _own(view):
        if entry.review_by and entry.review_by <= view.day:
            late = days_between(entry.review_by, view.day)
            why = f"its review was due on {entry.review_by}" if late else "its review is due today"
            choices = ((command("confirm", entry.id), "if it still holds"), _retire(entry))
            yield Proposal(
                "review", (entry.id,), why, choices, _REVIEW_RANK + _share(late), likeness="are due for review"
            )


def assumptions(view: View, days: int, held_by_code: Callable[[list[Entry]], Collection[str]]) -> Iterator[Proposal]:
    """The more rests on an assumption, the higher it ranks. One that is followed or anchored is left alone."""
    ages = {entry.key: age for entry in _own(view) if (age := _days_unchecked(view, entry)) is not None and age >= days}
    old = [view.require(key) for key in ages]
    watched = held_by_code(old) if old else ()
    for entry in (entry for entry in old if entry.key not in watched):
        resting = sum(view.phase(each) != "dead" for each in view.dependents(entry))
        why = f"assumed and unchecked for {counted(ages[entry.key], 'day')}"
        why += f", and a premise of {counted(resting, 'entry', 'entries')}" if resting else ""
        choices = (
            (command("confirm", entry.id, "--status", "settled"), "if you have checked it"),
            (command("confirm", entry.id), "to go on assuming it"),
            _retire(entry),
            (command("drop", entry.id, "--reason", "Not worth keeping"), "if it is noise"),
        )
        rank = _ASSUMPTION_RANK + min(resting, 10) + 2 * entry.core + _share(ages[entry.key])
        source = f"from {origin_of(entry)} " if origin_of(entry) else ""
        likeness = "" if resting or entry.core else f"{source}are assumed, and unchecked for {days:,} days or more"
        yield Proposal("assumption", (entry.id,), why, choices, rank, likeness=likeness)


def _days_unchecked(view: View, entry: Entry) -> int | None:
    # An entry with a date for its review comes up on that date.
    if entry.status != "assumed" or entry.review_by or entry.followed or entry.category == "commitment":
        return None
    since = max(entry.recorded_at or entry.valid_from or "", entry.verified_at or "")
    return days_between(since, view.day) if since and not view.doubts(entry) else None


def goals(snapshot: Snapshot, view: View, days: int) -> Iterator[Proposal]:
    own = [entry for entry in _own(view) if entry.category == "commitment" and entry.status == "open"]
    met = met_goals(snapshot, view, own)
    for entry in own:
        check = command("goal", "check", entry.id)
        touches = [*(event.at for event in entry.history), *(r.recorded_at for r in view.records(about=entry))]
        since = max([entry.recorded_at or "", entry.valid_from or "", entry.verified_at or "", *touches])
        if entry.key in met:
            why = "an open goal whose test passes now"
            yield Proposal("goal", (entry.id,), why, ((check, "to complete it"),), _GOAL_RANK + 1)
        elif since and (idle := days_between(since, view.day)) >= days:
            choices = (
                (check, "to see whether it is done"),
                (command("confirm", entry.id), "if it is still the plan"),
                (command("goal", "abandon", entry.id, "--learnt", WHY), "if it is given up"),
            )
            why = f"an open goal that nobody has touched for {counted(idle, 'day')}"
            yield Proposal("goal", (entry.id,), why, choices, _GOAL_RANK + _share(idle))


def missing_reasons(view: View) -> Iterator[Proposal]:
    """A headstone with no reason does not keep anyone from trying the same again. The latest death comes first."""
    for entry in view.entries():
        if entry.mount or entry.merged_into or not headstones.has_headstone(view, entry) or view.reason(entry):
            continue
        if entry.history and not entry.origin:
            continue  # Whoever ended it with a command was free to say why.
        fate, successors = view.fate(entry), view.successors(entry.key)
        if fate == "expired" or (fate == "superseded" and not successors):
            continue  # Its period is reason enough; `check` reports a successor that is missing.
        if fate == "superseded":
            words = ["supersede", entry.id, *(word for each in successors for word in ("--by", each.id))]
        else:
            words = ["bury", entry.id, "--as", fate]
        choices = ((command(*words, "--reason", WHY), "to say what was wrong with it"),)
        ended = headstones.days(view, entry)[1]
        rank = _REASON_RANK + (1 - _share(max(days_between(ended, view.day), 0)) if ended else 0)
        why = f"{fate}, and its headstone gives no reason"
        yield Proposal("reason", (entry.id,), why, choices, rank, likeness="have a headstone that gives no reason")


def crowded_core(view: View, budget: int, cost: Callable[[Entry], int]) -> Iterator[Proposal]:
    """A briefing on a topic gives the core a third of its budget. The entries named are the costliest first."""
    costs = {entry.id: cost(entry) for entry in view.having("core") if view.phase(entry) == "current"}
    if (total := sum(costs.values())) > budget // 3:
        why = f"the core takes {total:,} tokens, and a briefing on a topic has room for {budget // 3:,}"
        ids = tuple(sorted(costs, key=lambda name: (-costs[name], name)))
        choices = tuple(
            (command("confirm", name, "--no-core"), "if it need not be in every briefing") for name in ids[:3]
        )
        yield Proposal("core-budget", ids, why, choices, _CORE_RANK + 1)


def dead_core(view: View) -> Iterator[Proposal]:
    for entry in view.having("core"):
        if view.phase(entry) == "dead" and not entry.mount:
            why = f"{view.fate(entry)}, but still marked core"
            ends = view.live_ends(entry)
            if ends and not any(end.core for end in ends):
                why += f", while {ends[0].id}, which replaces it, is not"
            safe = not (entry.reworded or entry.twin)
            choice = (SAFE_PART, "to take the mark off") if safe else (command("check"), "to mend the file first")
            yield Proposal(
                "dead-core", (entry.id,), why, (choice,), _CORE_RANK, safe, "are dead, but marked core" * safe
            )


def _retire(entry: Entry) -> tuple[str, str]:
    return command("bury", entry.id, "--as", "retired", "--reason", "No longer holds"), "if it no longer holds"


def _share(days: int) -> float:
    """Grows with the days and stays under 1, so that age orders the items of one kind only."""
    return days / (days + 30)
