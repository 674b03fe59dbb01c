"""A tool, and several commands behind one: an agent pays for each tool in every conversation."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from strata.core.model.errors import StrataError, nearest
from strata.interface.mcp_arguments import Shape

if TYPE_CHECKING:
    from strata import Store

Run = Callable[..., Any]


class Tool(NamedTuple):
    """`run(store, **arguments)` gives text or JSON. `effect` is `reads`, `adds`, or `changes` what stands."""

    name: str
    description: str
    shape: Shape
    run: Run
    effect: str = "reads"
    # Whether the same call again does nothing more.
    idempotent: bool = True
    commands: tuple[str, ...] = ()

    def schema(self) -> dict[str, Any]:
        schema = self.shape.schema()
        if self.commands:
            schema["properties"]["command"]["enum"] = list(self.commands)
        return schema

    def call(self, store: Store, given: Mapping[str, Any]) -> Any:
        return self.run(store, given) if self.commands else self.run(store, **self.shape.checked(given))


class Command(NamedTuple):
    """With no `shape`, `run(store, document)` takes a whole JSON document. `example` goes with every refusal."""

    shape: Shape | None
    run: Run
    example: str = ""


def grouped(
    name: str, description: str, commands: Mapping[str, Command], listed: Mapping[str, type], effect: str = "reads"
) -> Tool:
    """A command's arguments may stand beside `command`, or in `input`."""

    def run(store: Store, given: Mapping[str, Any]) -> Any:
        words = " ".join(str(given.get("command") or "").lower().replace("_", " ").replace("-", " ").split())
        if words not in commands:
            hint = f"{nearest(words, commands)}`command` is one of: {', '.join(commands)}."
            raise StrataError("usage", f"`{name}` has no command {words[:60]!r}.", hint)
        shape, act, example = commands[words]
        try:
            inner = Shape(optional={"input": dict}).checked({"input": given.get("input")}).get("input", {})
            outer = {key: value for key, value in given.items() if key not in ("command", "input") and value != ""}
            values = {key: value for key, value in (*outer.items(), *inner.items()) if value is not None}
            return act(store, values) if shape is None else act(store, **shape.checked(values))
        except StrataError as error:
            raise StrataError(error.code, error.message, f"{error.hint} {example}".strip()) from None

    return Tool(name, description, Shape({"command": str}, listed), run, effect, effect == "reads", tuple(commands))
