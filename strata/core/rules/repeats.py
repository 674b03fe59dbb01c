"""Entries that repeat a claim which has ended, with nothing to show that anyone knew of its end.

The guard stops that at `file`. A copy, a rename or a twin from another branch arrives without passing it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from strata.core.model.entry import DEAD_STATUSES, NEVER_TRUE, Entry
from strata.core.rules.claim_keys import claim_key, without_remark
from strata.core.rules.globs import overlap
from strata.core.rules.timeline import Timeline, start


class _Knowledge(NamedTuple):
    """What an entry's writers knew: the entries that it follows or overrides, and up to when it overrides any."""

    keys: frozenset[str]
    until: str


class _Group(NamedTuple):
    """The entries with one claim key: those that end, and those that overrule an end."""

    ending: list[Entry]
    informed: list[tuple[Entry, _Knowledge]]


class Repeats:
    """The answers hold for any day: the caller asks which of the ending entries are dead on its own."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._groups: dict[str, _Group] = {}

    def of(self, entry: Entry) -> list[Entry]:
        """The entries whose end would also be this one's, unless someone says otherwise."""
        key = claim_key(entry.claim)
        if key not in self._groups:
            holders = self._timeline.catalog.backlinks(key, "claim")
            if len(holders) < 2 and not entry.aliases:
                return []
            self._groups[key] = self._group(holders)
        ending, informed = self._groups[key]
        renamed = self._former_selves(entry)
        if not ending and not renamed:
            return []
        own = self._knowledge(entry)
        found = {
            other.key: other
            for other in (*ending, *renamed)
            if other.key != entry.key
            and not _overrules(own, other)
            and self._concerns(other, entry)
            and (other in renamed or say_the_same(entry, other))
            and not any(self._vouches(each, known, other) for each, known in informed)
        }
        return sorted(found.values(), key=lambda other: (_ended_at(other), other.key), reverse=True)

    def _group(self, holders: Sequence[str]) -> _Group:
        members = [entry for key in holders if (entry := self._timeline.entry(key))]
        # A duplicate that was folded in ends with the entry that took it, which may have other words.
        heirs = ((self._timeline.survivor(each.key) or each)._replace(claim=each.claim) for each in members)
        ending = list({each.key: each for each in (*heirs, *members) if self._ends(each)}.values())
        # Only the last of a chain can outlive the others, so a long chain is walked once.
        last = [entry for entry in members if ending and not self._timeline.onward(entry.key)]
        known = ((entry, self._knowledge(entry)) for entry in last if entry.status not in NEVER_TRUE)
        return _Group(ending, [(entry, each) for entry, each in known if each.until or len(each.keys) > 1])

    def _ends(self, entry: Entry) -> bool:
        if entry.dropped or (entry.merged_into and entry.status not in (*NEVER_TRUE, "retired")):
            return False
        return entry.status in NEVER_TRUE or self._timeline.end(entry) is not None

    def _former_selves(self, entry: Entry) -> list[Entry]:
        """An entry that one branch renamed and another ended is left under both names, perhaps with other words."""
        found = map(self._timeline.entry, entry.aliases)
        return [each for each in found if each and each.recorded_at == entry.recorded_at and self._ends(each)]

    def _knowledge(self, entry: Entry) -> _Knowledge:
        timeline = self._timeline

        def earlier(each: Entry) -> list[Entry]:
            # Even an open entry, which replaces nothing yet, was written in knowledge of those that it names.
            named = filter(None, map(timeline.entry, timeline.predecessor_ids(each.key)))
            return [*named, *timeline.linking(each.key, "merged-into")]

        keys: set[str] = set()
        moments = [""]
        for each in timeline.walk([entry], earlier):
            keys.update((each.key, *map(timeline.resolve, each.despite)))
            if each is entry or claim_key(each.claim) == claim_key(entry.claim):
                moments += [event.at for event in each.history if event.act == "revive"]
                # At `file`, naming one dead twin overrides all that there are.
                moments += [each.recorded_at or ""] if _was_filed_despite(each) else []
        return _Knowledge(frozenset(keys), max(moments))

    def _vouches(self, entry: Entry, known: _Knowledge, ended: Entry) -> bool:
        """Whether a third entry has brought the claim back, and outlasts the one that ended."""
        end = self._timeline.end(entry)
        outlasts = end is None or end > (self._timeline.end(ended) or "")
        if entry.key == ended.key or entry.dropped or not outlasts or not _overrules(known, ended):
            return False
        return say_the_same(entry, ended)

    def _concerns(self, ended: Entry, entry: Entry) -> bool:
        """Whether the two are about the same thing at the same time, and were not knowingly kept apart."""
        timeline = self._timeline
        links = map(timeline.resolve, (*ended.supersedes, *ended.related))
        named = (word.strip("`'\"()[].,;:") for word in (ended.reason or "").split())
        if entry.key in links or entry.id.rpartition(":")[2] in named:
            return False
        return _same_subject(ended, entry) and not self._in_other_periods(ended, entry)

    def _in_other_periods(self, ended: Entry, entry: Entry) -> bool:
        timeline = self._timeline
        begins, ends, other_ends = start(entry) or "", timeline.end(entry), timeline.end(ended)
        if ends and ends <= (start(ended) or ""):
            return True
        if ended.status in NEVER_TRUE or not other_ends or begins < other_ends or not entry.recorded_at:
            return False
        # It begins after the other's end: by plan, or because the other was recorded later as a matter of history.
        is_history = not _ended_by_act(ended) and entry.recorded_at <= (ended.recorded_at or "")
        return entry.recorded_at[:10] < other_ends or (is_history and (start(ended) or "") < begins)


def _same_subject(ended: Entry, entry: Entry) -> bool:
    if ended.mount != entry.mount or (ended.category == "question") != (entry.category == "question"):
        return False
    if entry.category == "commitment" and entry.status == "settled":
        return False  # A goal that was reached stays reached, whatever became of a later one like it.
    if ended.applies_to and entry.applies_to and not overlap(ended.applies_to, entry.applies_to):
        return False
    if ended.context and entry.context and ended.context != entry.context:
        return False
    # Where documents hold both a dead record and a live one, they have the last word until an act says otherwise.
    are_documents = (ended.origin or ended.followed) and (entry.origin or entry.followed)
    return not are_documents or _ended_by_act(ended)


def say_the_same(one: Entry, other: Entry) -> bool:
    """`other` is the one that ended. If it gives a reason, that may be the part that was wrong."""
    if one.claim == other.claim:
        return True
    from strata.core.claims import ClaimIndex  # Slow to load, and seldom needed.
    from strata.core.claims.asides import statement
    from strata.core.claims.parsing import read

    first, second = one.claim, other.claim
    if "because" not in second:
        first, second = (statement(read(without_remark(each))).text for each in (first, second))
    return bool(ClaimIndex([(one.key, first)]).restated(second))


def _overrules(known: _Knowledge, ended: Entry) -> bool:
    return ended.key in known.keys or (bool(known.until) and "" < _ended_at(ended) <= known.until)


def _was_filed_despite(entry: Entry) -> bool:
    return bool(entry.despite) and not any("despite" in event.set for event in entry.history)


def _ended_by_act(entry: Entry) -> bool:
    return any(event.act in ("bury", "supersede") and event.set.get("status") for event in entry.history)


def _ended_at(entry: Entry) -> str:
    """When its end was recorded; empty if that is not known, as after an edit by hand."""
    stamps = [event.at for event in entry.history if event.set.get("status") in DEAD_STATUSES]
    return max(stamps, default="")
