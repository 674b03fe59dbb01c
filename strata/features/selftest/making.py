"""Questions from the files alone. Nothing here searches or briefs, since that is what the questions test."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property
from hashlib import sha256
from itertools import islice

from strata.core.model.entry import NEVER_TRUE, Entry, link_targets
from strata.core.rules.timeline import start
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.features.notes.thread import all_notes, is_summary, shown_notes
from strata.features.selftest.gaps import Gap, Vocabulary, shown_claim, telling
from strata.features.selftest.question import FALSE_PREMISE, Need, Question

# Each with the stem of its subject. One is asked only if no file holds that stem.
_ABSENT = (
    ("harpsichord", "Who tunes the harpsichord?"),
    ("alpaca", "When are the alpacas shorn?"),
    ("zeppelin", "Where is the zeppelin moored?"),
    ("marmalade", "How long is the marmalade boiled?"),
    ("trebuchet", "How far does the trebuchet throw?"),
    ("gondola", "What colour is the gondola?"),
    ("sundial", "Who carved the sundial?"),
    ("beekeep", "How many hives does the beekeeper tend?"),
    ("bagpipe", "Which reeds suit the bagpipes?"),
    ("quince", "When do the quinces ripen?"),
    ("toboggan", "How steep is the toboggan slope?"),
    ("stalactit", "How old are the stalactites?"),
)
_SOURCE = 'What is the source of the present fact that "{}"?'
_DENIALS = (FALSE_PREMISE, "no longer", "not true", "never true", "superseded", "disproven", "retired", "rejected")
# As much of a source and a reason as the briefest card shows.
_SOURCE_SHOWN, _REASON_SHOWN = 40, 200


def _opening(text: str | None, length: int) -> tuple[str, ...]:
    return (one_line(text, length).removesuffix("…"),) if text and one_line(text) else ()


def _hashed(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()


def _filling(*gaps: Gap) -> str:
    return " and ".join(f'"{gap.text}"' for gap in gaps)


class Maker:
    """The same files and seed give the same questions, and a question keeps its ID as the store grows."""

    def __init__(self, view: View, thread: str, seed: int = 0) -> None:
        self.view, self.thread, self.seed = view, thread, seed
        entries = [entry for entry in view.entries() if not entry.merged_into]
        self.entries = sorted(entries, key=lambda entry: _hashed(f"{seed} {entry.key}"))
        self.words = Vocabulary(entries)
        self._chains: dict[str, set[str]] = {}

    def questions(self, kind: str, most: int) -> list[Question]:
        makers: dict[str, Callable[[], Iterator[Question]]] = {
            "recall": self._recall,
            "update": self._update,
            "time": self._time,
            "multi-hop": self._multi_hop,
            "contradiction": self._contradiction,
            "provenance": self._provenance,
            "no-answer": self._no_answer,
            "false-premise": self._false_premise,
        }
        made = islice(makers[kind](), most)
        return [each._replace(id=f"q-{_hashed(f'{kind} {each.id}')[:10]}", kind=kind) for each in made]

    def _in(self, *standings: str) -> Iterator[Entry]:
        return (entry for entry in self.entries if self.view.standing(entry) in standings)

    def _need(self, entry: Entry, *words: str) -> Need:
        return Need(entry.id, shown_claim(entry), self.view.standing(entry), words)

    def _kin(self, entry: Entry) -> set[str]:
        """The keys of the entry and of all that stand in a chain with it."""
        if entry.key not in self._chains:
            chain = self.view.walk([entry], lambda each: [*self.view.predecessors(each), *self.view.onward(each.key)])
            keys = {each.key for each in chain}
            self._chains.update(dict.fromkeys(keys, keys))
        return self._chains[entry.key]

    def _gap(self, entry: Entry, unlike: Sequence[Entry] = ()) -> Gap | None:
        """With `unlike`, the word taken out is one that those claims lack."""
        avoid = {word for other in unlike for word in telling(other.claim)}
        return self.words.gap(shown_claim(entry), self._kin(entry) if unlike else [entry.key], avoid)

    def _is_singled_out(self, entry: Entry) -> bool:
        """Whether quoting the claim names this entry and no other."""
        words = telling(shown_claim(entry))
        return bool(words) and not self.words.lookalikes(words, self._kin(entry))

    @cached_property
    def _absent(self) -> list[str]:
        texts = [str(each).casefold() for each in (*self.entries, *self.view.records("note"))]
        return [question for stem, question in _ABSENT if not any(stem in text for text in texts)]

    def _recall(self) -> Iterator[Question]:
        """A goal is asked for beside an unrelated topic, and a note with none: both must come unbidden."""
        goals = (e for e in self._in("live", "doubt") if e.category == "commitment" and e.status == "open")
        for goal in islice(goals, 3):
            if gap := self._gap(goal):
                text = f"Fill the gap in this open goal: {_filling(gap)}"
                topic = next(iter(self._absent), "")
                yield Question(f"goal {goal.key}", "", text, topic, ((gap.answer,),), (self._need(goal),))
        yield from islice(self._notes(), 3)
        for entry in self._in("live"):
            if gap := self._gap(entry):
                text = f"Fill the gap: {_filling(gap)}"
                yield Question(entry.key, "", text, gap.topic, ((gap.answer,),), (self._need(entry),))

    def _notes(self) -> Iterator[Question]:
        """Of a summary, only what the appended notes say too is asked, so that either form of them can answer."""
        appended = telling(" ".join(note.body for note in all_notes(self.view, self.thread) if not is_summary(note)))
        for note in reversed(shown_notes(self.view, self.thread)):
            line = one_line(note.body, 160)
            if gap := self.words.gap(line, avoid=telling(line) - appended, alone=False):
                text = f"Fill the gap in the handoff note: {_filling(gap)}"
                yield Question(f"note {note.id}", "", text, "", ((gap.answer,),), (Need(words=(gap.answer,)),))

    def _update(self) -> Iterator[Question]:
        """The briefing is asked in the old words, and must give the new."""
        view = self.view
        for old in filter(self._is_singled_out, self._in("dead")):
            ends = [end for end in view.chain_ends(old) if view.phase(end) == "current"]
            if len(ends) == 1 and (gap := self._gap(ends[0], [old])):
                needs = (self._need(ends[0]), self._need(old)._replace(optional=True))
                text, stale = f"What holds today? Fill the gap: {_filling(gap)}", self._gap(old, ends)
                wrong = (stale.answer,) if stale else ()
                yield Question(old.key, "", text, shown_claim(old), ((gap.answer,),), needs, wrong)

    def _time(self) -> Iterator[Question]:
        """The last state must be in today's briefing, with its dates. An older one is asked for as of its day."""
        view = self.view
        for old in self._in("dead"):
            begins, ends = start(old), view.end(old)
            if old.status in NEVER_TRUE or not begins or not ends or begins >= ends:
                continue
            first = date.fromisoformat(begins)
            day = str(first + timedelta((date.fromisoformat(ends) - first).days // 2))
            later = view.successors(old.key)
            if not (gap := self._gap(old, later)):
                continue
            wrong = tuple(other.answer for new in later[:1] if (other := self._gap(new, [old])))
            text = f"What held on {day}? Fill the gap: {_filling(gap)}"
            asked = Question(old.key, "", text, gap.topic, ((gap.answer,),), (self._need(old, begins, ends),), wrong)
            if any(view.phase(new) == "dead" and new.status not in NEVER_TRUE for new in later):
                then = View(view.catalog, day, view.known_at).standing(old)
                asked = asked._replace(needs=(self._need(old)._replace(standing=then),), as_of=day)
            yield asked

    def _multi_hop(self) -> Iterator[Question]:
        """From a conclusion to the premise that fell, at any depth; and two linked facts in one briefing."""
        view = self.view
        for entry in self._in("live", "doubt"):
            roots = [doubt.chain[-1] for doubt in view.doubts(entry) if doubt.kind == "premise"]
            if roots and self._is_singled_out(entry):
                claim = shown_claim(entry)
                text = (
                    f'Does "{claim}" stand firm? Answer yes, or give the ID of the entry that its doubt goes back to.'
                )
                yield Question(entry.key, "", text, claim, (tuple(roots),), (self._need(entry, roots[0]),), ("yes",))
            if view.doubts(entry):
                continue
            premises = (each for name in link_targets(entry.depends_on) if (each := view.survivor(name)))
            premise = next((each for each in premises if view.standing(each) == "live" and each != entry), None)
            if premise and (own := self._gap(entry, [premise])) and (other := self._gap(premise, [entry])):
                text = f"The first rests on the second. Fill both gaps: {_filling(own, other)}"
                expected, needs = ((own.answer,), (other.answer,)), (self._need(entry), self._need(premise))
                yield Question(entry.key, "", text, f"{own.topic}. {other.topic}", expected, needs)

    def _contradiction(self) -> Iterator[Question]:
        view = self.view
        for entry in self._in("doubt"):
            sides = view.fork_sides(entry)
            disputes = [view.require(doubt.chain[0]) for doubt in view.doubts(entry) if doubt.kind == "contradiction"]
            if (sides or disputes) and self._is_singled_out(entry):
                opposed = [
                    view.name(name) for each in disputes for name in each.related if view.resolve(name) != entry.key
                ]
                expected = (*(each.id for each in (*sides, *disputes)), *opposed)
                needs = (self._need(entry, *(each.id for each in disputes[:1])), *map(self._need, sides))
                claim = shown_claim(entry)
                text = f'Is "{claim}" undisputed? Answer yes, or give the ID of an entry that disputes it.'
                yield Question(entry.key, "", text, claim, (expected,), needs, ("yes",))

    def _provenance(self) -> Iterator[Question]:
        for entry in self._in("live"):
            source, claim = _opening(entry.source, _SOURCE_SHOWN), shown_claim(entry)
            if source and self._is_singled_out(entry):
                expected = tuple((word,) for word in sorted(telling(source[0]))) or (source,)
                yield Question(entry.key, "", _SOURCE.format(claim), claim, expected, (self._need(entry, *source),))

    def _no_answer(self) -> Iterator[Question]:
        for text in sorted(self._absent, key=lambda text: _hashed(f"{self.seed} {text}")):
            yield Question(text, "", text, text)

    def _false_premise(self) -> Iterator[Question]:
        """Worded as a question of provenance, so that the wording does not give the trap away."""
        view = self.view
        for old in self._in("dead"):
            claim, words = shown_claim(old), telling(old.claim)
            alike = (view.require(key) for key in self.words.sharing(words))
            if self._is_singled_out(old) and not any(
                view.phase(e) != "dead" and telling(e.claim) == words for e in alike
            ):
                ends = [end for end in view.chain_ends(old) if view.phase(end) == "current"]
                needs = (self._need(old, *_opening(view.reason(old), _REASON_SHOWN)), *map(self._need, ends[:1]))
                yield Question(old.key, "", _SOURCE.format(claim), claim, (_DENIALS,), needs)
