"""The unit that a claim is read in, whatever its language."""

from __future__ import annotations

from strata.core.text.terms import stem

WORD = "word"  # carries meaning: two claims are the same only if they have the same ones
LIGHT = "light"  # may come and go between two wordings: "uses", "is set to", "size"
MARK = "mark"  # gives the phrase after it a role: "from", "before"
POST = "post"  # gives the phrase before it a role: "'s", Korean and Japanese particles
BE = "be"
MODAL = "modal"
NOT = "not"
ARTICLE = "article"
PRONOUN = "pronoun"
PAUSE = "pause"  # a comma, a bracket, a dash
JOIN = "join"  # starts a clause, or the next item of a list
THAT = "that"  # starts a relative or reported clause
FILLER = "filler"


def listed(words: str) -> list[str]:
    """Word lists are written as running text, which takes a tenth of the lines."""
    return words.split()


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


class Token:
    """`term` is what is compared, and `sort` the kind of value it is, if it is one: a duration, a weekday.

    `role`, `phrase` and `clause` are filled in when the sentence is read.
    """

    __slots__ = ("at", "clause", "end", "kind", "name", "phrase", "role", "sort", "term", "text")

    def __init__(self, kind: str, term: str, text: str, at: int, end: int, sort: str = "", name: bool = False) -> None:
        self.kind = kind
        self.term = term
        self.text = text
        self.at = at
        self.end = end
        self.sort = sort
        self.name = name
        self.role = ""
        self.phrase = 0
        self.clause = 0

    @property
    def numeric(self) -> bool:
        return self.sort[:1] == "#"

    @property
    def measured(self) -> bool:
        """An amount with a unit or a time of day. A bare number or a date may just as well name something."""
        return self.sort[:1] == "#" and self.sort not in ("#number", "#date", "#ordinal")

    def __repr__(self) -> str:
        return f"{self.kind}:{self.term}" + (f"/{self.role}" if self.role else "")
