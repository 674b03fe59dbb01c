"""What a new claim is held against: dead claims that it repeats, live rivals, and likely premises."""

from __future__ import annotations

from collections.abc import Sequence

from strata.acts.draft import Draft
from strata.acts.likely_premises import likely_premises
from strata.core.claims import ClaimIndex, Pair, Rival, pairs_by_meaning
from strata.core.model.entry import NEVER_TRUE, Entry
from strata.core.model.errors import StrataError
from strata.core.rules.headstones import epitaph as epitaph
from strata.core.rules.timeline import start
from strata.core.rules.view import View
from strata.core.text.display import command
from strata.services.search.recall import nearest_claims, semantic_of

_MOST_ADVICE = 3
_MOST_BY_MEANING = 10


class Company:
    """The claims that new ones are compared with: the nearest few, or for a large batch all of them, read once."""

    def __init__(self, draft: Draft, *, whole: bool = False, without: str | None = None) -> None:
        self._draft = draft
        self._without = without
        self._whole = _index(draft.before.entries()) if whole else None
        self._added: list[Entry] = []
        self._claim: str | None = None
        self._near: list[Entry] = []
        self._index = ClaimIndex()
        self._meant: list[Pair] = []

    def add(self, entry: Entry) -> None:
        if self._whole is not None:
            self._whole.add(entry.key, entry.claim)
        else:
            self._added.append(entry)
            self._claim = None

    def _around(self, claim: str) -> ClaimIndex:
        if self._whole is not None:
            return self._whole
        if claim != self._claim:
            near = nearest_claims(self._draft.snapshot, self._draft.before, claim)
            self._near = [entry for entry in near if entry.key != self._without]
            self._claim, self._index = claim, _index([*self._near, *self._added])
            self._meant = self._alike_in_meaning(claim)
        return self._index

    def restating(self, claim: str) -> list[Entry]:
        keys = [*self._around(claim).restated(claim), *(each.key for each in self._by_meaning(claim, "duplicate"))]
        return [self._draft.view.require(key) for key in dict.fromkeys(keys)]

    def _alike_in_meaning(self, claim: str) -> list[Pair]:
        """What only the semantic extra can see among the nearest claims. In each pair, `a` is the entry's key."""
        semantic = semantic_of(self._draft.snapshot)
        if semantic is None:
            return []
        asked = ([(entry.key, entry.claim), ("", claim)] for entry in self._near[:_MOST_BY_MEANING])
        return [pair for both in asked for pair in pairs_by_meaning(both, semantic.similar_pairs)]

    def _by_meaning(self, claim: str, kind: str) -> list[Rival]:
        self._around(claim)
        return [Rival(pair.a, pair.score, pair.why) for pair in self._meant if pair.kind == kind]

    def rivals(self, claim: str) -> list[Entry]:
        return [self._draft.view.require(rival.key) for rival in self._around(claim).rivals(claim)]

    def refuse_resurrection(self, claim: str, despite: Sequence[str]) -> tuple[str, ...]:
        """Raises if only dead entries state the claim. Returns the IDs that `despite` overrides."""
        view = self._draft.view
        overridden = tuple(view.require(name).id for name in despite)
        same = self.restating(claim)
        # An act may well tell a history in which a value returns, so what it ends itself does not count.
        graves = [
            entry
            for entry in same
            if not (entry.merged_into or entry.dropped)
            and view.phase(entry) == "dead"
            and (entry.status in NEVER_TRUE or self._was_dead(entry))
        ]
        believed = (entry for entry in same if view.phase(entry) != "dead" and not view.dead_repeats(entry))
        if graves and not any(believed) and not any(entry.id in overridden for entry in same):
            raise resurrection(view, max(graves, key=lambda entry: (view.end(entry) or "", entry.key)))
        return overridden

    def _was_dead(self, entry: Entry) -> bool:
        earlier = self._draft.before.entry(entry.id)
        return earlier is not None and self._draft.before.phase(earlier) == "dead"

    def advise(self, entry: Entry, *, premises: bool) -> None:
        """Adds a new entry's rivals, duplicates and likely premises to the draft's result."""
        draft, view = self._draft, self._draft.view
        if view.phase(entry) == "dead":
            return
        linked = {entry.key, *map(view.resolve, (*entry.supersedes, *entry.related))}

        def is_other(key: str) -> bool:
            return key not in linked and view.phase(view.require(key)) != "dead"

        rivals = [rival for rival in self._around(entry.claim).rivals(entry.claim) if is_other(rival.key)]
        rivals = rivals or [rival for rival in self._by_meaning(entry.claim, "rival") if is_other(rival.key)]
        for rival in rivals[:_MOST_ADVICE] if entry.category not in ("question", "contradiction") else ():
            older, newer = sorted((view.require(rival.key), entry), key=_age)
            older, newer = (newer, older) if older.mount else (older, newer)
            draft.rivals.append(
                (rival.key, {"why": rival.why, "command": command("supersede", older.id, "--by", newer.id)})
            )
        twins = [each for each in self.restating(entry.claim) if is_other(each.key)]
        for twin in twins[:1]:
            merging = command("merge", entry.id, "--into", twin.id)
            draft.warnings.append(f"{twin.id} already says this. To keep one: {merging}")
        if premises and not entry.depends_on:
            passed = {*linked, *(rival.key for rival in rivals), *(twin.key for twin in twins)}
            likely = {each.key: each for each in likely_premises(view, entry, self._near) if each.key not in passed}
            for premise in [each for each in likely.values() if is_other(each.key)][:_MOST_ADVICE]:
                draft.suggested_premises.append(
                    (premise.id, {"command": command("confirm", entry.id, "--depends-on", premise.id)})
                )


def _age(entry: Entry) -> tuple[str, str]:
    return start(entry) or "", entry.recorded_at or ""


def _index(entries: Sequence[Entry]) -> ClaimIndex:
    oldest_first = sorted(entries, key=lambda entry: (_age(entry), entry.key))
    return ClaimIndex((entry.key, entry.claim) for entry in oldest_first)


def resurrection(view: View, dead: Entry) -> StrataError:
    hint = f"If it has become true again, repeat the command with --despite {dead.id}."
    if not dead.mount and not view.live_ends(dead):
        hint += f" If the burial was a mistake, run `{command('revive', dead.id, '--reason', 'WHY')}`."
    return StrataError("dead-claim", f"This claim is buried as {epitaph(view, dead)}", hint)
