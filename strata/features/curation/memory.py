"""What the curator is shown of the store: the entries and the rejections nearest to the evidence."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import one_line
from strata.core.text.terms import terms
from strata.core.text.tokens import estimate
from strata.features.curation.proposals import state_of
from strata.features.curation.rejections import binding, rejection_json
from strata.services.search.recall import nearest_claims

MAX_ENTRIES = 20
MAX_REJECTIONS = 8


class Memory(NamedTuple):
    """`seen` has the state of each entry shown, by key, so that a proposal about it can go stale from then on."""

    entries: list[dict[str, Any]]
    rejections: list[dict[str, Any]]
    seen: dict[str, str]


def memory_near(snapshot: Snapshot, view: View, evidence: Sequence[str], tokens: int) -> Memory:
    words = set(terms(" ".join(evidence)))
    newest_first = map(rejection_json, reversed(binding(view)))
    ranked = sorted(newest_first, key=lambda each: -len(words.intersection(terms(each["summary"]))))
    shown = ({"proposal": each["summary"], "why": one_line(each["reason"], 200)} for each in ranked[:MAX_REJECTIONS])
    rejections = _within(shown, tokens // 2)
    # Each item of evidence brings its best entry before any brings its second.
    turns = zip_longest(*(nearest_claims(snapshot, view, item, 5) for item in evidence))
    near = [entry for turn in turns for entry in turn if entry and not entry.merged_into]
    entries = list({each.key: each for entry in near for each in (*view.chain_ends(entry), entry)}.values())[
        :MAX_ENTRIES
    ]
    cards = _within((_card(view, entry) for entry in entries), tokens - sum(map(_cost, rejections)))
    return Memory(cards, rejections, {entry.key: state_of(view, entry) for entry in entries})


def _card(view: View, entry: Entry) -> dict[str, Any]:
    standing = view.standing(entry)
    card = {
        "id": entry.id,
        "standing": standing,
        "claim": one_line(entry.claim, 300),
        "applies-to": entry.applies_to[:5],
    }
    if standing == "dead":
        card |= {"why": one_line(view.reason(entry) or view.fate(entry), 200), "now": view.successor_ids(entry.key)[:3]}
    return {key: value for key, value in card.items() if value}


def _cost(card: dict[str, Any]) -> int:
    return estimate(str(card)) + 2


def _within(cards: Iterable[dict[str, Any]], tokens: int) -> list[dict[str, Any]]:
    kept = []
    for card in cards:
        if _cost(card) <= tokens:
            kept.append(card)
            tokens -= _cost(card)
    return kept
