"""Find the recorded failures and dead claims that a plan or a prompt would repeat."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from strata.core.claims import ClaimIndex
from strata.core.claims.passages import passages
from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.text import markdown
from strata.core.text.display import one_line
from strata.core.text.terms import stem
from strata.features.failures.bank import live_failures
from strata.features.failures.record import CATEGORY, OBSERVATION, RULED_OUT, fields_of, routes_of, text_of
from strata.features.failures.route_words import Word, offered, sought, words

Similarity = Callable[[str, str], float]
# The keys of the entries that search finds to be on a text's subject.
Search = Callable[[str], Collection[str]]

THRESHOLD = 0.47
# From here a sentence that search finds on the subject is a repeat if it also has the route's verb, code or cause.
# The subject alone is not enough: "add a logo to the invoice PDF" does not repeat "cache the invoice PDF".
_NEAR = 0.32
_CODE = re.compile(r"`([^`]+)`|\b([A-Z]{2,}(?: [A-Z]{2,})+)\b")
# A model may complete a likeness that the words have begun. Alone it would flag every plan of the same field.
_BEGUN = 0.15
# A dead claim that nothing replaced is a fact, not a route: more of it must come back.
_HEADSTONE = 0.7
# Where several records answer one sentence, those far behind the best only share its field.
_NEAR_BEST = 0.8
_SURE = 0.65
# What a word counts for when it stands one, two or three sentences away, or in a heading above.
_NEARBY, _HEADING = (0.7, 0.5, 0.3), 0.7
# Past this weight a route is mostly detail, and only part of that is asked for.
_GIST, _DETAIL = 4.0, 0.5
_OUTCOME = re.compile(r": | [—–] | -- | because ")
# What stands before a colon may be a mere label, so it must weigh this much to count as the route.
_HEAD = 3.5


class Bearing(NamedTuple):
    """`kind` is `failure`, `headstone`, or `related` for a failure that only shares the subject.

    `line` and `passage` are the sentence that comes closest.
    """

    entry: Entry
    kind: str
    line: int
    passage: str
    score: float


class _Sentence(NamedTuple):
    line: int
    text: str
    headings: tuple[int, ...]


class _Route(NamedTuple):
    """`telling` are the places of the words that set a dead claim apart from what replaced it."""

    entry: Entry
    kind: str
    text: str
    words: list[Word]
    telling: tuple[int, ...] = ()


def repeated_failures(failures: Sequence[Entry], prose: str, search: Search) -> list[str]:
    """The keys of those among a few failures that `bearings` would stop the text for."""
    found = _retraced(_failed_routes(failures), list(_sentences(prose)), None, search)
    return list(dict.fromkeys(each.entry.key for each in found if each.kind == "failure"))


def bearings(
    view: View, prose: str, similarity: Similarity | None = None, search: Search | None = None
) -> list[Bearing]:
    """In the order of the plan's lines."""
    dead = _headstones(view)
    routes = _failed_routes(live_failures(view)) + [route for entry in dead if (route := _dead_route(view, entry))]
    every = (*_restated(dead, prose), *_retraced(routes, list(_sentences(prose)), similarity, search))
    best: dict[str, Bearing] = {}
    for found in sorted(every, key=lambda found: (found.kind == "related", -found.score)):
        best.setdefault(found.entry.key, found)
    graves = any(found.kind == "headstone" for found in best.values())
    live = ClaimIndex((e.key, e.claim) for e in (view.entries() if graves else ()) if view.phase(e) != "dead")
    kept = [found for found in best.values() if found.kind != "headstone" or not live.restated(found.entry.claim)]
    return sorted(kept, key=lambda found: (found.line, -found.score, found.entry.key))


def _failed_routes(failures: Sequence[Entry]) -> list[_Route]:
    return [_Route(entry, "failure", route, words(route)) for entry in failures for route in _wordings(entry)]


def _wordings(entry: Entry) -> list[str]:
    """A claim that Strata made only repeats the route. One that a person wrote may put it better."""
    routes = routes_of(fields_of(entry))
    made = any(route[:20].rstrip(".") in entry.claim for route in routes)
    # A route is often followed by what came of it, which a plan that repeats it cannot know.
    heads = [head for route in routes if (head := _OUTCOME.split(route)[0]) != route and _weight(head) >= _HEAD]
    return [*routes, *heads] if made else [*routes, *heads, entry.claim]


def _weight(text: str) -> float:
    return sum(word.weight for word in words(text))


def _headstones(view: View) -> list[Entry]:
    """A buried failure warns of nothing: its route is open again. Nor does a closed question."""
    return [
        entry
        for entry in view.entries()
        if view.phase(entry) == "dead" and not entry.merged_into and entry.category not in (CATEGORY, "question")
    ]


def _dead_route(view: View, entry: Entry) -> _Route | None:
    """A plan that follows the replacement shares most words with the dead claim, and must not be stopped for that."""
    own = words(entry.claim)
    current = {word.term for end in view.live_ends(entry) for word in words(end.claim)}
    apart = [at for at, word in enumerate(own) if word.weight and word.term not in current]
    figures = [at for at in apart if own[at].term[0].isdigit()]
    if not current:
        return _Route(entry, "headstone", entry.claim, own, tuple(figures))
    return _Route(entry, "headstone", entry.claim, own, tuple(figures or apart)) if apart else None


def _restated(dead: Sequence[Entry], prose: str) -> Iterator[Bearing]:
    by_key = {entry.key: entry for entry in dead}
    for mention in ClaimIndex((entry.key, entry.claim) for entry in dead).mentions(prose):
        yield Bearing(by_key[mention.key], "headstone", mention.line, one_line(mention.text, 400), 1.0)


def _sentences(prose: str) -> Iterator[_Sentence]:
    lines = prose.split("\n")
    above: dict[int, int] = {}
    for number, passage in enumerate(passages(prose)):
        line = passage.line(0)
        if heading := markdown.heading(lines[line - 1]):
            above = {level: at for level, at in above.items() if level < heading[0]} | {heading[0]: number}
        yield _Sentence(line, passage.text, tuple(above.values()))


def _retraced(
    routes: Sequence[_Route], sentences: Sequence[_Sentence], similarity: Similarity | None, search: Search | None
) -> Iterator[Bearing]:
    keys = [offered(words(sentence.text)) for sentence in sentences]
    present = set().union(*keys)
    seekers: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
    for number, route in enumerate(routes):
        for key, at, sureness in sought(route.words):
            if key in present:
                seekers[key].append((number, at, sureness))
    # For each sentence: route, then the place of a word in it, then how surely the sentence has that word.
    met: list[dict[int, dict[int, float]]] = [defaultdict(dict) for _ in sentences]
    for own, found in zip(keys, met, strict=True):
        for number, at, sureness in (seeker for key in own for seeker in seekers.get(key, ())):
            found[number][at] = max(sureness, found[number].get(at, 0.0))
    weights = _weights(routes)
    # A deep record puts its rounds' routes in few words, and would outscore every one of them.
    single = {n for n, route in enumerate(routes) if route.kind == "failure" and RULED_OUT not in route.entry.extra}
    for place, sentence in enumerate(sentences):
        around = [(met[at], _HEADING) for at in sentence.headings]
        around += [
            (met[at], share)
            for distance, share in enumerate(_NEARBY, 1)
            for at in (place - distance, place + distance)
            if 0 <= at < len(sentences)
        ]
        scores = {
            number: _score(routes[number], weights[number], own, [(each.get(number, {}), n) for each, n in around])
            for number, own in met[place].items()
        }
        best = max((score for number, score in scores.items() if number in single), default=0.0)
        bar = {"failure": max(THRESHOLD, min(_SURE, best * _NEAR_BEST)), "headstone": _HEADSTONE}
        is_open = any(0 < score < THRESHOLD for score in scores.values())
        on_subject = search(sentence.text) if search and is_open else ()
        for number, score in scores.items():
            route, kind = routes[number], routes[number].kind
            if kind == "failure" and route.entry.key in on_subject and 0 < score < THRESHOLD:
                if score >= _NEAR and _has_method(route, met[place][number], keys[place]):
                    score = THRESHOLD
                elif best < THRESHOLD:
                    yield Bearing(route.entry, "related", sentence.line, one_line(sentence.text, 400), round(score, 2))
            if similarity and route.kind == "failure" and _BEGUN <= score < THRESHOLD:
                score = (score + similarity(route.text, sentence.text)) / 2
            if score >= bar[route.kind]:
                yield Bearing(route.entry, route.kind, sentence.line, one_line(sentence.text, 400), round(score, 2))


def _has_method(route: _Route, met: Mapping[int, float], said: Collection[str]) -> bool:
    """Whether a sentence has the verb with which the route opens, two words of its code, or a word of its cause."""
    if met.get(next((at for at, word in enumerate(route.words) if word.weight), -1)) == 1:
        return True
    for span in _CODE.finditer(route.text):
        code = words(span[1] or span[2])
        if len({word.term for word in code if word.weight and f"={word.term}" in said}) > 1 or any(
            f"={stem(one.text + other.text)}" in said for one, other in pairwise(code)
        ):
            return True
    fields, known = fields_of(route.entry), {word.term for word in route.words}
    cause = (word for key in ("rationale", OBSERVATION) for word in words(text_of(fields, key)))
    return any(word.weight > 0.5 and word.term not in known and f"={word.term}" in said for word in cause)


def _weights(routes: Sequence[_Route]) -> list[list[float]]:
    """A word that many records share names their field, not a route. A word that a route repeats counts once."""
    held = {(route.entry.key, word.term) for route in routes if route.kind == "failure" for word in route.words}
    spread = Counter(term for _, term in held)
    weights = []
    for route in routes:
        firsts: dict[str, int] = {}
        for at, word in enumerate(route.words):
            if word.weight > (route.words[firsts[word.term]].weight if word.term in firsts else 0):
                firsts[word.term] = at
        weights.append(
            [
                # What a route did without, a plan that repeats it will often not mention at all.
                word.weight * (0.5 if word.denied else 1) * max(0.5, 1 - math.log(spread[word.term] or 1) / 10)
                if firsts.get(word.term) == at
                else 0.0
                for at, word in enumerate(route.words)
            ]
        )
    return weights


def _score(
    route: _Route, weights: Sequence[float], own: dict[int, float], around: Sequence[tuple[dict[int, float], float]]
) -> float:
    """The share of the route that a sentence retraces. Its surroundings can add as much again as it has itself."""
    whole = sum(weights)
    # Initials and roots also meet by chance, so they count only beside words that are plainly the same.
    plain = sum(weights[at] for at, sureness in own.items() if sureness == 1)
    here = min(plain * 3, sum(weights[at] * sureness for at, sureness in own.items()))
    telling = sum(route.words[at].weight for at in route.telling)
    if not here or sum(route.words[at].weight for at in route.telling if own.get(at, 0) > 0.8) < telling * 0.5:
        return 0.0
    if sum(weights[at] > 0 for at in own) < 2 and here < whole * 0.7:
        return 0.0
    nearby: dict[int, float] = {}
    for found, share in around if route.kind == "failure" else ():
        for at, sureness in found.items():
            if at not in own:
                nearby[at] = max(nearby.get(at, 0.0), sureness * share)
    added = min(here, sum(weights[at] * sureness for at, sureness in nearby.items()))
    return min(1.0, (here + added) / min(whole, _GIST + (whole - _GIST) * _DETAIL))
