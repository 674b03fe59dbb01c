"""Cuts what is too long for one prompt into pieces, losing nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from strata.core.text.tokens import estimate


def chunks(texts: Iterable[str], tokens: int) -> list[str]:
    """The texts in order, joined by line ends into chunks of at most `tokens`. One that fits is never split."""
    packed: list[list[str]] = []
    left = 0
    for text in texts:
        for piece, cost in _pieces(text, tokens):
            if cost > left:
                packed.append([])
                left = tokens
            packed[-1].append(piece)
            left -= cost
    return ["\n".join(pieces) for pieces in packed]


def _pieces(text: str, tokens: int) -> Iterator[tuple[str, int]]:
    # One for the line end, and one because the estimate of a whole can round above that of its parts.
    cost = estimate(text) + 2
    if cost <= tokens or len(text) < 2:
        yield text, cost
    elif "\n" in text:
        for line in text.split("\n"):
            yield from _pieces(line, tokens)
    else:
        middle = len(text) // 2
        space = text.rfind(" ", middle // 2, middle)
        cut = space + 1 if space > 0 else middle
        yield from _pieces(text[:cut], tokens)
        yield from _pieces(text[cut:], tokens)
