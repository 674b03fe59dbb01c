"""Running a goal's test, and its receipt."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from strata.acts.draft import Draft
from strata.core.model.entry import Entry, Record
from strata.core.rules.receipts import heads
from strata.core.text.display import one_line
from strata.features.goals.results import ProbeResult
from strata.features.goals.shape import hash_of, receipts_of
from strata.services import probes
from strata.services.probes import ERROR, MATCH, MISMATCH


class Trial(NamedTuple):
    """`test` is the hash of what was run."""

    test: str
    results: list[ProbeResult]

    @property
    def outcome(self) -> str:
        """One probe that fails settles it, even if another could not run."""
        outcomes = {result["outcome"] for result in self.results}
        return MISMATCH if MISMATCH in outcomes else MATCH if outcomes == {MATCH} else ERROR

    @property
    def observed(self) -> str:
        return one_line("; ".join(each["observed"] for each in self.results if each["outcome"] == self.outcome), 400)


def run_test(test: Sequence[Any], top: Path) -> Trial:
    outcomes = [(probes.describe(probe), probes.run(probe, top)) for probe in test]
    results = [ProbeResult(expected=text, outcome=each.result, observed=each.observed) for text, each in outcomes]
    return Trial(hash_of(test), results)


def write_receipt(draft: Draft, goal: Entry, trial: Trial, fields: Mapping[str, Any] | None = None) -> Record:
    latest = heads(receipts_of(draft.view, goal))
    return draft.record(
        "receipt",
        {"test": trial.test, "outcome": trial.outcome, "observed": trial.observed or None, **(fields or {})},
        about=[goal.id],
        follows=[each.id for each in latest],
        body="\n".join(f"- Done when {each['expected']}: {each['outcome']}" for each in trial.results),
    )
