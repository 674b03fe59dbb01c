"""`verify`: run entries' probes, and keep a receipt of each outcome that is new."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from strata.acts.draft import Draft
from strata.core.model.entry import Entry, Record
from strata.core.model.errors import StrataError
from strata.core.rules.receipts import latest_receipts, probe_hash
from strata.core.rules.view import View
from strata.core.text.display import counted, one_line
from strata.features.verify.results import ProbeResult, Verified
from strata.services import probes
from strata.services.probes import ERROR, MATCH, MISMATCH, Outcome


class Observation(NamedTuple):
    id: str
    probe: Mapping[str, Any]
    outcome: Outcome


def write_receipt(
    draft: Draft,
    entry: Entry,
    probe: Mapping[str, Any],
    outcome: Outcome,
    fields: Mapping[str, Any] | None = None,
    *,
    always: bool = False,
) -> Record | None:
    """Adds a receipt, with `fields` besides its own, if the probe ran and its outcome is new (or `always`)."""
    if not outcome.ran:
        return None
    latest = latest_receipts(probe, draft.view.receipts(entry))
    if not always and {each.outcome for each in latest} == {outcome.result}:
        return None
    own = {"probe": probe_hash(probe), "outcome": outcome.result, "observed": one_line(outcome.observed) or None}
    return draft.record(
        "receipt",
        {**own, **(fields or {})},
        about=[entry.id],
        follows=[each.id for each in latest],
        body=f"Expected: {probes.describe(probe)}",
    )


def to_verify(view: View, names: Sequence[str]) -> list[Entry]:
    """The named entries, or every current one of this store that has probes."""
    if not names:
        return [e for e in view.having("probes") if e.probes and view.phase(e) == "current" and not e.mount]
    entries = list({entry.key: entry for entry in map(view.require, names)}.values())
    for entry in entries:
        if entry.mount:
            message = f"{entry.id} belongs to a mounted store, and its probes to that store's repository."
            raise StrataError("read-only-mount", message, "Run the command in that store, with --store.")
        if not entry.probes:
            hint = f'Add one to {entry.path}, such as: probes: [{{file: billing/terms.py, matches: "NET_DAYS = 30"}}]'
            raise StrataError("no-probes", f"{entry.id} has no probes.", hint)
    return entries


def observe_all(entries: Sequence[Entry], root: Path) -> list[Observation]:
    """A probe that several entries share runs once."""
    outcomes: dict[str, Outcome] = {}
    observations = []
    for entry in entries:
        for name, probe in {probe_hash(probe): probe for probe in entry.probes}.items():
            if name not in outcomes:
                outcomes[name] = probes.run(probe, root)
            observations.append(Observation(entry.id, probe, outcomes[name]))
    return observations


def record_all(draft: Draft, observations: Sequence[Observation]) -> None:
    results: list[ProbeResult] = []
    for name, probe, outcome in observations:
        # The entry may have been edited while its probes ran.
        entry = draft.before.entry(name)
        receipt = write_receipt(draft, entry, probe, outcome) if entry else None
        expected = probes.describe(probe)
        if receipt:
            draft.shown.append(name)
            draft.details.append(f"{name}: {outcome.result}: expected {expected}; observed {outcome.observed}")
        results.append(
            {
                "id": name,
                "probe": probe_hash(probe),
                "expected": expected,
                "outcome": outcome.result,
                "observed": outcome.observed,
                "receipt": receipt.id if receipt else None,
            }
        )
    matches, mismatches, errors = (sum(r["outcome"] == kind for r in results) for kind in (MATCH, MISMATCH, ERROR))
    draft.extra |= Verified(results=results, matches=matches, mismatches=mismatches, errors=errors)
    counts = {"matched": matches, "mismatched": mismatches, "could not run": errors}
    tally = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
    subject = f"verify {counted(len(results), 'probe')}: {tally}" if results else "no current entry has probes"
    draft.describe("verify", subject)
    if broken := draft.snapshot.catalog.unreadable():
        draft.warnings.append(f"Not verified: {counted(len(broken), 'unreadable file')}. `strata check` names each.")
