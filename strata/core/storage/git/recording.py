"""Tell Git of an act whose files are written: commit it, stage it, or queue it behind the repository's hooks."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from strata.core.model.errors import StrataError
from strata.core.storage import redo
from strata.core.storage.config import load
from strata.core.storage.git import commit_queue, commits, locks
from strata.core.storage.git.commit_queue import Queued
from strata.core.storage.git.hooks import Hook, commit_hooks
from strata.core.storage.git.messages import joined
from strata.core.storage.git.settings import git_settings
from strata.core.storage.repository import Repository

# In place of a commit's message: the act is to be staged.
STAGE = ""
QUEUED = "The change is saved. Its commit follows the one that is waiting for a Git hook now."


class Outcome(NamedTuple):
    """`refused` says why Git did not take the act. While its commit is queued, it has a `ticket`."""

    commit: str | None = None
    warnings: tuple[str, ...] = ()
    staged: bool = False
    refused: str | None = None
    ticket: str | None = None


def refusal(what: str, error: StrataError | OSError, *, staging: bool = False, advice: str = "") -> Outcome:
    cause = error.message if isinstance(error, StrataError) else f"Git could not be run: {error.strerror or error}."
    if "index.lock" in cause and "denied" not in cause and "Read-only" not in cause:
        # Only the user can tell a lock that a killed Git left from one that a running Git holds.
        cause += " If no Git command is running, delete that index.lock."
    if isinstance(error, StrataError) and error.code == "git-ignored":
        advice = 'Change that rule, or set mode = "none" under [git] in strata.toml to keep the store out of Git.'
    state = f"The {what} is saved, not {'staged' if staging else 'committed'}."
    warning = " ".join(filter(None, (state, cause, advice, "After that, `strata commit` finishes it.")))
    return Outcome(warnings=(warning,), refused=cause)


class Recorder:
    """Serves one write. Without the turn, it can only queue."""

    def __init__(self, root: Path, *, has_turn: bool) -> None:
        self.root = root
        self.has_turn = has_turn
        # By ticket, the queued commits that this process has made or tried.
        self.outcomes: dict[str, Outcome] = {}

    @cached_property
    def _repository(self) -> Repository:
        repository = Repository.around(self.root)
        if repository is None:
            raise StrataError("no-repository", "The store is in no Git repository (run `git init`).")
        return repository

    @cached_property
    def _hooks(self) -> list[Hook]:
        return commit_hooks(self._repository)

    def record(self, paths: list[str], message: str) -> Outcome:
        """Call it with the lock held. No hook runs here: `commit_queued` does that, once the lock is free."""
        try:
            if not self.has_turn:
                return Outcome(ticket=commit_queue.add(self.root, paths, message))
            if message == STAGE or self._is_inside_users_commit():
                commits.stage(self._repository, paths)
                return Outcome(staged=True)
            if self._hooks:
                return Outcome(ticket=commit_queue.add(self.root, paths, message))
            return Outcome(self._commit(paths, message))
        except (StrataError, OSError) as error:
            return refusal("change", error, staging=message == STAGE)

    def _is_inside_users_commit(self) -> bool:
        """In a hook that runs before a commit, a commit of our own would move HEAD and make Git refuse that one."""
        index = self._repository.hook_index
        if index and os.path.basename(index).startswith("next-index"):
            raise StrataError("git", "A commit of other paths is under way.")
        return bool(index and self._repository.run("diff", "--cached", "--name-only", "--no-ext-diff"))

    def _commit(self, paths: list[str], message: str) -> str | None:
        signoff = git_settings(load(self.root)).signoff
        return commits.commit(self._repository, paths, message, signoff=signoff, hooked=bool(self._hooks))

    def commit_queued(self) -> None:
        """Commits what is in the queue now, but not what joins it meanwhile. Call it without the lock."""
        due = {each.ticket for each in commit_queue.waiting(self.root)} if self.has_turn else set()
        while due:
            with locks.locked(self.root):
                queue = commit_queue.waiting(self.root)
                if not queue or queue[0].ticket not in due:
                    return
                group = commit_queue.next_group(queue)
                outcome = self._unfit(group)
            outcome = outcome or self._commit_group(group)
            with locks.locked(self.root), suppress(OSError):
                locks.note_hook_ended(self.root)
                commit_queue.remove(self.root, group)
            self.outcomes.update((each.ticket, outcome) for each in group)
            due -= self.outcomes.keys()

    def _unfit(self, group: list[Queued]) -> Outcome | None:
        """None if the commit can go ahead, which other writers are then told."""
        try:
            for path, digest in _digests(group).items():
                if redo.on_disk(self.root, path) != digest:
                    raise StrataError("changed-meanwhile", f"{path} was edited while its commit waited: look at it.")
            locks.note_hook_started(self.root, stashes=any(hook.stashes for hook in self._hooks))
        except (StrataError, OSError) as error:
            return refusal("change", error)
        return None

    def _commit_group(self, group: list[Queued]) -> Outcome:
        paths, messages = sorted(_digests(group)), [each.message for each in group if each.message != STAGE]
        try:
            if not messages:
                commits.stage(self._repository, paths)
                return Outcome(staged=True)
            return Outcome(self._commit(paths, joined(messages)))
        except (StrataError, OSError) as error:
            from strata.core.storage.git.team_rules import advice

            by_git = isinstance(error, StrataError) and error.code == "git" and "index.lock" not in error.message
            fitting = advice(self.root) if by_git else None
            return refusal("change", error, advice=str(fitting or ""))

    def settled(self, outcome: Outcome) -> Outcome:
        """An outcome with what became of its queued commit, which it takes out of `outcomes`."""
        if outcome.ticket is None:
            return outcome
        later = self.outcomes.pop(outcome.ticket, Outcome(warnings=(QUEUED,), ticket=outcome.ticket))
        return later._replace(warnings=(*outcome.warnings, *later.warnings))


def _digests(group: list[Queued]) -> dict[str, str | None]:
    return {path: digest for each in group for path, digest in each.digests.items()}
