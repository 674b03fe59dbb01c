"""Code's verdict on a list of operations: each is tried on a draft that is then thrown away."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from strata.acts.draft import Draft
from strata.acts.guard import Company
from strata.acts.model_runs import Attempt
from strata.core.model.errors import StrataError
from strata.core.snapshot import Snapshot
from strata.core.text.secrets import mask
from strata.features.curation.grounding import Prober, grounded
from strata.features.curation.operations import Operation, carry_out, checked, name_of, prove_writable
from strata.features.curation.rejections import refuse_rejected
from strata.features.curation.results import Proposal, ProposeDetails


class Item(NamedTuple):
    """One operation, by its place in the list, counted from 1. It is refused, or skipped, or else to be proposed."""

    number: int
    op: Operation
    notes: tuple[str, ...] = ()
    refusal: StrataError | None = None
    skipped: str | None = None
    # From the trial: rivals and duplicates.
    advice: tuple[str, ...] = ()

    @property
    def stands(self) -> bool:
        return self.refusal is None and self.skipped is None

    def attempt(self, role: str) -> Attempt:
        return Attempt(role, self.op["op"], self.refusal.code if self.refusal else None)


def prepared(given: Sequence[Any], prober: Prober, admit: Callable[[Operation], Operation] = dict) -> list[Item]:
    """Checks shapes and runs probes, which must not happen under the store's lock. `admit` adds a role's own rules."""
    items = []
    for number, raw in enumerate(given, 1):
        try:
            op, notes = grounded(admit(checked(raw)), prober)
        except StrataError as error:
            items.append(Item(number, {"op": name_of(raw)}, refusal=error))
        else:
            skipped = op.get("reason", "Nothing to write") if op["op"] == "skip" else None
            items.append(Item(number, op, tuple(notes), skipped=skipped))
    return items


@dataclass
class Screen:
    """Later operations see the earlier ones, so one may rest on another, and two cannot replace the same entry."""

    snapshot: Snapshot
    prober: Prober
    transcript: str | None = None
    _passed: list[Operation] = field(default_factory=list)
    _draft: Draft | None = None

    def judge(self, item: Item) -> Item:
        if not item.stands:
            return item
        if item.op in self._passed:
            return item._replace(skipped="It repeats an earlier operation")
        draft = self._draft = self._draft or self._replayed()
        if self.transcript and item.op["op"] == "file":
            # A curator's claim never equals an entry in every field, since its source names the transcript.
            for twin in Company(draft).restating(item.op.get("claim", "")):
                if draft.view.phase(twin) != "dead":
                    return item._replace(skipped=f"{twin.id} already says so")
        touched, warnings, rivals = draft.touched, len(draft.warnings), len(draft.rivals)
        try:
            refuse_rejected(draft.before, item.op, self.prober, self.transcript)
            entry = carry_out(draft, item.op)
            prove_writable(draft)
        except StrataError as error:
            self._draft = draft if draft.touched == touched else None
            # The acts speak of flags, and an operation has keys of the same names.
            hint = error.hint.replace("with -s", "in `source`").replace("with -c", "in `category`")
            hint = hint.replace("repeat the command with --despite", "name it in `despite`:")
            hint = hint.replace("with --reason", "in `reason`").replace("--body", "`body`")
            return item._replace(refusal=StrataError(error.code, error.message, hint))
        if entry.key not in draft.touched:
            return item._replace(skipped=f"{entry.id} already says so")
        self._passed.append(item.op)
        advice = [f"Possible rival: {draft.view.name(key)} ({about['why']})." for key, about in draft.rivals[rivals:]]
        # A warning's command would name an ID that this trial made up.
        advice += [warning.partition(" To keep one:")[0] for warning in draft.warnings[warnings:]]
        return item._replace(advice=tuple(advice))

    def _replayed(self) -> Draft:
        draft = Draft(self.snapshot, None)
        for op in self._passed:
            carry_out(draft, op)
        return draft


def screened(snapshot: Snapshot, items: Sequence[Item], prober: Prober, transcript: str | None = None) -> list[Item]:
    return list(map(Screen(snapshot, prober, transcript).judge, items))


def report_on(draft: Draft, items: Sequence[Item], proposals: list[Proposal]) -> ProposeDetails:
    """Also adds the notes on the operations that stand to the draft's warnings."""
    for item in items:
        draft.warnings += [f"Operation {item.number}: {note}" for note in (*item.notes, *item.advice) if item.stands]
    return ProposeDetails(
        proposals=proposals,
        refused=[
            {"index": number, "op": op["op"], "code": error.code, "message": mask(error.message), "hint": error.hint}
            for number, op, _, error, *_ in items
            if error
        ],
        skipped=[{"index": item.number, "reason": item.skipped} for item in items if item.skipped],
    )
