"""One item of the review queue."""

from __future__ import annotations

from typing import NamedTuple

from strata.core.rules.view import View
from strata.features.consolidate.results import Choice, Item

SAFE_PART = "strata consolidate --apply"
# In a command, the word that stands for what only the reader can say.
WHY = "WHY"


class Proposal(NamedTuple):
    """`choices` are commands, the likeliest first, each with the case in which it is right.

    The higher `rank` comes first. `safe` says that `--apply` does it. Proposals with one `likeness` are shown as one
    item, for which it is the reason.
    """

    kind: str
    ids: tuple[str, ...]
    why: str
    choices: tuple[tuple[str, str], ...]
    rank: float
    safe: bool = False
    likeness: str = ""

    def to_item(self, view: View) -> Item:
        return Item(
            kind=self.kind,
            ids=list(self.ids),
            why=self.why,
            command=self.choices[0][0],
            claims=[view.require(name).claim for name in self.ids],
            choices=[Choice(command=command, when=when) for command, when in self.choices],
            safe=self.safe,
        )
