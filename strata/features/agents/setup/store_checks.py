"""What the doctor checks whatever the agent: the store, its sources and mounts, Git and exported blocks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.followed.sources import sources_of
from strata.core.model.errors import StrataError
from strata.core.snapshot import Snapshot, with_snapshot
from strata.core.storage.clock import moment
from strata.core.storage.git import team_rules
from strata.core.storage.git.settings import git_settings
from strata.core.text.display import counted, one_line
from strata.core.text.managed import block_of
from strata.features.agents.contracts import STOP, TOOL
from strata.features.agents.hooks.settings import is_on
from strata.features.agents.setup import guidance, unfollowed
from strata.features.agents.setup.project import Project
from strata.features.briefing.compose import compose
from strata.features.briefing.request import Request
from strata.features.exporting import agents as exported


class Check(NamedTuple):
    """`state` is `ok`, `absent`, `warning` or `broken`."""

    part: str
    state: str
    message: str
    hint: str = ""


def store_checks(root: Path | StrataError, top: Path) -> list[Check]:
    try:
        if isinstance(root, StrataError):
            raise root
        return with_snapshot(
            root, moment(), lambda snapshot: [*_snapshot_checks(snapshot, top), *_export_checks(snapshot, top)]
        )
    except StrataError as error:
        return [Check("store", "broken", error.message, error.hint)]


def _snapshot_checks(snapshot: Snapshot, top: Path) -> Iterator[Check]:
    tokens = compose(snapshot, snapshot.view(), Request()).tokens
    size = counted(snapshot.index.size, "entry", "entries")
    yield Check("store", "ok", f"{snapshot.root} has {size}; a session starts with about {tokens:,} tokens.")
    if unreadable := snapshot.index.unreadable():
        yield Check("store", "broken", f"{counted(len(unreadable), 'file')} cannot be read.", "Run `strata check`.")
    if sources := sources_of(snapshot.config)[0]:
        yield Check("follow", "ok", one_line(", ".join(source.path for source in sources), 300))
    elif sentence := unfollowed.unfollowed(snapshot.root, top):
        yield Check("follow", "absent", sentence, unfollowed.HINT)
    for name, index in snapshot.indexes.items():
        if name:
            yield Check("mounts", "ok", f"`{name}` has {counted(index.size, 'entry', 'entries')}.")
    yield from (Check("mounts", "broken", problem.message, problem.hint) for problem in snapshot.problems)
    yield from _git_checks(snapshot)
    yield from _quiet_hooks(snapshot)


def _quiet_hooks(snapshot: Snapshot) -> Iterator[Check]:
    """Turning one off is a choice. A value that is neither true nor false silences it by mistake."""
    for hook in (TOOL, STOP):
        try:
            if not is_on(snapshot.config, hook):
                yield Check("hooks", "absent", f"strata.toml turns `hook {hook}` off, under [hooks].")
        except StrataError as error:
            yield Check("hooks", "broken", error.message, error.hint)


def _git_checks(snapshot: Snapshot) -> Iterator[Check]:
    commits = git_settings(snapshot.config).mode == "commit"
    if advice := team_rules.advice(snapshot.root):
        yield Check("git", "warning", advice.message, advice.hint)
    if commits and snapshot.repository is None:
        yield Check("git", "warning", "The store is in no repository, so acts are not committed.", "Run `git init`.")
    elif commits and snapshot.repository and not snapshot.repository.text("var", "GIT_AUTHOR_IDENT"):
        message = "Git is missing or has no identity, so acts are saved but not committed."
        yield Check("git", "warning", message, "Set user.name and user.email with `git config`.")


def _export_checks(snapshot: Snapshot, top: Path) -> Iterator[Check]:
    """A stale block of `export agents` tells the agent a dead fact at every start, with no headstone."""
    project, seen = Project(top), set()
    for name in ("AGENTS.md", "AGENTS.override.md", *guidance.CLAUDE_FILES, "GEMINI.md"):
        with suppress(StrataError):  # The agent's own checks name a file that cannot be read.
            if project.real(name) in seen or block_of(project.text(name), exported.BLOCK) is None:
                continue
            seen.add(project.real(name))
            if exported.update(top / name, exported.block(snapshot.view()).text).state == "fresh":
                yield Check("export", "ok", f"The core in {name} is up to date.")
            else:
                yield Check("export", "warning", f"The core in {name} is stale.", f"Run `strata export agents {name}`.")
