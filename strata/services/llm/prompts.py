"""A prompt is a role's request in parts, so that each part can be shown to have reached the model."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from strata.core.text.secrets import mask, masked
from strata.core.text.templates import environment
from strata.core.text.tokens import estimate

if TYPE_CHECKING:
    from jinja2 import Template


class Prompt(NamedTuple):
    role: str
    parts: tuple[str, ...]
    # The JSON Schema of the reply, for servers that can hold a model to one.
    schema: Mapping[str, Any] | None = None

    @property
    def text(self) -> str:
        return "\n\n".join(self.parts) + "\n"

    @property
    def tokens(self) -> int:
        return estimate(self.text)


def prompt_from(role: str, /, schema: Mapping[str, Any] | None = None, **values: Any) -> Prompt:
    """Render `templates/prompts/<role>.md.j2` with credentials masked. Each block that is not empty is a part."""
    template = _template(role)
    context = template.new_context(values)
    parts = (mask("".join(block(context)).strip()) for block in template.blocks.values())
    return Prompt(role, tuple(part for part in parts if part), schema)


@cache
def _template(role: str) -> Template:
    # As JSON, a user's text stays on one line and cannot pass for a heading of the prompt.
    templates = environment("prompts", json=lambda value: json.dumps(masked(value), ensure_ascii=False))
    return templates.get_template(f"{role}.md.j2")
