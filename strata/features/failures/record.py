"""The shape of a failure record: its bounds and vocabularies, as JSON and as front matter."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from strata.core.format.document import plain_key
from strata.core.format.fields import as_text, tidy
from strata.core.model.entry import MAX_CLAIM, Entry
from strata.core.model.errors import StrataError, nearest
from strata.core.text.display import one_line

CATEGORY = "negative-knowledge"
ROUTE, OBSERVATION, ALTERNATIVE = "attempted-route", "observation", "recommended-alternative"
RULED_OUT, DIAGNOSIS, ROUNDS = "ruled-out-routes", "synthesised-diagnosis", "rounds-summary"

VOCABULARIES: Mapping[str, tuple[str, ...]] = {
    "layer": ("implementation", "communication", "method", "hypothesis", "measurement"),
    "scope": ("local", "regime_bound", "general"),
    "degree": ("contradicted", "partial", "inconclusive", "unstable", "artifact_driven", "overclaimed"),
    "recommended-action": ("retry", "change_method", "narrow_claim", "abandon_route"),
    "risk": ("low_risk_omission", "medium_risk_drift", "high_risk_false_progress"),
}
BOUNDS: Mapping[str, int] = {"task-id": 200, ROUTE: 200, OBSERVATION: 200, "rationale": 300, ALTERNATIVE: 300}
DEEP_BOUNDS: Mapping[str, int] = {**BOUNDS, DIAGNOSIS: 400, ALTERNATIVE: 400}
RULED_OUT_BOUND, FEWEST_RULED_OUT, MOST_RULED_OUT = 150, 2, 5
KEYS = (
    *("task-id", "round", "depth", ROUTE, OBSERVATION, ROUNDS, RULED_OUT, DIAGNOSIS, "rationale", ALTERNATIVE),
    *VOCABULARIES,
)
# The one-line form has these three in place of the long names, and needs nothing else.
SHORT: Mapping[str, str] = {"tried": ROUTE, "because": "rationale", "instead": ALTERNATIVE}
# What a failed command is recognised by, in any negative knowledge.
SIGNS: Mapping[str, int] = {"command": 500, "error": 500}
_SPELLINGS = {"synthesized-diagnosis": DIAGNOSIS}
_VERDICTS = {
    "partial": "Fell short",
    "inconclusive": "Inconclusive",
    "unstable": "Unstable",
    "artifact_driven": "Misled by an artifact",
    "overclaimed": "Overclaimed",
}


class Failure(NamedTuple):
    """`fields` are the record's own, by front-matter key. `more` is whatever else was given for the entry."""

    fields: dict[str, Any]
    more: dict[str, Any]


class Fault(NamedTuple):
    """`what` continues a sentence that begins with the key."""

    key: str
    what: str
    missing: bool = False


def validate(raw: Mapping[str, Any]) -> Failure:
    """Raises `bad-failure`, naming every field at fault."""
    failure = split(raw)
    found = list(faults(failure.fields))
    names = {key: json_name(key) for key in KEYS}
    if any(plain_key(name) in SHORT for name, _ in _pairs(raw)):
        names |= {key: name for name, key in SHORT.items()}
        found = [fault for fault in found if not fault.missing or fault.key in SHORT.values()]
        for key in SIGNS.keys() & failure.more.keys():
            failure.more[key] = _tidied(key, as_text(failure.more[key])) or None
        found += [Fault(k, what) for k, most in SIGNS.items() if (what := _misfit(failure.more.get(k) or "", most))]
    if not found:
        return failure
    hints = [
        f"Is `{name[:60]}` meant to be `{names[fault.key]}`?"
        for fault in found
        for name in failure.more
        if fault.missing and nearest(plain_key(name), [plain_key(names[fault.key].removeprefix("failure."))])
    ]
    hint = "The bounds keep a whole bank small enough for a prompt; longer detail goes in `body`."
    hint = hint if any("the limit" in fault.what for fault in found) else "`strata failure add --help` has an example."
    message = " ".join(f"`{names.get(fault.key, fault.key)}` {fault.what}" for fault in found)
    raise StrataError("bad-failure", message, " ".join([*hints, hint]))


def split(raw: Mapping[str, Any]) -> Failure:
    """Tidies a record and judges nothing. The five words may stand under `failure` or beside the rest."""
    fields: dict[str, Any] = {}
    more: dict[str, Any] = {}
    for name, value in _pairs(raw):
        key = plain_key(name).removeprefix("failure.")
        key = SHORT.get(key) or _SPELLINGS.get(key, key)
        if key not in KEYS:
            more[name] = value
        elif (held := _tidied(key, as_text(value))) and fields.setdefault(key, held) != held:
            raise StrataError("bad-failure", f"`{json_name(key)}` is given twice.", "Keep one of them.")
    return Failure({key: fields[key] for key in KEYS if key in fields}, more)


def _pairs(raw: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in raw.items():
        if plain_key(str(name)) == "failure" and isinstance(value, Mapping):
            yield from ((str(key), each) for key, each in value.items())
        elif value is not None:
            yield str(name), value


def _tidied(key: str, value: Any) -> Any:
    if isinstance(value, list):
        return [each for item in value if (each := _tidied("", item))]
    if isinstance(value, dict):
        return {plain_key(name): _tidied("", item) for name, item in value.items()}
    if key not in VOCABULARIES:
        return [tidy(value)] if key == RULED_OUT and value.strip() else tidy(value)
    word = re.sub(r"[\s_-]+", "_", value.strip().lower()).replace("artefact", "artifact")
    return word.removesuffix("_failure") if key in ("layer", "scope") else word


def fields_of(entry: Entry) -> dict[str, Any]:
    """An entry's record, which is empty for negative knowledge that was filed as a plain claim."""
    # A flat key is the one that Strata writes and a person edits, so it wins over a copy under `failure`.
    nested = entry.extra.get("failure")
    given = {plain_key(key): value for key, value in nested.items()} if isinstance(nested, Mapping) else {}
    given |= {_SPELLINGS.get(key, key): value for key, value in entry.extra.items()}
    fields = split({key: value for key, value in given.items() if key in KEYS}).fields
    return fields if fields.keys() & {ROUTE, RULED_OUT, DIAGNOSIS, ALTERNATIVE, "recommended-action"} else {}


def is_deep(fields: Mapping[str, Any]) -> bool:
    return bool(fields.keys() & {RULED_OUT, DIAGNOSIS, ROUNDS})


def text_of(fields: Mapping[str, Any], key: str) -> str:
    """A field as text, whatever a hand edit made of it."""
    value = fields.get(key, "")
    return value if isinstance(value, str) else "; ".join(item for item in value if isinstance(item, str))


def routes_of(fields: Mapping[str, Any]) -> list[str]:
    ruled_out = [route for route in fields.get(RULED_OUT, ()) if isinstance(route, str)]
    return [route for route in (text_of(fields, ROUTE), *ruled_out) if route]


def faults(fields: Mapping[str, Any]) -> Iterator[Fault]:
    deep = is_deep(fields)
    needed = ("task-id", RULED_OUT, DIAGNOSIS, ALTERNATIVE) if deep else BOUNDS
    yield from (Fault(key, "is missing.", True) for key in needed if key not in fields)
    for key, bound in (DEEP_BOUNDS if deep else BOUNDS).items():
        if key in fields and (what := _misfit(fields[key], bound)):
            yield Fault(key, what)
    for key, words in VOCABULARIES.items():
        choices = f"one of {', '.join(words)}."
        if key not in fields:
            yield Fault(key, f"is missing: give {choices}", True)
        elif fields[key] not in words:
            yield Fault(key, f"is {one_line(str(fields[key]), 60)!r}, and must be {choices}")
    for key in ("round", "depth"):
        if key in fields and not re.fullmatch(r"[0-9]{1,6}", str(fields[key])):
            yield Fault(key, "must be a whole number.")
    if deep:
        yield from _deep_faults(fields)


def _misfit(value: Any, bound: int) -> str:
    if not isinstance(value, str):
        return "must be text."
    return f"has {len(value):,} characters, and the limit is {bound}." if len(value) > bound else ""


def _deep_faults(fields: Mapping[str, Any]) -> Iterator[Fault]:
    from strata.features.failures.route_words import repeats

    routes = fields.get(RULED_OUT)
    if routes and not (isinstance(routes, list) and FEWEST_RULED_OUT <= len(routes) <= MOST_RULED_OUT):
        yield Fault(RULED_OUT, f"must be a list of {FEWEST_RULED_OUT} to {MOST_RULED_OUT} routes.")
    for number, route in enumerate(routes if isinstance(routes, list) else (), 1):
        if what := _misfit(route, RULED_OUT_BOUND):
            yield Fault(RULED_OUT, f"item {number} {what}")
        elif route in fields[RULED_OUT][: number - 1]:
            yield Fault(RULED_OUT, f"item {number} is listed twice.")
        elif repeats(text_of(fields, ALTERNATIVE), route):
            yield Fault(ALTERNATIVE, f"repeats ruled-out route {number}, {route!r}: name something not yet tried.")
    rounds = fields.get(ROUNDS, [])
    for number, each in enumerate(rounds if isinstance(rounds, list) else [rounds], 1):
        if not isinstance(each, dict):
            yield Fault(ROUNDS, f"item {number} must be a mapping with a route and an observation.")
            continue
        for key in (ROUTE, OBSERVATION):
            if what := _misfit(each.get(key, ""), BOUNDS[key]):
                yield Fault(ROUNDS, f"item {number}: its {key.replace('-', ' ')} {what}")


def json_name(key: str) -> str:
    return "failure." * (key in VOCABULARIES) + key.replace("-", "_")


def to_json(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The record as `failure add` takes it."""

    def spelled(key: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {name.replace("-", "_"): spelled(name, item) for name, item in value.items()}
        if isinstance(value, list):
            return [spelled("", item) for item in value]
        return int(value) if key in ("round", "depth") and re.fullmatch(r"[0-9]{1,6}", value) else value

    words = {key: fields[key] for key in VOCABULARIES if key in fields}
    rest = {key: value for key, value in fields.items() if key not in words}
    return dict(spelled("", {**rest, "failure": words} if words else rest))


def short_form(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The names under which `failure add` takes a record that has too few fields for the long form."""
    is_short = not is_deep(fields) and any(fault.missing for fault in faults(fields))
    return {name: fields[key] for name, key in SHORT.items() if is_short and key in fields}


def claim_of(fields: Mapping[str, Any]) -> str:
    """It has what was seen, or else the cause, so that two rounds on one route are not taken for duplicates."""
    if is_deep(fields) and (routes := [route.rstrip(".") for route in routes_of(fields)]):
        room = MAX_CLAIM
        while len(claim := f"Ruled out: {'; '.join(one_line(route, room) for route in routes)}") > MAX_CLAIM:
            room = room * 9 // 10
        return claim
    verdict = _VERDICTS.get(text_of(fields, "degree"), "Failed")
    route, seen = text_of(fields, ROUTE) or text_of(fields, DIAGNOSIS), text_of(fields, OBSERVATION)
    cause = "" if "task-id" in fields else text_of(fields, "rationale")
    outcome = f". Seen: {seen}" if seen else f". Cause: {cause}" if cause else ""
    return one_line(f"{verdict}: {route.rstrip('.')}{outcome}", MAX_CLAIM)


def source_of(fields: Mapping[str, Any]) -> str:
    if "task-id" not in fields:
        return "Tried in this project"
    rounds = f", {fields['depth']} rounds" if "depth" in fields else ""
    return f"Task {fields['task-id']}" + (f", round {fields['round']}" if "round" in fields else rounds)
