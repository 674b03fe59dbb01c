"""Run a model's program outside the project, where an agent finds no instructions, hooks or servers to load."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from strata.core.model.errors import StrataError
from strata.core.storage.git.runner import run_git

# These find what to run through the working directory.
_PROJECT_RUNNERS = re.compile(r"uv|poetry|pipenv|pdm|hatch|pixi|npm|npx|pnpm|yarn|bunx?|bundle|make|just|cargo|go")


class Placed(NamedTuple):
    """`folder` is None for the working directory."""

    words: list[str]
    folder: Path | None
    env: dict[str, str]


@contextmanager
def placed(words: Sequence[str]) -> Iterator[Placed]:
    """The command as it must be run in a new, empty folder; or as it is, if it can work only here."""
    if _needs_working_directory(words):
        yield Placed(list(words), None, {})
        return
    program = os.path.abspath(os.path.expanduser(words[0])) if os.path.dirname(words[0]) else words[0]
    with tempfile.TemporaryDirectory(prefix="strata-model-", ignore_cleanup_errors=True) as name:
        # Codex starts only in a repository, and Gemini CLI only in a folder that it is told to trust.
        with suppress(StrataError):
            run_git(Path(name), "init", "--quiet", "--template=")
        env = {"PWD": name, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        yield Placed([program, *map(_from_anywhere, words[1:])], Path(name), env)


def _needs_working_directory(words: Sequence[str]) -> bool:
    """True for a project's runner, a Python module that lies here, and a shell line that names a file here."""
    is_shell_line = Path(words[0]).stem in ("sh", "bash", "zsh") and len(words) > 2 and words[1] == "-c"
    parts = re.findall(r"""[^\s|;&<>()'"=]+""", words[2]) if is_shell_line else list(words)
    modules = (name.partition(".")[0] for flag, name in pairwise(parts) if flag == "-m")
    return (
        bool(parts and _PROJECT_RUNNERS.fullmatch(Path(parts[0]).stem))
        or any(os.path.isdir(name) or os.path.isfile(f"{name}.py") for name in modules)
        or (is_shell_line and any(map(_is_local, parts)))
    )


def _is_local(word: str) -> bool:
    """A bare word that is also a folder's name, such as `models`, is more likely just a word."""
    is_path = os.path.isfile(word) or (bool(os.path.dirname(word)) and os.path.isdir(word))
    return is_path and not os.path.isabs(word)


def _from_anywhere(word: str) -> str:
    flag, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
    return f"{flag}{equals}{os.path.abspath(value)}" if _is_local(value) else word
