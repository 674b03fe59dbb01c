"""`failure bank`: every failure that still holds, small enough for a prompt."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from strata.core.model.entry import MAX_CLAIM, Entry, key_of
from strata.core.model.errors import StrataError
from strata.core.rules.explain import describe
from strata.core.rules.view import View
from strata.core.text.display import counted, one_line
from strata.core.text.tokens import estimate
from strata.features.failures.record import (
    ALTERNATIVE,
    CATEGORY,
    DIAGNOSIS,
    OBSERVATION,
    SIGNS,
    VOCABULARIES,
    fields_of,
    is_deep,
    routes_of,
    short_form,
    text_of,
    to_json,
)

_HEADING = "# Tried and failed"


def live_failures(view: View) -> list[Entry]:
    return [entry for entry in view.of_category(CATEGORY) if view.phase(entry) == "current"]


def lesson_lines(entry: Entry, fields: Mapping[str, Any]) -> Iterator[str]:
    """Each line starts with a label and is cut to its bound, whatever a hand edit put there."""
    label = "ruled out" if is_deep(fields) else "route"
    for route in routes_of(fields)[:6] or [entry.claim]:
        yield f"{label}: {one_line(route, MAX_CLAIM)}"
    cause = text_of(fields, DIAGNOSIS) or text_of(fields, "rationale") or ("" if fields else entry.body)
    for label, text in (
        ("seen", text_of(fields, OBSERVATION)),
        ("cause", cause),
        ("instead", text_of(fields, ALTERNATIVE)),
    ):
        if text:
            yield f"{label}: {one_line(text, 400)}"


def bank(view: View, topics: Sequence[str] = (), task: str | None = None, budget: int | None = None) -> dict[str, Any]:
    """Under a budget, deep records and high risks stay, and the rounds that a deep record covers go first."""
    wanted = set(map(key_of, topics))
    chosen = [
        (entry, fields)
        for entry in live_failures(view)
        if not wanted or wanted & set(map(key_of, entry.topics))
        for fields in [fields_of(entry)]
        if not task or key_of(text_of(fields, "task-id")) == key_of(task.strip())
    ]
    folded = {view.resolve(name) for entry, fields in chosen if is_deep(fields) for name in entry.depends_on}
    risks = VOCABULARIES["risk"]

    def rank(item: tuple[Entry, Mapping[str, Any]]) -> tuple[bool, bool, int, str]:
        entry, fields = item
        risk = risks.index(fields["risk"]) if fields.get("risk") in risks else 1
        return entry.key in folded, not is_deep(fields), -risk, entry.key

    chosen.sort(key=rank)
    cards = [_card(view, entry, fields) for entry, fields in chosen]
    kept = len(cards) if budget is None else _fitting(cards, budget)
    lines = [_HEADING, *cards[:kept], *[_left_out(len(cards) - kept)] * (kept < len(cards))]
    text = "\n".join(lines) if cards else f"No failure is recorded{' for that' if wanted or task else ''}."
    records = [
        {
            "id": entry.id,
            "claim": entry.claim,
            "source": entry.source,
            "standing": view.standing(entry),
            **to_json(fields),
            **short_form(fields),
            **{key: entry.extra[key] for key in SIGNS if key in entry.extra},
        }
        for entry, fields in chosen[:kept]
    ]
    return {"text": text, "records": records, "tokens": estimate(text), "omitted": len(cards) - kept}


def _card(view: View, entry: Entry, fields: Mapping[str, Any]) -> str:
    doubts = [f"doubt: {one_line(describe(view, entry, doubt))}" for doubt in view.doubts(entry)[:1]]
    words = [fields[key] for key, known in VOCABULARIES.items() if fields.get(key) in known] or [entry.status]
    head = f"- {one_line(entry.id)} [{'IN DOUBT, ' * bool(doubts)}{', '.join(words)}]"
    return "\n  ".join(
        [f"{head} source: {one_line(entry.source or 'none given', 80)}", *doubts, *lesson_lines(entry, fields)]
    )


def _left_out(count: int) -> str:
    return f"{counted(count, 'record')} left out: raise --budget, or choose by --topic or --task."


def _fitting(cards: Sequence[str], budget: int) -> int:
    costs = [estimate(card) + 1 for card in cards]
    if estimate(_HEADING) + sum(costs) <= budget:
        return len(cards)
    room = budget - estimate(_HEADING) - estimate(_left_out(len(cards))) - 1
    if room < 0:
        raise StrataError(
            "budget-too-small", f"A bank does not fit in {budget} tokens.", f"Give {budget - room} or more."
        )
    kept = 0
    while (room := room - costs[kept]) >= 0:
        kept += 1
    return kept
