"""Rejection memory: the candidates that were refused, each with its cause."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from strata.acts.draft import Draft
from strata.core.model.entry import Entry, Record
from strata.core.model.errors import StrataError
from strata.core.rules.receipts import heads, in_sequence
from strata.core.rules.view import View
from strata.features.procedures.edits import Edits
from strata.features.procedures.lookup import Procedure
from strata.features.procedures.runs import number_in

KIND = "procedure-rejection"


class Rejection(NamedTuple):
    """`version` names the graph that was edited, and `candidate` the one that was scored, if it came to that."""

    procedure: str
    summary: str
    edits: Mapping[str, Any]
    cause: str
    why: str
    version: str
    candidate: str | None = None
    score: float | None = None
    candidate_score: float | None = None
    recorded_at: str = ""


def rejection(procedure: Procedure, edits: Edits, error: StrataError) -> Rejection:
    return Rejection(procedure.entry.id, edits.summary, edits.to_dict(), error.code, error.message, procedure.version)


def _rejection_of(record: Record) -> Rejection:
    def text(key: str) -> str:
        return str(record.fields.get(key, ""))

    edits = {}
    with suppress(ValueError, RecursionError):
        edits = json.loads(record.body.strip().removeprefix("```json").removesuffix("```"))
    return Rejection(
        *(next(iter(record.about), ""), text("summary"), edits, text("cause"), text("why"), text("version")),
        *(text("candidate") or None, number_in(text("score")), number_in(text("candidate-score")), record.recorded_at),
    )


def _series(view: View, entry: Entry) -> list[Record]:
    graphs = view.walk([entry], view.predecessors)
    return in_sequence([record for each in graphs for record in view.records(KIND, about=each)])


def rejections_of(view: View, entry: Entry) -> list[Rejection]:
    """Those of the procedure and of every graph that it replaced, oldest first."""
    return [_rejection_of(record) for record in _series(view, entry)]


def remember(draft: Draft, entry: Entry, refused: Rejection) -> bool:
    """Records it, unless just this is on record already."""
    if refused in (known._replace(recorded_at="") for known in rejections_of(draft.view, entry)):
        return False
    kept = ("summary", "cause", "why", "version", "candidate", "score", "candidate_score")
    fields = {key.replace("_", "-"): str(value) for key in kept if (value := getattr(refused, key)) is not None}
    body = f"```json\n{json.dumps(refused.edits, indent=2)}\n```"
    follows = [each.id for each in heads(_series(draft.view, entry))]
    draft.record(KIND, fields, about=[entry.id], follows=follows, body=body)
    return True
