"""A proposal as a file of the inbox, and when it has gone stale."""

from __future__ import annotations

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from strata.acts.draft import Draft
from strata.core.format.fields import as_text
from strata.core.model.entry import Entry, Record, key_of, link_targets
from strata.core.model.errors import StrataError, nearest
from strata.core.rules.view import View
from strata.core.storage.files import INBOX_KEEP as _KEEP
from strata.features.curation.operations import Operation, summary
from strata.features.curation.results import Proposal

VERDICT = "inbox-verdict"
_KEEP_TEXT = b"Proposals wait here: see `strata inbox`. This file keeps the folder in Git, so that branches merge.\n"
# The keys of a proposal's or a verdict's file that are not the operation's.
_OWN_KEYS = ("judged", "position", "transcript", "proposal", "proposed-by", "verdict", "verdict-reason", "stale")

# Pending proposals store the hash, so a field that `Entry` gains later must stay out of it.
_HASHED_FIELDS = Entry._fields[: Entry._fields.index("twin") + 1]


def state_of(view: View, entry: Entry) -> str:
    """Changes with what the entry says and with whether it holds, but not with how its file is saved."""
    said = dict(zip(_HASHED_FIELDS, entry._replace(path="", claim_hash=None, history=()), strict=False))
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
    # One that is in the journal now was still waiting at a past moment that does not know of its verdict.
    decided = {key_of(str(each.fields.get("proposal"))) for each in view.records(VERDICT)} if view.known_at else None
    found = [
        record
        for record in view.records("proposal")
        if record.path.startswith("inbox/") or (decided is not None and key_of(record.id) not in decided)
    ]
    return sorted(found, key=lambda record: (record.recorded_at, str(record.fields.get("position", "")).zfill(9)))


def put_away(draft: Draft, proposal: Record) -> None:
    """Moves a decided proposal to the journal, in a way that Git can merge.

    Git takes a removed file for renamed to whichever new file is most like it, and a folder that has lost all its
    files for renamed too. So every branch makes the same exact move, and an emptied inbox keeps one file.
    """
    snapshot, path = draft.snapshot, f"journal/{proposal.path.rpartition('/')[2]}"
    data = snapshot.read(proposal.path)
    if data is not None and snapshot.read(path) is None:
        draft.restore(proposal._replace(path=path), data)
    draft.remove(proposal)
    if waiting(draft.view):
        return
    if (kept := snapshot.read(_KEEP)) is None:
        draft.restore(Record(_KEEP, _KEEP, "placeholder", draft.now), _KEEP_TEXT)
    elif kept == _KEEP_TEXT:
        # The verdict that wrote it may not have been committed.
        draft.include(_KEEP)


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


def proposal_json(view: View, proposal: Record) -> Proposal:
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
