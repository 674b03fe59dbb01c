"""`check`: every problem in a store's files, with its line and its remedy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from strata.acts.draft import Draft
from strata.core.format.reader import find_heading, first_line, read_document
from strata.core.model.errors import FormatError, StrataError
from strata.core.model.results import Problem
from strata.core.rules.checks import Finding, findings
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage import redo
from strata.core.storage.files import read_bytes
from strata.core.text import secrets
from strata.core.text.decoding import plain_lines
from strata.core.text.display import command, first_hidden
from strata.features.check.git_checks import git_problems
from strata.features.history.commit import baseline, follows_its_source
from strata.features.history.edit_acts import hold_against_the_dead
from strata.features.history.edits import edit_findings

# Each takes a search. `commit` holds the rest against the dead too.
_MOST_GUARDED = 200


def problems(snapshot: Snapshot, view: View, base: str | None, more: Iterable[Finding | Problem]) -> list[Problem]:
    """Errors first. `more` are the findings of the features above this layer."""
    own = [entry for entry in view.entries() if snapshot.has_file(entry)]
    followed = {entry.path for entry in own if follows_its_source(entry)}
    found = [
        *(
            Problem(each.code, "warning" if each.mount else "error", each.path, each.line, each.message, each.hint)
            for each in snapshot.catalog.unreadable()
        ),
        *(each.reported() for each in snapshot.problems),
        *_hidden_in_records(snapshot),
        *(
            each
            for each in findings(view, own, snapshot.config.categories)
            if each.code != "unrecorded-edit" or each.path not in followed
        ),
        *git_problems(snapshot),
        *_edits(snapshot, base),
        *more,
    ]
    if redo.overlay(snapshot.root):
        message = "An act was cut short. Reads show it whole, but its files are not all written."
        found.append(Problem("unfinished", "warning", ".strata/redo.json", 1, message, "Run `strata commit`."))
    placed = {_sense(p): p for p in (_placed(snapshot, each) for each in found)}
    return sorted(placed.values(), key=lambda p: (p.severity != "error", p.path, p.line, p.code))


def _sense(problem: Problem) -> tuple[str, str, str]:
    """An unrecorded edit may show both on the file's face and against Git, and is one problem all the same."""
    return problem.path, problem.code, "" if problem.code == "unrecorded-edit" else problem.message


def _edits(snapshot: Snapshot, base: str | None) -> Iterator[Finding]:
    view, edits = snapshot.view(), baseline(snapshot, base)[1]
    yield from edit_findings(view, edits, command("commit", *(("--base", base) if base else ())))
    by_hand = [edit.entry for edit in edits.entries if edit.now and (edit.entry.reworded or not edit.entry.recorded_at)]
    for entry in by_hand[:_MOST_GUARDED]:
        try:
            hold_against_the_dead(Draft(snapshot, None), entry)
        except StrataError as error:
            yield Finding(error.code, "error", entry.path, "claim", error.message, error.hint)


def _placed(snapshot: Snapshot, finding: Finding | Problem) -> Problem:
    if isinstance(finding, Problem):
        return finding
    line = 1
    with suppress(FormatError):
        document = read_document(read_bytes(snapshot.root, finding.path) or b"")
        heading = find_heading(document) or first_line(document)
        line = document.line_of(finding.key) if finding.key in document.blocks else heading[0] + 1 if heading else 1
        if finding.key == "body":
            below = plain_lines("".join(document.lines[document.fence + 1 :]))
            found = first_hidden(below) if finding.code == "hidden-character" else secrets.find(below)
            line = document.fence + 1 + found[1] if found else line
    return Problem(finding.code, finding.severity, finding.path, line, finding.message, finding.hint)


def _hidden_in_records(snapshot: Snapshot) -> Iterator[Finding]:
    for record in snapshot.index.records("note"):
        if hidden := first_hidden(record.body):
            message = f"The note holds {hidden[0]}, which a reader cannot see."
            yield Finding("hidden-character", "warning", record.path, "body", message, "Take it out.")
