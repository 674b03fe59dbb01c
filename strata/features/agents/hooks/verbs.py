"""The `stats` method of `Store`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from strata.interface.verbs import Base

if TYPE_CHECKING:
    from strata.features.agents.hooks.stats import Stats


class HookVerbs(Base):
    def stats(self) -> Stats:
        """What the hooks have shown in this checkout: `hooks`, `served`, `never` and `tokens`, counted `since`."""
        from strata.features.agents.hooks.stats import stats

        return self._read(lambda snapshot, view: stats(snapshot.root, view))
