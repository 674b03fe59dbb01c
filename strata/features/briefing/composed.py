"""A briefing as text. The entries' JSON is built only on request, which a hook or a terminal never makes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from strata.core.rules.view import View

if TYPE_CHECKING:
    from strata.core.model.results import Briefing, Fact


class Composed:
    """`keys` are those of the entries shown, in order; one of another branch has `BRANCH:` in front.

    `entries` and `briefing()` read the view, so they must be used while its snapshot is open.
    """

    def __init__(
        self,
        view: View,
        facts: Callable[[], list[Fact]],
        *,
        text: str,
        keys: list[str],
        budget: int,
        tokens: int,
        omitted: int,
        warnings: tuple[str, ...],
    ) -> None:
        self._view, self._facts = view, facts
        self.text, self.keys, self.warnings = text, keys, warnings
        self.budget, self.tokens, self.omitted = budget, tokens, omitted

    @property
    def entries(self) -> tuple[Fact, ...]:
        return tuple(self._facts())

    def briefing(self) -> Briefing:
        from strata.core.model.results import Briefing

        return Briefing(
            text=self.text,
            entries=self.entries,
            as_of=self._view.day,
            known_at=self._view.known_at,
            budget=self.budget,
            tokens=self.tokens,
            omitted=self.omitted,
            warnings=self.warnings,
        )
