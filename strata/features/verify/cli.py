"""verify, predict and observe."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click

from strata.core.text.display import counted, one_line
from strata.interface import completion
from strata.interface.output import report, report_if_written, write_lines
from strata.interface.session import Session, command

_LABELS = {"match": ("match", "green"), "mismatch": ("MISMATCH", "red"), "error": ("could not run", "yellow")}


def result_lines(result: dict[str, Any], name: str = "") -> Iterator[str]:
    words, colour = _LABELS[result["outcome"]]
    yield f"{click.style(words, fg=colour)}: {one_line(name)}{': ' if name else ''}{one_line(result['expected'])}"
    if result["outcome"] != "match":
        yield f"  {'observed: ' if result['outcome'] == 'mismatch' else ''}{one_line(result['observed'])}"


@command(writes=True)
@click.argument("ids", nargs=-1, metavar="[ID]...", shell_complete=completion.ids)
@click.option("--strict", is_flag=True, help="Also exit 1 if a probe could not run.")
def verify(session: Session, ids: tuple[str, ...], strict: bool, **options: Any) -> int:
    """Run entries' probes against the repository. Exits 1 on a mismatch.

    A new outcome is kept as a receipt. A mismatch puts its entry in doubt, and all that rests on it.

    \b
    strata verify
    strata verify --dry-run --strict
    """
    result = session.store.verify(ids, **options)

    def lines() -> Iterator[str]:
        for each in result.details["results"]:
            if ids or each["receipt"] or each["outcome"] != "match":
                yield from result_lines(each, each["id"])
        yield from write_lines(replace(result, entries=()))

    session.emit(result, lines, result.warnings)
    return 1 if result.details["mismatches"] or (strict and result.details["errors"]) else 0


@command(writes=True)
@click.argument("id", shell_complete=completion.ids)
@click.argument("file")
def predict(session: Session, id: str, file: str, **options: Any) -> None:
    """Register, before acting, what a probe will show if ID is true.

    FILE (- for standard input) is a probe in JSON, or {"probe": {...}, "expect": "mismatch", "action": "..."}.

    \b
    echo '{"json": "bench.json", "key": "seconds", "at-most": 2}' | strata predict HYP-CACHE -
    """
    result = session.store.predict(id, file, **options)
    report(session, result, (f"  predicted: {one_line(each['predicted'])}" for each in result.details["predictions"]))


@command(writes=True)
@click.argument("ids", nargs=-1, metavar="[ID]...", shell_complete=completion.ids)
def observe(session: Session, ids: tuple[str, ...], **options: Any) -> int:
    """Run waiting predictions, whose receipts settle or disprove a hypothesis.

    A mismatch is a result like any other. It exits 1 only if a probe could not run; that prediction goes on waiting.

    \b
    strata observe HYP-CACHE
    """
    result = session.store.observe(ids, **options)

    def lines() -> Iterator[str]:
        for each in result.details["results"]:
            yield from result_lines({**each, "expected": each["predicted"]}, each["id"])
        for each in result.details["tallies"]:
            score = (counted(each[f"{word}es"], word, f"{word}es") for word in ("match", "mismatch"))
            yield f"{one_line(each['id'])}: {', '.join(score)}"

    report_if_written(session, result, lines())
    return 1 if result.details["errors"] else 0
