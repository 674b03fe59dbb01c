"""A question, with what a briefing must hold for it and what counts as its answer."""

from __future__ import annotations

from typing import NamedTuple

KINDS = ("recall", "update", "time", "multi-hop", "contradiction", "provenance", "no-answer", "false-premise")
UNKNOWN = "unknown"
FALSE_PREMISE = "false premise"


class Need(NamedTuple):
    """An entry that must be shown, with the mark of its `standing` and with these `words` beside it.

    With no `id`, the words may stand anywhere. An `optional` entry may be left out, but not shown without its mark.
    """

    id: str = ""
    claim: str = ""
    standing: str = "live"
    words: tuple[str, ...] = ()
    optional: bool = False


class Question(NamedTuple):
    """`topic` and `as_of` are what the briefing is asked. `id` gives nothing away, since it goes on the sheet.

    An answer must hold one text of each group in `expected`, before any that is `wrong`. With none expected,
    the right answer is to abstain.
    """

    id: str
    kind: str
    text: str
    topic: str
    expected: tuple[tuple[str, ...], ...] = ()
    needs: tuple[Need, ...] = ()
    wrong: tuple[str, ...] = ()
    as_of: str | None = None

    @property
    def about(self) -> list[str]:
        return [need.id for need in self.needs if need.id and not need.optional]
