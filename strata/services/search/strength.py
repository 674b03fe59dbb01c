"""Which matches a briefing should show. A ranking always has a winner; this decides whether it is on the subject.

A match is strong when it passes two tests. It leads: for some word that it holds, no entry with that word scores
far higher. And it has evidence: the words that it holds outweigh those that it lacks, or are enough by themselves.
"""

from __future__ import annotations

import math

from strata.core.storage.fulltext import lengths
from strata.services.search.keywords import CLAIM, HEAD, SIMILAR, THEME, TOPIC, Matches, Term
from strata.services.search.query import TELLING

# The part of a word's best score that leads, and the part when another word of the query narrows it.
LEAD = 0.55
NARROWED = 0.8
# For a topic that stands alone, a mention in a short body is enough.
ALONE = 0.44
# Evidence counts in words: 1 is an uncommon word that stands in one claim of the store.
ENOUGH = 1.2
SHARE = 1 / 3
# A prompt has many words that are not its subject, so only words that stand near each other count, and none against.
ENOUGH_IN_PROMPT = 0.85
NEAR = 5
# So many words of one clause do not meet in a claim by chance.
SENTENCE = 3
# A body of this many terms holds most words by chance.
LONG_BODY = 256


class Judge:
    """Judges the matches of one query."""

    def __init__(self, matches: Matches, size: int) -> None:
        self._scores, self._terms, self._query = matches.scores, matches.terms, matches.query
        self._size = size
        self._held = [term for term in self._terms.values() if term.places]
        # General words lead only when the query has no others, and stop words never.
        least = min(TELLING, max((term.word.weight for term in self._terms.values()), default=0.0))
        self.subjects = [term for term in self._held if term.word.weight >= least and term.word.weight]
        self._bars = [(term, self._bar(term)) for term in self.subjects]
        self._worth = {name: self._worth_of(term) for name, term in self._terms.items()}
        # A list of nothing but topics asks for each in full, even if some entry has them all.
        self._only_topics = (
            not self._query.prose
            and len(self._held) > 1
            and all(any(place & TOPIC for place in term.places.values()) for term in self._held)
        )
        self._spans: dict[str, set[frozenset[str]]] = {term.word.term: set() for term in self._held}
        for span in self._find_spans():
            for name in span & self._spans.keys():
                self._spans[name].add(span)
        self._verdicts: dict[tuple[tuple[int | None, ...], bool], bool] = {}
        self._quoted = self._find_quoted()

    def strong(self, posting: int) -> bool:
        if posting in self._quoted:
            return True
        score = self._scores[posting]
        for term, bar in self._bars:
            if (place := term.places.get(posting)) and (score >= bar or (self._only_topics and place & TOPIC)):
                break
        else:
            return False
        found, long = tuple([term.places.get(posting) for term in self._held]), lengths(posting)[1] >= LONG_BODY
        case = (found, long)
        if case not in self._verdicts:
            places = {term.word.term: place for term, place in zip(self._held, found, strict=True) if place}
            self._verdicts[case] = self._convinces(places, long)
        return self._verdicts[case]

    def all_strong(self) -> set[int]:
        lowest = 0.0 if self._only_topics else min((bar for _, bar in self._bars), default=math.inf)
        return {each for each, score in self._scores.items() if score >= lowest and self.strong(each)} | self._quoted

    def _bar(self, term: Term) -> float:
        """The score from which an entry leads for this word."""
        top = max(map(self._scores.__getitem__, term.places))
        if self._query.prompt:
            return LEAD * top
        beside = {word.term for clause in self._query.clauses if term.word in clause for word in clause}
        others = [other for other in self._held if other is not term and other.word.term in beside]
        if not others and not self._query.prose:
            # A topic that stands alone is measured by itself, whatever other topics some entry also has.
            return ALONE * min(top, term.worth)
        # In "overdue invoices", the rarer word narrows the commoner: not every invoice is asked for.
        if any(other.holders < term.holders and _together(term, other, CLAIM) for other in others):
            return max(LEAD * top, min(NARROWED * top, 1.3 * term.worth))
        # What the best entry has more is only in its body, which is no reason to hide the word's other claims.
        if not self._query.prose and not any(_together(term, other, HEAD) for other in others):
            return min(LEAD * top, 0.85 * term.worth)
        return LEAD * top

    def _find_quoted(self) -> set[int]:
        """The entries whose claims hold a whole sentence of several. The winner of another must not hide them."""
        quoted: set[int] = set()
        for clause in self._query.clauses if len(self._query.clauses) > 1 else ():
            terms = [self._terms[name] for name in self._terms.keys() & {word.term for word in clause}]
            if len(terms) >= max(SENTENCE, len({word.term for word in clause})) and any(
                term.word.weight >= TELLING for term in terms
            ):
                rarest = min(terms, key=lambda term: len(term.places))
                quoted.update(each for each in rarest.places if all(t.places.get(each, 0) & CLAIM for t in terms))
        return quoted

    def _find_spans(self) -> set[frozenset[str]]:
        """The groups of words that are weighed together."""
        clauses = [[word.term for word in clause] for clause in self._query.clauses]
        if self._query.prompt:
            clauses = [
                clause[at : at + NEAR] for clause in clauses for at, name in enumerate(clause) if name in self._spans
            ]
        elif self._query.prose:
            clauses = [list(self._terms)]
        return {frozenset(self._terms.keys() & clause) for clause in clauses}

    def _worth_of(self, term: Term) -> float:
        # As if among twenty more entries: in a store of three, a word that all three share is still a subject.
        size = self._size + 20
        rarity = math.log(size / max(term.holders, 1)) / math.log(size)
        floor = 0.7 if term.word.name else 0.45
        return term.word.weight * (floor + (1 - floor) * rarity)

    def _convinces(self, places: dict[str, int], long: bool) -> bool:
        evidence = {name: self._worth[name] * _sureness(place, long) for name, place in places.items()}
        for name, place in places.items():
            weight = self._terms[name].word.weight
            # Someone filed the entry under this word, which says more than any count.
            if place & TOPIC and not place & SIMILAR and weight >= TELLING:
                evidence[name] = max(weight, ENOUGH_IN_PROMPT)
        for span in {span for name in places for span in self._spans[name]}:
            held = math.fsum(evidence.get(name, 0.0) for name in span)
            if self._query.prompt:
                if held >= ENOUGH_IN_PROMPT and any(
                    self._terms[name].word.weight >= TELLING for name in span & places.keys()
                ):
                    return True
            elif held >= ENOUGH or held >= SHARE * (held + math.fsum(map(self._cost, span - places.keys()))):
                return True
        return False

    def _cost(self, name: str) -> float:
        """What it counts against an entry that it lacks this word."""
        term = self._terms[name]
        cost = self._worth[name] * (1.0 if term.word.weight >= TELLING else 0.5)
        if term.places:
            # Other entries have it, so the query may well be about two things.
            return cost * (0.5 if self._query.prose else 0.2)
        # A name that the store has never met is the surest sign of another subject.
        return cost * (2.5 if term.word.name else 1.3)


def _together(one: Term, other: Term, where: int) -> bool:
    """Whether some entry holds both words there."""
    shared = one.places.keys() & other.places.keys()
    return any(one.places[posting] & where and other.places[posting] & where for posting in shared)


def _sureness(place: int, long: bool) -> float:
    sure = 1.0 if place & HEAD else (0.8 if place & THEME else 0.5) - (0.2 if long else 0.0)
    return sure * (0.6 if place & SIMILAR else 1.0)
