"""`review`: a plan passes once it has taken a stance on each failure and headstone that bears on it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

from strata.acts.draft import Draft
from strata.acts.guard import epitaph
from strata.core.format.writer import inline
from strata.core.model.errors import nearest
from strata.core.rules.receipts import heads
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import counted, one_line
from strata.core.text.secrets import mask
from strata.features.failures.bank import lesson_lines, live_failures
from strata.features.failures.plan_matching import Bearing, bearings
from strata.features.failures.plans import Plan, Stance
from strata.features.failures.record import fields_of, is_deep
from strata.services.relevance.prompts import on_subject
from strata.services.search.recall import semantic_of

KIND = "review"
_MOST_RELATED = 5


class Verdict(NamedTuple):
    """`lack` says what is wrong with the stance, and is empty if it will do."""

    bearing: Bearing
    stance: Stance | None
    lack: str


class Review(NamedTuple):
    verdicts: list[Verdict]
    # Every sound stance, by the ID of its entry, also on entries that the gate did not ask about.
    stances: dict[str, Stance]
    warnings: list[str]
    # Failures on the same subject, which need no stance.
    related: list[Bearing]


def judge(snapshot: Snapshot, view: View, plan: Plan, name: str) -> Review:
    taken: dict[str, list[Stance]] = {}
    semantic = semantic_of(snapshot)
    search = partial(on_subject, snapshot, view)
    every = bearings(view, plan.prose, semantic.similarity if semantic else None, search)
    found = [each for each in every if each.kind != "related"]
    related = sorted((each for each in every if each.kind == "related"), key=lambda each: -each.score)[:_MOST_RELATED]
    warnings = list(snapshot.notices)
    for stance in plan.stances:
        if entry := view.survivor(stance.name):
            taken.setdefault(entry.id, []).append(stance)
        else:
            guess = nearest(stance.name, [each.entry.id for each in found]).strip()
            warnings.append(f"{name}:{stance.line}: there is no entry {one_line(stance.name, 120)!r}. {guess}".strip())
    covering = {
        view.resolve(part): deep.id
        for deep in live_failures(view)
        if deep.id in taken and is_deep(fields_of(deep))
        for part in deep.depends_on
    }
    verdicts = []
    for each in found:
        stances = taken.get(each.entry.id) or taken.get(covering.get(each.entry.key, ""), [])
        lack = _lack(stances)
        verdicts.append(Verdict(each, None if lack else stances[0], lack))
    if broken := view.catalog.unreadable():
        warnings.append(f"Not held against the plan: {counted(len(broken), 'unreadable file')}. See `strata check`.")
    sound = {key: stances[0] for key, stances in taken.items() if not _lack(stances)}
    return Review(verdicts, sound, warnings, [each for each in related if each.entry.id not in sound])


def _lack(stances: Sequence[Stance]) -> str:
    if not stances:
        return "no stance"
    if len({each.stance for each in stances}) > 1:
        return "both adopted and rejected"
    return "" if stances[0].why else f"no reason under `{stances[0].stance}`"


def result(view: View, review: Review, name: str) -> dict[str, Any]:
    entries = [
        view.fact(
            found.entry,
            kind=found.kind,
            line=found.line,
            passage=mask(found.passage),
            score=found.score,
            stance=stance.stance if stance else None,
            why=stance.why if stance else None,
        ).to_dict()
        for found, stance, _ in review.verdicts
    ]
    missing = [each.bearing.entry.id for each in review.verdicts if each.lack]
    lines = (*_related_lines(review.related, one_line(name)), *_lines(view, review, missing, one_line(name)))
    return {
        "passed": not missing,
        "entries": entries,
        "missing": missing,
        "related": [each.entry.id for each in review.related],
        "text": "\n".join(lines),
        "warnings": review.warnings,
    }


def _related_lines(related: Sequence[Bearing], name: str) -> Iterator[str]:
    for found in related:
        yield f"{name}:{found.line}: {one_line(found.entry.id)} [failure] on the same subject, and needs no stance"
        yield from (f"  {line}" for line in lesson_lines(found.entry, fields_of(found.entry)))


def _lines(view: View, review: Review, missing: Sequence[str], name: str) -> Iterator[str]:
    verdicts = review.verdicts
    for found, stance, lack in verdicts:
        entry = found.entry
        label = "DEAD" if found.kind == "headstone" else "IN DOUBT, failure" if view.doubts(entry) else "failure"
        if stance:
            yield f"{name}:{found.line}: {one_line(entry.id)} [{label}] {stance.stance}: {one_line(stance.why, 300)}"
            continue
        yield f"{name}:{found.line}: {one_line(entry.id)} [{label}] {lack}"
        lesson = (
            [one_line(epitaph(view, entry))] if found.kind == "headstone" else lesson_lines(entry, fields_of(entry))
        )
        yield from (f"  {line}" for line in (f"the plan says: {one_line(mask(found.passage), 240)}", *lesson))
    if not verdicts and review.related:
        yield "Passed: the plan was not found to repeat a failure. Read those above all the same."
    elif not verdicts:
        yield "Passed: no failure or headstone was found to bear on this plan."
    elif not missing:
        yield "Passed: the plan takes a stance on each."
    else:
        yield f"\nNot passed: {counted(len(missing), 'entry needs', 'entries need')} a stance in the front matter."
        yield "Give each a reason, under `adopts` (the warning is heeded) or `rejects` (it does not apply):\n"
        yield from ("---", "adopts:", *(f"  {inline(each)}: WHY" for each in missing), "---")


def keep(draft: Draft, review: Review, plan: Plan, name: str) -> None:
    """Journals the verdicts, unless the latest record of this plan says the same."""
    waiting = [each.bearing.entry.id for each in review.verdicts if each.lack]
    fields: dict[str, Any] = {
        "plan": name,
        "plan-hash": sha256(plan.prose.encode("utf-8", "replace")).hexdigest()[:12],
        "outcome": "blocked" if waiting else "passed",
        "verdicts": [
            *(
                {"id": key, "stance": each.stance, "why": one_line(mask(each.why), 500)}
                for key, each in review.stances.items()
            ),
            *({"id": key, "stance": "none"} for key in waiting),
        ]
        or None,
    }
    latest = heads([record for record in draft.view.records(KIND) if record.fields.get("plan") == name])
    if any(_says(record.fields, fields) for record in latest):
        draft.describe("review", "this review is recorded already; nothing changed")
        return
    about = [*review.stances, *waiting]
    draft.extra["record"] = draft.record(KIND, fields, about=about, follows=[each.id for each in latest]).id
    lines = [f"{each.stance} {key}: {one_line(mask(each.why), 200)}" for key, each in review.stances.items()]
    draft.describe("review", f"review {one_line(name, 60)}: {fields['outcome']}", *lines)


def _says(held: Mapping[str, Any], fields: Mapping[str, Any]) -> bool:
    return all(held.get(key) == value for key, value in fields.items())
