"""The parts of a briefing that do not depend on its topic: open goals and the handoff note."""

from __future__ import annotations

from collections.abc import Container
from itertools import chain, zip_longest

from strata.core.model.entry import Entry, Record
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import command, counted, one_line
from strata.features.briefing.cards import step_remarks
from strata.features.briefing.selection import Selection
from strata.features.briefing.units import with_fork
from strata.features.notes.thread import is_summary, task_of, tasks_of


def open_goals(view: View) -> list[Entry]:
    """The open goals that have begun, oldest first."""
    if not view.catalog.backlinks("commitment", "category"):
        return []
    from strata.features.goals import shape

    return [goal for goal in shape.open_goals(view) if view.phase(goal) == "current"]


def met_goals(snapshot: Snapshot, view: View, goals: list[Entry]) -> set[str]:
    if not goals:
        return set()
    from strata.features.goals import met

    return met.met_goals(snapshot, view, goals)


def unmet_goals(snapshot: Snapshot, view: View) -> list[Entry]:
    goals = open_goals(view)
    met = met_goals(snapshot, view, goals)
    return [goal for goal in goals if goal.key not in met]


def next_step(view: View, goal: Entry) -> str | None:
    from strata.features.goals import shape

    return shape.next_step(view, goal) if goal.status == "open" else None


def take_goals(selection: Selection, goals: list[Entry], allowance: int, met: Container[str]) -> None:
    for goal in goals:
        if goal.key not in selection.slots:
            unit, step = with_fork(selection.view, goal), next_step(selection.view, goal)
            step = (
                f"its test passes now; complete it with `{command('goal', 'check', goal.id)}`"
                if goal.key in met
                else step
            )
            if not selection.take(
                unit, "goals", within=allowance - selection.spent["goals"], remarks=step_remarks(step)
            ):
                return


def goals_line(left_out: int, shown: int) -> str:
    return f"{counted(left_out, 'more open goal' if shown else 'open goal')}: `strata goal list`."


def note_lines(selection: Selection, notes: list[Record], allowance: int, dead: list[str]) -> list[str]:
    """The summary and the newest notes that fit. If that is not all, the last line asks for a rewrite.

    `dead` are the keys of the dead claims that the notes repeat, which the first line names.
    """
    measure = selection.measure
    tasks = tasks_of(notes)
    remedy = "shorten it with `strata note rewrite`" if len(tasks) == 1 else "`strata note close` what is finished"
    plea = f"Cut short: read it all with `strata note show`, then {remedy}."
    notes = [note for own in tasks.values() for note in own]
    texts = {note.id: _note_line(note, is_alone=len(tasks) == 1) for note in notes}
    names = one_line(", ".join(map(selection.view.name, dead)))
    warning = [f"Warning: this note repeats what is now DEAD: {names}"] if dead else []
    room = min(allowance, selection.left - sum(measure(line) + 1 for line in warning)) - selection.heading_cost("note")
    lines = list(texts.values())
    if len(lines) > room or sum(measure(line) + 1 for line in lines) > room:
        room -= measure(plea) + 1
        kept: dict[str, str] = {}
        # The tasks take turns, the latest first, each with its summary and then its newest notes.
        turns = zip_longest(*(sorted(own, key=is_summary)[::-1] for own in reversed(tasks.values())))
        for note in filter(None, chain.from_iterable(turns)):
            # A summary leaves the newest note a share, and so does one task the next.
            shares = (is_summary(note) and len(notes) > 1) or len(kept) + 1 < len(tasks)
            line = _shortened(selection, texts[note.id], room * 2 // 3 if shares else room)
            if not line:
                break
            kept[note.id] = line
            room -= measure(line) + 1
        lines = [*(kept[note.id] for note in notes if note.id in kept), plea] if room >= 0 else []
    if lines:
        lines = [*warning, *lines]
        selection.spent["note"] += selection.heading_cost("note") + sum(measure(line) + 1 for line in lines)
    return lines


def _note_line(note: Record, *, is_alone: bool) -> str:
    """The task is named unless it is just the one writer's, so that its next writer can go on with it."""
    task = "" if is_alone and task_of(note) == note.recorded_by else f", task {one_line(task_of(note), 200)}"
    return f"- {'summary of ' * is_summary(note)}{note.recorded_at[:10]}{task}: {one_line(note.body, 20_000)}"


def _shortened(selection: Selection, line: str, room: int) -> str:
    while (cost := selection.measure(line) + 1) > room:
        length = min(len(line) - 2, len(line) * max(room, 0) // cost)
        if length < 40:
            return ""
        line = "- " + one_line(line[2:], length)
    return line
