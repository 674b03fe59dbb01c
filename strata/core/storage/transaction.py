"""The one write path: lock, check the hashes, sync a redo record, replace each file, tell Git, drop the record."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.model.change import Change
from strata.core.model.errors import StrataError
from strata.core.storage import config, redo
from strata.core.storage.git import kept_acts, locks
from strata.core.storage.git.locks import cannot_write, locked
from strata.core.storage.git.messages import message_of
from strata.core.storage.git.recording import STAGE, Outcome, Recorder, refusal
from strata.core.storage.git.settings import GitSettings, git_settings
from strata.core.storage.repository import Repository


class Written(NamedTuple):
    """An outcome for each change. `notes` tell of earlier acts that this write finished."""

    outcomes: list[Outcome]
    notes: tuple[str, ...]


def write(root: Path, plan: Callable[[], Sequence[Change]], commit: bool | None, *, patient: bool = False) -> Written:
    """Applies changes to separate files, one commit each. `plan` is called with the lock held, perhaps twice.

    `commit` None leaves Git's part to `strata.toml`. Unless `patient`, the write does not wait for another act's
    slow hook, and leaves its commits to that act's process.
    """
    while True:
        with locks.turn(root, patient=patient) as has_turn:
            recorder = Recorder(root, has_turn=has_turn)
            recorder.commit_queued()
            with locked(root):
                if not (has_turn or locks.is_inside_hook(root) or locks.is_hook_slow(root)):
                    continue  # The hook has just ended, and its process may not look at the queue again.
                recovered = _recover(root, recorder)
                changes = plan()
                if not has_turn and _may_be_undone(root, changes):
                    patient = True
                    continue
                settings = git_settings(config.load(root)).overridden(commit)
                outcomes = [_apply(root, change, settings, recorder) for change in changes]
            if any(outcome.ticket for outcome in (*recovered, *outcomes)):
                recorder.commit_queued()
                recorder.commit_queued()  # For the writers that went ahead meanwhile.
            settled = [recorder.settled(outcome) for outcome in outcomes]
            earlier = [*map(recorder.settled, recovered), *recorder.outcomes.values()]
            return Written(settled, tuple(warning for outcome in earlier for warning in outcome.warnings))


def record_settings(root: Path, change: Change, commit: bool | None = None) -> Outcome:
    """Commits or stages `strata.toml` as it now is. Call it without the lock."""
    try:
        (outcome,), notes = write(root, lambda: [change._replace(edited=(config.NAME,))], commit)
    except StrataError as error:
        if error.code != "cannot-write":
            raise
        # The file is saved already, so "nothing was changed" would be untrue.
        return refusal("change", error)
    return outcome._replace(warnings=(*notes, *outcome.warnings))


def changed_meanwhile(path: str) -> StrataError:
    return StrataError("changed-meanwhile", f"{path} changed while this act ran.", "Nothing was written. Run it again.")


def _may_be_undone(root: Path, changes: Sequence[Change]) -> bool:
    """A hook that stashes restores tracked files when it ends. New files are safe from it."""
    alters = any(change.edited or any(file.expected for file in change.files) for change in changes)
    return alters and locks.is_hook_stashing(root) and not locks.is_inside_hook(root)


def _recover(root: Path, recorder: Recorder) -> list[Outcome]:
    """Finishes an act that was cut short, and says so."""
    unfinished = redo.load(root)
    if unfinished is None:
        return []
    outcome = _finish(root, unfinished, recorder)
    return [outcome._replace(warnings=("Finished an earlier act that was cut short.", *outcome.warnings))]


def _apply(root: Path, change: Change, settings: GitSettings, recorder: Recorder) -> Outcome:
    if not change.paths:
        return Outcome()
    for path in change.paths:
        if not redo.may_name(root, path, written=path not in change.edited):
            hint = "Replace the link with a plain folder or file; Strata follows no link out of a store."
            raise StrataError("outside-store", f"{path} is not a plain file inside the store.", hint)
    for file in change.files:
        if redo.on_disk(root, file.path) != file.expected:
            raise changed_meanwhile(file.path)
    message = {"commit": message_of(change, settings), "stage": STAGE}.get(settings.mode)
    try:
        warnings = _kept_from_abort(root, change)
        prepared = redo.prepare(root, change, message)
    except OSError as error:
        raise cannot_write(error, root) from None
    outcome = _finish(root, prepared, recorder)
    return outcome._replace(warnings=(*outcome.warnings, *warnings))


def _kept_from_abort(root: Path, change: Change) -> tuple[str, ...]:
    """What `resolve` writes is part of the merge, and rightly goes with it."""
    repository = Repository.around(root) if change.files and change.act != "resolve" else None
    if repository is None:
        return ()
    if (operation := repository.operation()) is None:
        kept_acts.forget_those_in_place(root)
        return ()
    kept_acts.keep(root, change, operation, repository.branch())
    return (f"`git {operation} --abort` would undo this act. If you abort, run `strata commit` to bring it back.",)


def _finish(root: Path, record: redo.Redo, recorder: Recorder) -> Outcome:
    try:
        skipped = redo.roll_forward(root, record)
    except OSError as error:
        raise StrataError(
            "unfinished",
            f"The act is recorded, but {error.filename or root} could not be written: {error.strerror or error}.",
            "Reads already show it. Put the disk right and run `strata commit`, which finishes it.",
        ) from None
    warnings = [
        f"{path} was edited meanwhile and is left as it is. "
        + (f"The act's version is {kept}; `strata commit` completes the links." if kept else "Run `strata commit`.")
        for path, kept in skipped.items()
    ]
    outcome = Outcome()
    if record.message is not None:
        outcome = recorder.record([path for path in record.paths if path not in skipped], record.message)
    with suppress(OSError):  # A record that stays has nothing left to do, and the next write drops it.
        redo.drop(root)
    return outcome._replace(warnings=(*warnings, *outcome.warnings))
