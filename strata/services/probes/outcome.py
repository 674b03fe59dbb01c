"""What running a probe gives."""

from __future__ import annotations

from typing import NamedTuple

MATCH, MISMATCH, ERROR = "match", "mismatch", "error"


class Outcome(NamedTuple):
    """`result` is `match`, `mismatch`, or `error` if the probe could not run. `observed` is one short line."""

    result: str
    observed: str

    @property
    def matched(self) -> bool:
        return self.result == MATCH

    @property
    def ran(self) -> bool:
        return self.result != ERROR


def judged(holds: bool, observed: str) -> Outcome:
    return Outcome(MATCH if holds else MISMATCH, observed)


class CannotRun(Exception):
    """The world could not be observed, which says nothing about the claim."""
