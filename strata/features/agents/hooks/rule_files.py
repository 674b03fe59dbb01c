"""Which rule files an agent loads by itself. Their live rules are never repeated to it."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from strata.core.checkout import relative_path
from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.text.decoding import read_text
from strata.features.agents.contracts import CLAUDE, CODEX, CURSOR, GEMINI, Agent

_CLAUDE_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_MOST_IMPORTS = 100


class RuleFiles:
    """`top` is the repository, and `folder` is where the agent works."""

    def __init__(self, agent: Agent, top: Path, folder: str) -> None:
        self._agent, self._top, self._folder = agent, top, Path(folder)
        self._by_folder: dict[Path, set[str]] = {}
        self._answers: dict[str, bool] = {}

    def has(self, entry: Entry) -> bool:
        """Whether the entry is followed in a file that the agent loads."""
        if entry.followed is None or entry.mount:
            return False
        path = entry.followed.path
        if path not in self._answers:
            self._answers[path] = self._loads(path)
        return self._answers[path]

    def repeats(self, view: View, entry: Entry) -> bool:
        return self.has(entry) and view.standing(entry) == "live"

    def _loads(self, path: str) -> bool:
        if self._agent is CLAUDE and re.search(r"(^|/)\.claude/rules/.*\.md$", path):
            return True
        if self._agent is CURSOR and re.search(r"(^|/)\.cursor/rules/.*\.mdc$", path):
            # A rule without `alwaysApply` or globs waits to be asked for.
            return bool(re.search(r"(?m)^(alwaysApply: *true|globs: *[^\s\[]|globs: *\[.*\w)", self._text(path)))
        file = self._top / path
        # Codex goes from the top down to where it was started. The others also load a folder's file on entering it.
        places = {self._top, self._folder, *self._folder.parents, *(() if self._agent is CODEX else file.parents)}
        real = relative_path(self._top, file)
        return any(real in self._loaded_in(each) for each in places if each.is_relative_to(self._top))

    def _loaded_in(self, folder: Path) -> set[str]:
        if folder not in self._by_folder:
            queue = [folder / name for name in self._names(folder)]
            found: set[str] = set()
            for file in queue:
                path = relative_path(self._top, file)
                if path and path not in found and os.path.isfile(file) and len(found) < _MOST_IMPORTS:
                    found.add(path)
                    imported = re.findall(r"(?<!\S)@(\S+\w)", self._text(path)) if self._imports else ()
                    queue += [file.parent / name for name in imported]
            self._by_folder[folder] = found
        return self._by_folder[folder]

    @property
    def _imports(self) -> bool:
        return self._agent in (CLAUDE, GEMINI)

    def _names(self, folder: Path) -> tuple[str, ...]:
        if self._agent is CLAUDE:
            hides = any(os.path.isfile(each / name) for each in (folder, self._top) for name in _CLAUDE_FILES)
            return _CLAUDE_FILES if hides else ("AGENTS.md",)
        if self._agent is CODEX:
            return ("AGENTS.override.md",) if os.path.isfile(folder / "AGENTS.override.md") else ("AGENTS.md",)
        return self._gemini_names if self._agent is GEMINI else ("AGENTS.md", ".cursorrules")

    @cached_property
    def _gemini_names(self) -> tuple[str, ...]:
        from strata.features.agents.setup.jsontext import JsonText

        for folder in (self._top, Path.home()):
            with suppress(StrataError):
                named = JsonText(read_text(folder / GEMINI.hooks_file), comments=True).get(["context", "fileName"])
                if named:
                    return tuple(map(str, named)) if isinstance(named, list) else (str(named),)
        return ("GEMINI.md",)

    def _text(self, path: str) -> str:
        with suppress(StrataError):
            return read_text(self._top / path)
        return ""
