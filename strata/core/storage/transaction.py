"""The one write path: lock, check the hashes, sync a redo record, replace each file, commit, drop the record."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.model.change import Change
from strata.core.model.errors import StrataError
from strata.core.storage import redo
from strata.core.storage.files import state_folder
from strata.core.storage.repository import Repository, message_of

LOCK_SECONDS = 300


class Outcome(NamedTuple):
    commit: str | None = None
    warnings: tuple[str, ...] = ()


def cannot_write(error: OSError, root: Path) -> StrataError:
    message = f"Cannot write to {error.filename or root}: {error.strerror or error}."
    return StrataError("cannot-write", message, "Nothing was changed. Check the free space and the permissions.")


def not_committed(what: str, error: StrataError | OSError) -> str:
    cause = error.message if isinstance(error, StrataError) else f"Git could not be run: {error.strerror or error}."
    if "index.lock" in cause and "denied" not in cause and "Read-only" not in cause:
        # Only the user can tell a lock that a killed Git left from one that a running Git holds.
        cause += " If no Git command is running, delete that index.lock."
    return f"The {what} is saved, not committed. {cause} `strata commit` finishes it later."


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """The kernel holds the lock, so it goes when its process does."""
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(state_folder(root) / "lock")
        lock.acquire(timeout=LOCK_SECONDS, poll_interval=0.02)
    except Timeout:
        message = f"Another process has been writing to {root} for {LOCK_SECONDS} seconds."
        raise StrataError("locked", message, "Wait for it or stop it, and try again.") from None
    except OSError as error:
        raise cannot_write(error, root) from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock.release()


def recover(root: Path) -> tuple[str, ...]:
    """Finishes an act that was cut short, and says so. Call it with the lock held."""
    unfinished = redo.load(root)
    if unfinished is None:
        return ()
    return ("Finished an earlier act that was cut short.", *_finish(root, unfinished).warnings)


def apply(root: Path, change: Change, *, commit: bool) -> Outcome:
    """Call it with the lock held."""
    for path in change.paths:
        if not redo.may_name(root, path, written=path not in change.edited):
            hint = "Replace the link with a plain folder or file; Strata follows no link out of a store."
            raise StrataError("outside-store", f"{path} is not a plain file inside the store.", hint)
    for file in change.files:
        if redo.on_disk(root, file.path) != file.expected:
            raise changed_meanwhile(file.path)
    try:
        prepared = redo.prepare(root, change, message_of(change) if commit else None)
    except OSError as error:
        raise cannot_write(error, root) from None
    return _finish(root, prepared)


def changed_meanwhile(path: str) -> StrataError:
    return StrataError("changed-meanwhile", f"{path} changed while this act ran.", "Nothing was written. Run it again.")


def _finish(root: Path, record: redo.Redo) -> Outcome:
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
    commit = None
    if record.message is not None:
        try:
            commit = _repository(root).commit([path for path in record.paths if path not in skipped], record.message)
        except (StrataError, OSError) as error:
            warnings.append(not_committed("change", error))
    with suppress(OSError):  # A record that stays has nothing left to do, and the next write drops it.
        redo.drop(root)
    return Outcome(commit, tuple(warnings))


def _repository(root: Path) -> Repository:
    repository = Repository.around(root)
    if repository is None:
        raise StrataError("no-repository", "The store is in no Git repository (run `git init`).")
    return repository
