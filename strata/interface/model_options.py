"""The flags that choose a model, the same on every command that uses one."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

import click

_OPTIONS = (
    click.option("--model-command", metavar="CMD", help="A program that reads a prompt on its standard input."),
    click.option("--model-url", metavar="URL", help="An OpenAI-compatible server; needs --model."),
    click.option("--model", "model_name", metavar="NAME", help="The model's name on that server."),
    click.option("--model-timeout", type=float, metavar="SECONDS", help="Time allowed for a reply.  [default: 300]"),
    click.option("--model-context", type=int, metavar="TOKENS", help="The model's context size.  [default: 8192]"),
)


def model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the flags, and passes them to the command as `model`, a `ModelChoice`."""

    @functools.wraps(command)
    def with_model(*args: Any, **options: Any) -> Any:
        from strata.services.llm import ModelChoice

        choice = ModelChoice(*(options.pop(f"model_{field}") for field in ModelChoice._fields))
        return command(*args, model=choice, **options)

    for option in reversed(_OPTIONS):
        option(with_model)
    return with_model


def usage_line(usage: Mapping[str, Any]) -> str:
    about = "about " if usage["estimated"] else ""
    calls = f"{usage['calls']} model call{'' if usage['calls'] == 1 else 's'}"
    return f"{calls}, {about}{usage['input_tokens']:,} tokens in and {usage['output_tokens']:,} out."
