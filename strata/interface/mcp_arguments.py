"""A tool's arguments: the schema that describes them, and the check of what a model sent."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from strata.core.model.errors import StrataError, nearest

# Every token here is paid for in every conversation, so the schemas are written out rather than generated.
_SCHEMAS: Mapping[type, dict[str, Any]] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    float: {"type": "number"},
    bool: {"type": "boolean"},
    list: {"type": "array", "items": {"type": "string"}},
    dict: {"type": "object"},
}
_WORDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false", list: "a list of texts"}


class Shape(NamedTuple):
    """`unlisted` arguments are taken but not advertised: they are the command line's other flags."""

    required: Mapping[str, type] = {}
    optional: Mapping[str, type] = {}
    unlisted: Mapping[str, type] = {}
    # What a model may call an argument, and its name. It counts only where the name itself is not given.
    synonyms: Mapping[str, str] = {}

    def schema(self) -> dict[str, Any]:
        properties = {name: dict(_SCHEMAS[kind]) for name, kind in {**self.required, **self.optional}.items()}
        return {"type": "object", "properties": properties, **({"required": [*self.required]} if self.required else {})}

    def checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """An unknown argument is refused: dropping it would lose what the agent meant to record."""
        kinds = {**self.required, **self.optional, **self.unlisted}
        takes = f"It takes {', '.join(kinds) or 'nothing'}."
        values = {}
        for written, value in given.items():
            name = written.lower().lstrip("-").replace("-", "_")
            name = name if name in kinds else next((each for each in (f"{name}s", name[:-1]) if each in kinds), name)
            if name in self.synonyms and given.get(self.synonyms[name]) in (None, ""):
                name = self.synonyms[name]
            # Models fill arguments that they have no use for with null or nothing.
            if value is None or (value == "" and name not in self.required):
                continue
            if name not in kinds:
                raise StrataError("usage", f"There is no argument `{written[:60]}`.", nearest(name, kinds) + takes)
            values[name] = _converted(name, value, kinds[name])
        if missing := [name for name in self.required if name not in values]:
            raise StrataError("usage", f"Missing: {', '.join(missing)}.", takes)
        return values


def _converted(name: str, value: Any, kind: type) -> Any:
    """Some clients send every value as text, and one text stands for a list of one."""
    if isinstance(value, str) and kind is not str:
        with suppress(ValueError, RecursionError):
            value = json.loads(value) if kind is not list or value.startswith('["') else [value]
    if name == "topic" and kind is str and isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = " ".join(value)
    if kind is str and type(value) in (int, float):
        value = str(value)
    if kind is float and type(value) is int:
        value = float(value)
    is_mixed = isinstance(value, list) and not all(isinstance(item, str) for item in value)
    if is_mixed or type(value) is not kind:
        raise StrataError("usage", f"`{name}` must be {_WORDS.get(kind, 'an object')}.", "Correct it, and call again.")
    return value
