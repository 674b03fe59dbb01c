"""`init`: a new store, and a repository if there is none."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from strata.acts.perform import with_outcome
from strata.core.checkout import checkout_around
from strata.core.model.change import Change
from strata.core.model.entry import FORMAT
from strata.core.model.errors import FormatError, StrataError
from strata.core.model.results import WriteResult
from strata.core.storage import config, transaction
from strata.core.storage.git import team_rules
from strata.core.storage.git.locks import locked
from strata.core.storage.git.settings import GitSettings, checked_mode
from strata.core.storage.git.team_rules import Setting
from strata.core.storage.locating import nearest_store
from strata.core.storage.new_store import found_store
from strata.core.storage.outside_files import opened, save_all
from strata.core.storage.repository import Repository
from strata.core.storage.tomltext import with_value
from strata.core.text.display import one_line

SETTINGS = f"""\
# A Strata store: one fact in each Markdown file, in a folder for each category.
format = {FORMAT}

# [budgets]
# brief = 2000          # tokens

# [categories]
# incident = "INC"      # a category of your own, and the prefix of its IDs

# [mounts]
# team = "../../team-memory"    # another store, briefed read-only beside this one
"""
_GIT_EXAMPLE = """\
# [git]
# mode = "stage"        # facts travel in your own commits; "commit" makes one for each act, "none" leaves Git alone
# signoff = true
# subject = "chore(memory): {act}"
"""


def default_folder(project: Path) -> Path:
    """`store`, unless the project has code there, as many web applications do. Commands find either by themselves."""
    store, memory = project / "store", project / "memory"
    if (store / config.NAME).exists() or not _foreign_file(store):
        return store
    return memory if (memory / config.NAME).exists() or not _foreign_file(memory) else store


def folder_to_init(named: str | None, *, is_configuring: bool) -> Path:
    """`--git` with no folder is meant for the store that this repository has already."""
    if named:
        return Path(named).expanduser()
    found = nearest_store(os.curdir) if is_configuring else None
    if found and (top := checkout_around(Path(found))) and top == checkout_around(Path.cwd()):
        return Path(os.path.relpath(found))
    return default_folder(Path())


def start_store(path: Path, *, dry_run: bool, commit: bool, git: str | None = None) -> WriteResult:
    """Of an existing store, only `[git]` is changed, and only if `git` names a mode.

    `details["advice"]` has lines that name the settings which fit the repository's rules.
    """
    root = Path(os.path.realpath(path))
    table = _git_table(root, checked_mode(git)) if git is not None else {}
    if os.path.lexists(root / config.NAME):
        config.load(root)
        result = _configured(path, root, table, dry_run=dry_run, commit=commit)
    elif root.exists() and not root.is_dir():
        raise StrataError("not-a-folder", f"{path} is a file.", "Name a folder for the store.")
    else:
        result = _founded(path, root, table, dry_run=dry_run, commit=commit)
    advice = None if table else team_rules.advice(root)
    lines = [*((advice.message, advice.hint) if advice else ()), *team_rules.formatter_advice(root)]
    return replace(result, details={**result.details, "store": str(root), "advice": lines})


def _git_table(root: Path, mode: str) -> dict[str, Setting]:
    """The mode, and for commits whatever else the repository's rules ask of them."""
    repository = Repository.around(root) if mode == "commit" else None
    rules = team_rules.rules_of(repository) if repository else []
    return {"mode": mode, **{rule.key: rule.value for rule in rules if rule.key != "mode"}}


def _founded(path: Path, root: Path, table: Mapping[str, Setting], *, dry_run: bool, commit: bool) -> WriteResult:
    warnings = []
    if root != Path.cwd().resolve() and (name := _foreign_file(root)):
        found = f"{path} already holds other files, such as {one_line(name)}, and the store now shares it with them."
        warnings.append(f"{found} To keep them apart, remove {config.NAME} there and run `strata init memory`.")
    result = WriteResult(summary=f"init {root.name}", paths=(config.NAME,), warnings=tuple(warnings), dry_run=dry_run)
    if dry_run:
        return result
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
    text = f"{SETTINGS}\n" + (f"[git]\n{lines}" if table else _GIT_EXAMPLE)
    # Until the user has chosen, this one commit keeps to the rules that were noticed.
    fitting = table or (advice.settings if (advice := team_rules.advice(root)) else {})
    settings = GitSettings(
        str(fitting.get("mode", "commit")) if commit else "none",
        bool(fitting.get("signoff")),
        str(fitting.get("subject", "{act}")),
    )
    return with_outcome(result, found_store(root, text, Change("init", result.summary), settings))


def _configured(path: Path, root: Path, table: Mapping[str, Setting], *, dry_run: bool, commit: bool) -> WriteResult:
    """What the user has set beside the mode is kept."""
    own = config.load(root).table("git")
    new = {key: value for key, value in table.items() if key not in own or (key == "mode" and own[key] != value)}
    if not new:
        return WriteResult(summary=f"{path} is already a store; nothing changed", dry_run=dry_run)
    said = ", ".join(f"{key} = {json.dumps(value)}" for key, value in new.items())
    result = WriteResult(summary=f"configure Git: {said}", paths=(config.NAME,), dry_run=dry_run)
    if dry_run:
        return result
    with locked(root):
        file = opened(root / config.NAME)
        text = file.text
        try:
            for key, value in new.items():
                text = with_value(text, ("git", key), value)
        except FormatError as error:
            raise error.at(str(root / config.NAME)) from None
        save_all([(file, file.encoded(text))])
    change = Change("configure", "configure the store", (said,))
    return with_outcome(result, transaction.record_settings(root, change, None if commit else False))


def _foreign_file(folder: Path) -> str | None:
    """A file below the folder that is neither Markdown nor hidden."""
    for place, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != ".")
        for name in sorted(names):
            if name[0] != "." and not name.lower().endswith(".md"):
                return Path(place, name).relative_to(folder).as_posix()
    return None
