"""Which entries a prompt brings unasked. A strong match gets its text, a weak one a line, and a poor one nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.services.relevance.names import paths_in
from strata.services.search.query import TELLING, parse
from strata.services.search.recall import hits
from strata.services.search.results import Hit

_MOST_HITS, _MOST_WEAK = 5000, 200
_CANDIDATES = 30
_MOST_PATHS = 10
# A short entry that search finds strong gets its text from this fit, or if it holds this share of the prompt.
_SHORT_FIT, _SHORT_SHARE = 0.35, 0.8
# A document holds many words by chance. It gets its text from this fit.
_DOCUMENT_FIT = 0.7
# The better the best document fits, the likelier that the prompt is on the store's subject: one line for each step.
_STEPS = (0.33, 0.36, 0.4, 0.45, 0.5)
# These fits are for this many documents. The best of more fits better by chance, by this power of their number.
_USUAL_DOCUMENTS, _FEWEST_DOCUMENTS, _CHANCE = 50, 20, 0.15
# Some document has any two or three words. By the number of a short prompt's telling words, the fit that each needs.
_SHORT_PROMPT_FIT = (0.5, 0.5, 0.5, 0.4)
_MOST_DOCUMENTS, _MOST_DOCUMENT_TEXTS, _MOST_SHORT_LINES = 5, 2, 3
# Beside the best match, what the least that gets a line must score, and what recent work can add.
_NEAR_BEST, _ACTIVE = 0.28, 0.6


class Matches(NamedTuple):
    """Keys, best first. `closeness` says from 0 to 1 how well entries match, also those that are not worth showing."""

    strong: list[str]
    weak: list[str]
    closeness: dict[str, float]
    # The best that share any word with the prompt.
    near: Sequence[str] = ()


def prompt_hits(snapshot: Snapshot, view: View, prompt: str) -> list[Hit]:
    return hits(snapshot, view, prompt, _MOST_HITS, _MOST_WEAK)


def closeness(found: Sequence[Hit]) -> dict[str, float]:
    """Each hit's part of the best one's fit. Where even the best fits badly, none is close."""
    best = max((hit.fit for hit in found[:_CANDIDATES]), default=0.0)
    return {hit.key: round(hit.fit / max(best, 0.5), 3) for hit in found[:_CANDIDATES]}


def on_subject(snapshot: Snapshot, view: View, text: str) -> set[str]:
    """The keys of the entries that the text's words are enough to bring."""
    return _sure(hits(snapshot, view, text, _CANDIDATES), text)


def _sure(found: Sequence[Hit], text: str) -> set[str]:
    has_words = len(text.split()) > 1 or not text.isascii()
    strong = (hit for hit in found if hit.strong)
    return {hit.key for hit in strong if hit.fit >= _SHORT_FIT or (has_words and hit.share >= _SHORT_SHARE)}


def matches(snapshot: Snapshot, view: View, prompt: str, folder: str, is_wanted: Callable[[str], bool]) -> Matches:
    """By the prompt's words, and by the files that it names from `folder`. `is_wanted` is asked of the best only."""
    found = prompt_hits(snapshot, view, prompt)
    close = closeness(found)
    short = [hit for hit in found if hit.strong and not hit.long]
    sure = _sure(short, prompt)
    lines = [hit.key for hit in short[:_CANDIDATES] if hit.key not in sure and is_wanted(hit.key)][:_MOST_SHORT_LINES]
    chance = (max(_FEWEST_DOCUMENTS, sum(hit.long for hit in found[:_MOST_WEAK])) / _USUAL_DOCUMENTS) ** _CHANCE
    documents = _documents(snapshot, _fitting(found[:_CANDIDATES], prompt, is_wanted), close, chance)
    texts = [hit.key for hit in documents if hit.strong and hit.fit >= _DOCUMENT_FIT * chance][:_MOST_DOCUMENT_TEXTS]
    tied = [
        each for each in _about(snapshot, _named_files(str(snapshot.top), folder, prompt), close) if is_wanted(each[0])
    ]
    strong = [key for key, is_strong in tied if is_strong]
    strong += [hit.key for hit in found if hit.key in sure or hit.key in texts]
    weak = [*(key for key, _ in tied[:_MOST_SHORT_LINES]), *(hit.key for hit in documents), *lines]
    room = max(_MOST_DOCUMENTS - len(set(strong)), 0)
    weak = [key for key in dict.fromkeys(weak) if key not in strong][:room]
    return Matches(list(dict.fromkeys(strong)), weak, close, [hit.key for hit in found[:_MOST_WEAK]])


def _fitting(found: Sequence[Hit], prompt: str, is_wanted: Callable[[str], bool]) -> list[Hit]:
    """The documents that fit well enough for a prompt of this length."""
    documents = [hit for hit in found if hit.long]
    clauses = parse(prompt, lambda _: 1).clauses if documents else []
    telling = len({word.term for clause in clauses for word in clause if word.weight >= TELLING})
    least = _SHORT_PROMPT_FIT[telling] if telling < len(_SHORT_PROMPT_FIT) else 0.0
    return [hit for hit in documents if hit.fit >= least and is_wanted(hit.key)]


def _documents(snapshot: Snapshot, found: Sequence[Hit], close: dict[str, float], chance: float) -> list[Hit]:
    best = max((hit.fit for hit in found), default=0.0)
    lines = sum(best >= step * chance for step in _STEPS)
    if not lines:
        return []
    from strata.services.relevance.lookup import with_ties

    active: dict[str, float] = with_ties(snapshot, lambda ties: ties.fact("activity", {}), exact=False)
    near = [hit for hit in found if close[hit.key] >= _NEAR_BEST * max(close.values())]
    near.sort(key=lambda hit: -hit.fit / best - _ACTIVE * active.get(hit.key, 0))
    return near[:lines]


def _named_files(top: str, folder: str, prompt: str) -> list[str]:
    """Relative to the repository `top`. A path is looked for from `folder` first.

    A word with a dot is a file only if it has a folder or exists: `config.base` is more often an attribute.
    """
    slashed = [word.strip("`'\"().,:;?!") + "/" for word in prompt.split() if "/" in word and "://" not in word]
    start, found = top.replace(os.sep, "/").lstrip("/") + "/", []
    for written in (*paths_in(prompt)[:200], *slashed[:200]):
        path = written.removeprefix("@").lstrip("/").removeprefix(start)
        places = (os.path.normpath(os.path.join(each, path)) for each in (folder, top))
        inside = (each for each in places if each.startswith(os.path.join(top, "")))
        if place := next(filter(os.path.isdir if path.endswith("/") else os.path.lexists, inside), None):
            found.append(os.path.relpath(place, top))
        elif "/" in path and not path.endswith("/"):
            found.append(path)
    return list(dict.fromkeys(found))


def _about(snapshot: Snapshot, paths: Sequence[str], close: dict[str, float]) -> list[tuple[str, bool]]:
    """Each key, and whether its tie is strong."""
    if not paths:
        return []
    from strata.services.relevance.evidence import STRONG
    from strata.services.relevance.lookup import scored

    return [(key, score >= STRONG) for key, score in scored(snapshot, paths[:_MOST_PATHS], close)[:_CANDIDATES]]
