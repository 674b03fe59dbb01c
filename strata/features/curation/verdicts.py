"""`inbox accept` and `inbox reject`: a proposal moves from the inbox to the journal, beside its verdict."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from strata.acts.draft import Draft
from strata.acts.given import checked_reason
from strata.core.model.entry import Entry, Record
from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.text.display import command, counted
from strata.features.curation.grounding import Prober, grounded
from strata.features.curation.operations import Operation, carry_out, checked, prove_writable, summary
from strata.features.curation.proposals import (
    VERDICT,
    changed_since,
    operation_fields,
    operation_of,
    put_away,
    require_proposal,
    short_id,
    waiting,
)
from strata.features.curation.results import AcceptDetails, AcceptedProposal, RefusedProposal, RejectDetails, refusal_of
from strata.features.verify.receipts import write_receipt


def chosen(view: View, names: Sequence[str], everything: bool) -> list[Record]:
    """In the inbox's order, whatever the order of the names."""
    if bool(names) == everything:
        raise StrataError("bad-request", "Give either the IDs of proposals or --all.", "`strata inbox` lists them.")
    paths = {require_proposal(view, name).path for name in names}
    return [record for record in waiting(view) if everything or record.path in paths]


def ready(proposals: Sequence[Record], prober: Prober) -> list[tuple[Record, Operation | StrataError, list[str]]]:
    """Each is checked and probed again: its file may have been edited, and the repository may have moved on."""
    found: list[tuple[Record, Operation | StrataError, list[str]]] = []
    for proposal in proposals:
        try:
            op = checked(operation_of(proposal))
            if op["op"] == "skip":
                raise StrataError("unknown-op", "`skip` writes nothing.", "Reject the proposal.")
            found.append((proposal, *grounded(op, prober)))
        except StrataError as error:
            found.append((proposal, error, []))
    return found


def enact(draft: Draft, op: Operation, prober: Prober) -> Entry:
    """Carries the operation out, with a receipt for each probe that the entry takes over from it."""
    entry = carry_out(draft, op)
    for probe in entry.probes if op["op"] != "bury" else ():
        if outcome := prober.outcome_of(probe):
            write_receipt(draft, entry, probe, outcome)
    return entry


def accept(
    draft: Draft,
    proposals: Sequence[tuple[Record, Operation | StrataError, list[str]]],
    prober: Prober,
    *,
    lenient: bool,
) -> None:
    """All or nothing; or with `lenient`, those that cannot be accepted stay where they are, and are reported."""
    fit: list[tuple[Record, Operation]] = []
    refused: list[RefusedProposal] = []
    trial = Draft(draft.snapshot, None)
    for proposal, op, notes in proposals:
        try:
            _try(trial, proposal, op)
        except StrataError as error:
            if not lenient:
                raise error.at(proposal.path) from None
            refused.append({"id": short_id(proposal), **refusal_of(error)})
            trial = Draft(draft.snapshot, None)
            for _, earlier in fit:
                carry_out(trial, earlier)
        else:
            assert not isinstance(op, StrataError)
            fit.append((proposal, op))
            draft.warnings += [f"{short_id(proposal)}: {note}" for note in notes]
    subjects, accepted = [], []
    for proposal, op in fit:
        entry = enact(draft, op, prober)
        subjects.append(draft.subject)
        _close(draft, proposal, {"verdict": "accepted", "op": op["op"]}, [entry.id])
        accepted.append(AcceptedProposal(id=short_id(proposal), entry=entry.id))
    draft.extra |= AcceptDetails(accepted=accepted, refused=refused)
    if len(fit) == 1:
        draft.describe("accept", f"accept {short_id(fit[0][0])}: {subjects[0]}")
    else:
        draft.describe("accept", f"accept {counted(len(fit), 'proposal')}", *subjects)


def _try(trial: Draft, proposal: Record, op: Operation | StrataError) -> None:
    _refuse_edited(trial, proposal)
    if changed := changed_since(trial.view, proposal):
        message = f"The proposal is stale: {', '.join(changed)} changed after it was made."
        rejecting = command("inbox", "reject", short_id(proposal), "--reason", "Stale")
        raise StrataError(
            "stale-proposal", message, f"Clear it with `{rejecting}`, and propose anew if it still holds."
        )
    if isinstance(op, StrataError):
        raise op
    carry_out(trial, op)
    prove_writable(trial)


def _refuse_edited(draft: Draft, proposal: Record) -> None:
    if require_proposal(draft.before, proposal.id) != proposal:
        raise StrataError("changed-meanwhile", "The proposal changed while it was being checked.", "Try again.")


def reject(draft: Draft, names: Sequence[str], everything: bool, reason: str | None) -> None:
    why = checked_reason(reason)
    proposals = chosen(draft.before, names, everything)
    for proposal in proposals:
        op = operation_of(proposal)
        kept = {
            "transcript": proposal.fields.get("transcript"),
            "stale": bool(changed_since(draft.before, proposal)) or None,
        }
        fields = {"verdict": "rejected", "verdict-reason": why, **operation_fields(op), **kept}
        _close(draft, proposal, fields, proposal.about, proposal.body)
        draft.details.append(summary(op))
    draft.extra |= RejectDetails(rejected=[short_id(proposal) for proposal in proposals])
    what = f"proposal {short_id(proposals[0])}" if len(proposals) == 1 else counted(len(proposals), "proposal")
    draft.describe("reject", f"reject {what}", f"reason: {why}")


def _close(draft: Draft, proposal: Record, fields: Mapping[str, Any], about: Sequence[str], body: str = "") -> None:
    draft.record(
        VERDICT, {"proposal": proposal.id, "proposed-by": proposal.recorded_by, **fields}, about=about, body=body
    )
    put_away(draft, proposal)
