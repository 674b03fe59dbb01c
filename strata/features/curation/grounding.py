"""Holds a proposed claim against the repository: its probes must pass, and only they can settle it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from strata.core.model.errors import StrataError
from strata.core.rules.receipts import probe_hash
from strata.features.curation.operations import Operation
from strata.features.curation.results import ProbeResult
from strata.services import probes
from strata.services.probes import MISMATCH, Outcome, Probe


class Prober:
    """Runs each distinct probe once, and no more of them than `limit`."""

    def __init__(self, root: Path, limit: int | None = None) -> None:
        self._root = root
        self._limit = limit
        self._outcomes: dict[str, Outcome] = {}
        # Every probe that ran, in order.
        self.results: list[ProbeResult] = []

    @property
    def left(self) -> int | None:
        return None if self._limit is None else self._limit - len(self._outcomes)

    def outcome_of(self, probe: Mapping[str, Any]) -> Outcome | None:
        return self._outcomes.get(probe_hash(probe))

    def run(self, probe: Probe) -> Outcome:
        if known := self.outcome_of(probe):
            return known
        if self.left == 0:
            message = (
                f"The limit of {self._limit} probes is reached, so this one was not run: {probes.describe(probe)}."
            )
            raise StrataError("too-many-probes", message, "Go by the probes that have run.")
        outcome = self._outcomes[probe_hash(probe)] = probes.run(probe, self._root)
        self.results.append(
            {"expected": probes.describe(probe), "outcome": outcome.result, "observed": outcome.observed}
        )
        return outcome


def grounded(op: Operation, prober: Prober) -> tuple[Operation, list[str]]:
    """The operation with the status that it has earned, and what its author should hear."""
    notes = []
    settles = False
    for probe in op.get("probes", ()):
        outcome = prober.run(probe)
        if outcome.result == MISMATCH or (op["op"] == "bury" and not outcome.ran):
            message = f"Its probe does not pass: expected {probes.describe(probe)}; observed {outcome.observed}."
            raise StrataError("probe-mismatch", message, "Correct the claim or the probe.")
        if not outcome.ran:
            notes.append(f"Its probe could not run: {outcome.observed}")
        settles = settles or (outcome.matched and probes.tests_meaning(probe))
    if op.get("status") == "settled" and not settles:
        return {**op, "status": "assumed"}, [*notes, "It is assumed, not settled: no probe tested its meaning."]
    return op, notes
