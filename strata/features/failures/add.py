"""`failure add`: a finished attempt becomes a negative-knowledge entry."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from strata.acts.draft import Draft
from strata.acts.filing import Filing, admit, already_filed, complete_links, filing
from strata.acts.guard import Company
from strata.core.format.document import plain_key
from strata.core.format.json_input import placed
from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.text.display import counted
from strata.features.failures.record import CATEGORY, ROUTE, Failure, claim_of, source_of, validate

# A record that `failure bank --json` printed carries its standing, which is computed and never stored.
_NOT_KEPT = ("standing",)


def filing_of(record: Mapping[str, Any] | Failure) -> Filing:
    fields, given = record if isinstance(record, Failure) else validate(record)
    # By custom, a name that starts with `_` is its writer's own bookkeeping.
    more = {plain_key(name): value for name, value in given.items() if name[:1] != "_" and name not in _NOT_KEPT}
    if plain_key(str(more.pop("category", CATEGORY))) not in (CATEGORY, "neg"):
        raise StrataError("bad-failure", f"A failure record is always {CATEGORY}.", "Leave `category` out.")
    source = more.pop("source", None) or source_of(fields)
    return filing(
        more.pop("claim", None) or claim_of(fields), {**more, **fields, "category": CATEGORY, "source": source}
    )


def file_failure(draft: Draft, record: Mapping[str, Any] | Failure) -> Entry:
    """Files it, or finds that it is filed already. It has no rivals: attempts that differ can both have failed."""
    entry, is_new = _filed(draft, filing_of(record), Company(draft))
    if is_new:
        draft.describe("failure-add", f"file failure {entry.id}", entry.claim, f"source: {entry.source}")
    else:
        draft.describe("failure-add", f"already filed as {entry.id}; nothing changed")
    return entry


def file_failures(draft: Draft, records: Sequence[tuple[str, Mapping[str, Any]]]) -> None:
    """All or nothing. Each record comes with its place, for an error to name."""
    company = Company(draft)
    added = []
    for place, record in records:
        try:
            if len(records) == 1:
                file_failure(draft, record)
                return
            entry, is_new = _filed(draft, filing_of(record), company)
        except StrataError as error:
            raise placed(error, place) from None
        added += [f"{entry.id}: {entry.claim}"] * is_new
    subject = f"file {counted(len(added), 'failure')}" if added else "already filed; nothing changed"
    draft.describe("failure-add", subject, *added[:20])


def _filed(draft: Draft, asked: Filing, company: Company) -> tuple[Entry, bool]:
    existing = already_filed(draft, asked, company)
    if existing:
        draft.shown.append(existing.id)
        return existing, False
    # Every claim opens with the same few words, so the ID is made from what tells the records apart.
    name = asked.id or draft.new_id(CATEGORY, asked.fields.get(ROUTE) or asked.fields["task-id"])
    entry = complete_links(draft, admit(draft, asked._replace(id=name), company))
    company.add(entry)
    draft.shown.append(entry.id)
    return entry, True
