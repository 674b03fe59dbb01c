"""Lists of entries: by filter and by query."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from strata.core.format.document import plain_key
from strata.core.model.entry import STANDINGS, STATUSES, Entry, key_of
from strata.core.model.errors import StrataError, nearest
from strata.core.model.results import Fact
from strata.core.rules.authorship import is_by, is_unreviewed
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.services.search.recall import hits


class Filters(NamedTuple):
    """An entry must meet one value of each filter that is given."""

    category: tuple[str, ...] = ()
    status: tuple[str, ...] = ()
    standing: tuple[str, ...] = ()
    topic: tuple[str, ...] = ()
    core: bool = False
    by: str = ""
    unreviewed: bool = False

    def checked(self, snapshot: Snapshot) -> Filters:
        prefixes = {prefix.lower(): name for name, prefix in snapshot.config.categories.items()}
        values = {}
        for name, choices in (("category", snapshot.config.categories), ("status", STATUSES), ("standing", STANDINGS)):
            words = [plain_key(word) for given in getattr(self, name) for word in given.split(",") if word.strip()]
            values[name] = tuple(
                word if word in choices or name != "category" else prefixes.get(word, word) for word in words
            )
            for word in values[name]:
                if word not in choices:
                    hint = f"{nearest(word, choices)}Choose from {', '.join(choices)}."
                    raise StrataError(f"unknown-{name}", f"{word[:60]!r} is not a {name}.", hint)
        topics = tuple(key_of(word.strip().lstrip("#")) for given in self.topic for word in given.split(","))
        return self._replace(
            category=values["category"], status=values["status"], standing=values["standing"], topic=topics
        )

    def admit(self, view: View, entry: Entry) -> bool:
        return (
            (not self.category or entry.category in self.category)
            and (not self.status or entry.status in self.status)
            and (not self.topic or any(key_of(topic) in self.topic for topic in entry.topics))
            and (not self.core or entry.core)
            and (not self.by or is_by(entry, self.by))
            and (not self.unreviewed or (is_unreviewed(entry) and view.phase(entry) != "dead"))
            and (not self.standing or view.standing(entry) in self.standing)
        )


def _checked_limit(limit: int | None) -> int | None:
    if limit is not None and limit < 0:
        raise StrataError("bad-limit", f"The limit is {limit}.", "Give a number, zero or more.")
    return limit


def listing(snapshot: Snapshot, view: View, filters: Filters, limit: int | None) -> list[Fact]:
    """In order of ID."""
    filters = filters.checked(snapshot)
    admitted = (entry for entry in view.entries() if filters.admit(view, entry))
    return [view.fact(entry) for entry in islice(admitted, _checked_limit(limit))]


def search(snapshot: Snapshot, view: View, query: str, filters: Filters, limit: int | None) -> list[Fact]:
    filters = filters.checked(snapshot)
    found = dict.fromkeys(
        hit.key for hit in hits(snapshot, view, query, None if any(filters) else _checked_limit(limit))
    )
    admitted = (entry for key in found if (entry := view.entry(key)) and filters.admit(view, entry))
    return [view.fact(entry) for entry in islice(admitted, _checked_limit(limit))]
