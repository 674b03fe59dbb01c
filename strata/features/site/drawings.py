"""What an entry's page draws: its chain, its premises and what rests on it.

Each drawing is cut to a fixed size past the entry's own links, so that pages do not grow with the store.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import islice
from typing import NamedTuple

from strata.core.model.entry import Entry, alternatives
from strata.core.rules.lineage import chain_of
from strata.core.rules.timeline import takes_effect
from strata.features.site.cards import Card, SiteView

_EITHER_SIDE = 5
_DEEPEST = 4
_MOST_BEYOND = 12
_MOST_DIRECT = 100
MOST_COUNTED = 99
_THINNEST = 1.5


class Layer(NamedTuple):
    """An entry's period along a drawing, in percent of its width."""

    card: Card
    left: float
    width: float


class Chain(NamedTuple):
    """The newest first, as layers lie. `newer` and `older` count the entries that are not drawn.

    A successor that is only proposed, or was rejected, is no layer: it would lie on top, where the answer belongs.
    """

    layers: list[Layer]
    newer: int
    older: int


@dataclass
class Node:
    """`needs` has a list for each premise, of several nodes if one of them is enough.

    `more` counts the entries beyond this one, at any depth, that are drawn nowhere.
    """

    card: Card
    needs: list[list[Node]] = field(default_factory=list)
    more: int = 0
    is_repeat: bool = False


def layers(cards: Sequence[Card]) -> list[Layer]:
    """The scale runs a quarter past the last change, which is room for the entries that have no end."""
    days = [_number(day) for card in cards for day in (card.begins, card.ends) if day] or [0]
    first = min(days)
    length = max(max(days) - first, 1) * 1.25
    drawn = []
    for card in cards:
        left = (_number(card.begins) - first) / length * 100 if card.begins else 0
        open_end = left if card.standing == "dead" else 100
        right = (_number(card.ends) - first) / length * 100 if card.ends else open_end
        drawn.append(Layer(card, round(left, 1), round(max(right - left, _THINNEST), 1)))
    return drawn


def _number(day: str) -> int:
    return date.fromisoformat(day).toordinal()


class Drawings:
    def __init__(self, view: SiteView) -> None:
        self._view = view
        self._places: dict[str, tuple[list[Entry], int]] = {}
        self._premises = cache(self._premises_of)
        self._dependents = cache(self._dependents_of)

    def chain(self, entry: Entry) -> Chain | None:
        if entry.key not in self._places:
            every = chain_of(self._view, entry)
            found = [each for each in every if takes_effect(each) or not self._view.predecessor_ids(each.key)]
            self._places.update((member.key, ([], 0)) for member in every)
            self._places.update((member.key, (found, place)) for place, member in enumerate(found))
        members, place = self._places[entry.key]
        if len(members) < 2:
            return None
        first, last = max(0, place - _EITHER_SIDE), min(len(members), place + _EITHER_SIDE + 1)
        cards = [self._view.card(member.id) for member in reversed(members[first:last])]
        return Chain(layers(cards), len(members) - last, first)

    def premises(self, entry: Entry) -> Node:
        return self._tree(entry, self._premises)

    def dependents(self, entry: Entry) -> Node:
        return self._tree(entry, self._dependents)

    def _premises_of(self, name: str) -> list[list[str]]:
        entry = self._view.entry(name)
        return [
            [found.id if (found := self._view.survivor(each)) else each for each in alternatives(premise)]
            for premise in (entry.depends_on if entry else ())
        ]

    def _dependents_of(self, name: str) -> list[list[str]]:
        entry = self._view.entry(name)
        return [[each.id] for each in self._view.dependents(entry)] if entry else []

    def _tree(self, entry: Entry, step: Callable[[str], list[list[str]]]) -> Node:
        root = Node(self._view.card(entry.id))
        seen = {root.card.id}
        queue = [(root, 0)]
        room = _MOST_BEYOND
        for node, depth in queue:
            # A mount's links are its own, as its text is.
            groups = step(node.card.id) if node.card.page else []
            for names in groups[:_MOST_DIRECT]:
                if depth and (depth >= _DEEPEST or len(names) > room):
                    break
                room -= len(names) if depth else 0
                node.needs.append([])
                for card in map(self._view.card, names):
                    child = Node(card, is_repeat=card.id in seen)
                    node.needs[-1].append(child)
                    if not child.is_repeat:
                        seen.add(card.id)
                        queue.append((child, depth + 1))
        counted = set(seen)
        for node, _ in queue:
            node.more = len(list(islice(self._beyond(node, step, counted), MOST_COUNTED + 1)))
        return root

    def _beyond(self, node: Node, step: Callable[[str], list[list[str]]], counted: set[str]) -> Iterator[Card]:
        """What a node leads to and is not yet in `counted`, which grows as they are found."""
        cards = [node.card]
        for card in cards:
            for names in step(card.id) if card.page else ():
                for other in map(self._view.card, names):
                    if other.id not in counted:
                        counted.add(other.id)
                        cards.append(other)
                        yield other
