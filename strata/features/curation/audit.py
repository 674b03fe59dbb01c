"""`audit`: whether a run's plumbing worked well enough for its results to mean anything."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from strata.core.model.errors import StrataError, nearest
from strata.core.text.display import one_line
from strata.features.curation.results import Audit, AuditedRun, AuditReport

if TYPE_CHECKING:
    from strata.acts.model_runs import Attempt, Run
    from strata.core.storage.config import Config
    from strata.services.llm import Call


class Limits(NamedTuple):
    min_operations: int = 5
    max_refused: float = 0.25
    max_render: int = 6000
    min_canaries: float = 0.9


DEFAULTS = Limits()


def limits_of(config: Config) -> Limits:
    """From `[audit]` in `strata.toml`."""
    return Limits._make(config.number("audit", key.replace("_", "-"), n) for key, n in DEFAULTS._asdict().items())


def audit(calls: Iterable[Call], operations: Iterable[Attempt] = (), limits: Limits = DEFAULTS) -> Audit:
    """A refused reply counts as a refused operation of its role. So that good replies cannot dilute bad operations,
    they count only for a role that puts no operations forward: there the reply is the operation.
    """
    made, attempts = list(calls), list(operations)
    proposing = {attempt.role for attempt in attempts}
    acts = [(attempt.role, attempt.refused) for attempt in attempts]
    acts += [(call.role, call.refused) for call in made if call.refused or call.role not in proposing]
    totals, refused = Counter(role for role, _ in acts), Counter(role for role, code in acts if code)
    reasons = [
        (
            "refusals",
            f"{one_line(role, 60)}: {refused[role]} of {total} operations refused, over {limits.max_refused:.0%}",
        )
        for role, total in sorted(totals.items())
        if total >= limits.min_operations and refused[role] / total > limits.max_refused
    ]
    largest = max(made, key=lambda call: call.prompt_tokens, default=None)
    if largest and largest.prompt_tokens > limits.max_render:
        size = f"{largest.prompt_tokens:,} tokens, over {limits.max_render:,}"
        reasons.append(("render", f"{one_line(largest.role, 60)}: a prompt of {size}"))
    sent = sum(call.canaries for call in made)
    returned = sum(min(call.canaries_returned, call.canaries) for call in made)
    if sent and returned / sent < limits.min_canaries:
        reasons.append(("canaries", f"{returned} of {sent} canaries came back, under {limits.min_canaries:.0%}"))
    return {
        "valid": not reasons,
        "reasons": [message for _, message in reasons],
        "failed": list(dict.fromkeys(rule for rule, _ in reasons)),
        "calls": len(made),
        "roles": [
            {"role": role, "operations": total, "refused": refused[role]} for role, total in sorted(totals.items())
        ],
        "largest_render": largest.prompt_tokens if largest else 0,
        "canaries": {"sent": sent, "returned": returned},
    }


def audit_runs(runs: Sequence[Run], limits: Limits, names: Sequence[str], since: str | None) -> AuditReport:
    """The runs are judged together: one command seldom has five operations, or a canary."""
    for name in names:
        if not any(run.id.lower() == name.lower() for run in runs):
            hint = f"{nearest(name, [run.id for run in runs])}`strata audit --json` lists the runs."
            raise StrataError("unknown-run", f"There is no run {name[:80]!r}.", hint)
    wanted = {name.lower() for name in names}
    chosen = [run for run in runs if run.recorded_at >= (since or "") and (not wanted or run.id.lower() in wanted)]
    listed = [
        AuditedRun(
            id=run.id,
            command=run.command,
            recorded_at=run.recorded_at,
            valid=audit(run.calls, run.operations, limits)["valid"],
        )
        for run in chosen
    ]
    calls, operations = (c for run in chosen for c in run.calls), (o for run in chosen for o in run.operations)
    return {**audit(calls, operations, limits), "runs": listed}
