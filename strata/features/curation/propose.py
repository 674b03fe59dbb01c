"""`propose`: valid operations go to the inbox, and the rest are refused by name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from strata.acts.draft import Draft
from strata.acts.model_runs import record_run
from strata.core.format.fields import as_text
from strata.core.model.entry import NOTHING, Record
from strata.core.text.display import counted
from strata.features.curation.grounding import Prober
from strata.features.curation.operations import summary
from strata.features.curation.proposals import add_proposal, changed_since, operation_of, proposal_json, waiting
from strata.features.curation.results import Proposal, ProposeDetails
from strata.features.curation.screening import Item, report_on, screened


def propose(draft: Draft, items: Sequence[Item], prober: Prober) -> None:
    """The same list again changes nothing, so a retry is safe."""
    items = screened(draft.snapshot, items, prober)
    new, listed = put_in_inbox(draft, items)
    details = report_on(draft, items, listed)
    draft.extra |= details
    if new or details["refused"] or any(item.op["op"] == "skip" for item in items):
        record_run(draft, "propose", operations=[item.attempt("proposer") for item in items])
    subject = f"propose {counted(len(new), 'operation')}" + tally(details, len(new))
    draft.describe("propose", subject, *(summary(operation_of(record)) for record in new))


def put_in_inbox(
    draft: Draft, items: Sequence[Item], seen: Mapping[str, str] = NOTHING, transcript: str | None = None
) -> tuple[list[Record], list[Proposal]]:
    """Returns the new proposals, and all for the result, which also lists those that were waiting already."""
    earlier = waiting(draft.before)
    fresh = [record for record in earlier if not changed_since(draft.before, record)]
    last = max((_position(record) for record in earlier), default=0)
    new: list[Record] = []
    listed = []
    for item in items:
        if item.stands:
            record = next((each for each in fresh if _gist(operation_of(each)) == _gist(item.op)), None)
            if record is None:
                record = add_proposal(draft, item.op, last + len(new) + 1, seen, transcript)
                new.append(record)
            listed.append(proposal_json(draft.before, record))
    return new, listed


def tally(details: ProposeDetails, new: int) -> str:
    again = len(details["proposals"]) - new
    counts = {"already waiting": again, "refused": len(details["refused"]), "skipped": len(details["skipped"])}
    words = ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)
    return f" ({words})" if words else ""


def _position(record: Record) -> int:
    text = str(record.fields.get("position", ""))
    return int(text) if text.isdecimal() and len(text) < 9 else 0


def _gist(op: Mapping[str, Any]) -> Any:
    return as_text({key: value for key, value in op.items() if key != "source"})
