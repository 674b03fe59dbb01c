"""Holding entries against the world."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.interface.verbs import Base, Texts, listed

if TYPE_CHECKING:
    from strata.core.format.json_input import Objects


class VerifyVerbs(Base):
    def verify(self, ids: Texts | None = None, *, dry_run: bool = False, commit: bool | None = None) -> WriteResult:
        """Runs the probes of these entries, or of every current one, and writes a receipt for each new outcome.

        `details` has `results` (`id`, `probe`, `expected`, `outcome`, `observed`, `receipt`), and the counts
        `matches`, `mismatches` and `errors`. An error is a probe that could not run, and changes nothing.
        """
        from strata.features.verify.receipts import observe_all, record_all, to_verify

        names = listed(ids)
        entries, root = self._read(lambda snapshot, view: (to_verify(view, names), snapshot.top))
        observations = observe_all(entries, root)
        # With nothing new there is no need for the lock, so a read-only store can be verified.
        trial = self._write(lambda draft: record_all(draft, observations), True, commit)
        if dry_run or not trial.paths:
            return replace(trial, dry_run=dry_run)
        return self._write(lambda draft: record_all(draft, observations), False, commit)

    def predict(self, id: str, expected: Objects, *, dry_run: bool = False, commit: bool | None = None) -> WriteResult:
        """Registers what should be seen if an entry is true: probes or `{probe, expect, action}`, or a JSON file."""
        from strata.core.format.json_input import objects_in, placed
        from strata.features.verify.predictions import expectations_from, predict

        expectations = []
        for place, given in objects_in(expected):
            try:
                expectations += expectations_from(given)
            except StrataError as error:
                raise placed(error, place) from None
        return self._write(lambda draft: predict(draft, id, expectations), dry_run, commit)

    def observe(self, ids: Texts | None = None, *, dry_run: bool = False, commit: bool | None = None) -> WriteResult:
        """Runs the waiting predictions, of these entries or of all. `details` has `results`, `tallies` and `errors`."""
        from strata.features.verify.predictions import observe, waiting
        from strata.services import probes

        names = listed(ids)
        due, top = self._read(lambda snapshot, view: (waiting(view, snapshot.config, names), snapshot.top))
        outcomes = {name: probes.run(probe, top) for name, probe in due.items()}
        return self._write(lambda draft: observe(draft, outcomes, names), dry_run, commit)
