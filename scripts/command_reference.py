"""Writes docs/commands.md from the commands' own help. A test fails when the page is out of date."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from strata.cli.root import cli
from strata.cli.table import GROUPS

PAGE = Path(__file__).resolve().parent.parent / "docs" / "commands.md"
PREFACE = """\
# Commands

<!-- Written by scripts/command_reference.py. Edit the help texts, not this page. -->

Exit status 0 is success, 1 a refusal or a failed check, and 2 bad usage. [python.md](python.md) has the JSON.

| option | on | |
|---|---|---|
| `--store DIR` | every command | The store, if not `$STRATA_STORE` or the nearest one upward. |
| `--json` | every command | Print JSON, errors included. |
| `--dry-run` | writes | Show what would happen, and write nothing. |
| `--no-commit` | writes | Write the files, but do not commit. |
| `--as-of DATE` | reads | What held on that day. |
| `--known-at TIME` | reads | Using only what was recorded by then. |
"""
SHARED = ("--dry-run", "--no-commit", "--as-of", "--known-at")


def commands(command: click.Command, path: str, *, groups: bool = False) -> Iterator[tuple[str, click.Command]]:
    """The command and those under it. A group that does nothing by itself is included only with `groups`."""
    if groups or not isinstance(command, click.Group) or command.invoke_without_command:
        yield path, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        # A group that loads its commands lazily has none in `commands`. Others keep the order of definition there.
        for name in command.commands or command.list_commands(context):
            if found := command.get_command(context, name):
                yield from commands(found, f"{path} {name}".strip(), groups=groups)


def every_command(*, groups: bool = False) -> list[tuple[str, click.Command]]:
    return list(commands(cli, "", groups=groups))


def section(path: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command, info_name=f"strata {path}")
    options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    shared = [f"[{flag}]" for flag in SHARED if any(flag in option.opts for option in options)]
    usage = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
    yield f"### {path}\n\n`{' '.join(('strata', path, *usage, *shared))}`\n"
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        yield f"```sh{paragraph[1:]}\n```\n" if paragraph.startswith("\b") else f"{paragraph}\n"
    own = [each.get_help_record(context) for each in options if not {*SHARED, "--store", "--json"} & set(each.opts)]
    if own:
        yield "| option | |\n|---|---|"
        for flags, text in filter(None, own):
            yield "| `{}` | {} |".format(*(cell.replace("|", "\\|") for cell in (flags, " ".join(text.split()))))
        yield ""


def _has_section(command: click.Command) -> bool:
    """A group has one only if its help says more than a summary."""
    return not isinstance(command, click.Group) or "\n\n" in (command.help or "")


def reference() -> str:
    lines = [PREFACE]
    for heading, names in GROUPS.items():
        lines.append(f"## {heading}\n")
        for name in names:
            for path, command in commands(cli.get_command(click.Context(cli), name), name, groups=True):
                if _has_section(command):
                    lines += section(path, command)
    return "\n".join(lines).rstrip("\n") + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
