"""Entries that repeat or rival one another."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from strata.core.claims import ClaimIndex, Pair, exact_form, pairs_by_meaning
from strata.core.claims.likeness import SimilarPairs
from strata.core.model.entry import Entry
from strata.core.rules.timeline import start
from strata.core.rules.view import View
from strata.core.text.display import command
from strata.features.briefing.rivals import age, are_told_apart, asserts, may_differ
from strata.features.consolidate.proposal import Proposal

_RIVAL_RANK, _DUPLICATE_RANK = 80, 70


def overlaps(view: View, similar_pairs: SimilarPairs | None = None) -> Iterator[Proposal]:
    living = sorted((entry for entry in view.entries() if view.phase(entry) != "dead"), key=age)
    entries = {entry.key: entry for entry in living}
    pairs = _pairs(living, similar_pairs)
    # A value that went away and came back is not a mere copy: folding it would hide the order of events.
    returned = {pair.b for pair in pairs if pair.kind == "rival"}
    copies: dict[str, list[Pair]] = {}
    for pair in pairs:
        older, newer = entries[pair.a], entries[pair.b]
        if (older.mount and newer.mount) or are_told_apart(view, older, newer):
            continue
        if pair.kind == "duplicate":
            # Two documents may well say the same, and merging would change neither.
            if not (older.followed and newer.followed):
                copies.setdefault(pair.a, []).append(pair)
        elif not may_differ(view, older, newer, pair.score):
            yield _rival(older, newer, pair)
    for key, found in copies.items():
        group = [entries[key], *(entries[pair.b] for pair in found)]
        yield from _duplicates(view, group, min(found, key=lambda pair: pair.score), returned)


def _pairs(living: Sequence[Entry], similar_pairs: SimilarPairs | None) -> list[Pair]:
    # An open entry only asks or proposes, and must not stand between a fact and its replacement.
    stated = [(e.key, e.claim) for e in living if asserts(e)]
    asked = [(e.key, e.claim) for e in living if not asserts(e)]
    pairs = [*ClaimIndex(stated).pairs(), *(pair for pair in ClaimIndex(asked).pairs() if pair.kind == "duplicate")]
    if similar_pairs:
        paired = {pair.b for pair in pairs}
        pairs += [pair for pair in pairs_by_meaning(stated, similar_pairs) if pair.b not in paired]
    return pairs


def _rival(older: Entry, newer: Entry, pair: Pair) -> Proposal:
    choices = tuple(
        (command("supersede", wrong.id, "--by", right.id) if wrong is older else _refuted(wrong, right), when)
        for wrong, right, when in ((older, newer, f"if {newer.id} replaces it"), (newer, older, f"if {older.id} holds"))
        if not wrong.mount
    )
    rank = _RIVAL_RANK + 5 * pair.score + 4 * (older.core or newer.core)
    return Proposal("rival", (older.id, newer.id), pair.why, choices, rank)


def _refuted(wrong: Entry, right: Entry) -> str:
    return command("bury", wrong.id, "--as", "disproven", "--reason", f"{right.id} holds")


def _duplicates(view: View, group: list[Entry], weakest: Pair, returned: set[str]) -> Iterator[Proposal]:
    """First the copies that can be folded without loss, then whatever is left of the group."""
    alike: dict[Hashable, list[Entry]] = {}
    for entry in group:
        if _is_plain(view, entry) and (entry is group[0] or entry.key not in returned):
            alike.setdefault(_substance(view, entry), []).append(entry)
    gone: set[str] = set()
    for same in alike.values():
        kept = _keeper(same)
        if folded := [entry for entry in same if entry is not kept and _adds_nothing(view, entry, kept)]:
            gone.update(entry.key for entry in folded)
            yield _merge(kept, folded, "the same text; merging keeps every source", 1.0, safe=True)
    rest = [entry for entry in group if entry.key not in gone]
    kept = _keeper(rest)
    if folded := [entry for entry in rest if entry is not kept and not entry.mount]:
        why = weakest.why if weakest.score < 1 else "the same text, but the entries differ in other ways"
        yield _merge(kept, folded, why, weakest.score, safe=False)


def _merge(kept: Entry, folded: list[Entry], why: str, score: float, *, safe: bool) -> Proposal:
    names = [entry.id for entry in folded]
    choice = (command("merge", *names, "--into", kept.id), "if they are one fact")
    likeness = "have exact copies among them" if safe else ""
    return Proposal("duplicate", (kept.id, *names), why, (choice,), _DUPLICATE_RANK + 5 * score, safe, likeness)


def _keeper(group: Sequence[Entry]) -> Entry:
    """One that cannot be written, else the surest, else one with a body, else the oldest."""
    return min(group, key=lambda entry: (not entry.mount, entry.status != "settled", not entry.body))


def _is_plain(view: View, entry: Entry) -> bool:
    """Whether nothing else is going on with an entry: no doubt, damage, planned successor or record of progress."""
    if view.standing(entry) != "live" or entry.mount or entry.reworded or entry.category == "commitment":
        return False
    return not (view.successor_ids(entry.key) or entry.probes or view.records(about=entry))


def _substance(view: View, entry: Entry) -> Hashable:
    """All that a merge does not carry over, or carries over with another meaning."""
    return (
        *(exact_form(entry.claim), entry.category, entry.status == "open", view.end(entry)),
        *(entry.review_by, entry.confidence, entry.origin, entry.origin_set),
        *(frozenset(map(view.resolve, entry.depends_on)), frozenset(entry.applies_to)),
        repr(sorted(entry.extra.items())),
    )


def _adds_nothing(view: View, entry: Entry, kept: Entry) -> bool:
    starts_earlier = (start(entry) or "") < (start(kept) or "")
    keeps_start = not starts_earlier or bool(entry.valid_from and not view.predecessor_ids(kept.key))
    return entry.body in ("", kept.body) and keeps_start
