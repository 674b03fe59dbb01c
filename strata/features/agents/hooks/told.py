"""What one conversation has been told. It is a cache: without it the agent only hears things twice."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.storage.files import state_folder
from strata.features.briefing.cards import card
from strata.features.briefing.goals_and_note import next_step
from strata.features.briefing.units import with_fork

# For this many prompts an entry counts as just told, and a revived claim as just answered.
FRESH = 20
WARNED = 3
_MOST_ENTRIES = 400
_KEPT_SECONDS = 14 * 86_400


class Telling(NamedTuple):
    """`turn` is the prompt at which the entry was shown, and `led` the last at which it came first as a warning."""

    standing: str
    mark: str
    turn: int
    led: int = -WARNED


def _mark(view: View, entry: Entry) -> str:
    """Changes with anything that a briefing would say of the entry: its standing, doubts, successors and text."""
    step = next_step(view, entry) if entry.category == "commitment" else None
    cards = [card(view, each, 0, alone=True, step=step).text for each in with_fork(view, entry)]
    return sha256("\n".join((*cards, entry.body)).encode("utf-8", "replace")).hexdigest()[:12]


class Told:
    """`turn` counts prompts since the agent had the opening briefing; from the turn `owed`, it needs that again."""

    def __init__(self, root: Path, session: str) -> None:
        self.turn = 0
        self.owed: int | None = None
        self._entries: dict[str, Telling] = {}
        self._path: Path | None = None
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
            if session:
                self._path = state_folder(root) / "told" / f"{sha256(session.encode()).hexdigest()[:24]}.json"
                kept = json.loads(b"" if self._path.is_symlink() else self._path.read_bytes())
                entries = {key: Telling(a, b, int(c), int(d)) for key, (a, b, c, d) in kept["entries"].items()}
                self.turn, self.owed, self._entries = int(kept["turn"]), kept["owed"] and int(kept["owed"]), entries

    def start_over(self) -> None:
        """Nothing counts as just told. What was once believed is still watched, since a summary may keep it."""
        old = -FRESH - 1
        self._entries = {key: each._replace(turn=old, led=old) for key, each in self._entries.items()}
        self.turn, self.owed = 0, None

    def knows(self, view: View, key: str) -> bool:
        """Whether the agent was just told this entry, exactly as it stands now."""
        telling, entry = self._entries.get(key), view.entry(key)
        return bool(telling and entry and self.turn - telling.turn <= FRESH and telling.mark == _mark(view, entry))

    def was_warned(self, view: View, key: str) -> bool:
        return self.knows(view, key) and self.turn - self._entries[key].led < WARNED

    def fallen(self, view: View) -> list[str]:
        """The entries that have died or come into doubt since the agent was told them, the latest told first."""
        found = []
        for key, telling in reversed(self._entries.items()):
            entry = view.entry(key) if telling.standing != "dead" else None
            if entry and not entry.merged_into and telling.standing != view.standing(entry) in ("dead", "doubt"):
                found.append(key)
        return found

    def add(self, view: View, keys: Iterable[str], lead: Iterable[str] = ()) -> None:
        for entry in filter(None, map(view.entry, keys if self._path else ())):
            earlier = self._entries.pop(entry.key, None)
            led = self.turn if entry.key in lead else earlier.led if earlier else -WARNED
            self._entries[entry.key] = Telling(view.standing(entry), _mark(view, entry), self.turn, led)

    def save(self) -> None:
        if self._path is None:
            return
        entries = dict(list(self._entries.items())[-_MOST_ENTRIES:])
        staged = self._path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            self._path.parent.mkdir(exist_ok=True)
            if not self._path.exists():
                _drop_old(self._path.parent)
            with open(staged, "x", encoding="ascii") as file:
                json.dump({"turn": self.turn, "owed": self.owed, "entries": entries}, file)
            os.replace(staged, self._path)


def _drop_old(folder: Path) -> None:
    for path in folder.iterdir():
        with suppress(OSError):
            if path.lstat().st_mtime < time.time() - _KEPT_SECONDS:
                path.unlink()
