"""`file --batch`: many entries as one act, all or nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from strata.acts.draft import Draft
from strata.acts.filing import Filing, admit, already_filed, complete_links, filing, has_fields
from strata.acts.guard import Company
from strata.acts.linking import in_cycles
from strata.core.format.dates import second_after
from strata.core.format.document import plain_key
from strata.core.format.json_input import objects_in_text
from strata.core.model.entry import Entry, key_of
from strata.core.model.errors import StrataError
from strata.core.text.display import counted

# Past this many lines, reading every claim of the store once costs less than a search for each line.
_LARGE = 50
_MOST_SECONDS = 30
_ENDING = ("status", "valid-until", "superseded-by", "reason")


@contextmanager
def _placed(place: str) -> Iterator[None]:
    try:
        yield
    except StrataError as error:
        raise StrataError(error.code, f"{place}: {error.message}", f"{error.hint} Nothing was filed.".strip()) from None


def batch_items(text: str, name: str) -> list[tuple[str, Mapping[str, Any]]]:
    try:
        return objects_in_text(text, name)
    except StrataError as error:
        example = 'A line is such as {"claim": "...", "category": "finding", "source": "..."}.'
        raise StrataError(error.code, error.message, f"{error.hint} {example} Nothing was filed.") from None


def filings(items: Iterable[tuple[str, Mapping[str, Any]]], defaults: Mapping[str, Any]) -> list[tuple[str, Filing]]:
    read = []
    for place, item in items:
        with _placed(place):
            if not isinstance(item, Mapping):
                raise StrataError("bad-request", "It is not a mapping.", "Give a list with a dict for each entry.")
            own = {plain_key(key): value for key, value in item.items() if value is not None}
            filled = {key: value for key, value in defaults.items() if plain_key(key) not in own}
            read.append((place, filing(own.get("claim"), {**filled, **item})))
    return read


def file_batch(draft: Draft, lines: Sequence[tuple[str, Filing]]) -> None:
    """A line may link to a later one. Running the same batch again changes nothing."""
    company = Company(draft, whole=len(lines) > _LARGE)
    ended = {key_of(name) for _, asked in lines for name in asked.fields.get("supersedes") or ()}
    made: list[tuple[str, Entry]] = []
    for place, asked in lines:
        with _placed(place):
            entry = already_filed(draft, asked, company) or _ended_by_batch(draft, asked, ended)
            if entry is None:
                entry = admit(draft, _after_its_rivals(draft, asked, company), company)
                company.add(entry)
                made.append((place, entry))
        draft.shown.append(entry.id)
    cyclic = in_cycles(draft.view, [entry for _, entry in made])
    for place, entry in made:
        with _placed(place):
            complete_links(draft, entry, acyclic=entry.key not in cyclic)
    for _, entry in made:
        company.advise(draft.view.require(entry.id), premises=False)
    draft.rivals = list({details["command"]: (key, details) for key, details in draft.rivals}.values())
    if len(draft.warnings) > _LARGE:
        draft.warnings[_LARGE:] = [f"{len(draft.warnings) - _LARGE:,} more duplicates: see `strata consolidate`."]
    known = len(lines) - len(made)
    subject = f"file {counted(len(made), 'entry', 'entries')}" + (f" ({known:,} already filed)" if known else "")
    draft.describe("file", subject, *(f"{entry.id}: {entry.claim}" for _, entry in made))


def _after_its_rivals(draft: Draft, asked: Filing, company: Company) -> Filing:
    """A line that rivals an earlier one is stamped a second later, or nothing would tell which of them is newer."""
    earlier = [rival.recorded_at or "" for rival in company.rivals(asked.claim)]
    latest = max(earlier, default="")
    if "recorded-at" in asked.fields or not draft.now <= latest < second_after(draft.now, _MOST_SECONDS):
        return asked
    return asked._replace(fields={**asked.fields, "recorded-at": second_after(latest)})


def _ended_by_batch(draft: Draft, asked: Filing, ended: set[str]) -> Entry | None:
    """The entry of an earlier run of this batch, which another of its lines then superseded."""
    entry = draft.before.entry(asked.id) if asked.id else None
    own = entry and (entry.key in ended or asked.fields.get("superseded-by"))
    return entry if entry and own and has_fields(draft.before, entry, asked, _ENDING) else None
