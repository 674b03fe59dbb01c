"""`skill compile`: a procedure that has succeeded twice becomes an Agent Skill."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.acts.draft import Draft
from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.rules.explain import describe
from strata.core.rules.timeline import start
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage.outside_files import cannot_write, clear_leftovers, save_generated
from strata.core.text.decoding import read_text
from strata.core.text.display import command, counted
from strata.core.text.secrets import refuse
from strata.core.text.tokens import estimate
from strata.features.procedures.lookup import Procedure, to_act_on
from strata.features.procedures.results import SkillDetails
from strata.features.procedures.runs import runs_of, tally
from strata.features.procedures.skills.document import MAX_NAME, name_for, skill_text
from strata.features.procedures.skills.installed import (
    FILE,
    FOLDERS,
    KIND,
    installed,
    is_inside,
    read_skill,
    recorded_paths,
    store_place,
)
from strata.features.procedures.structure import sound

# What the Agent Skills specification recommends for one SKILL.md.
_MOST_TOKENS = 5000


class Compiled(NamedTuple):
    """`files` gives each SKILL.md with the text that it should hold; `stale` are those that do not hold it yet."""

    source: str
    files: dict[Path, str]
    stale: list[Path]


def _refuse_unproven(snapshot: Snapshot, view: View, procedure: Procedure) -> None:
    entry = procedure.entry
    if view.phase(entry) == "upcoming":
        raise StrataError("not-yet", f"{entry.id} holds only from {start(entry)}.", "Compile it then.")
    for doubt in view.doubts(entry):
        hint = f"Settle that first; see `{command('why', entry.id)}`."
        raise StrataError("in-doubt", f"{entry.id} is in doubt: {describe(view, entry, doubt)}.", hint)
    if procedure.graph:
        sound(procedure.graph)
    needed, got = snapshot.config.number("skills", "successes", 2), tally(runs_of(view, procedure))["success"]
    if got < needed:
        message = (
            f"The present steps of {entry.id} have succeeded on {counted(got, 'run')}, and a skill needs {needed}."
        )
        hint = f"After each run, record it: `{command('procedure', 'record', entry.id, '--outcome', 'success')}`."
        raise StrataError("unproven", message, hint)


def _refuse_overwrite(view: View, path: Path, lineage: set[str]) -> None:
    hint = "Choose another --name or --out, or replace it with --force."
    skill = read_skill(path)
    if skill is None:
        raise StrataError("skill-exists", f"{path} exists, and Strata did not write it.", hint)
    if view.resolve(skill.source) not in lineage:
        raise StrataError("skill-exists", f"{path} is the skill of {skill.source}.", hint)
    if skill.edited:
        hint = "Carry the edit into the procedure, which outranks its skill. Then repeat this with --force."
        raise StrataError("skill-edited", f"{path} was edited by hand since it was compiled.", hint)


def _default_paths(snapshot: Snapshot, entry: Entry, name: str | None, earlier: list[Path]) -> list[Path]:
    """Where it is already, else the folders of the agents that the repository uses, else both."""
    usual = [snapshot.top / folder for folder in FOLDERS[:2]]
    if earlier:
        return [path.parent.with_name(name) / FILE if name else path for path in earlier]
    folders = [folder for folder in usual if folder.parent.is_dir()] or usual
    paths = [folder / (name or name_for(entry)) / FILE for folder in folders]
    for path in paths:
        if not is_inside(snapshot.top, path):
            hint = "Name the folder with --out if the skill should go there."
            raise StrataError("outside-store", f"{path} leads out of the repository through a link.", hint)
    return paths


def _holds(path: Path, text: str) -> bool:
    with suppress(StrataError):
        return os.path.isfile(path) and read_text(path) == text
    return False


def compiled(snapshot: Snapshot, view: View, id: str, out: Sequence[str], name: str | None, force: bool) -> Compiled:
    if name is not None and (len(name) > MAX_NAME or not re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", name)):
        hint = f"Use at most {MAX_NAME} lower-case letters, digits and single hyphens, as in cut-a-release."
        raise StrataError("bad-value", f"{name[:80]!r} cannot be the name of a skill.", hint)
    procedure = to_act_on(snapshot, view, id)
    entry = procedure.entry
    _refuse_unproven(snapshot, view, procedure)
    lineage = {
        each.key for each in view.walk([entry], lambda e: [*view.predecessors(e), *view.linking(e.key, "merged-into")])
    }
    earlier = [skill.path for skill in installed(snapshot, view) if view.resolve(skill.source) in lineage]
    own_name = name or (earlier[0].parent.name if earlier else name_for(entry))
    paths = [Path(os.path.abspath(os.path.expanduser(folder)), own_name, FILE) for folder in out]
    paths = paths or _default_paths(snapshot, entry, name, earlier)
    names = {path.parent.name for path in paths}
    texts = {each: skill_text(snapshot, view, procedure, each, store_place(snapshot)) for each in names}
    files = {path: texts[path.parent.name] for path in paths}
    stale = [path for path, text in files.items() if not _holds(path, text)]
    for path in stale:
        refuse(files[path], "The skill")
        if os.path.lexists(path) and not force:
            _refuse_overwrite(view, path, lineage)
    return Compiled(entry.id, files, stale)


def save(skill: Compiled) -> None:
    """Each file is replaced whole, so an agent never loads half a skill."""
    try:
        clear_leftovers(skill.stale)
        for path in skill.stale:
            save_generated(path, skill.files[path].encode())
    except OSError as error:
        raise cannot_write(error) from None


def note(draft: Draft, skill: Compiled) -> None:
    """The journal says where the skill went, so that `check` finds it in any folder of the repository."""
    top, first = draft.snapshot.top, next(iter(skill.files))
    name, text = first.parent.name, skill.files[first]
    real = {path: Path(os.path.realpath(path)) for path in skill.files}
    inside = {path: real[path].relative_to(os.path.realpath(top)).as_posix() for path in real if is_inside(top, path)}
    if skill.stale or not recorded_paths(draft.view).issuperset(inside.values()):
        draft.record(KIND, {"name": name, "paths": list(inside.values()) or None}, about=[skill.source])
        draft.describe("skill-compile", f"compile {skill.source} into the skill {name}", *inside.values())
    else:
        draft.describe("skill-compile", f"the skill {name} is up to date; nothing changed")
    draft.shown.append(skill.source)
    draft.extra |= SkillDetails(name=name, files=[inside.get(path, str(path)) for path in skill.files], text=text)
    for path in skill.files.keys() - inside.keys():
        draft.warnings.append(f"{path} is outside the repository, so `strata check` will not see it go stale.")
    if (tokens := estimate(text)) > _MOST_TOKENS:
        draft.warnings.append(f"The skill has about {tokens:,} tokens; at most {_MOST_TOKENS:,} are recommended.")
