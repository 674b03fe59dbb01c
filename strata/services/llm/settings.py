"""Chooses the model from flags, the environment or the user's own configuration, and never from a store."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from strata.core.model.errors import StrataError, nearest
from strata.core.storage.user import user_settings
from strata.services.llm.command import CommandModel
from strata.services.llm.connection import CONTEXT, SECONDS, Model
from strata.services.llm.server import ServerModel

MIN_CONTEXT = 4096
_VARIABLES = {
    "command": "STRATA_MODEL_COMMAND",
    "url": "STRATA_MODEL_URL",
    "name": "STRATA_MODEL",
    "timeout": "STRATA_MODEL_TIMEOUT",
    "context": "STRATA_MODEL_CONTEXT",
}


class ModelChoice(NamedTuple):
    """Which model to use. What is left out comes from the environment, then from the user's configuration."""

    command: str | Sequence[str] | None = None
    url: str | None = None
    name: str | None = None
    timeout: float | None = None
    context: int | None = None


# The public API takes the same fields as a mapping.
Choice: TypeAlias = ModelChoice | Mapping[str, Any] | None


def is_set(choice: Choice = None) -> bool:
    """Whether any of the three sources names a model."""
    return any(level.keys() & {"command", "url"} for level in _levels(choice))


def context_of(choice: Choice = None) -> int:
    return int(_number(_levels(choice), "context", CONTEXT, MIN_CONTEXT))


def connect(choice: Choice = None) -> Model:
    """The chosen model. Nothing is contacted until it is asked something."""
    levels = _levels(choice)
    way = next((level for level in levels if level.keys() & {"command", "url"}), None)
    if way is None:
        hint = 'Give --model-command "CMD", or --model-url URL --model NAME. --print-prompt needs no model.'
        raise StrataError("no-model", "No model is set.", hint)
    if "command" in way and "url" in way:
        raise StrataError("model-settings", "Both a model command and a model URL are set.", "Keep one of them.")
    seconds, context = _number(levels, "timeout", SECONDS, 0.001), context_of(choice)
    if "command" in way:
        command = way["command"]
        return CommandModel(command if isinstance(command, list | tuple) else str(command), seconds, context)
    name = next((level["name"] for level in levels if "name" in level), None)
    if name is None:
        raise StrataError("model-settings", "A model URL needs a model's name.", "Add --model NAME.")
    key = os.environ.get("STRATA_MODEL_KEY", "").strip()
    own = levels[-1]
    # The key that the configuration names goes only to the server that it names.
    if not key and "key-env" in own and own.get("url") == way["url"]:
        key = os.environ.get(str(own["key-env"]), "").strip()
    if not (key.isascii() and key.isprintable()):
        raise StrataError("model-settings", "The model's key has characters that no key has.", "Copy it again.")
    return ServerModel(str(way["url"]), str(name), key or None, seconds, context)


def _levels(choice: Choice) -> list[dict[str, Any]]:
    flags = choice._asdict() if isinstance(choice, ModelChoice) else {} if choice is None else choice
    if not isinstance(flags, Mapping) or flags.keys() - _VARIABLES.keys():
        hint = 'For example {"command": "llm"}, or {"url": "http://127.0.0.1:8080/v1", "name": "local"}.'
        raise StrataError("model-settings", f"`model` must be a mapping of {', '.join(_VARIABLES)}.", hint)
    table = user_settings().get("model", {})
    if not isinstance(table, Mapping):
        hint = "Write a [model] table with `command`, or with `url` and `name`."
        raise StrataError("model-settings", "`model` in your configuration is not a table.", hint)
    own = {key.replace("_", "-"): value for key, value in table.items()}
    known = (*_VARIABLES, "key-env")
    for key in own:
        if key not in known:
            hint = f"{nearest(key, known)}It takes {', '.join(known)}."
            raise StrataError("model-settings", f"[model] in your configuration has no setting `{key}`.", hint)
    environment = {key: os.environ.get(variable) for key, variable in _VARIABLES.items()}
    levels: list[Mapping[str, Any]] = [flags, environment, own]
    return [{key: value for key, value in level.items() if value not in (None, "")} for level in levels]


def _number(levels: Sequence[Mapping[str, Any]], key: str, default: float, least: float) -> float:
    written = next((level[key] for level in levels if key in level), default)
    try:
        value = float(written)
    except (TypeError, ValueError):
        value = math.nan
    if not least <= value < 1e9:
        message = f"The model's {key} must be a number of at least {least:g}, not {written!r}."
        raise StrataError("model-settings", message, f"Check --model-{key}, {_VARIABLES[key]} and your configuration.")
    return value
