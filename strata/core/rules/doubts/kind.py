"""What every kind of doubt must provide."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from strata.core.model.doubt import Doubt
from strata.core.model.entry import Entry

if TYPE_CHECKING:
    from strata.core.rules.view import View

MAX_CHAIN = 10
# A command, and the case in which it is the right one.
Remedy = tuple[str, str]


class DoubtKind(NamedTuple):
    """`name` is the `kind` of the JSON output."""

    name: str
    # The doubts whose cause lies at this entry. They spread to whatever rests on it.
    detect: Callable[[View, Entry], list[Doubt]]
    # One line that names the cause.
    describe: Callable[[View, Entry, Doubt], str]
    # What settles it, the likeliest first.
    remedies: Callable[[View, Entry, Doubt], list[Remedy]]
    # Ends the sentence "rests on X, which ...", said of an entry that has this doubt.
    as_premise: str | None = None
