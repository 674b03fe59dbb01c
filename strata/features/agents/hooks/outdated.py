"""Telling an agent that a statement is out of date, where it stands, and how to settle it."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from strata.core.model.entry import MAX_CLAIM, Entry
from strata.core.model.errors import StrataError
from strata.core.rules import headstones
from strata.core.rules.explain import describe, remedies
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import counted, one_line
from strata.features.agents.hooks.event import Event
from strata.features.agents.hooks.message import Message

OVER_MCP = "Over MCP: supersede {old, claim}, bury {id, reason, as}, or record {command: confirm, input: {id}}."
_MOST_BROKEN = 4


def invocation(event: Event, top: Path) -> str:
    """The start of a command that reaches this store from the agent's shell, spelt as set-up spelt and allowed it."""
    from strata.features.agents.setup.project import Project
    from strata.features.agents.setup.settings import is_plain, wired_hooks
    from strata.features.agents.setup.shells import shell_line

    program: tuple[str, ...] = ("strata",)
    if not shutil.which("strata") and re.fullmatch(r"strata(\.exe)?", os.path.basename(sys.argv[0])):
        program = (sys.argv[0],)
    with suppress(StrataError):
        program = next((each.program for each in wired_hooks(Project(top), event.agent) if is_plain(each)), program)
    named = event.call.store
    # A hook looks upward for a relative store, and other commands do not.
    store = named if named and os.path.isdir(os.path.join(event.folder, named)) else event.root
    return shell_line([*program, *(("--store", store) if named else ())])


def statement(view: View, entry: Entry) -> str:
    """The entry's ID, label and claim, and for a followed one its file and line."""
    place = f" ({one_line(entry.followed.path, 200)}:{entry.followed.line})" if entry.followed else ""
    return (
        f"- {headstones.named([entry.id])} [{headstones.label(view, entry)}] {one_line(entry.claim, MAX_CLAIM)}{place}"
    )


def with_remedies(view: View, entry: Entry, program: str) -> str:
    """An entry in doubt, what changed, and the commands that settle it."""
    doubts = sorted(view.doubts(entry), key=lambda doubt: doubt.kind != "code")
    lines = [statement(view, entry), *(f"doubt: {one_line(describe(view, entry, each))}" for each in doubts[:3])]
    lines += [f"{case}: {spelt(text, program)}" for text, case in remedies(view, entry, doubts[0])]
    if resting := [each.id for each in view.dependents(entry) if view.standing(each) == "doubt"]:
        lines.append(f"in doubt with it: {headstones.named(resting)}")
    return "\n  ".join(lines)


def tell_broken(message: Message, event: Event, snapshot: Snapshot, view: View, entries: Sequence[Entry]) -> None:
    """The first few with their commands, and a count of the rest."""
    program = invocation(event, snapshot.top)
    shown = sum(message.add(with_remedies(view, entry, program), [entry.key]) for entry in entries[:_MOST_BROKEN])
    if rest := len(entries) - shown:
        message.add(f"{counted(rest, 'more entry', 'more entries')}: `{program} sweep`.")
    message.add(OVER_MCP)


def spelt(command: str, program: str) -> str:
    return program + command.removeprefix("strata") if command.startswith("strata ") else command


def rule_line(view: View, entry: Entry) -> str:
    """For a rule that the agent has loaded, and that is dead or in doubt."""
    assert entry.followed
    place = f"{one_line(entry.followed.path, 200)}:{entry.followed.line}"
    if view.phase(entry) == "dead":
        return f"- {place} is out of date: {one_line(headstones.epitaph(view, entry))}"
    why = one_line(describe(view, entry, view.doubts(entry)[0]), 300)
    said = f'{headstones.named([entry.id])} (in doubt): "{one_line(entry.claim, MAX_CLAIM)}".'
    return f"- {place} may be out of date: {said} {why}"
