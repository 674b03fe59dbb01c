"""Rejection memory: what was turned down does not come back without newer evidence."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from strata.core.claims import ClaimIndex, exact_form, same_text
from strata.core.model.entry import Record, link_targets
from strata.core.model.errors import StrataError
from strata.core.rules.receipts import probe_hash
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.features.curation.grounding import Prober
from strata.features.curation.operations import Operation, summary
from strata.features.curation.proposals import VERDICT, operation_of, short_id
from strata.features.curation.results import Rejection


def rejections(view: View) -> list[Record]:
    """Oldest first."""
    return [record for record in view.records(VERDICT) if record.fields.get("verdict") == "rejected"]


def binding(view: View) -> list[Record]:
    """Clearing away a stale proposal is no judgement of what it said."""
    return [record for record in rejections(view) if record.fields.get("stale") != "true"]


def rejection_json(record: Record) -> Rejection:
    op = operation_of(record)
    return {
        "id": short_id(record._replace(id=str(record.fields.get("proposal", record.id)))),
        "op": op.get("op"),
        "summary": summary(op),
        "reason": str(record.fields.get("verdict-reason", "")),
        "recorded_at": record.recorded_at,
        "recorded_by": record.recorded_by,
        "path": record.path,
    }


def refuse_rejected(view: View, op: Operation, prober: Prober, transcript: str | None = None) -> None:
    same = [record for record in binding(view) if _is_same(view, op, operation_of(record))]
    if not same or _has_newer_evidence(view, op, same, prober, transcript):
        return
    last = same[-1]
    reason = one_line(str(last.fields.get("verdict-reason", "")), 300).rstrip(".")
    message = f"The same proposal was rejected on {last.recorded_at[:10]}: {reason}."
    raise StrataError("rejected-before", message, "Leave it, or give newer `evidence` or a new probe that passes.")


def _is_same(view: View, op: Operation, earlier: Mapping[str, Any]) -> bool:
    def named(operation: Mapping[str, Any], key: str) -> list[str]:
        return sorted(view.resolve(name) for name in link_targets(_texts(operation.get(key))))

    if op["op"] != earlier.get("op") or any(named(op, key) != named(earlier, key) for key in ("target", "by")):
        return False
    if op["op"] == "bury":
        return str(op.get("as", "disproven")).lower() == str(earlier.get("as", "disproven")).lower()
    now, then = (str(each.get("claim") or each.get("attempted-route") or "") for each in (op, earlier))
    if not now and not then:
        return set(op.get("applies-to", ())) == set(_texts(earlier.get("applies-to")))
    return same_text(now, then) or bool(ClaimIndex([("earlier", then)]).restated(now))


def _has_newer_evidence(view: View, op: Operation, same: list[Record], prober: Prober, transcript: str | None) -> bool:
    tried = {probe_hash(p) for record in same for p in record.fields.get("probes", ()) if isinstance(p, Mapping)}
    for probe in op.get("probes", ()):
        if probe_hash(probe) not in tried and (outcome := prober.outcome_of(probe)) and outcome.matched:
            return True
    if transcript and any(record.fields.get("transcript") == transcript for record in same):
        # The same transcript in other words is not newer.
        return False
    known = {exact_form(text) for record in same for text in _texts(record.fields.get("evidence"))}
    since = same[-1].recorded_at
    for text in op.get("evidence", ()):
        entry, days = view.entry(text), re.findall(r"\b\d{4}-\d\d-\d\d", text)
        older = (entry.recorded_at or "") < since if entry else bool(days) and max(days) < since[:10]
        if exact_form(text) not in known and not older:
            return True
    return False


def _texts(value: object) -> list[str]:
    return [str(item) for item in value] if isinstance(value, list | tuple) else [str(value)] if value else []
