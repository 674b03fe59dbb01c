"""The statements that name code which has changed, as a short list for people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypedDict

from strata.core.model.entry import Entry
from strata.core.rules.doubts.code import corrected, what_changed
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import counted, one_line

_MOST_LINES = 15
_WIDEST_PLACE = 64


class CodeChange(TypedDict):
    """One broken anchor. `file` and `line` are the statement's, and paths are relative to the repository."""

    id: str
    file: str
    line: int
    anchor: str
    change: str
    now: str | None
    commit: str | None
    witness: str
    why: str
    # The statement's claim with the new path or value, if that is all that is wrong with it.
    corrected: str | None


def code_changes(view: View, entry: Entry) -> list[CodeChange]:
    return [
        CodeChange(
            id=entry.id,
            file=each.path,
            line=each.line,
            anchor=each.anchor,
            change=each.change,
            now=each.now,
            commit=each.commit,
            witness=each.witness,
            why=what_changed(each),
            corrected=corrected(entry.claim, [each]),
        )
        for each in view.breakages(entry)
    ]


def out_of_date(snapshot: Snapshot, view: View, progress: Callable[[int, int], None] | None = None) -> list[CodeChange]:
    """Rules come before decision records, since agents load them in every session; then by file and line."""
    entries = [entry for key in snapshot.code.look(progress) if (entry := view.entry(key))]
    found = [(entry.category == "decision", each) for entry in entries for each in code_changes(view, entry)]
    return [each for _, each in sorted(found, key=lambda pair: (pair[0], pair[1]["file"], pair[1]["line"]))]


def out_of_date_lines(changes: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """One line for each statement, up to a limit. Nothing if there are none."""
    first: dict[str, list[Mapping[str, Any]]] = {}
    for each in changes:
        first.setdefault(each["id"], []).append(each)
    if not first:
        return
    yield f"{counted(len(first), 'statement names', 'statements name')} code that has changed:"
    shown = _from_every_file(list(first.values()))
    places = [one_line(f"{each[0]['file']}:{each[0]['line']}") for each in shown]
    width = min(max(map(len, places)), _WIDEST_PLACE)
    for place, (change, *others) in zip(places, shown, strict=True):
        yield f"  {place:{width}} {change['why']}" + (f", and {len(others)} more" if others else "")
    more = f"the other {len(first) - len(shown)}, and " if len(first) > len(shown) else ""
    yield f"`strata sweep` gives {more}the command that settles each."


def _from_every_file(statements: list[list[Mapping[str, Any]]]) -> list[list[Mapping[str, Any]]]:
    """The files take turns, so that one neglected file does not fill the list. The order stays."""
    seen: Counter[str] = Counter()
    turns = []
    for position, (change, *_) in enumerate(statements):
        seen[change["file"]] += 1
        turns.append((seen[change["file"]], position))
    return [statements[position] for position in sorted(position for _, position in sorted(turns)[:_MOST_LINES])]
