"""The `strata` group, and the one place where errors become messages and exit statuses."""

from __future__ import annotations

import os
import sys
import warnings
from importlib import import_module

import click

from strata import __version__
from strata.cli.table import COMMANDS, DAILY, GROUPS
from strata.core.model.errors import StrataError, nearest
from strata.core.text.display import visible
from strata.interface.session import Session, common_options, warn


class _Root(click.Group):
    """Imports a command only when it is run, or listed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing or cmd_name.startswith("-"):
                return None
            raise click.UsageError(f"There is no command {cmd_name!r}. {nearest(cmd_name, COMMANDS)}".strip(), ctx)
        module, _, name = COMMANDS[cmd_name].rpartition(".")
        found: click.Command = getattr(import_module(f"strata.features.{module}.cli"), name)
        return found

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        is_whole = ctx.meta.get("help-all", False)
        for heading, names in (GROUPS if is_whole else DAILY).items():
            commands = [(name, command) for name in names if (command := self.get_command(ctx, name))]
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), each.get_short_help_str(200)) for name, each in commands])
        if not is_whole:
            formatter.write_paragraph()
            formatter.write_text("`strata --help-all` lists every command, and `strata COMMAND --help` explains one.")


def _help_all(context: click.Context, option: click.Parameter, given: bool) -> None:
    if given and not context.resilient_parsing:
        context.meta["help-all"] = True
        click.echo(context.get_help())
        context.exit()


@click.group("strata", cls=_Root, params=common_options(), context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--help-all", is_flag=True, is_eager=True, expose_value=False, callback=_help_all, help="List every command."
)
@click.version_option(__version__, prog_name="strata")
def cli() -> None:
    """Memory for AI agents and the people who work with them, kept as plain Markdown in Git.

    \b
    strata init
    strata file "Invoices are due in 30 days" -c definition -s "Payment terms"
    strata brief invoices
    """


def run(arguments: list[str]) -> int:
    session = Session(json="--json" in arguments[: arguments.index("--") if "--" in arguments else None], run=run)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda message, *_, **__: warn(str(message))
            status = cli.main(arguments, "strata", obj=session, standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
        return status if isinstance(status, int) else 0
    except Exception as error:
        return failed(session, error)
    finally:
        session.bar.close()


def failed(session: Session, error: BaseException) -> int:
    """Says what stopped a command, and gives the exit status."""
    session.bar.close()
    if isinstance(error, click.exceptions.NoArgsIsHelpError):
        click.echo(error.format_message())
        return 2
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        hint = f"See `{context.command_path if context else 'strata'} --help`."
        return _fail(session, StrataError("usage", error.format_message(), hint), error.exit_code)
    if isinstance(error, click.Abort | KeyboardInterrupt):
        return _fail(session, StrataError("interrupted", "Interrupted."), 1)
    if isinstance(error, StrataError):
        return _fail(session, error, 1)
    if isinstance(error, BrokenPipeError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    if isinstance(error, OSError):
        message = f"{error.filename or 'The system'}: {error.strerror or error}."
        return _fail(session, StrataError("system", message, "Check the path, its permissions and the free space."), 1)
    if os.environ.get("STRATA_DEBUG"):
        raise error
    hint = "Please report it, with what the same command prints when STRATA_DEBUG=1 is set."
    return _fail(session, StrataError("internal", f"A fault in Strata itself: {error!r:.300}.", hint), 1)


def _fail(session: Session, error: StrataError, status: int) -> int:
    if session.json:
        session.emit(error.to_dict())
    else:
        click.echo(f"{click.style('error:', fg='red', bold=True)} {visible(error.message)}", err=True)
        if error.hint:
            click.echo(f"{click.style('hint:', bold=True)} {visible(error.hint)}", err=True)
    return status
