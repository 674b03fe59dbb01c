"""The dead claims and failed routes that a prompt repeats.

The matchers are slow to load, so they are asked only if the prompt has a good part of some warning's words.
"""

from __future__ import annotations

from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.english.synonyms import loose_synonyms
from strata.core.text.terms import terms
from strata.core.text.wordlists import STOP
from strata.services.relevance.prompts import Matches
from strata.services.search.query import TELLING, clip, weight_of
from strata.services.search.recall import warnings_among

# Far less than the matchers ask. Only of a short text is one word a good part.
_OF_CLAIM, _OF_ROUTE = 0.4, 0.25
_SHORT = 5
# The best few warnings are read, for each word of the prompt: a short one cannot repeat many.
_PER_WORD = 4
_STOP = frozenset(STOP)


class Warnings:
    def __init__(self, snapshot: Snapshot, view: View, prompt: str, found: Matches) -> None:
        self._snapshot, self._view, self._prompt, self._found = snapshot, view, clip(prompt), found
        near = warnings_among(snapshot, view, list(found.near))
        self._said = _subjects(self._prompt) if near else set()
        self._near = list(filter(None, map(view.entry, near[: _PER_WORD * (len(self._said) + 1)])))

    def _has_part(self, text: str, part: float) -> bool:
        own = _subjects(text)
        if len(own & self._said) < 2 and len(own) > _SHORT:
            return False
        own = {term for term in own if weight_of(term) >= TELLING}
        return len(own & self._said) >= part * len(own)

    def revived(self) -> list[str]:
        """The keys of the dead entries whose claims the prompt states or assumes."""
        if not any(self._has_part(e.claim, _OF_CLAIM) and self._view.phase(e) == "dead" for e in self._near):
            return []
        from strata.features.notes.dead_claims import revived_by

        return revived_by(self._snapshot, self._view, self._prompt)

    def repeated_failures(self) -> list[str]:
        """The keys of those that `review` would stop the prompt for, though search does not find them sure."""
        strong = set(self._found.strong)
        unsure = (e for e in self._near if e.category == "negative-knowledge" and e.key not in strong)
        failures = [e for e in unsure if self._has_part(_route(e), _OF_ROUTE) and self._view.phase(e) == "current"]
        if not failures:
            return []
        from strata.features.failures.plan_matching import repeated_failures

        return repeated_failures(failures, self._prompt, lambda _: strong)


def _route(entry: Entry) -> str:
    route = entry.extra.get("attempted-route")
    return route if isinstance(route, str) and route else entry.claim


def _subjects(text: str) -> set[str]:
    """Figures are left out, since they have many spellings."""
    same = loose_synonyms()
    found = terms(" ".join(word for word in text.split() if word.lower() not in _STOP))
    return {same.get(term, term) for term in found if not term[0].isdigit()}
