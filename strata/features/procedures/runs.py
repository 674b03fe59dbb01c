"""Recorded runs: the traces that a refiner learns from, and the successes that earn a skill."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from strata.acts.draft import Draft
from strata.core.model.entry import Entry, Record, key_of
from strata.core.model.errors import StrataError
from strata.core.rules.receipts import heads
from strata.core.rules.view import View
from strata.core.text.display import counted, one_line
from strata.features.procedures.graph import named
from strata.features.procedures.lookup import Procedure, to_act_on
from strata.features.procedures.results import RecordDetails

KIND = "procedure-run"
OUTCOMES = ("success", "failure")


class Run(NamedTuple):
    run: str
    outcome: str
    steps: tuple[str, ...]
    score: float | None
    note: str
    recorded_at: str
    # `Procedure.version` at the time.
    version: str


def number_in(value: Any) -> float | None:
    """A finite number, or None."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and not isinstance(value, bool) else None


def _run_of(record: Record) -> Run:
    fields = record.fields
    steps = fields.get("steps") or ()
    return Run(
        str(fields.get("run") or record.id),
        str(fields.get("outcome", "")).lower(),
        (steps,) if isinstance(steps, str) else tuple(map(str, steps)),
        number_in(fields.get("score")),
        record.body.strip(),
        record.recorded_at,
        str(fields.get("version", "")),
    )


def _series(view: View, entry: Entry) -> dict[str, list[Record]]:
    series: dict[str, list[Record]] = {}
    for record in view.records(KIND, about=entry):
        series.setdefault(key_of(_run_of(record).run), []).append(record)
    return series


def runs_of(view: View, procedure: Procedure) -> list[Run]:
    """The runs of the steps as they now stand, each as it was last recorded. Where branches disagree, it failed."""
    latest = (list(map(_run_of, heads(records))) for records in _series(view, procedure.entry).values())
    runs = (max(each, key=lambda run: (run.outcome != "success", run.recorded_at)) for each in latest)
    version = procedure.version
    return [run for run in runs if run.version == version and run.outcome in OUTCOMES]


def tally(runs: Sequence[Run]) -> dict[str, int]:
    return {outcome: sum(run.outcome == outcome for run in runs) for outcome in OUTCOMES}


def record(
    draft: Draft, name: str, outcome: str, run: str | None, steps: Sequence[str], score: float | None, note: str | None
) -> None:
    """A run that has a name is one run however often it is recorded: the same again changes nothing."""
    outcome = outcome.strip().lower()
    if outcome not in OUTCOMES:
        raise StrataError("bad-value", f"{outcome[:60]!r} is not an outcome.", "Give success or failure.")
    if score is not None and number_in(score) is None:
        raise StrataError("bad-score", f"The score {score!r} is not a finite number.", "Give a number such as 0.8.")
    procedure = to_act_on(draft.snapshot, draft.view, name)
    entry, graph, run = procedure.entry, procedure.graph, " ".join((run or "").split())
    taken = [" ".join(step.split()) for step in steps if step.strip()]
    if graph:
        for step in dict.fromkeys(step for step in taken if not graph.step(step)):
            hint = f"{graph.suggestion(step)}It is recorded as given.".strip()
            draft.warnings.append(f"The step {named(step)} is not a node of the graph. {hint}")
        taken = [node.id if (node := graph.step(step)) else step for step in taken]
    earlier = heads(_series(draft.view, entry).get(key_of(run), []))
    meant = Run("", outcome, tuple(taken), number_in(score), (note or "").strip(), "", procedure.version)
    label = f"run {one_line(run, 60)}" if run else "a run"
    draft.shown.append(entry.id)
    if [_run_of(each)._replace(run="", recorded_at="") for each in earlier] == [meant]:
        draft.describe("procedure-record", f"{label} of {entry.id} is already recorded; nothing changed")
    else:
        fields = {"run": run or None, "outcome": outcome, "steps": taken or None, "version": procedure.version}
        fields["score"] = None if meant.score is None else repr(meant.score)
        draft.record(KIND, fields, about=[entry.id], follows=[each.id for each in earlier], body=meant.note)
        verb = "correct" if earlier else "record"
        details = [f"{counted(len(taken), 'step')}: {one_line(', '.join(taken), 300)}"] if taken else []
        draft.describe("procedure-record", f"{verb} {label} of {entry.id}: {outcome}", entry.claim, *details)
    draft.extra |= RecordDetails(runs=tally(runs_of(draft.view, procedure)))
