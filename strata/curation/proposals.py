"""A proposal as a file of the inbox, and when it has gone stale."""

from __future__ import annotations

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from strata.acts.draft import Draft
from strata.curation.operations import Operation, summary
from strata.format.fields import as_text
from strata.model.entry import Entry, Record, key_of, link_targets
from strata.model.errors import StrataError, nearest
from strata.rules.view import View

# The keys of a proposal's or a verdict's file that are not the operation's.
_OWN_KEYS = ("judged", "position", "transcript", "proposal", "proposed-by", "verdict", "verdict-reason", "stale")


def state_of(view: View, entry: Entry) -> str:
    """Changes with what the entry says and with whether it holds, but not with how its file is saved."""
    said = entry._replace(path="", claim_hash=None, history=())._asdict()
    holds = [view.phase(entry) == "dead", sorted(map(key_of, view.successor_ids(entry.key)))]
    return sha256(json.dumps([as_text(said), holds], sort_keys=True).encode()).hexdigest()[:12]


def judged_by(view: View, op: Operation) -> list[Entry]:
    """The entries on whose present state the operation rests."""
    names = [name for key in ("target", "by", "depends-on", "despite") for name in link_targets(op.get(key))]
    return list({entry.key: entry for name in names if (entry := view.entry(name))}.values())


def operation_fields(op: Mapping[str, Any]) -> dict[str, Any]:
    """An operation's keys stand flat in the front matter, where a person can correct them before a verdict."""
    return {key: value for key, value in op.items() if key != "body"}


def operation_of(record: Record) -> dict[str, Any]:
    """As the file has it, which is yet to be checked."""
    op = {key: value for key, value in record.fields.items() if key not in _OWN_KEYS}
    return {**op, "body": record.body.strip()} if record.body.strip() else op


def add_proposal(
    draft: Draft, op: Operation, position: int, seen: Mapping[str, str], transcript: str | None = None
) -> Record:
    """`seen` has the state of entries, by key, as the proposer was shown them, if that was earlier than now."""
    judged = judged_by(draft.before, op)
    states = [{"id": each.id, "state": seen.get(each.key) or state_of(draft.before, each)} for each in judged]
    fields = {**operation_fields(op), "judged": states or None, "position": position, "transcript": transcript}
    return draft.record("proposal", fields, about=[each.id for each in judged], body=op.get("body", ""), folder="inbox")


def waiting(view: View) -> list[Record]:
    """Oldest first, and those proposed together in the order given, since one may rest on another."""
    found = [record for record in view.records("proposal") if record.path.startswith("inbox/")]
    return sorted(found, key=lambda record: (record.recorded_at, str(record.fields.get("position", "")).zfill(9)))


def changed_since(view: View, proposal: Record) -> list[str]:
    """The entries that the proposal judged and that are no longer as they were. With any, it is stale."""
    judged = proposal.fields.get("judged", ())
    pairs = [(str(each.get("id")), each.get("state")) for each in judged if isinstance(each, Mapping)]
    return [name for name, state in pairs if (entry := view.entry(name)) is None or state_of(view, entry) != state]


def short_id(proposal: Record) -> str:
    """The random end of a proposal's name, which is all that a person needs to type."""
    return proposal.id.rpartition("-proposal-")[2]


def require_proposal(view: View, name: str) -> Record:
    proposals = waiting(view)
    key = key_of(name.strip().removeprefix("inbox/").removesuffix(".md"))
    found = [each for each in proposals if key in (key_of(each.id), key_of(short_id(each)))]
    if len(found) == 1:
        return found[0]
    hint = nearest(name, map(short_id, proposals)) + "`strata inbox` lists those that wait."
    raise StrataError("unknown-proposal", f"No proposal {name[:80]!r} is waiting.", hint)


def proposal_json(view: View, proposal: Record) -> dict[str, Any]:
    op = operation_of(proposal)
    changed = changed_since(view, proposal)
    return {
        "id": short_id(proposal),
        "op": op.get("op"),
        "summary": summary(op),
        "operation": {key.replace("-", "_"): as_text(value) for key, value in op.items()},
        "judged": [view.fact(entry).to_dict() for name in proposal.about if (entry := view.entry(name))],
        "stale": bool(changed),
        "changed": changed,
        "recorded_at": proposal.recorded_at,
        "recorded_by": proposal.recorded_by,
        "path": proposal.path,
    }
