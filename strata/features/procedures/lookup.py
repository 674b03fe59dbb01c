"""Finding a procedure by its ID, and reading its graph."""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.model.results import Problem
from strata.core.rules.headstones import epitaph
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.decoding import decode, plain_lines
from strata.core.text.display import command, one_line
from strata.features.procedures.graph import Graph
from strata.features.procedures.markdown import Parsed, parse
from strata.features.procedures.structure import Fault, naming_faults


class Procedure(NamedTuple):
    """`graph` is None for one of prose alone. `followed` is the dead entry that was asked for, if it led here."""

    entry: Entry
    parsed: Parsed
    graph: Graph | None
    followed: Entry | None = None

    @property
    def version(self) -> str:
        """Names the steps as they now stand. A run says nothing of steps that were edited after it."""
        text = " ".join(self.entry.body.split())
        return self.graph.fingerprint if self.graph else sha256(text.encode()).hexdigest()[:12]

    def required_graph(self) -> Graph:
        if self.graph is None:
            hint = "Write its steps under `## Graph` in that file, as `strata procedure --help` shows."
            raise StrataError("no-graph", f"{self.entry.path} is prose alone: it has no graph.", hint)
        return self.graph


def first_body_line(snapshot: Snapshot, entry: Entry) -> int:
    data = None if entry.mount else snapshot.read(entry.path)
    text = plain_lines(decode(data).text) if data else ""
    return text.count("\n", 0, max(text.rfind(entry.body.rstrip()), 0)) + 1


def problems_in(snapshot: Snapshot, entry: Entry, parsed: Parsed, faults: list[Fault]) -> Iterator[Problem]:
    """The lines that cannot be understood, and the faults given, each at its line of the file."""
    first = first_body_line(snapshot, entry) if parsed.slips or faults else 0
    # Without a graph, a line that looks like an edge may be mere prose.
    severity = "error" if parsed.graph else "warning"
    for slip in parsed.slips:
        yield Problem("bad-graph", severity, entry.path, first + slip.line, slip.message, slip.hint)
    for fault in faults:
        line = first + parsed.line_of(fault.part)
        yield Problem(fault.code, "error", entry.path, line, fault.message, fault.hint.strip())


def opened(snapshot: Snapshot, entry: Entry, followed: Entry | None = None) -> Procedure:
    """A graph that a hand edit broke is refused: half of one would be wrong advice."""
    parsed = parse(entry.body)
    if parsed.graph is None:
        return Procedure(entry, parsed, None, followed)
    for problem in problems_in(snapshot, entry, parsed, list(naming_faults(parsed.graph))):
        raise StrataError(problem.code, f"{problem.path}:{problem.line}: {problem.message}", problem.hint)
    return Procedure(entry, parsed, parsed.graph.tidied(), followed)


def _procedure_entry(view: View, name: str, by_prefix: bool) -> Entry:
    entry = view.require(name, by_prefix=by_prefix)
    if entry.category != "procedure":
        message = f"{entry.id} is filed under {one_line(entry.category)}, and is not a procedure."
        raise StrataError("not-a-procedure", message, "`strata list --category procedure` shows the procedures.")
    return entry


def live_ends(view: View, entry: Entry) -> list[Entry]:
    return [end for end in view.live_ends(entry) if end.category == "procedure"]


def buried(view: View, entry: Entry) -> StrataError:
    ends = " or ".join(end.id for end in live_ends(view, entry)[:5])
    hint = (
        f"Repeat the command with {ends}." if ends else f"No procedure replaces it; see `{command('why', entry.id)}`."
    )
    return StrataError("dead-procedure", f"This procedure is buried as {epitaph(view, entry)}", hint)


def to_read(snapshot: Snapshot, view: View, name: str) -> Procedure:
    """A dead procedure leads to the live end of its chain, if there is just one."""
    entry = _procedure_entry(view, name, by_prefix=True)
    if view.phase(entry) == "dead" and len(ends := live_ends(view, entry)) == 1:
        return opened(snapshot, ends[0], entry)
    return opened(snapshot, entry)


def to_act_on(snapshot: Snapshot, view: View, name: str) -> Procedure:
    """A write never follows a chain: what was meant for one graph may be wrong for the next."""
    entry = _procedure_entry(view, name, by_prefix=False)
    if view.phase(entry) == "dead":
        raise buried(view, entry)
    return opened(snapshot, entry)
