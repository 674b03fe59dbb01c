"""`file`: one new entry."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from strata.acts.draft import Draft
from strata.acts.given import checked_category, checked_claim, converted, existing_links
from strata.acts.guard import Company
from strata.acts.linking import already_superseded, link, refuse_cycle
from strata.acts.open_goals import refuse_ending_goal
from strata.core.format.fields import as_text
from strata.core.model.entry import DEAD_STATUSES, Entry, alternatives, key_of
from strata.core.model.errors import StrataError
from strata.core.rules.timeline import takes_effect
from strata.core.rules.view import View
from strata.core.text.decoding import plain_lines


class Filing(NamedTuple):
    """What is asked for. `fields` are converted front-matter keys."""

    claim: str
    fields: dict[str, Any]
    body: str | None = None
    id: str | None = None
    despite: tuple[str, ...] = ()


def filing(claim: object, given: Mapping[str, Any]) -> Filing:
    """From a claim and raw values: any front-matter key, and `id`, `body` and `despite`."""
    fields = converted(given)
    name, body, despite = fields.pop("id", None), fields.pop("body", None), fields.pop("despite", None) or ()
    fields.pop("claim-hash", None)
    fields.pop("claim", None)
    despite = [despite] if isinstance(despite, str) else despite
    for key, value in (("id", name), ("body", body), *(("despite", each) for each in despite)):
        if value is not None and not isinstance(value, str):
            raise StrataError("bad-value", f"`{key}` must be text.", "Put it in quotes.")
    return Filing(checked_claim(claim), fields, body, name, tuple(despite))


def file_entry(draft: Draft, asked: Filing) -> Entry:
    """Files it, or finds that it is filed already."""
    company = Company(draft)
    if existing := already_filed(draft, asked, company):
        draft.shown.append(existing.id)
        draft.describe("file", f"already filed as {existing.id}; nothing changed")
        return existing
    entry = complete_links(draft, admit(draft, asked, company))
    company.advise(entry, premises=True)
    draft.shown.append(entry.id)
    draft.describe("file", f"file {entry.id}", entry.claim, f"source: {entry.source}")
    return entry


def has_fields(view: View, entry: Entry, asked: Filing, ignored: Sequence[str] = ()) -> bool:
    """Whether everything that was given is just what the entry says."""

    def comparable(key: str, value: Any) -> Any:
        if key in ("depends-on", "related", "supersedes", "superseded-by"):
            return sorted(sorted(map(view.resolve, alternatives(item))) for item in value or ())
        return sorted(map(key_of, value or ())) if key == "topics" else as_text(value or None)

    same_id = asked.id is None or key_of(asked.id.strip()) == entry.key
    same_body = asked.body is None or plain_lines(asked.body).strip() == entry.body.strip()
    given = (key for key in asked.fields if key not in ignored)
    same_keys = all(comparable(key, asked.fields[key]) == comparable(key, entry.field(key)) for key in given)
    return entry.claim == asked.claim and same_id and same_body and same_keys


def already_filed(draft: Draft, asked: Filing, company: Company) -> Entry | None:
    """A retry is safe: the live entry that the same command made before."""
    if asked.fields.get("category"):
        asked.fields["category"] = checked_category(asked.fields["category"], draft.snapshot.config)
    view = draft.view
    named = view.entry(asked.id) if asked.id else None
    for entry in [named] if named else [] if asked.id else company.restating(asked.claim):
        if (view.phase(entry) != "dead" or _is_born_dead(draft, asked)) and has_fields(view, entry, asked):
            return entry
    return None


def _is_born_dead(draft: Draft, asked: Filing) -> bool:
    ended = (asked.fields.get("valid-until") or "9") <= draft.view.day
    return asked.fields.get("status") in DEAD_STATUSES or ended


def admit(draft: Draft, asked: Filing, company: Company) -> Entry:
    """Checks a new entry, holds it against the dead, and adds it. Its links are yet to be completed."""
    fields = {key: value for key, value in asked.fields.items() if value is not None}
    checked_category(fields.get("category"), draft.snapshot.config)
    if not fields.get("source"):
        hint = "Say where it comes from with -s: a person, a document, a commit or a test run."
        raise StrataError("no-source", "The entry has no source.", hint)
    begins = fields.get("valid-from", draft.snapshot.moment.filing_day)
    if fields.get("valid-until", begins) < begins:
        message = f"It would end on {fields['valid-until']}, before it starts on {begins}."
        raise StrataError("bad-period", message, "Give an earlier --valid-from or a later --valid-until.")
    if not _is_born_dead(draft, asked) and (overridden := company.refuse_resurrection(asked.claim, asked.despite)):
        fields["despite"] = overridden
    return draft.record_anchors(draft.create(asked.claim, fields, asked.body or "", asked.id))


def complete_links(draft: Draft, entry: Entry, *, acyclic: bool = False) -> Entry:
    """Refuses a new entry's links to nothing, and writes the other side of its supersessions."""
    view = draft.view
    entry = view.require(entry.id)
    keys = ("depends-on", "related", "supersedes", "superseded-by")
    links = {key: existing_links(view, entry.field(key)) for key in keys if entry.field(key)}
    if entry.merged_into:
        view.require(entry.merged_into)
    if entry.id in links.get("depends-on", ()):
        raise StrataError("own-premise", f"{entry.id} cannot rest on itself.", "Take it out of --depends-on.")
    entry = draft.update(entry, None, links) if links else entry
    pairs = [(view.require(name), entry) for name in entry.supersedes]
    for old, new in (*pairs, *((entry, view.require(name)) for name in entry.superseded_by)):
        earlier = draft.before.entry(old.id)
        if earlier and takes_effect(new) and not earlier.split and draft.before.onward(earlier.key):
            raise already_superseded(draft.before, earlier)
        if earlier and takes_effect(new):
            refuse_ending_goal(earlier)
        if not acyclic:
            refuse_cycle(draft.view, old, new)
        link(draft, old, new, at=new.recorded_at if new.recorded_at != draft.now else None)
    return draft.view.require(entry.id)
