"""MCP tools, and several commands behind one: an agent pays for each tool in every conversation."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from strata.core.model.errors import StrataError, nearest
from strata.interface.mcp_arguments import Shape

if TYPE_CHECKING:
    from strata import Store

Run = Callable[..., Any]
MOST_TOKENS = 20_000
CLOCKS = {"as_of": str, "known_at": str}
NO_ARGUMENTS = Shape(unlisted=CLOCKS)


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
    # Its part of the description of the tool that holds it.
    help: str = ""


def grouped(
    name: str, description: str, commands: Mapping[str, Command], listed: Mapping[str, type], effect: str = "reads"
) -> Tool:
    """A command's arguments may stand beside `command`, or in `input`."""

    def run(store: Store, given: Mapping[str, Any]) -> Any:
        words = " ".join(str(given.get("command") or "").lower().replace("_", " ").replace("-", " ").split())
        if words not in commands:
            hint = f"{nearest(words, commands)}`command` is one of: {', '.join(commands)}."
            raise StrataError("usage", f"`{name}` has no command {words[:60]!r}.", hint)
        shape, act, example, _ = commands[words]
        try:
            inner = Shape(optional={"input": dict}).checked({"input": given.get("input")}).get("input", {})
            outer = {key: value for key, value in given.items() if key not in ("command", "input") and value != ""}
            values = {key: value for key, value in (*outer.items(), *inner.items()) if value is not None}
            return act(store, values) if shape is None else act(store, **shape.checked(values))
        except StrataError as error:
            raise StrataError(error.code, error.message, f"{error.hint} {example}".strip()) from None

    return Tool(name, description, Shape({"command": str}, listed), run, effect, effect == "reads", tuple(commands))


def refuse_programs(value: Any) -> None:
    """The user may allow a probe to run a named command. That is for the command line, where an agent has to ask."""
    queue = [value]
    for each in queue:
        if isinstance(each, Mapping) and "command" in (str(key).strip().lower() for key in each):
            hint = "Use a probe of a file, a key or a query, or ask the user to run this with the command line."
            raise StrataError("no-programs", "A probe that runs a command cannot be used through MCP.", hint)
        queue += each.values() if isinstance(each, Mapping) else each if isinstance(each, list | tuple) else ()


def document(act: Run) -> Run:
    """Wraps a verb that takes a whole JSON document, so that it refuses probes that run a program."""

    def run(store: Store, given: Mapping[str, Any]) -> Any:
        refuse_programs(given)
        return act(store, given)

    return run
