"""Holding entries against the world."""

from __future__ import annotations

from dataclasses import replace

from strata.core.model.results import WriteResult
from strata.interface.verbs import Base, Texts, listed


class Verifying(Base):
    def verify(self, ids: Texts | None = None, *, dry_run: bool = False, commit: bool | None = None) -> WriteResult:
        """Runs the probes of these entries, or of every current one, and writes a receipt for each new outcome.

        `details` has `results` (`id`, `probe`, `expected`, `outcome`, `observed`, `receipt`), and the counts
        `matches`, `mismatches` and `errors`. An error is a probe that could not run, and changes nothing.
        """
        from strata.acts.verifying import observe_all, record_all, to_verify

        names = listed(ids)
        entries, root = self._read(lambda snapshot, view: (to_verify(view, names), snapshot.top))
        observations = observe_all(entries, root)
        # With nothing new there is no need for the lock, so a read-only store can be verified.
        trial = self._write(lambda draft: record_all(draft, observations), True, commit)
        if dry_run or not trial.paths:
            return replace(trial, dry_run=dry_run)
        return self._write(lambda draft: record_all(draft, observations), False, commit)
