"""`failure distill`: several rounds become one deep record, which rests on them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from strata.acts.draft import Draft
from strata.acts.guard import epitaph
from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.features.failures.add import file_failure
from strata.features.failures.record import (
    BOUNDS,
    CATEGORY,
    DIAGNOSIS,
    OBSERVATION,
    ROUNDS,
    ROUTE,
    VOCABULARIES,
    Failure,
    fields_of,
    is_deep,
    split,
    text_of,
    to_json,
    validate,
)
from strata.services.llm import Asker, Prompt, json_in, prompt_from

ROLE = "failure-distiller"


def rounds_named(view: View, names: Sequence[str]) -> list[Entry]:
    """In the order of their round numbers if all have one, and otherwise as they were named."""
    rounds = list({entry.key: entry for entry in map(view.require, names)}.values())
    if len(rounds) < 2:
        message = "A deep record is made from two rounds or more."
        raise StrataError("too-few-rounds", message, "Name their IDs; `strata failure bank` lists them.")
    for entry in rounds:
        if entry.category != CATEGORY:
            message = f"{entry.id} is a {entry.category}, not a failure record."
            raise StrataError("not-a-failure", message, "`strata failure bank` lists the failures.")
        if view.phase(entry) == "dead":
            raise StrataError("already-dead", f"A dead round shows nothing. {epitaph(view, entry)}", "Leave it out.")
        if is_deep(fields_of(entry)):
            message = f"{entry.id} is a deep record already."
            raise StrataError("not-a-round", message, "Name its rounds and the new ones: the new record replaces it.")
    numbers = {entry.key: text_of(fields_of(entry), "round") for entry in rounds}
    if all(number.isdecimal() for number in numbers.values()):
        rounds.sort(key=lambda entry: int(numbers[entry.key][:9]))
    return rounds


def prompt_for(rounds: Sequence[Entry]) -> Prompt:
    shown = [to_json(fields_of(entry)) or {"claim": entry.claim} for entry in rounds]
    return prompt_from(ROLE, rounds=shown, words={key.replace("-", "_"): each for key, each in VOCABULARIES.items()})


def ask(asker: Asker, rounds: Sequence[Entry]) -> Mapping[str, Any]:
    """The model's answer. It gets to write the record's own fields, and no other key of the entry."""

    def checked(reply: str) -> Mapping[str, Any]:
        answer = json_in(reply)
        if not isinstance(answer, Mapping):
            raise StrataError("reply-invalid", "The reply is not one JSON object.", "Reply with the object alone.")
        own = split(answer).fields
        own.pop("task-id", None)
        deep_record(rounds, own)
        return own

    return asker.ask(prompt_for(rounds), checked)


def deep_record(rounds: Sequence[Entry], answer: Mapping[str, Any]) -> Failure:
    """Code writes what the rounds already say, so that no answer can misreport them."""
    fields, more = split(answer)
    known = [fields_of(entry) for entry in rounds]
    tasks = dict.fromkeys(text_of(each, "task-id") or entry.id for each, entry in zip(known, rounds, strict=True))
    summary = [
        {
            "round": text_of(each, "round") or str(number),
            ROUTE: one_line(text_of(each, ROUTE) or entry.claim, BOUNDS[ROUTE]),
            OBSERVATION: one_line(text_of(each, OBSERVATION), BOUNDS[OBSERVATION]),
        }
        for number, (each, entry) in enumerate(zip(known, rounds, strict=True), 1)
    ]
    given = {key: value for key, value in fields.items() if key not in ("round", ROUTE, OBSERVATION)}
    latest = {key: each[key] for each in known for key in VOCABULARIES if each.get(key) in VOCABULARIES[key]}
    task = one_line(", ".join(tasks), BOUNDS["task-id"])
    record = validate({"task-id": task, **latest, **given, "depth": len(rounds), ROUNDS: summary})
    return record._replace(more=more)


def distill(draft: Draft, names: Sequence[str], answer: Mapping[str, Any]) -> Entry:
    view = draft.view
    rounds = rounds_named(view, names)
    record = deep_record(rounds, answer)
    keys = {entry.key for entry in rounds}
    earlier = [
        deep.id
        for deep in deep_records(view)
        if (own := set(map(view.resolve, deep.depends_on))) and own <= keys and fields_of(deep) != record.fields
    ]
    inherited: dict[str, Any] = {
        "topics": [topic for entry in rounds for topic in entry.topics] or None,
        "applies-to": [glob for entry in rounds for glob in entry.applies_to] or None,
    }
    links = {"depends-on": [entry.id for entry in rounds], "supersedes": earlier or None}
    more = {key: value for key, value in record.more.items() if key.lower().replace("_", "-") not in links}
    entry = file_failure(draft, record._replace(more={**inherited, **more, **links}))
    if entry.key in draft.touched:
        for name in earlier:
            draft.update(draft.require(name), "supersede", {"reason": "Its rounds were distilled again"})
        draft.details.append(f"cause: {record.fields[DIAGNOSIS]}")
        draft.describe("failure-distill", f"distill {len(rounds)} rounds into {entry.id}")
    return entry


def deep_records(view: View) -> list[Entry]:
    return [entry for entry in view.of_category(CATEGORY) if view.phase(entry) != "dead" and is_deep(fields_of(entry))]
