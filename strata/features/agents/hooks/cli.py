"""The `hook` command, for the help. A real call goes round click: see `strata.cli`."""

from __future__ import annotations

import click

from strata.interface.session import Session, command


@command()
@click.argument("event", metavar="session-start|prompt|tool|stop|compact")
@click.option("--agent", metavar="NAME", help="claude, codex, cursor or gemini. By default, told from the input.")
def hook(session: Session, event: str, agent: str | None) -> int:
    """Answer an agent's hook with what it should know now. Always exits 0.

    It reads the agent's JSON on standard input. `strata setup` writes the calls.

    \b
    echo '{"prompt": "When is an invoice overdue?"}' | strata hook prompt
    """
    from strata.features.agents.hooks.hook import run_hook

    return run_hook(["hook", event, f"--agent={agent or ''}", f"--store={session.store_path or ''}"])
