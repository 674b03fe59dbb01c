"""A set of claims that can be asked what repeats or rivals a claim, at a cost that does not grow with the set."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from strata.core.claims import rivalry
from strata.core.claims.asides import statement
from strata.core.claims.exact import exact_form
from strata.core.claims.literals import verbatim_slots, with_code_as_names
from strata.core.claims.parsing import Reading, read
from strata.core.claims.sameness import denies, says_the_same
from strata.core.claims.slots import Slot, slots
from strata.core.claims.thesaurus import INCIDENTAL

# Only the latest claims of a crowded bucket are compared. This is what keeps every question constant in time.
_SAME_TERMS = 32
_SAME_FRAME = 8
_SAME_WORD = 12
_EXCERPT = 600
_DENIED = "one denies what the other states"


class Rival(NamedTuple):
    key: str
    score: float
    why: str


class Mention(NamedTuple):
    """`line` counts from 1, and `text` is the sentence."""

    key: str
    line: int
    text: str


class Pair(NamedTuple):
    """`kind` is `duplicate` or `rival`; `a` was added before `b`."""

    kind: str
    a: str
    b: str
    score: float
    why: str


class _Match(NamedTuple):
    score: float
    number: int
    why: str
    denial: bool


def _gist(slot: Slot) -> frozenset[str]:
    """Figures are also found by word, so only the other values need their looser wordings under one key."""
    return slot.frame if slot.sort[0] == "#" else slot.frame - INCIDENTAL or slot.frame


def _slots(reading: Reading) -> list[Slot]:
    return slots(reading) + verbatim_slots(reading)


class _Values:
    """Slots by their frame, and typed ones also by each word of the frame."""

    def __init__(self) -> None:
        self.size = 0
        self._by_frame: dict[frozenset[str], list[tuple[int, Slot]]] = {}
        self._by_word: dict[tuple[str, str], list[tuple[int, Slot]]] = {}

    def add(self, found: list[Slot]) -> None:
        for slot in found:
            item = (self.size, slot)
            self._by_frame.setdefault(_gist(slot), []).append(item)
            if rivalry.is_typed(slot):
                for term in slot.frame:
                    self._by_word.setdefault((slot.sort, term), []).append(item)
        self.size += 1

    def near(self, slot: Slot) -> Iterator[tuple[int, Slot]]:
        yield from self._by_frame.get(_gist(slot), ())[-_SAME_FRAME:]
        if not rivalry.is_typed(slot):
            return
        core = slot.frame - INCIDENTAL
        lists = [found for term in sorted(core or slot.frame) if (found := self._by_word.get((slot.sort, term)))]
        for found in sorted(lists, key=len)[:2]:
            for item in found[-_SAME_WORD:]:
                frame = item[1].frame
                if frame != slot.frame and (core <= frame or frame - slot.frame <= INCIDENTAL):
                    yield item


class ClaimIndex:
    """Claims by key. Add them oldest first: where a fact changed many times, each is paired with the one before."""

    def __init__(self, items: Iterable[tuple[str, str]] = ()) -> None:
        self._keys: list[str] = []
        self._readings: list[Reading] = []
        self._statements: list[Reading] = []
        self._forms: list[str] = []
        self._by_form: dict[str, list[int]] = {}
        # One claim stands for all its exact copies here.
        self._by_terms: dict[frozenset[str], list[int]] = {}
        self._values = _Values()
        self._last: tuple[Reading, list[Slot]] | None = None
        for key, claim in items:
            self.add(key, claim)

    def __len__(self) -> int:
        return len(self._keys)

    def add(self, key: str, claim: str) -> None:
        reading, form, number = read(claim), exact_form(claim), len(self._keys)
        self._keys.append(key)
        self._readings.append(reading)
        self._statements.append(with_code_as_names(statement(reading)))
        self._forms.append(form)
        if reading.terms and form not in self._by_form:
            self._by_terms.setdefault(reading.terms, []).append(number)
        self._by_form.setdefault(form, []).append(number)

    def restated(self, claim: str) -> list[str]:
        """The keys of the claims that say the same, in the order they were added."""
        reading = read(claim)
        alike = self._by_terms.get(reading.terms, ())[-_SAME_TERMS:]
        forms = {exact_form(claim), *(self._forms[n] for n in alike if says_the_same(reading, self._readings[n]))}
        return [self._keys[n] for n in sorted(n for form in forms for n in self._by_form.get(form, ()))]

    def rivals(self, claim: str) -> list[Rival]:
        """The claims that give the same thing another value, or deny this one: the surest first, then the latest."""
        reading = read(claim)
        stated = with_code_as_names(statement(reading))
        for known in self._statements[self._values.size :]:
            self._values.add(self._last[1] if self._last and self._last[0] is known else _slots(known))
        # A batch adds the claim that it has just asked about.
        self._last = (stated, _slots(stated))
        found = self._matches(reading, stated, self._last[1], self._values, len(self))
        return [Rival(self._keys[match.number], match.score, match.why) for match in found]

    def pairs(self) -> Iterator[Pair]:
        """Each copy with the first of its kind, and each claim with the latest earlier one that it rivals."""
        values, keys = _Values(), self._keys
        firsts: dict[frozenset[str], list[int]] = {}
        latest: dict[int, int] = {}
        for number, reading in enumerate(self._readings):
            first = self._by_form[self._forms[number]][0]
            alike = firsts.setdefault(reading.terms, []) if reading.terms else []
            if first != number:
                yield Pair("duplicate", keys[first], keys[number], 1.0, "the same text")
            else:
                first = next((n for n in alike[-_SAME_TERMS:] if says_the_same(reading, self._readings[n])), number)
                if first != number:
                    yield Pair("duplicate", keys[first], keys[number], 0.9, "the same claim in other words")
                else:
                    alike.append(number)
            own = _slots(self._statements[number])
            matches = self._matches(reading, self._statements[number], own, values, number)
            # A copy has the rivals of its first, unless the value went away and has now come back.
            matches = [match for match in matches if match.number > latest.get(first, -1)]
            latest[first] = number
            for denial in (False, True):
                if match := max((m for m in matches if m.denial == denial), key=lambda m: m.number, default=None):
                    yield Pair("rival", keys[match.number], keys[number], match.score, match.why)
            values.add(own)

    def _matches(
        self, reading: Reading, stated: Reading, own: list[Slot], values: _Values, before: int
    ) -> list[_Match]:
        best: dict[int, _Match] = {}
        for number in self._by_terms.get(reading.terms, ())[-_SAME_TERMS:]:
            if number < before and denies(reading, self._readings[number]):
                best[number] = _Match(rivalry.DENIAL_SCORE, number, _DENIED, True)
        for slot in own:
            for number, theirs in values.near(slot):
                other = self._statements[number]
                if number not in best and (score := rivalry.score(other, theirs, stated, slot)):
                    best[number] = _Match(score, number, rivalry.why(other, theirs, stated, slot), False)
        return sorted(best.values(), key=lambda match: (-match.score, -match.number))

    def mentions(self, text: str) -> list[Mention]:
        """The sentences of a text that state or assume a claim, in the order of their lines."""
        from strata.core.claims.mentions import Finder
        from strata.core.claims.passages import has_sentences, passages

        firsts = {numbers[0]: self._readings[numbers[0]] for numbers in self._by_form.values()}
        long = {number: reading for number, reading in firsts.items() if has_sentences(reading.text)}
        found: dict[tuple[int, int], str] = {}
        for claims, whole in ((firsts, False), (long, True)):
            finder = Finder(claims)
            for passage in passages(text, whole=whole) if claims else ():
                hits = dict.fromkeys(self._by_form.get(exact_form(passage.text), ())[:1], 0) | finder.hits(passage.text)
                for first, at in hits.items():
                    for number in self._by_form[self._forms[first]]:
                        found.setdefault((passage.line(at), number), _excerpt(passage.text, at))
        return [Mention(self._keys[number], line, found[line, number]) for line, number in sorted(found)]


def _excerpt(sentence: str, at: int) -> str:
    start = max(0, at - _EXCERPT // 4) if len(sentence) > _EXCERPT else 0
    return " ".join(sentence[start : start + _EXCERPT].split())
