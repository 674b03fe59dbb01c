"""The entries about some files, for a reader that has a snapshot."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import reduce
from typing import TypeVar

from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.services.relevance.cache_file import CacheError
from strata.services.relevance.evidence import CERTAIN, Scores, combined, evidence, ranked
from strata.services.relevance.ties import Ties
from strata.services.relevance.updating import update

Result = TypeVar("Result")
# Of the entries that nobody tied to the files in so many words.
_MOST_WEAK = 8


def with_ties(snapshot: Snapshot, use: Callable[[Ties], Result], *, exact: bool = True) -> Result:
    """Without `exact`, a cache that looks fresh is not compared with the snapshot entry by entry."""

    def attempt(in_memory: bool) -> Result:
        with closing(Ties(str(snapshot.root), in_memory=in_memory)) as ties:
            if exact or not ties.is_fresh():
                update(ties, snapshot)
            return use(ties)

    try:
        return attempt(in_memory=False)
    except CacheError:
        return attempt(in_memory=True)


def scored(snapshot: Snapshot, paths: Sequence[str], prompted: Mapping[str, float]) -> list[tuple[str, float]]:
    """Keys and scores, best first. `paths` are relative to the repository."""

    def use(ties: Ties) -> list[tuple[str, float]]:
        nothing: Scores = {}
        tied = reduce(combined, (evidence(ties, str(snapshot.top), path) for path in inside), nothing)
        return ranked(ties, tied, prompted)

    parts = ([part for part in path.replace("\\", "/").split("/") if part not in ("", ".")] for path in paths)
    inside = ["/".join(each) for each in parts if each and ".." not in each]
    return with_ties(snapshot, use) if inside else []


def about(snapshot: Snapshot, view: View, paths: Sequence[str], topic: str = "") -> list[str]:
    """Keys, best first. Code and commits are as they are now, so they tie nothing in a view of the past."""
    if view.known_at or view.day != snapshot.moment.today:
        return []
    from strata.services.relevance.prompts import closeness, prompt_hits

    found = scored(snapshot, paths, closeness(prompt_hits(snapshot, view, topic)) if topic.strip() else {})
    return [key for at, (key, score) in enumerate(found) if (score >= CERTAIN or at < _MOST_WEAK) and view.entry(key)]
