"""The `completion` command."""

from __future__ import annotations

import click

from strata.interface.session import Session, command


@command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(session: Session, shell: str) -> None:
    """Print the script for tab completion.

    \b
    eval "$(strata completion bash)"    # in ~/.bashrc; likewise zsh
    strata completion fish > ~/.config/fish/completions/strata.fish
    """
    from click.shell_completion import get_completion_class

    kind = get_completion_class(shell)
    assert kind is not None
    script = kind(click.get_current_context().find_root().command, {}, "strata", "_STRATA_COMPLETE").source()
    session.emit({"shell": shell, "script": script}, lambda: [script])
