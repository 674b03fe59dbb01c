"""What a shell command line reads and may change, as far as its text tells."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

_READERS = frozenset(("cat", "sed", "head", "tail", "less", "more", "bat", "nl", "awk", "type", "get-content", "gc"))
_HARMLESS = frozenset(
    """
    ls ll dir pwd cd pushd echo printf grep egrep rg ag wc which whoami date stat file tree du df diff cmp jq sort uniq
    cut tr test [ true false sleep export set get-childitem select-string select-object
    """.split()  # noqa: SIM905
)
_GIT_READS = frozenset(("status", "log", "diff", "show", "blame", "grep", "ls-files", "rev-parse", "branch", "remote"))
# Words that only start the program after them.
_PREFIXES = frozenset(
    ("sudo", "env", "time", "nice", "timeout", "command", "exec", "do", "then", "else", "if", "{", "!")
)
_SHELLS = frozenset(("sh", "bash", "zsh", "pwsh", "powershell"))
_HERE_DOCUMENT = r"""<<-?\s*(['"]?)(\w+)\1([^\n]*)\n(?s:.*?)(?:^\s*\2\s*$|\Z)"""
_TOKEN = r"""(\d?>&\d|&?\d?>>?|<+|[;&|()\n]+)|((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>'"\\])+)"""
_MOST_CHARACTERS = 20_000


class Command(NamedTuple):
    """One part of a line. `words` start at the program; `written` are the files that its output is sent to."""

    folder: str
    words: list[str]
    written: list[str]

    @property
    def is_edit_in_place(self) -> bool:
        return any(re.fullmatch(r"-[nErsz]*i.*|--in-place.*", word) for word in self.words[1:])

    @property
    def reads(self) -> bool:
        return self.words[0].lower() in _READERS

    @property
    def only_looks(self) -> bool:
        """Whether the program itself changes nothing. Its failure is then no lesson either."""
        program = self.words[0].lower()
        if program == "git":
            return bool(_GIT_READS & set(self.words[1:2]))
        if program in ("sed", "awk"):
            return not self.is_edit_in_place
        if program == "find":
            return not {"-delete", "-exec", "-execdir"} & set(self.words)
        return program in _READERS or program in _HARMLESS


def commands_in(line: str, folder: str) -> list[Command]:
    """Each with the folder that the `cd`s before it lead to."""
    found: list[Command] = []
    for words, written in _split(line):
        while words and (words[0] in _PREFIXES or re.fullmatch(r"\w+=.*|\d+[smh]?|-.*", words[0], re.DOTALL)):
            del words[0]
        program = re.sub(r"(?i)\.exe$", "", re.split(r"[/\\]", words[0])[-1]) if words else "true"
        if program in _SHELLS and len(words) > 2 and re.fullmatch(r"-\w*c|-[Cc]ommand", words[-2]):
            found += commands_in(words[-1], folder)
            continue
        found.append(Command(folder, [program or "true", *words[1:]], written))
        if program in ("cd", "pushd") and words[1:]:
            folder = os.path.join(folder, os.path.expanduser(words[-1]))
    return found


def _split(line: str) -> Iterator[tuple[list[str], list[str]]]:
    if "<<" in line:
        line = re.sub(_HERE_DOCUMENT, r"\3", line, flags=re.MULTILINE)
    words: list[str] = []
    written: list[str] = []
    is_target = False
    for operator, word in re.findall(_TOKEN, line[:_MOST_CHARACTERS].replace("\\\n", " ") + "\n"):
        if word:
            (written if is_target else words).append(_unquoted(word))
        elif not operator.strip(";&|()\n") and (words or written):
            yield words, [path for path in written if path != "/dev/null"]
            words, written = [], []
        is_target = operator.endswith(">")


def _unquoted(word: str) -> str:
    """A backslash before a letter is kept: it is more likely in a Windows path than an escape."""
    if not {"'", '"', "\\"} & set(word):
        return word
    parts = re.findall(r"""'([^']*)'|"((?:\\.|[^"\\])*)"|\\([^\w.])|(.)""", word, re.DOTALL)
    return "".join(single + double.replace('\\"', '"') + escaped + plain for single, double, escaped, plain in parts)
