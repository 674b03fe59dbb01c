"""`selftest`, and `selftest compare`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from typing import Any, cast

import click
from click.core import ParameterSource

from strata.core.text.display import one_line
from strata.features.selftest.results import Report, Sheet
from strata.interface.model_options import model_options, usage_line
from strata.interface.output import capped
from strata.interface.session import Session, command

_CONDITIONS = ("headstoned", "none", "whole", "unmarked", "hidden", "appended", "rewritten", "no-commitments")


def _report_lines(data: Mapping[str, Any]) -> Iterator[str]:
    if data["valid"]:
        rows = {**{one_line(kind, 40): score for kind, score in data["kinds"].items()}, "all kinds": data}
        width = max(map(len, rows))
        yield f"Condition {data['condition']}, budget {data['budget']:,}, as of {data['as_of']}."
        for kind, score in rows.items():
            passed, total = score["passed"], score["total"]
            verdict = click.style("ok", fg="green") if passed == total else click.style("FAILED", fg="red")
            abstained = f", {score['abstained']} abstained" if score["abstained"] else ""
            told = (
                f"{passed:>4} of {total:<4} {verdict}{abstained}"
                if total
                else "   not tested: no question of this kind"
            )
            yield f"  {kind:<{width}} {told}"
        failed = (each for each in data["results"] if not each["ok"])
        lines = (f"{one_line(f['kind'])} {one_line(f['id'])}: {f['question']}\n  {one_line(f['why'])}" for f in failed)
        yield from capped(lines, " failed; --out FILE lists them all")
        yield f"A question's memory took about {data['tokens'] // data['total']:,} tokens."
    yield data["checked"]
    yield from (f"  {one_line(reason)}" for reason in data.get("audit", {}).get("reasons", ()))
    if "usage" in data:
        yield usage_line(data["usage"])


@command("selftest", clocks=True)
@click.option("--condition", type=click.Choice(_CONDITIONS), default=_CONDITIONS[0], help="What the memory is like.")
@click.option("--budget", type=click.IntRange(1), metavar="TOKENS", help="For each briefing, if not the store's.")
@click.option("--kind", "kinds", multiple=True, metavar="KIND", help="Ask only this kind; may be repeated.")
@click.option("--per-kind", type=click.IntRange(0), metavar="N", help="The most made of a kind.  [default: 12]")
@click.option("--seed", type=int, default=0, help="Picks another sample of entries.")
@click.option("--thread", metavar="NAME", help="Whose handoff note is asked about, if not the branch's.")
@click.option("--questions", metavar="FILE", help='Add your own: JSON Lines of {"question", "answer"}.')
@click.option("--sheet", is_flag=True, help="Print the questions, for any agent to answer.")
@click.option("--answers", metavar="FILE", help='Grade the answers to a sheet: JSON Lines of {"id", "answer"}.')
@click.option("--ask", is_flag=True, help="Ask the model that your environment or configuration names.")
@click.option("--out", metavar="FILE", help="Write the results as JSON Lines, for `compare`.")
@click.option(
    "--pass-rate", type=click.FloatRange(0, 1), default=1.0, metavar="R", help="Exit 1 below it.  [default: 1]"
)
@model_options
def _run(session: Session, ask: bool, pass_rate: float, model: Any, **options: Any) -> int:
    """Test the briefings on questions made from the store's files.

    The kinds are recall, update, time, multi-hop, contradiction, provenance, no-answer and false-premise.
    Without a model or answers, it checks only that each briefing holds the evidence.

    \b
    strata selftest --out with.jsonl
    strata selftest --condition hidden --out without.jsonl
    strata selftest compare with.jsonl without.jsonl
    """
    context = click.get_current_context()
    if context.invoked_subcommand:
        if any(context.get_parameter_source(name) is ParameterSource.COMMANDLINE for name in context.params):
            raise click.UsageError(f"`{context.invoked_subcommand}` takes none of the options of a run.")
        return 0
    # A configured model is not used unasked: a run makes a call for every question.
    chosen = model if ask or model.command or model.url or model.name else None
    data = session.store.selftest(model=chosen, progress=_counter if sys.stderr.isatty() else None, **options)
    if options["sheet"]:
        session.emit(data, lambda: [cast("Sheet", data)["text"]])
        return 0
    report = cast("Report", data)
    session.emit(report, lambda: _report_lines(report), report["warnings"])
    return 0 if report["valid"] and (report["rate"] or 0) >= pass_rate else 1


def _counter(done: int, total: int) -> None:
    click.echo(f"\rAnswered {done} of {total}", nl=done == total, err=True)


selftest = click.Group(
    "selftest",
    invoke_without_command=True,
    subcommand_metavar="[compare A B]",
    callback=_run.callback,
    params=_run.params,
    help=_run.help,
)


def _comparison_lines(data: Mapping[str, Any]) -> Iterator[str]:
    rows = [*((one_line(kind, 40), each) for kind, each in data["kinds"].items()), ("all kinds", data)]
    width = max(len(kind) for kind, _ in rows)
    yield f"{'':<{width}} {'pairs':>6} {'A':>7} {'B':>7} {'gained':>7} {'lost':>6} {'p':>7}"
    for kind, row in rows:
        p = f"{row['p']:.3f}" if row["p"] >= 0.001 else "<0.001"
        rates = f"{row['rate_a']:>7.1%} {row['rate_b']:>7.1%}"
        yield f"{kind:<{width}} {row['n']:>6} {rates} {row['gained']:>7} {row['lost']:>6} {p:>7}"
    yield "Gained are right in B alone, and lost in A alone. p is McNemar's, exact and two-sided."


@command(under=selftest)
@click.argument("a", type=click.Path(allow_dash=True))
@click.argument("b", type=click.Path(allow_dash=True))
def compare(session: Session, a: str, b: str) -> None:
    """Pair two result files, and say whether they differ by more than chance.

    \b
    strata selftest compare with.jsonl without.jsonl
    """
    from strata.features.selftest.verbs import SelftestVerbs

    data = SelftestVerbs.selftest_compare(a, b)
    session.emit(data, lambda: _comparison_lines(data), data["warnings"])
