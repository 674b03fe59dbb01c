"""A line whose entry the store has already. Its history tells which side changed what, and the store's changes stay."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from strata.acts.draft import Draft
from strata.acts.linking import last_live_status, link
from strata.core.format.fields import KNOWN_KEYS
from strata.core.format.reader import claim_hash, read_entry
from strata.core.model.entry import DEAD_STATUSES, Entry, Event
from strata.core.rules.history import earliest, in_order
from strata.core.rules.timeline import start
from strata.features.exporting.jsonl_lines import is_same, value_of
from strata.features.importing.jsonl.arrivals import Arrival, with_edits

_LIFE = ("status", "valid-until", "reason", "superseded-by", "merged-into", "split")
_INHERITED = ("category", "source", "topics", "core", "applies-to", "depends-on", "related", "confidence")


class Merged(NamedTuple):
    """`outcome` is one of an import's. `kept` names the keys that differ, and stay as the store has them."""

    outcome: str
    kept: list[str]


def is_same_entry(mine: Entry, theirs: Entry) -> bool:
    """Two stores may each have given one ID to a fact of their own."""
    # One of the two may have come in through a tool that changed its claim, or be a file that has no hash.
    births = {(entry.recorded_at, entry.recorded_by, entry.source) for entry in (mine, theirs)}
    return len(births) == 1 or _share_a_wording(mine, theirs)


def _share_a_wording(mine: Entry, theirs: Entry) -> bool:
    def wordings(entry: Entry) -> set[str | None]:
        earlier = (event.was.get("claim") for event in entry.history)
        return {entry.claim_hash, *(claim_hash(claim) for claim in (entry.claim, *earlier) if claim)} - {None}

    return bool(wordings(mine) & wordings(theirs))


def merge(draft: Draft, mine: Entry, line: Arrival, origin: str) -> Merged:
    theirs = line.exported
    assert isinstance(theirs, Entry)
    known, sent = set(map(_identity, mine.history)), set(map(_identity, theirs.history))
    their_acts = in_order([event for event in theirs.history if _identity(event) not in known])
    my_acts = in_order([event for event in mine.history if _identity(event) not in sent])
    base, changed_here = earliest(their_acts), earliest(my_acts)
    differing = [key for key in _keys(mine, theirs) if not is_same(value_of(mine, key), value_of(theirs, key))]
    contested = [key for key in differing if key in base]
    contested = [key for key in contested if key in changed_here or not is_same(mine.field(key), base[key])]
    # Half of a burial, or of a revival, is worse than none of it.
    if set(base) & set(_LIFE) and "status" in differing and "status" not in base:
        contested.append("status")
    if not _share_a_wording(mine, theirs) and line.edits.get("claim") != mine.claim:
        contested.append("claim")
    if contested:
        return Merged("unchanged", list(dict.fromkeys(contested)))
    edits = dict(line.edits)
    if theirs.reworded and "claim" not in base:
        edits.setdefault("claim", theirs.claim)
    # Nothing says on which side these were edited by hand.
    kept = [key for key in differing if key not in (*base, *changed_here, *edits)]
    outcome, held = "unchanged", mine
    if their_acts:
        values = {key: theirs.field(key) or None for key in base if key in differing}
        data = with_edits(mine.path, draft.snapshot.read(mine.path) or b"", values, their_acts)
        outcome, held = "updated", draft.adopt(read_entry(mine.path, data), data, {}, None)
    edits = {key: value for key, value in edits.items() if not is_same(value_of(held, key), value)}
    if "claim" in edits:
        reworded = _reword(draft, held, theirs, edits, origin)
        return Merged(reworded or outcome, [*kept, "claim"] if reworded is None else kept)
    refused = [key for key in edits if not _may_follow(held, theirs, key, my_acts)]
    refused += [key for key in edits if key in _LIFE and key not in refused and set(refused) & set(_LIFE)]
    if taken := {key: value for key, value in edits.items() if key not in refused}:
        draft.update(held, "import", taken)
        outcome = "updated"
    return Merged(outcome, [*kept, *refused])


def _identity(event: Event) -> str:
    return repr((event.at, event.act, event.by, sorted(event.set.items()), event.note))


def _keys(mine: Entry, theirs: Entry) -> list[str]:
    return ["claim", "body", *sorted({*KNOWN_KEYS, *mine.extra, *theirs.extra} - {"history", "claim-hash"})]


def _may_follow(held: Entry, theirs: Entry, key: str, my_acts: Sequence[Event]) -> bool:
    """Whether the store's value is still the exported one, or else the one that an earlier import gave it."""
    if key in ("history", "recorded-at"):
        return False  # What was known when is never rewritten.
    touching = [event for event in my_acts if key in event.was or key in event.set]
    if key in _LIFE and any(event.act != "import" and {*event.set} & {*_LIFE} for event in my_acts):
        return False
    if touching:
        return touching[-1].act == "import" and is_same(held.field(key), touching[-1].set.get(key))
    return is_same(value_of(held, key), value_of(theirs, key))


def _reword(draft: Draft, held: Entry, theirs: Entry, edits: dict[str, Any], origin: str) -> str | None:
    """Supersedes the entry, or its latest wording from an import. None if the store's own acts stand in the way."""
    view, claim = draft.view, edits["claim"]
    chain = list(view.walk([held], lambda entry: view.onward(entry.key)))
    if any(entry.claim == claim for entry in chain):
        return ""
    last = chain[-1]
    is_untouched = theirs.claim_hash == claim_hash(held.claim) or held.claim == theirs.claim
    is_ours = all(entry.id == _successor_id(held, entry.claim) for entry in chain[1:])
    name = _successor_id(held, claim)
    if not (is_untouched and is_ours) or last.status in DEAD_STATUSES or view.phase(last) == "dead":
        return None
    if draft.is_taken(name) or last.reworded or last.twin:
        return None
    fields = {key: last.field(key) or None for key in (*_INHERITED, "valid-until")}
    fields["status"] = "assumed" if last.status == "open" else last_live_status(last)
    fields |= {key: value for key, value in edits.items() if key not in ("claim", "body", "history", "recorded-at")}
    begins = max(edits.get("valid-from") or draft.snapshot.moment.filing_day, start(last) or "")
    fields |= {"valid-from": begins, "supersedes": (last.id,), "origin": origin}
    new = draft.create(claim, fields, edits.get("body", theirs.body) or "", name)
    link(draft, last, new, reason=f"Changed in {origin}")
    draft.shown.append(new.id)
    return "superseded"


def _successor_id(first: Entry, claim: str) -> str:
    """From the wording, so that a dry run names the ID that the real one gives, and a later run knows it."""
    stem = "-".join("".join(each if each.isalnum() else " " for each in first.id).split())
    return f"{stem.encode()[:120].decode('utf-8', 'ignore') or 'ID'}-{claim_hash(claim)[:4]}"
