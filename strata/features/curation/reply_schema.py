"""The curator's reply as a JSON Schema. A server that can enforce it spares a small model most of its mistakes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from strata.core.model.entry import MAX_CLAIM
from strata.features.failures.record import BOUNDS, VOCABULARIES

_MOST_OPERATIONS = 8


def reply_schema(categories: Sequence[str], ids: Sequence[str], may_probe: bool) -> dict[str, Any]:
    """Only the entries that the curator is shown can be named."""
    probe = {"type": "object", "additionalProperties": {"type": ["string", "number", "boolean"]}}
    probes = _list(probe, 4)
    claim = {"claim": _text(), "confidence": {"enum": ["low", "medium", "high"]}, "applies-to": _list(_text(100), 5)}
    more = {
        "source": _text(),
        "status": {"enum": ["assumed", "settled"]},
        "evidence": _list(_text(), 3),
        "probes": probes,
    }
    about = {"id": {"enum": list(ids)}, "reason": _text()}
    words = _object({key.replace("-", "_"): {"enum": list(values)} for key, values in VOCABULARIES.items()})
    failure = {key.replace("-", "_"): _text(bound) for key, bound in BOUNDS.items()}
    operations = [
        _operation("file", {**claim, "category": {"enum": list(categories)}}, more),
        _operation("failure", {**failure, "failure": words}),
        _operation("skip", {"reason": _text()}, {"id": about["id"]} if ids else {}),
    ]
    if ids:
        operations += [
            _operation("supersede", {**about, **claim}, more),
            _operation("narrow", about, {**claim, **more}),
            _operation("bury", {**about, "as": {"enum": ["disproven", "retired"]}}, {"evidence": more["evidence"]}),
        ]
    writing = _object({"operations": _list({"anyOf": operations}, _MOST_OPERATIONS)})
    return {"anyOf": [writing, _object({"probes": probes})]} if may_probe else writing


def _operation(name: str, required: Mapping[str, Any], optional: Mapping[str, Any] | None = None) -> dict[str, Any]:
    return _object({"op": {"const": name}, **required}, optional)


def _object(required: Mapping[str, Any], optional: Mapping[str, Any] | None = None) -> dict[str, Any]:
    properties = {**required, **(optional or {})}
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def _list(items: Mapping[str, Any], most: int) -> dict[str, Any]:
    return {"type": "array", "items": items, "minItems": 1, "maxItems": most}


def _text(most: int = MAX_CLAIM) -> dict[str, Any]:
    return {"type": "string", "minLength": 1, "maxLength": most}
