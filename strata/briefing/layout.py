"""The template that lays a briefing out. It may come with a stranger's store, so it runs in a sandbox."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError
from jinja2.exceptions import SecurityError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from strata.model.errors import StrataError
from strata.text.decoding import read_text
from strata.text.display import visible

NAME = "briefing.md.j2"
_LONGEST = 4 << 20
_MOST_STEPS = 100_000


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**"))

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        sizes = [abs(each) if isinstance(each, int | float) else len(each) for each in (left, right)]
        if sizes[0] * sizes[1] > _LONGEST or (operator == "**" and sizes[1] > 16):
            raise SecurityError("the result would be too large")
        return super().call_binop(context, operator, left, right)


def shipped(name: str) -> Path:
    """One of Strata's own templates."""
    return Path(next(iter(import_module("strata.templates").__path__)), name)


@lru_cache(maxsize=8)
def _compiled(source: str) -> Template:
    sandbox = _Sandbox(trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined, optimized=False)
    sandbox.globals.pop("lipsum")
    return sandbox.from_string(source)


class Layout:
    """The file given, else the store's `templates/briefing.md.j2`, else Strata's own."""

    def __init__(self, root: Path, given: Path | None) -> None:
        own = root / "templates" / NAME
        if given is None and os.path.isfile(own) and not own.resolve().is_relative_to(root):
            raise StrataError("outside-store", f"{own} is a link out of the store.", "Replace it with the file itself.")
        self._path = given or (own if os.path.isfile(own) else shipped(NAME))
        try:
            self._template = _compiled(read_text(self._path))
        except TemplateSyntaxError as error:
            raise self._error(f":{error.lineno}", error) from None
        except RecursionError as error:
            raise self._error("", error) from None

    def render(self, values: Mapping[str, Any]) -> str:
        steps = iter(range(_MOST_STEPS))

        def bounded_range(*bounds: int) -> Iterator[int]:
            for number in range(*bounds):
                if next(steps, None) is None:
                    raise SecurityError("it loops too often")
                yield number

        pieces, size = [], 0
        try:
            for piece in self._template.generate({**values, "range": bounded_range}):
                pieces.append(piece)
                if (size := size + len(piece)) > _LONGEST * 16:
                    raise SecurityError("its output is too long")
        except Exception as error:  # A template can raise whatever an expression can.
            raise self._error("", error) from None
        return visible("".join(pieces)).strip("\n") + "\n"

    def _error(self, line: str, error: Exception) -> StrataError:
        hint = f"Correct it, or start again from a copy of {shipped(NAME)}."
        return StrataError("bad-template", f"{self._path}{line}: the template fails: {str(error).rstrip('.')}.", hint)
