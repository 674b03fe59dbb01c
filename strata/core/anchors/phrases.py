"""A number that code gives to no name, as in a comparison, an option or a message, known by the text around it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata.core.anchors.literals import canonical
from strata.core.anchors.patterns import pattern
from strata.core.anchors.source import Source

# Stands for the number in a phrase: `--fail-under-lines …`.
GAP = "…"
_NUMBER = r"\d+(?:\.\d+)?"
_ANY_NUMBER = pattern(rf"(?<![\w.:-]){_NUMBER}(?![\w.]|[:-]\d)")
_WORDS_BEFORE, _WORDS_AFTER = 6, 3


def is_telling(number: str) -> bool:
    """Whether a number is unlikely to stand near the same words by chance, as a small or round one is."""
    return "." in number or len(number.strip("0")) > 1


def phrases(source: Source, number: str) -> Iterator[str]:
    """Each place that has the number, with its own line's words up to any other number."""
    for at in source.occurrences(number)[:50]:
        if _ANY_NUMBER.match(source.code, at):
            before, after = source.line_around(at, len(number))
            before, after = _ANY_NUMBER.split(before)[-1], _ANY_NUMBER.split(after)[0]
            words = list(re.finditer(r"[A-Za-z]+", before))[-_WORDS_BEFORE:]
            start = before.rfind(" ", 0, words[0].start()) + 1 if words else len(before)
            end = max((word.end() for word in list(re.finditer(r"\w+", after))[:_WORDS_AFTER]), default=0)
            yield " ".join(f"{before[start:]}{GAP}{after[:end]}".replace("`", "").split())


def numbers_in(source: Source, phrase: str) -> list[str]:
    """The numbers that the file has in the gap of a phrase."""
    before, after = (re.escape(part).replace(r"\ ", r"[\s`]+") for part in phrase.split(GAP, 1))
    return [canonical(each) for each in re.findall(rf"{before}(?<![\d.])({_NUMBER}){after}", source.code)]
