"""The `brief` command."""

from __future__ import annotations

import os
from typing import Any

import click

from strata.interface import completion
from strata.interface.session import Session, command, warn


@command(clocks=True)
@click.argument("topic", nargs=-1, shell_complete=completion.topics)
@click.option("--budget", type=int, metavar="N", help="At most this many tokens. By default 2,000.")
@click.option("--for", "paths", multiple=True, type=click.Path(), help="Add what applies to this path; repeat it.")
@click.option("--template", type=click.Path(), metavar="FILE", help="A Jinja template to lay it out.")
@click.option("--thread", help="Whose handoff note to carry. By default the branch's.")
def brief(session: Session, topic: tuple[str, ...], paths: tuple[str, ...], **options: Any) -> None:
    """Print what an agent should know before it starts.

    With no topic: the core, open goals, the handoff note and what needs attention.

    \b
    strata brief overdue invoices
    strata brief --for billing/terms.py --budget 800
    """
    # A path is as the shell completed it; one that is nowhere near here is taken from the repository's top.
    places = [
        os.path.abspath(path) if os.path.exists(path) or os.path.isdir(path.partition("/")[0]) else path
        for path in paths
    ]
    briefing = session.store.brief(topic, paths=places, **options)
    if session.json:
        session.emit(briefing)
        return
    click.echo(briefing.text, nl=False)
    for warning in briefing.warnings:
        warn(warning)
