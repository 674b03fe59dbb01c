"""The user's own questions, and the answers to a sheet."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from hashlib import sha256
from typing import Any

from strata.core.format.dates import parse_day
from strata.core.format.document import plain_key
from strata.core.format.json_input import placed
from strata.core.model.errors import StrataError, nearest
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.features.selftest.gaps import shown_claim
from strata.features.selftest.question import FALSE_PREMISE, Need, Question

Items = list[tuple[str, Mapping[str, Any]]]
_EXAMPLE = (
    'Write {"question": "When is an invoice overdue?", "answer": "30 days"}; null says that the store has no answer.'
)


def _fields(item: Mapping[str, Any]) -> dict[str, Any]:
    return {plain_key(str(key)): value for key, value in item.items()}


def _texts(value: Any, key: str) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else () if value is None else [value]
    if any(not isinstance(each, str | int | float) for each in items):
        raise StrataError("bad-value", f"`{key}` must be text, or a list of texts.", "Put it in quotes.")
    return tuple(text for each in items if (text := one_line(str(each))))


def _question(view: View, item: Mapping[str, Any]) -> Question:
    fields = _fields(item)

    def text(key: str) -> str:
        return " ".join(_texts(fields.get(key), key))

    asked, answers = text("question"), _texts(fields.get("answer"), "answer")
    kind = plain_key(text("kind"))
    if not asked or ("answer" not in fields and kind not in ("no-answer", "false-premise")):
        raise StrataError("bad-question", f"There is no `{'answer' if asked else 'question'}`.", _EXAMPLE)
    kind = kind or ("recall" if answers else "no-answer")
    day = parse_day(text("as-of")) if text("as-of") else None
    then = View(view.catalog, day, view.known_at) if day else view
    entries = [then.require(name) for name in _texts(fields.get("evidence"), "evidence")]
    needs = tuple(Need(entry.id, shown_claim(entry), then.standing(entry)) for entry in entries)
    if kind == "false-premise" and not needs:
        raise StrataError("bad-question", "A false premise needs `evidence`.", "Give the ID of the dead entry.")
    answers = (*answers, FALSE_PREMISE) if kind == "false-premise" else answers
    name = text("id") or f"own-{sha256(f'{asked} {day}'.encode()).hexdigest()[:10]}"
    wrong = _texts(fields.get("wrong"), "wrong")
    worded = f"As of {day}: {asked}" if day else asked
    return Question(name, kind, worded, text("topic") or asked, (answers,) if answers else (), needs, wrong, day)


def own_questions(view: View, items: Items) -> list[Question]:
    found: dict[str, Question] = {}
    for place, item in items:
        try:
            question = _question(view, item)
            if question.id in found:
                raise StrataError("duplicate-id", f"The question {question.id} is there twice.", "Keep one of them.")
        except StrataError as error:
            raise placed(error, place) from None
        found[question.id] = question
    return list(found.values())


def answers_in(items: Items, asked: Collection[str]) -> dict[str, str]:
    """By the question's ID. An answer of null is an abstention."""
    answers: dict[str, str] = {}
    for place, item in items:
        try:
            fields = _fields(item)
            name = " ".join(_texts(fields.get("id"), "id"))
            if not name or "answer" not in fields:
                hint = 'Write one line for each question: {"id": "q-...", "answer": "..."}.'
                raise StrataError("bad-answer", f"There is no `{'answer' if name else 'id'}`.", hint)
            if name not in asked:
                hint = f"{nearest(name, asked)}Grade with the options of the sheet, before the store changes."
                raise StrataError("unknown-question", f"There is no question {name[:80]!r}.", hint)
            if name in answers:
                raise StrataError("duplicate-id", f"The question {name} is answered twice.", "Keep one answer.")
            answers[name] = "unknown" if fields["answer"] is None else ", ".join(_texts(fields["answer"], "answer"))
        except StrataError as error:
            raise placed(error, place) from None
    return answers
