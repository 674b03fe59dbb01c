"""Reads a failure bank in the JSON Lines form that the Negative Knowledge paper publishes.

Published banks break their own bounds and hold successes too. Nothing is refused for that: the fields that a briefing
shows are shortened, the body keeps every text whole, and each adjustment is reported.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from strata.core.format.document import plain_key
from strata.core.format.fields import as_text
from strata.core.format.json_input import objects_in
from strata.core.model.entry import MAX_CLAIM
from strata.core.model.errors import StrataError
from strata.core.readers.harvest import Folder, Harvest, Item
from strata.core.text import secrets
from strata.core.text.decoding import read_input
from strata.core.text.display import one_line
from strata.features.failures import record as shape
from strata.features.importing.jsonl.parsing import parsed

_HEADINGS = {
    shape.ROUTE: "Route",
    shape.OBSERVATION: "Observation",
    shape.ROUNDS: "Rounds",
    shape.RULED_OUT: "Ruled out",
    shape.DIAGNOSIS: "Diagnosis",
    "rationale": "Rationale",
    shape.ALTERNATIVE: "Recommendation",
}
# The schema has no place for a success, so a curator may fill in the nearest words and say so in prose.
_SUCCESS = re.compile(r"(?i)\W*(positive (finding|baseline|result|control)|not a failure|no failure\W)")
_ENTRY_KEYS = ("applies-to", "confidence", "evidence")


@dataclass
class Bank:
    """`adjusted` has `origin`, `line`, `field` and `message` for each change to what the file says."""

    harvest: Harvest
    adjusted: list[dict[str, Any]] = field(default_factory=list)


def read_bank(path: str, name: str | None) -> Bank:
    """A record's origin is its task and round, which outlast any reordering of the file."""
    label = "standard input" if path == "-" else Path(path).name
    bank = Bank(Harvest(Folder(Path(path).parent, name or label)))
    seen: Counter[str] = Counter()
    records = list(_records(bank.harvest, path, label))
    tasks: dict[str, list[tuple[Item, bool]]] = {}
    for line, raw in records:
        try:
            fields, more = shape.split(_masked(bank.harvest, as_text(raw), label, line))
        except StrataError as error:
            bank.harvest.note("skipped", label, error.message, line)
            continue
        if not fields.keys() & _HEADINGS.keys():
            bank.harvest.note("skipped", label, "it has no route, observation, rationale or recommendation", line)
            continue
        task = fields["task-id"] = shape.text_of(fields, "task-id") or Path(label).stem
        turn = "deep" if shape.is_deep(fields) else f"r{shape.text_of(fields, 'round') or 1}"
        seen[origin := f"{task}/{turn}"] += 1
        origin += f"-{seen[origin]}" * (seen[origin] > 1)
        item = _item(bank, origin, line, fields, more)
        item.source = f"{label}: {one_line(shape.source_of(fields), 200)}"
        bank.harvest.items.append(item)
        bank.harvest.read.add(origin)
        tasks.setdefault(task, []).append((item, shape.is_deep(fields)))
    for items in tasks.values():
        for deep in (item for item, is_deep in items if is_deep):
            for part in (item for item, is_deep in items if not is_deep):
                deep.link("depends-on", part.key)
    return bank


def _records(harvest: Harvest, path: str, label: str) -> Iterator[tuple[int | None, Mapping[str, Any]]]:
    """One bad line costs only itself. A file that is one JSON list, or has indented objects, is read whole."""
    text = read_input(path)
    if path != "-" and re.match(r"\s*(\[|\{\s*\n)", text):
        yield from ((None, raw) for _, raw in objects_in(path))
        return
    for line, raw, fault in parsed(text):
        if fault:
            harvest.note("skipped", label, fault, line)
        else:
            yield line, raw


def _masked(harvest: Harvest, raw: Any, label: str, line: int | None) -> Any:
    """Before anything is shortened: half a credential would no longer look like one."""
    if (cleaned := secrets.masked(raw, likely=False)) != raw:
        harvest.note("masked", label, "text shaped like a credential is left out", line)
    return cleaned


def _item(bank: Bank, origin: str, line: int | None, fields: dict[str, Any], more: dict[str, Any]) -> Item:
    notes: list[tuple[str, str]] = []
    given = {plain_key(key): value for key, value in more.items()}
    kept = {key: given.pop(key) for key in _ENTRY_KEYS if key in given}
    topics = given.pop("topics", None) or []
    body = _body(fields, {key: value for key, value in more.items() if plain_key(key) in given})
    if claim := _finding(fields, given):
        category, prefix = "finding", "FIN"
        kept["task-id"] = one_line(fields["task-id"], shape.BOUNDS["task-id"])
        notes.append(("category", "it reports a success, and is filed as a finding"))
    else:
        category, prefix = shape.CATEGORY, "NEG"
        kept |= _fitted(fields, notes)
        lesson = shape.text_of(kept, "rationale") or shape.text_of(kept, shape.ALTERNATIVE)
        claim = shape.claim_of(kept if shape.routes_of(kept) else {**kept, shape.ROUTE: lesson or kept["task-id"]})
        if _SUCCESS.match(lesson):
            message = "is classed as a failure and filed as one, but its rationale reports a success"
            bank.harvest.note("guessed", origin, message)
    bank.adjusted += [{"origin": origin, "line": line, "field": key, "message": message} for key, message in notes]
    item = Item(origin, origin, f"{prefix}-{origin}", claim, category, "", body=body, line=line, fields=kept)
    item.topics = [each for each in (topics if isinstance(topics, list) else [topics]) if isinstance(each, str)]
    return item


def _finding(fields: Mapping[str, Any], more: Mapping[str, Any]) -> str:
    """The claim of a record that reports a success; nothing for a failure."""
    hints = [str(value).lower() for key, value in more.items() if re.search(r"(^|-)kind(-hint)?$", key)]
    route, seen, why, advice = (
        shape.text_of(fields, key) for key in (shape.ROUTE, shape.OBSERVATION, "rationale", shape.ALTERNATIVE)
    )
    judged = fields.keys() & shape.VOCABULARIES.keys()
    if "negative" in hints or shape.is_deep(fields):
        return ""
    if "positive" not in hints and (judged or route or seen or why):
        return ""
    text = f"Worked: {one_line(route, 160).rstrip('.')}. Seen: {seen}" if route and seen else advice or why or route
    whole = re.match(rf"(?s).{{60,{MAX_CLAIM - 1}}}(?<!\be\.g)(?<!\bi\.e)\.(?= [A-Z]|$)", text)
    return whole[0] if whole and not route else one_line(text or seen, MAX_CLAIM)


def _fitted(fields: Mapping[str, Any], notes: list[tuple[str, str]]) -> dict[str, Any]:
    def cut(key: str, text: Any, bound: int) -> str:
        text = text if isinstance(text, str) else _plain(text)
        if len(text) > bound:
            notes.append((shape.json_name(key), f"shortened to {bound} characters; the body has it whole"))
        return one_line(text, bound)

    fitted = dict(fields)
    for key, bound in (shape.DEEP_BOUNDS if shape.is_deep(fields) else shape.BOUNDS).items():
        fitted |= {key: cut(key, fields[key], bound)} if key in fields else {}
    if shape.RULED_OUT in fields:
        routes = list(dict.fromkeys(map(_plain, _listed(fields[shape.RULED_OUT]))))
        if len(routes) > shape.MOST_RULED_OUT:
            notes.append((shape.json_name(shape.RULED_OUT), f"only {shape.MOST_RULED_OUT} kept; the body has all"))
        fitted[shape.RULED_OUT] = [
            cut(shape.RULED_OUT, r, shape.RULED_OUT_BOUND) for r in routes[: shape.MOST_RULED_OUT]
        ]
    if shape.ROUNDS in fields:
        rounds = [each if isinstance(each, dict) else {shape.ROUTE: each} for each in _listed(fields[shape.ROUNDS])]
        fitted[shape.ROUNDS] = [
            {key: cut(shape.ROUNDS, value, shape.BOUNDS[shape.ROUTE]) for key, value in each.items()} for each in rounds
        ]
    for fault in list(shape.faults(fitted)):
        if not fault.missing and fault.key in (*shape.VOCABULARIES, "round", "depth"):
            del fitted[fault.key]
            notes.append((shape.json_name(fault.key), f"left to the body: it {fault.what.rstrip('.')}"))
        else:
            notes.append((shape.json_name(fault.key), fault.what.rstrip(".")))
    return fitted


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return " | ".join(f"{key.replace('-', ' ')}: {_plain(item)}" for key, item in value.items())
    return "; ".join(map(_plain, value)) if isinstance(value, list) else " ".join(value.split())


def _body(fields: Mapping[str, Any], more: Mapping[str, Any]) -> str:
    parts = []
    for key, heading in _HEADINGS.items():
        if isinstance(value := fields.get(key), list):
            parts.append(f"**{heading}:**\n\n" + "\n".join(f"- {_plain(each)}" for each in value))
        elif value:
            parts.append(f"**{heading}:** {_plain(value)}")
    rest = {**{shape.json_name(key): value for key, value in fields.items() if key not in _HEADINGS}, **more}
    rest.pop("task_id")
    listed = [f"- `{one_line(key)}`: {_plain(value)}" for key, value in rest.items() if value]
    return "\n\n".join([*parts, "\n".join(listed)]).strip()
