"""`stats`: what the hooks have shown on this machine, what they never have, and what it cost."""

from __future__ import annotations

from datetime import UTC, datetime
from pathlib import Path
from typing import TypedDict

from strata.core.rules.view import View
from strata.features.agents.hooks.ledger import kept_rows


class HookRuns(TypedDict):
    """`answers` counts the runs that said something."""

    agent: str
    hook: str
    runs: int
    answers: int
    tokens: int
    last: str


class Served(TypedDict):
    """`claim` is None for an entry that is gone, or of another branch."""

    id: str
    claim: str | None
    times: int
    tokens: int
    last: str


class Stats(TypedDict):
    """`since` is None if no hook has run. `never` has the IDs of the entries that hold now and were never shown."""

    since: str | None
    tokens: int
    hooks: list[HookRuns]
    served: list[Served]
    never: list[str]


def stats(root: Path, view: View) -> Stats:
    runs = kept_rows(
        root, "SELECT agent, hook, runs, answers, tokens, first, last FROM runs ORDER BY tokens DESC, 1, 2"
    )
    hooks = [
        HookRuns(agent=agent, hook=hook, runs=count, answers=answers, tokens=tokens, last=_instant(last))
        for agent, hook, count, answers, tokens, _, last in runs
    ]
    rows = kept_rows(root, "SELECT key, times, tokens, last FROM served ORDER BY times DESC, tokens DESC, key")
    served = [
        Served(id=e.id if e else key, claim=e.claim if e else None, times=times, tokens=tokens, last=_instant(last))
        for key, times, tokens, last in rows
        for e in [view.entry(key)]
    ]
    shown = {key for key, *_ in rows}
    return Stats(
        since=_instant(min(first for *_, first, _ in runs)) if runs else None,
        tokens=sum(each["tokens"] for each in hooks),
        hooks=hooks,
        served=served,
        never=[entry.id for entry in view.entries() if entry.key not in shown and view.phase(entry) == "current"],
    )


def _instant(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
