"""What `check` says of skills that no longer match the store."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from strata.acts.guard import epitaph
from strata.core.model.errors import StrataError
from strata.core.model.results import Problem
from strata.core.rules.explain import describe
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import command, one_line
from strata.features.procedures.lookup import live_ends, opened
from strata.features.procedures.skills.installed import Skill, installed, source_version

_NOW = {"live": "is live now", "doubt": "is in doubt now", "upcoming": "does not hold yet"}


def skill_problems(snapshot: Snapshot, view: View) -> Iterator[Problem]:
    for skill in installed(snapshot, view):
        path = Path(os.path.relpath(skill.path, snapshot.root)).as_posix()
        for severity, what, hint in _staleness(snapshot, view, skill):
            message = one_line(f"The skill {skill.path.parent.name} is stale: {what}")
            yield Problem("stale-skill", severity, path, skill.line, message, hint)


def _staleness(snapshot: Snapshot, view: View, skill: Skill) -> Iterator[tuple[str, str, str]]:
    """An error is something dead that the skill still teaches as live."""
    entry = view.entry(skill.source)
    if entry is None:
        yield "error", f"its source {skill.source} is missing or cannot be read.", "Restore that, or delete the skill."
        return
    if view.phase(entry) == "dead":
        commands = [command("skill", "compile", end.id) for end in live_ends(view, entry)[:1]]
        hint = "Delete the skill" + "".join(f", or run `{each}` once that has succeeded twice" for each in commands)
        yield "error", f"its source is buried as {epitaph(view, entry)}", f"{hint}."
        return
    again = f"Run `{command('skill', 'compile', entry.id)}`, or delete the skill."
    for doubt in view.doubts(entry)[:1]:
        hint = f"Settle the doubt (`{command('why', entry.id)}`), or delete the skill."
        yield "warning", f"its source {entry.id} is in doubt: {describe(view, entry, doubt)}.", hint
    try:
        changed = source_version(opened(snapshot, entry)) != skill.version
    except StrataError:
        changed = True
    if changed:
        yield "warning", f"its source {entry.id} has changed since it was compiled.", again
    for name, was in skill.facts.items():
        fact = view.survivor(name)
        if fact is None:
            yield "warning", f"it states {name}, which is missing or cannot be read.", again
        elif (standing := view.standing(fact)) == "dead" != was:
            yield "error", f"it states what is buried as {epitaph(view, fact)}", again
        elif standing != was:
            yield "warning", f"{fact.id} {_NOW[standing]}, and the skill says otherwise.", again
