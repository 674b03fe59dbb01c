"""The typed operations of a proposal: their keys, and the act that each stands for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, TypeAlias

from strata.acts.burying import bury
from strata.acts.draft import Draft
from strata.acts.filing import file_entry, filing
from strata.acts.given import checked_claim, converted, refuse_unfit_text
from strata.acts.superseding import supersede, supersede_by
from strata.core.claims import same_text
from strata.core.format.document import plain_key
from strata.core.format.json_input import values_in
from strata.core.format.reader import claim_hash
from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError, nearest
from strata.core.rules.globs import applies
from strata.core.text.display import one_line
from strata.features.failures.add import file_failure
from strata.features.failures.record import BOUNDS, SHORT, SIGNS, VOCABULARIES
from strata.services import probes

# Checked, with keys in their plain spelling and values as entries hold them. `target` is the entry that it judges.
Operation: TypeAlias = dict[str, Any]

MAX_OPERATIONS = 100
_NEW_ENTRY = (
    *("claim", "id", "category", "source", "status", "body", "topics", "depends-on", "related", "evidence"),
    *("applies-to", "confidence", "probes", "valid-from", "valid-until", "review-by", "core", "despite"),
)
_FAILURE = (*BOUNDS, *SHORT, *SIGNS, "round", "failure", *VOCABULARIES)
KEYS: Mapping[str, tuple[str, ...]] = {
    "file": (*_NEW_ENTRY, "reason"),
    "supersede": ("target", "reason", "disproven", "by", *_NEW_ENTRY),
    "narrow": ("target", "reason", *_NEW_ENTRY),
    "bury": ("target", "reason", "as", "valid-until", "evidence", "probes", "source", "confidence"),
    "failure": (*_FAILURE, "id", "source", "body", "topics", "applies-to", "confidence", "evidence", "related"),
    "skip": ("target", "reason", "claim", "source"),
}
_TEXTS = ("target", "id", "as", "body")
_EXAMPLE = '{"op": "file", "claim": "...", "category": "finding", "source": "..."}'


def operations_in(text: str, name: str) -> list[Any]:
    """The items of a JSON list, of `{"operations": [...]}` or of JSON Lines, each yet to be checked."""
    values = [value for _, value in values_in(text, name)]
    return listed_operations(values[0] if len(values) == 1 else values)


def listed_operations(given: Any) -> list[Any]:
    if isinstance(given, Mapping):
        given = given.get("operations", [given])
    if not isinstance(given, list | tuple) or not given:
        hint = f'Give a list such as [{_EXAMPLE}]. To write nothing, say so: [{{"op": "skip", "reason": "..."}}].'
        raise StrataError("no-operations", "There is no list of operations.", hint)
    if len(given) > MAX_OPERATIONS:
        message = f"There are more than {MAX_OPERATIONS} operations."
        raise StrataError("too-many-operations", message, "Propose them in parts, or use `strata file --batch`.")
    return list(given)


def name_of(raw: Any) -> str:
    """The type of an operation that may be invalid."""
    named = [value for key, value in raw.items() if plain_key(str(key)) == "op"] if isinstance(raw, Mapping) else []
    return plain_key(named[0]) if named and isinstance(named[0], str) and plain_key(named[0]) in KEYS else "unknown"


def checked(raw: Any) -> Operation:
    """All that can be checked without the store. The error names the key at fault."""
    name = name_of(raw)
    if name == "unknown":
        written = raw.get("op") if isinstance(raw, Mapping) else None
        message = f"`op` is {one_line(str(written), 40)!r}." if written else "The operation has no `op`."
        raise StrataError("unknown-op", message, f"{nearest(str(written or ''), KEYS)}Use {', '.join(KEYS)}.")
    op = converted(_respelled(name, raw))
    del op["op"]
    for other in ("old", "entry", "id") if "target" in KEYS[name] else ():
        if "target" not in op and other in op:
            op["target"] = op.pop(other)
    if name == "bury" and "status" in op and "as" not in op:
        op["as"] = op.pop("status")
    for key, value in op.items():
        if key not in KEYS[name] and value:
            hint = f"{nearest(key, KEYS[name])}It takes {', '.join(KEYS[name])}."
            raise StrataError("unknown-key", f"`{name}` has no key `{key}`.", hint)
        if key in _TEXTS and not isinstance(value, str):
            raise StrataError("bad-value", f"`{key}` must be text.", "Put it in quotes.")
    # An empty list of premises is kept: on a supersession it stops them from being inherited.
    op = {key: value or () for key, value in op.items() if value or (key == "depends-on" and name == "supersede")}
    for key, like in (("disproven", "core"), ("by", "related"), ("despite", "related")):
        if key in op:
            try:
                op[key] = converted({like: op[key]})[like]
            except StrataError as error:
                raise StrataError(error.code, error.message.replace(like, key, 1), error.hint) from None
    op = {key: value for key, value in op.items() if value is not None}
    if name in ("supersede", "narrow", "bury") and "target" not in op:
        raise StrataError("no-target", f"`{name}` needs `id`, the entry that it is about.", "Give that entry's ID.")
    if "claim" in op and name != "skip":
        op["claim"] = checked_claim(op["claim"])
    if "probes" in op:
        op["probes"] = tuple(map(probes.validate, op["probes"]))
    refuse_unfit_text(op)
    return {"op": name, **op}


def _respelled(name: str, raw: Mapping[Any, Any]) -> dict[str, Any]:
    """Another name for a key is taken only where the key itself is absent, so that neither value is dropped."""
    names = {"provenance": "source", "topic": "topics"}
    names |= {"narrow": {"scope": "applies-to"}, "supersede": {"supersedes": "target"}}.get(name, {})
    given = {plain_key(str(key)) for key in raw}
    names = {other: key for other, key in names.items() if key not in given}
    for key, value in raw.items():
        if names.get(plain_key(str(key))) == "applies-to" and re.fullmatch(r"[\w,]+( [\w,]+)+\.?", str(value)):
            hint = "Give a narrower `claim` that says so, or path globs."
            raise StrataError("bad-value", f"`scope` is {one_line(str(value), 60)!r}, which is not a path.", hint)
    return {names.get(plain_key(str(key)), str(key)): value for key, value in raw.items()}


def summary(op: Mapping[str, Any]) -> str:
    """One line, also for an operation that was edited by hand into something invalid."""
    name, target = op.get("op"), op.get("target")
    if name == "failure":
        return one_line(f"failure: {op.get('attempted-route') or op.get('tried')}", 400)
    if name == "bury":
        return one_line(f"bury {target} as {op.get('as', 'disproven')}: {op.get('reason')}", 400)
    others = op.get("by") or op.get("applies-to") or ()
    what = op.get("claim") or (others if isinstance(others, str) else ", ".join(map(str, others)))
    return one_line(f"{name} {target or op.get('category')}: {what}", 400)


def carry_out(draft: Draft, op: Operation) -> Entry:
    """Does what the operation says, through the act that a person would use. Returns the entry made or changed."""
    name = op["op"]
    fields = {key: value for key, value in op.items() if key in _NEW_ENTRY}
    if name == "file":
        return file_entry(draft, filing(op.get("claim"), fields))
    if name == "failure":
        return file_failure(draft, {key: value for key, value in op.items() if key != "op"})
    old = draft.require(op["target"])
    if name == "bury":
        evidence = (*op.get("evidence", ()), *(f"Probe: {probes.describe(each)}" for each in op.get("probes", ())))
        status = op.get("as", "disproven")
        return bury(
            draft, old.id, op.get("reason"), status=status, valid_until=op.get("valid-until"), evidence=evidence
        )
    if name == "narrow":
        return _narrow(draft, old, op, fields)
    if "by" not in op:
        # What a proposal says is not settled merely because the entry that it replaces was.
        asked = filing(op.get("claim"), {"status": "assumed", **fields})
        return supersede(draft, old.id, asked, reason=op.get("reason"), disproven=bool(op.get("disproven")))
    if fields.keys() - {"source"}:
        message = "`by` names an entry that exists, so it takes no claim and no fields for a new one."
        raise StrataError("bad-request", message, "Give either `claim` or `by`.")
    supersede_by(draft, old.id, op["by"], reason=op.get("reason"), disproven=bool(op.get("disproven")))
    return draft.view.require(old.id)


def prove_writable(trial: Draft) -> None:
    """Raises if the trial's files could not be written. More operations may be tried on it afterwards."""
    for entry in map(trial.view.require, trial.touched):
        # `finish` gives a hand-written file its hash, but a second `finish` keeps that only if the act has set it.
        if entry.claim_hash is None:
            trial.update(entry, None, {"claim-hash": claim_hash(entry.claim)})
    trial.finish()


def _narrow(draft: Draft, old: Entry, op: Operation, fields: dict[str, Any]) -> Entry:
    """A narrower claim supersedes the old one. Narrower paths alone change the entry in place."""
    if draft.view.phase(old) == "dead":
        raise StrataError("already-dead", f"{old.id} is {draft.view.fate(old)}.", "Narrow a live entry.")
    paths = op.get("applies-to", ())
    for path in paths if old.applies_to else ():
        # A file under the new glob stands for all that it covers.
        if not any(applies(glob, f"{path.rstrip('/')}/x") for glob in old.applies_to):
            message = f"`applies-to`: {path} is not within {', '.join(old.applies_to)}, the paths of {old.id}."
            raise StrataError("not-narrower", message, "To move or widen an entry, supersede it.")
    if "claim" in op and not same_text(op["claim"], old.claim):
        asked = filing(op["claim"], {"source": old.source, "status": "assumed", **fields})
        return supersede(draft, old.id, asked, reason=op.get("reason") or "Its scope was too wide")
    if not paths or set(paths) == set(old.applies_to):
        message = f"It would leave {old.id} as it is."
        raise StrataError("not-narrower", message, "Give a narrower `claim`, or narrower `applies-to` paths.")
    draft.shown.append(old.id)
    draft.describe("narrow", f"narrow {old.id}", old.claim, f"applies to: {', '.join(paths)}")
    return draft.update(old, "narrow", {"applies-to": paths}, note=op.get("reason"))
