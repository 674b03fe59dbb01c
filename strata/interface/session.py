"""What all commands share: the store, the common options, and the choice between text and JSON."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

from strata.core.model.results import plain
from strata.core.text.display import visible
from strata.interface.progress import ProgressBar

if TYPE_CHECKING:
    from strata import Store

Callback = Callable[..., Any]


@dataclass
class Session:
    json: bool = False
    store_path: str | None = None
    # Runs another command line in this process, and gives its exit status.
    run: Callable[[list[str]], int] | None = None
    bar: ProgressBar = field(default_factory=ProgressBar)

    @cached_property
    def store(self) -> Store:
        from strata import Store

        return Store(self.store_path, progress=self.bar.on_terminal())

    @property
    def can_ask(self) -> bool:
        """Whether a person is there to answer a question."""
        return not self.json and sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()

    def emit(self, data: Any, lines: Callable[[], Iterable[str]] = tuple, warnings: Iterable[str] = ()) -> None:
        """Prints `data` as JSON, or else the lines and the warnings.

        Users' text in the lines must have been through `one_line`.
        """
        if self.json:
            text = json.dumps(plain(data), ensure_ascii=False, indent=1 if sys.stdout.isatty() else None)
            click.echo(text if text.isascii() or visible(text) == text else json.dumps(plain(data)))
            return
        if text := "\n".join(lines()):
            click.echo(text)
        for warning in warnings:
            warn(warning)


def warn(message: str) -> None:
    click.echo(f"{click.style('warning:', fg='yellow', bold=True)} {visible(message)}", err=True)


def common_options() -> list[click.Parameter]:
    """`--store` and `--json`, which may stand before or after a command's name."""

    def remember(context: click.Context, option: click.Parameter, value: Any) -> None:
        if value:
            setattr(context.ensure_object(Session), "store_path" if option.name == "store" else "json", value)

    kept: dict[str, Any] = {"expose_value": False, "callback": remember}
    return [
        click.Option(
            ["--store"],
            type=click.Path(readable=False),
            metavar="DIR",
            help="The store, if not $STRATA_STORE or the nearest one.",
            **kept,
        ),
        click.Option(["--json"], is_flag=True, help="Print JSON.", **kept),
    ]


def _write_options() -> list[click.Parameter]:
    def committing(context: click.Context, option: click.Parameter, value: bool) -> bool | None:
        return False if value else None

    return [
        click.Option(["--dry-run"], is_flag=True, help="Show what would happen, and write nothing."),
        click.Option(
            ["--no-commit", "commit"], is_flag=True, callback=committing, help="Write the files, but do not commit."
        ),
    ]


def _clock_options() -> list[click.Parameter]:
    return [
        click.Option(["--as-of"], metavar="DATE", help="What held on that day."),
        click.Option(["--known-at"], metavar="TIME", help="Using only what was recorded by then."),
    ]


def command(
    name: str | None = None, *, writes: bool = False, clocks: bool = False, under: click.Group | None = None
) -> Callable[[Callback], click.Command]:
    """Makes a command of `function(session, ...)`, which may return an exit status.

    `writes` passes it `dry_run` and `commit`; `clocks` passes it `as_of` and `known_at`.
    """

    def decorate(function: Callback) -> click.Command:
        made = click.command(name or function.__name__.rstrip("_"))(
            click.make_pass_decorator(Session, ensure=True)(function)
        )
        made.params += [*(_clock_options() if clocks else ()), *(_write_options() if writes else ()), *common_options()]
        if under is not None:
            under.add_command(made)
        return made

    return decorate


def group(name: str, help: str) -> click.Group:
    """A command with subcommands, which join it through `command(under=...)`."""
    return click.Group(name, help=help, params=common_options())
