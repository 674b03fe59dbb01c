"""Goals, their tests and their steps."""

from __future__ import annotations

from typing import TYPE_CHECKING

from strata.core.model.errors import StrataError
from strata.core.snapshot import When
from strata.interface.verbs import Base, Texts, listed

if TYPE_CHECKING:
    from strata.core.format.json_input import Objects
    from strata.core.model.results import Fact, WriteResult
    from strata.features.goals.results import Drift


class GoalVerbs(Base):
    def goal_add(self, goal: Objects, *, dry_run: bool = False, commit: bool | None = None) -> WriteResult:
        """Admits a goal: a mapping, or a JSON file, of `claim`, `source`, `done_when`, `steps` and `depends_on`."""
        from strata.core.format.json_input import one_object, placed
        from strata.features.goals.admission import add_goal, goal_filing
        from strata.features.goals.shape import TEST
        from strata.features.goals.trials import run_test

        place, given = one_object(goal)
        try:
            asked = goal_filing(given)
        except StrataError as error:
            raise placed(error, place) from None
        trial = run_test(asked.fields[TEST], self._read(lambda snapshot, _: snapshot.top))
        return self._write(lambda draft: add_goal(draft, asked, trial), dry_run, commit)

    def goal_list(self, *, all: bool = False, as_of: When = None, known_at: When = None) -> list[Fact]:
        """Open goals, or `all`. `details` has `state`, `done_when`, `test`, `steps`, `next_step` and `idle_days`."""
        from strata.features.goals.listing import list_goals

        return self._read(lambda _, view: list_goals(view, ended=all), as_of, known_at)

    def goal_check(self, id: str | None = None, *, dry_run: bool = False, commit: bool | None = None) -> WriteResult:
        """Runs the test of one goal or of every open one, and completes those that pass.

        An unmet goal does not raise: `details` has `passed`, and `checks` with each goal's `state`.
        """
        from strata.features.goals.completion import check_goals, run_all, runnable, to_check

        trials = run_all(*self._read(lambda snapshot, view: (runnable(view, to_check(view, id)), snapshot.top)))
        return self._write(lambda draft: check_goals(draft, id, trials), dry_run, commit)

    def goal_step(
        self, id: str, action: str, target: str = "", *, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Logs an action. `details["verdict"]` is `aligned`, `bind` (planned, on another target) or `abandon`."""
        from strata.features.goals.drift import log_step

        return self._write(lambda draft: log_step(draft, id, action, target), dry_run, commit)

    def goal_drift(self, id: str | None = None, *, as_of: When = None, known_at: When = None) -> Drift:
        """How many logged steps had each verdict, with `bind_rate` and `abandon_rate`: in all, and under `goals`."""
        from strata.features.goals.drift import drift

        return self._read(lambda _, view: drift(view, id), as_of, known_at)

    def goal_abandon(
        self,
        id: str,
        reason: str | None = None,
        *,
        evidence: Texts | None = None,
        learnt: str | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Gives a goal up. `evidence` names entries or receipts, at least one of them newer than the goal.

        `learnt` is a claim to file as that evidence, in the same act. It is also the reason, unless one is given.
        """
        from strata.features.goals.abandon import abandon

        named = listed(evidence)
        return self._write(lambda draft: abandon(draft, id, reason, named, learnt), dry_run, commit)
