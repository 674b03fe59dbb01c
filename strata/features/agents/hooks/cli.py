"""`stats`, and `hook` for the help. A real call of a hook goes round click: see `strata.cli`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from strata.core.text.display import counted, one_line
from strata.interface.session import Session, command

if TYPE_CHECKING:
    from strata.features.agents.hooks.stats import Stats

_MOST_LISTED = 10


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


@command()
@click.option("--all", "is_whole", is_flag=True, help=f"List every entry, not the first {_MOST_LISTED}.")
def stats(session: Session, is_whole: bool) -> None:
    """Say what the hooks have shown, what they never have, and the cost in tokens.

    The counts are of this checkout, and are kept in its cache.

    \b
    strata stats
    """
    found = session.store.stats()
    session.emit(found, lambda: _stats_lines(found, None if is_whole else _MOST_LISTED))


def _stats_lines(found: Stats, most: int | None) -> Iterator[str]:
    if not found["since"]:
        yield "No hook has run here yet. `strata doctor` says whether they are set up."
        return
    yield f"Since {found['since'][:10]}, hooks have added about {counted(found['tokens'], 'token')}.\n"
    yield f"{'agent':8}{'hook':15}{'runs':>7}{'answers':>9}{'tokens':>10}"
    for each in found["hooks"]:
        yield f"{each['agent']:8}{each['hook']:15}{each['runs']:7,}{each['answers']:9,}{each['tokens']:10,}"
    served, never = found["served"], found["never"]
    if served:
        yield f"\nShown: {counted(len(served), 'entry', 'entries')}\n{'times':>7}{'tokens':>9}"
        for entry in served[:most]:
            claim = one_line(entry["claim"] or "(not in this store now)", 60)
            yield f"{entry['times']:7,}{entry['tokens']:9,}  {one_line(entry['id'])}  {claim}"
    if never:
        yield f"\nNever shown by a hook: {counted(len(never), 'entry', 'entries')}"
        yield from (f"  {one_line(name)}" for name in never[:most])
    if most and max(len(served), len(never)) > most:
        yield "\n`strata stats --all` lists the rest."
