"""Quote a command for the shell in which an agent runs it, and read such a command back."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from typing import Any

from strata.core.storage.programs import arguments
from strata.features.agents.contracts import CLAUDE, Agent

_CALL_OPERATOR = "& "


def is_windows() -> bool:
    return os.name == "nt"


def shell_line(words: Sequence[str]) -> str:
    """On Windows only double quotes mean the same to every shell that an agent may use."""
    return " ".join(map(_windows_word, words)) if is_windows() else shlex.join(words)


def _windows_word(word: str) -> str:
    if re.fullmatch(r"[\w./:=-]+", word):
        return word
    # PowerShell and Git Bash both expand these two inside double quotes.
    return f"'{word}'" if re.search(r"[$`]", word) and "'" not in word else f'"{word}"'


def lacks_call_operator(command: str, agent: Agent) -> bool:
    """PowerShell takes a quoted first word for a text to print. On Windows, all but Claude Code run hooks in it."""
    return is_windows() and agent.name != CLAUDE.name and command.lstrip().startswith(("'", '"'))


def hook_command(words: Sequence[str], agent: Agent) -> dict[str, Any]:
    """The keys of a hook's handler that run these words."""
    line = shell_line(words)
    if lacks_call_operator(line, agent):
        return {"command": _CALL_OPERATOR + line}
    if is_windows() and not line.startswith(words[0]):
        # Claude Code uses Git Bash or else PowerShell, and no line suits both. With `args` it uses no shell.
        return {"command": words[0], "args": list(words[1:])}
    return {"command": line}


def words_of(command: str) -> list[str]:
    return arguments(command.lstrip().removeprefix(_CALL_OPERATOR))
