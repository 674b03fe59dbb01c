"""Which premises hold. A node needs every one of its clauses, and a clause needs one of its alternatives.

Marking all descendants of a dead node would ignore `B or C`; looking only at parents would let a cycle hold itself up.
So the graph is settled one strongly connected component at a time, premises first.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from strata.core.rules.components import components

Clauses = Sequence[Sequence[str]]


class Fall(NamedTuple):
    """A node that does not hold: `cause` is the next node on the shortest way to `root`, `depth` steps away."""

    depth: int
    cause: str | None
    root: str


class Support:
    """`is_faulty` says whether a node fails on its own account; `clauses` gives what it rests on."""

    def __init__(self, clauses: Callable[[str], Clauses], is_faulty: Callable[[str], bool]) -> None:
        self._clauses = clauses
        self._is_faulty = is_faulty
        self._above_root: dict[str, str] = {}
        self._falls: dict[str, Fall | None] = {}

    def fall(self, node: str) -> Fall | None:
        """None if the node holds."""
        if node not in self._falls:
            for component in components(node, self._premises, self._falls):
                self._settle(component)
        return self._falls[node]

    def path(self, node: str | None) -> Iterator[str]:
        """From a fallen node to the root cause."""
        while node is not None and (fall := self.fall(node)):
            yield node
            node = fall.cause

    def above_root(self, node: str) -> str:
        """The last node before the root on a fallen node's path. Each step is taken once, however many nodes ask."""
        passed = []
        while node not in self._above_root and (fall := self.fall(node)) and fall.cause and fall.depth > 1:
            passed.append(node)
            node = fall.cause
        found = self._above_root.get(node, node)
        self._above_root.update(dict.fromkeys(passed, found))
        return found

    def _premises(self, node: str) -> list[str]:
        return [premise for clause in self._clauses(node) for premise in clause]

    def _settle(self, component: list[str]) -> None:
        clauses = {node: self._clauses(node) for node in component}
        faulty = {node for node in component if self._is_faulty(node)}
        node = component[0]
        if len(component) == 1 and node not in self._premises(node):
            supported = all(any(self._falls[premise] is None for premise in clause) for clause in clauses[node])
            holding = {node} - faulty if supported else set()
        else:
            holding = self._holding_in_cycle(clauses, faulty)
        self._falls.update(dict.fromkeys(holding))
        if len(holding) < len(component):
            self._trace({node: clauses[node] for node in component if node not in holding}, faulty)

    def _holding_in_cycle(self, clauses: dict[str, Clauses], faulty: set[str]) -> set[str]:
        """A clause that could never be met from outside the cycle may lean on the cycle. Any other must be grounded."""
        groundable = _grounded(clauses, set(clauses), lambda premise: premise not in clauses)

        def is_circular(clause: Sequence[str]) -> bool:
            return all(premise in clauses and premise not in groundable for premise in clause)

        def holds_outside(premise: str) -> bool:
            return premise not in clauses and self._falls[premise] is None

        grounding = {node: [each for each in own if not is_circular(each)] for node, own in clauses.items()}
        holding = set(clauses) - faulty
        while True:
            holding = _supported(clauses, holding, holds_outside)
            grounded = _grounded(grounding, holding, holds_outside)
            if grounded == holding:
                return holding
            holding = grounded

    def _trace(self, fallen: dict[str, Clauses], faulty: set[str]) -> None:
        """Gives each fallen node its shortest way to a root cause."""
        queue = [(0, node, "", node) for node in faulty]
        resting: dict[str, list[str]] = defaultdict(list)
        for node, clauses in fallen.items():
            for clause in clauses:
                if all(premise in fallen or self._falls[premise] for premise in clause):
                    for premise in clause:
                        if premise in fallen:
                            resting[premise].append(node)
                        elif fall := self._falls[premise]:
                            queue.append((fall.depth + 1, node, premise, fall.root))
        heapq.heapify(queue)
        while queue:
            depth, node, cause, root = heapq.heappop(queue)
            if node not in self._falls:
                self._falls[node] = Fall(depth, cause or None, root)
                for dependent in resting[node]:
                    heapq.heappush(queue, (depth + 1, dependent, node, root))


def _grounded(
    clauses: dict[str, Clauses] | dict[str, list[Sequence[str]]], among: set[str], given: Callable[[str], bool]
) -> set[str]:
    """The nodes that can be built up, one after another, from what is given."""
    unmet = {node: {n for n, clause in enumerate(clauses[node]) if not any(map(given, clause))} for node in among}
    waiting: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for node, numbers in unmet.items():
        for number in numbers:
            for premise in clauses[node][number]:
                waiting[premise].append((node, number))
    ready = [node for node, numbers in unmet.items() if not numbers]
    for premise in ready:
        for node, number in waiting[premise]:
            if number in unmet[node]:
                unmet[node].remove(number)
                if not unmet[node]:
                    ready.append(node)
    return set(ready)


def _supported(clauses: dict[str, Clauses], among: set[str], given: Callable[[str], bool]) -> set[str]:
    """What is left of the nodes once all with an unsupported clause are taken away, again and again."""
    left = set(among)
    resting: dict[str, list[str]] = defaultdict(list)
    for node in among:
        for premise in {premise for clause in clauses[node] for premise in clause}:
            resting[premise].append(node)
    queue = list(among)
    while queue:
        node = queue.pop()
        if node in left and not all(any(p in left or given(p) for p in clause) for clause in clauses[node]):
            left.remove(node)
            queue.extend(resting[node])
    return left
