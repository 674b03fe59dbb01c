"""Run Git. Every call that Strata makes takes its settings, environment and errors from here."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, TYPE_CHECKING

from strata.core.model.errors import StrataError
from strata.core.text.display import one_line

if TYPE_CHECKING:
    from subprocess import Popen

OLDEST = "2.25"
_BAD_USAGE = 129
# For reads: a stranger's repository must not get to name programs, nor a person's settings to change the output.
READ_SETTINGS = (
    "core.fsmonitor=",
    "core.quotePath=false",
    "color.ui=never",
    "diff.relative=false",
    "log.showSignature=false",
    "log.follow=false",
    "log.showRoot=true",
    "i18n.logOutputEncoding=UTF-8",
)
# Git hands these to its hooks. They would send a call about one checkout to another.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")
_PATHSPEC_MODES = ("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
UNINHERITED = (*_LOCATIONS, *_PATHSPEC_MODES)
# Strata's errors are in English, and some are told apart by Git's words.
ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "LANGUAGE": "en"}
# For `env`: a partial clone fails on an object that it lacks, where it would fetch it.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}


def literal(path: str) -> str:
    """A pathspec in which no character is special."""
    return f":(literal){path}" if path else "."


def names_in(output: bytes) -> list[str]:
    """The paths in the output of a command that was given `-z`."""
    return list(filter(None, os.fsdecode(output).split("\0")))


def run_git(
    folder: Path,
    *arguments: str,
    given: bytes | None = None,
    env: Mapping[str, str] | None = None,
    ok: Collection[int] = (0,),
    seconds: float | None = None,
) -> bytes:
    """The output of a command that only reads. Raises `no-git`, `git-timeout`, or `git` in Git's own words.

    `given` is its input, and `ok` the exit statuses that are no failure.
    """
    from subprocess import DEVNULL, PIPE, TimeoutExpired

    with _start(folder, _for_reading(arguments), env, DEVNULL if given is None else PIPE, PIPE, PIPE) as process:
        try:
            output, complaint = process.communicate(given, seconds)
        except BaseException as error:
            process.kill()
            if isinstance(error, TimeoutExpired):
                raise StrataError("git-timeout", f"`git {arguments[0]}` took over {seconds:g} seconds.") from None
            raise
    if process.returncode not in ok:
        raise failure(process.returncode, complaint or output)
    return output


def stream_git(folder: Path, *arguments: str, env: Mapping[str, str] | None = None) -> Iterator[bytes]:
    """The lines of a long read as they come. Git is stopped if the caller stops early."""
    from subprocess import DEVNULL, PIPE
    from tempfile import TemporaryFile

    with TemporaryFile() as complaint:
        with _start(folder, _for_reading(arguments), env, DEVNULL, PIPE, complaint) as process:
            try:
                yield from process.stdout or ()
            except BaseException:
                process.kill()
                raise
        if process.returncode:
            complaint.seek(0)
            raise failure(process.returncode, complaint.read())


def change_with_git(folder: Path, *arguments: str, given: bytes = b"", env: Mapping[str, str] | None = None) -> None:
    """Runs a command that writes, under the user's own settings, which the hooks inherit."""
    from tempfile import TemporaryFile

    # Files, not pipes: a hook's background job would hold a pipe open long after Git has ended.
    with ExitStack() as stack:
        source, said = (stack.enter_context(TemporaryFile()) for _ in range(2))
        source.write(given)
        source.seek(0)
        if status := _start(folder, arguments, env, source, said, said).wait():
            said.seek(0)
            raise failure(status, said.read())


def _for_reading(arguments: Sequence[str]) -> list[str]:
    return [*(word for setting in READ_SETTINGS for word in ("-c", setting)), *arguments]


def _start(
    folder: Path, arguments: Sequence[str], env: Mapping[str, str] | None, *streams: int | IO[bytes]
) -> Popen[bytes]:
    from subprocess import Popen

    inherited = {name: value for name, value in os.environ.items() if name not in UNINHERITED}
    stdin, stdout, stderr = streams
    try:
        return Popen(
            [_program(), *arguments],
            cwd=folder,
            env={**inherited, **ENVIRONMENT, **(env or {})},
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
        )
    except OSError as error:
        if isinstance(error, FileNotFoundError) and os.path.isdir(folder):
            raise not_installed() from None
        raise StrataError("git", f"Git could not be run: {error.strerror or error}.") from None


def _program() -> str:
    return os.environ.get("GIT_PYTHON_GIT_EXECUTABLE") or "git"


def not_installed() -> StrataError:
    return StrataError("no-git", "Git is not installed.", "Install Git, or put it on the PATH.")


def failure(status: int, said: bytes | str) -> StrataError:
    """The gist of what Git, or one of its hooks, said."""
    text = said if isinstance(said, str) else said.decode(errors="replace")
    if "tell me who you are" in text or "empty ident" in text:
        return StrataError("git", "Git has no identity (set user.name and user.email with `git config`).")
    if status == _BAD_USAGE and "usage: git" in text:
        first = one_line(text.splitlines()[0], 100)
        return StrataError("git", f"Git does not know this command ({first}). Strata needs Git {OLDEST} or later.")
    # The pre-commit framework gives a line to each hook, and those that passed would crowd out the one that failed.
    text = re.sub(r"\.{4,}", ": ", re.sub(r"(?m)^.*\.{3}.*(?:Passed|Skipped)$", "", text))
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("hint:")]
    fatal = [line[7:].rstrip(".") + "." for line in lines if line.startswith(("fatal: ", "error: "))]
    gist = " ".join(fatal or lines) or f"it ended with status {status}"
    return StrataError("git", f"Git says: {one_line(gist, 300).rstrip('.')}.")
