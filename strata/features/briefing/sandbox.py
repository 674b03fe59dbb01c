"""Running a template. It may come with a stranger's store, so it can reach nothing and is bounded in size."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import Template
from jinja2.exceptions import SecurityError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from strata.core.text.templates import jinja_options

_LONGEST = 4 << 20
_MOST_STEPS = 100_000


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**"))

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        sizes = [abs(each) if isinstance(each, int | float) else len(each) for each in (left, right)]
        if sizes[0] * sizes[1] > _LONGEST or (operator == "**" and sizes[1] > 16):
            raise SecurityError("the result would be too large")
        return super().call_binop(context, operator, left, right)


@lru_cache(maxsize=8)
def _compiled(source: str) -> Template:
    sandbox = _Sandbox(optimized=False, **jinja_options())
    sandbox.globals.pop("lipsum")
    return sandbox.from_string(source)


def render(source: str, values: Mapping[str, Any]) -> str:
    steps = iter(range(_MOST_STEPS))

    def bounded_range(*bounds: int) -> Iterator[int]:
        for number in range(*bounds):
            if next(steps, None) is None:
                raise SecurityError("it loops too often")
            yield number

    pieces, size = [], 0
    for piece in _compiled(source).generate({**values, "range": bounded_range}):
        pieces.append(piece)
        if (size := size + len(piece)) > _LONGEST * 16:
            raise SecurityError("its output is too long")
    return "".join(pieces)
