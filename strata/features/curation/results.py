"""The dicts that the curation verbs return, or put in `WriteResult.details`. They are the JSON output as well."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypedDict

if TYPE_CHECKING:
    from strata.core.model.errors import StrataError
    from strata.services.llm import Usage


class Proposal(TypedDict):
    """`judged` are the entries that it rests on, and `changed` the IDs of those that have changed since."""

    id: str
    op: str | None
    summary: str
    operation: dict[str, Any]
    judged: list[dict[str, Any]]
    stale: bool
    changed: list[str]
    recorded_at: str
    recorded_by: str | None
    path: str


class Rejection(TypedDict):
    id: str
    op: str | None
    summary: str
    reason: str
    recorded_at: str
    recorded_by: str | None
    path: str


class Inbox(TypedDict, total=False):
    """It has one of the two keys."""

    proposals: list[Proposal]
    rejections: list[Rejection]


class Refusal(TypedDict):
    code: str
    message: str
    hint: str


def refusal_of(error: StrataError) -> Refusal:
    return Refusal(code=error.code, message=error.message, hint=error.hint)


class RefusedOperation(Refusal):
    """`index` is its place in the list, counted from 1."""

    index: int
    op: str


class SkippedOperation(TypedDict):
    index: int
    reason: str


class ProposeDetails(TypedDict):
    proposals: list[Proposal]
    refused: list[RefusedOperation]
    skipped: list[SkippedOperation]


class ProbeResult(TypedDict):
    expected: str
    outcome: str
    observed: str


class RefusedProbe(Refusal):
    expected: str


class CurateDetails(ProposeDetails):
    """`run` is the ID that `audit` takes."""

    evidence: list[str]
    probes: list[ProbeResult]
    usage: Usage
    refused_probes: list[RefusedProbe]
    run: str | None


class AcceptedProposal(TypedDict):
    """`entry` is the ID of the entry that it wrote or buried."""

    id: str
    entry: str


class RefusedProposal(Refusal):
    id: str


class AcceptDetails(TypedDict):
    accepted: list[AcceptedProposal]
    refused: list[RefusedProposal]


class RejectDetails(TypedDict):
    rejected: list[str]


class Prompts(TypedDict):
    role: str
    prompts: list[str]
    warnings: list[str]


class RoleCounts(TypedDict):
    role: str
    operations: int
    refused: int


class CanaryCounts(TypedDict):
    sent: int
    returned: int


class Audit(TypedDict):
    """`failed` names the rules that `reasons` explain. `largest_render` is the largest prompt, in tokens."""

    valid: bool
    reasons: list[str]
    failed: list[str]
    calls: int
    roles: list[RoleCounts]
    largest_render: int
    canaries: CanaryCounts


class AuditedRun(TypedDict):
    """`valid` judges this run alone."""

    id: str
    command: str
    recorded_at: str
    valid: bool


class AuditReport(Audit):
    runs: list[AuditedRun]
