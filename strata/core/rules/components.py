"""Strongly connected components of a graph that is discovered as it is walked.

networkx would need the whole graph first, and takes longer to import than a briefing takes to run.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator


def components(first: str, step: Callable[[str], Iterable[str]], done: Container[str]) -> Iterator[list[str]]:
    """The components reached from `first`, each after those that it leads to. Nodes in `done` are not entered."""
    order = {first: 0}
    lowest = {first: 0}
    waiting = [first]
    stack = [(first, iter(step(first)))]
    while stack:
        node, onward = stack[-1]
        for other in onward:
            if other in lowest:
                lowest[node] = min(lowest[node], order[other])
            elif other not in order and other not in done:
                order[other] = lowest[other] = len(order)
                waiting.append(other)
                stack.append((other, iter(step(other))))
                break
        else:
            stack.pop()
            if lowest[node] < order[node]:
                parent = stack[-1][0]
                lowest[parent] = min(lowest[parent], lowest[node])
                continue
            component: list[str] = []
            while node in lowest:
                component.append(waiting.pop())
                del lowest[component[-1]]
            yield component
