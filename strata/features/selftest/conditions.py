"""What the answerer is shown. Each condition differs from the ordinary briefing in one thing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from strata.acts.linking import last_live_status
from strata.core.model.entry import Entry, Record
from strata.core.model.errors import StrataError, nearest
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import one_line
from strata.core.text.tokens import estimate
from strata.features.briefing.cards import FULLEST, card
from strata.features.briefing.compose import compose
from strata.features.briefing.request import Request
from strata.features.notes.thread import all_notes, is_summary
from strata.features.selftest.question import Question
from strata.services.search.recall import hits

CONDITIONS = {
    "headstoned": "the ordinary briefing",
    "none": "no memory",
    "whole": "the whole store",
    "unmarked": "dead facts shown as if live",
    "hidden": "dead facts left out",
    "appended": "every note as it was appended",
    "rewritten": "notes as last rewritten (the ordinary briefing)",
    "no-commitments": "open goals only if they match the topic",
}


class Memory(NamedTuple):
    """`matched` are the IDs that are there because of the topic."""

    text: str
    tokens: int = 0
    matched: tuple[str, ...] = ()


def checked_condition(name: str) -> str:
    if name not in CONDITIONS:
        hint = f"{nearest(name, CONDITIONS)}The conditions are {', '.join(CONDITIONS)}."
        raise StrataError("bad-value", f"{name[:60]!r} is not a condition.", hint)
    return name


class _Altered(View):
    """The store as another kind of memory would have kept it. The same search and composer then brief from it."""

    def __init__(self, real: View, condition: str) -> None:
        super().__init__(real.catalog, real.day, real.known_at)
        self._real, self._condition = real, condition

    def _is_dead(self, name: str) -> bool:
        entry = self._real.entry(name)
        return entry is not None and not entry.merged_into and self._real.phase(entry) == "dead"

    def entry(self, name: str) -> Entry | None:
        entry = self._real.entry(name)
        if entry is None or self._condition not in ("hidden", "unmarked"):
            return entry
        entry = entry._replace(supersedes=tuple(old for old in entry.supersedes if not self._is_dead(old)))
        if not self._is_dead(name):
            return entry
        unburied = entry._replace(status=last_live_status(entry), valid_until=None, superseded_by=(), reason=None)
        return unburied if self._condition == "unmarked" else None

    def records(self, kind: str | None = None, about: Entry | None = None) -> Sequence[Record]:
        found = self._real.records(kind, about)
        return [each for each in found if not (self._condition == "appended" and kind == "note" and is_summary(each))]


class Memories:
    def __init__(self, snapshot: Snapshot, view: View, condition: str, budget: int | None, thread: str) -> None:
        self.snapshot, self.view, self.condition, self.budget, self.thread = snapshot, view, condition, budget, thread
        self._whole: Memory | None = None

    def of(self, question: Question) -> Memory:
        if self.condition == "none":
            return Memory("")
        view = self.snapshot.view(question.as_of, self.view.known_at) if question.as_of else self.view
        if self.condition == "whole":
            if question.as_of:
                return self._everything(view)
            self._whole = self._whole or self._everything(view)
            return self._whole
        # The topic is not echoed: a question that quotes a claim would then be its own evidence.
        request = Request(question.topic, self.budget, thread=self.thread, echo=False)
        if self.condition == "no-commitments":
            request = request._replace(parts=tuple(part for part in request.parts if part != "goals"))
        if self.condition == "hidden" and question.topic:
            found = (view.entry(hit.key) for hit in hits(self.snapshot, view, question.topic, None) if hit.strong)
            request = request._replace(
                told={e.key for e in found if e and not e.merged_into and view.phase(e) == "dead"}
            )
        if self.condition in ("hidden", "unmarked", "appended"):
            view = _Altered(view, self.condition)
        briefing = compose(self.snapshot, view, request)
        facts = briefing.entries
        unbidden = {fact.id for fact in facts if fact.details["section"] in ("core", "goals")}
        unbidden |= {side.id for name in unbidden for side in view.fork_sides(view.require(name))}
        return Memory(briefing.text, briefing.tokens, tuple(fact.id for fact in facts if fact.id not in unbidden))

    def _everything(self, view: View) -> Memory:
        """No search and no budget, so what is missed here is the fault of the question or of its reader."""
        lines = [f"As of {view.day}."]
        lines += [card(view, entry, FULLEST).text for entry in view.entries() if not entry.merged_into]
        notes = all_notes(view, self.thread)
        lines += [f"- handoff note, {note.recorded_at[:10]}: {one_line(note.body)}" for note in notes]
        text = "\n".join(lines) + "\n"
        return Memory(text, estimate(text))
