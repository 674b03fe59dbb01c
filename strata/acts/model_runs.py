"""What a command asked of models and what was proposed, kept in the journal so that a run can be audited."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from strata.acts.draft import Draft
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.core.text.secrets import mask
from strata.services.llm.asking import Call

KIND = "account"
# Front matter is limited in size, so a long run continues in further records.
_PER_RECORD = 100


class Attempt(NamedTuple):
    """One operation that a role put forward. `refused` is the error's code if it was turned down."""

    role: str
    op: str
    refused: str | None = None


class Run(NamedTuple):
    """One command. `id` is that of its first record."""

    id: str
    command: str
    recorded_at: str
    calls: tuple[Call, ...]
    operations: tuple[Attempt, ...]


def record_run(
    draft: Draft, command: str, calls: Sequence[Call] = (), operations: Sequence[Attempt] = ()
) -> str | None:
    """Returns the run's ID, or None if there was nothing to record."""
    first = None
    for start in range(0, max(len(calls), len(operations)), _PER_RECORD):
        part = slice(start, start + _PER_RECORD)
        attempts = [{k: one_line(mask(v), 40) for k, v in each._asdict().items() if v} for each in operations[part]]
        fields = {
            "command": command,
            "run": first,
            "calls": [call._replace(model=one_line(call.model, 80)).to_fields() for call in calls[part]] or None,
            "operations": attempts or None,
        }
        record = draft.record(KIND, fields)
        first = first or record.id
    return first


def runs_in(view: View) -> list[Run]:
    """Oldest first."""
    runs: dict[str, Run] = {}
    for record in view.records(KIND):
        name = str(record.fields.get("run") or record.id)
        run = runs.get(name) or Run(name, str(record.fields.get("command", "")), record.recorded_at, (), ())
        calls = map(Call.from_fields, _mappings(record.fields.get("calls")))
        attempts = (
            Attempt(str(each.get("role", "")), str(each.get("op", "")), str(each.get("refused", "")) or None)
            for each in _mappings(record.fields.get("operations"))
        )
        runs[name] = run._replace(calls=(*run.calls, *calls), operations=(*run.operations, *attempts))
    return list(runs.values())


def calls_so_far(view: View) -> int:
    """For `Asker(model, earlier)`."""
    return sum(len(run.calls) for run in runs_in(view))


def _mappings(value: object) -> list[Mapping[str, Any]]:
    return [item for item in value if isinstance(item, Mapping)] if isinstance(value, list | tuple) else []
