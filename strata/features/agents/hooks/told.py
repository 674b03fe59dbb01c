"""Which entries a conversation knows as they stand now, and which have fallen since it was told."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.features.agents.hooks.ledger import FRESH, Conversation
from strata.features.briefing.cards import card
from strata.features.briefing.goals_and_note import next_step
from strata.features.briefing.units import with_fork

# For this many prompts a revived claim counts as just answered.
WARNED = 3
_MOST_ENTRIES = 400


class Telling(NamedTuple):
    """`turn` is the prompt at which the entry was shown, and `led` the last at which it came first as a warning."""

    id: str
    standing: str
    mark: str
    turn: int
    led: int = -WARNED


def _mark(view: View, entry: Entry) -> str:
    """Changes with anything that a briefing would say of the entry: its standing, doubts, successors and text."""
    step = next_step(view, entry) if entry.category == "commitment" else None
    cards = [card(view, each, 0, alone=True, step=step).text for each in with_fork(view, entry)]
    text = "\n".join((*cards, entry.body)).encode("utf-8", "replace")
    return f"{zlib.crc32(text):x} {len(text)}"


class Told:
    def __init__(self, conversation: Conversation, view: View) -> None:
        self._conversation, self._view = conversation, view
        self._entries = {key: Telling(*each) for key, each in conversation.told.items()}

    def _keep(self) -> None:
        self._conversation.told = dict(list(self._entries.items())[-_MOST_ENTRIES:])

    def start_over(self) -> None:
        """Nothing counts as just told. What was once believed is still watched, since a summary may keep it."""
        old, conversation = -FRESH - 1, self._conversation
        self._entries = {key: each._replace(turn=old, led=old) for key, each in self._entries.items()}
        conversation.turn, conversation.owed, conversation.checked = 0, 0, {}
        conversation.begin_turn()
        self._keep()

    def knows(self, key: str) -> bool:
        """Whether the agent was just told this entry, exactly as it stands now."""
        telling, entry = self._entries.get(key), self._view.entry(key)
        if telling is None or self._conversation.turn - telling.turn > FRESH:
            return False
        return telling.mark == _mark(self._view, entry) if entry else telling.standing == "elsewhere"

    def was_warned(self, key: str) -> bool:
        return self.knows(key) and self._conversation.turn - self._entries[key].led < WARNED

    def fallen(self) -> list[str]:
        """The entries that have died or come into doubt since the agent was told them, the latest told first."""
        found, view = [], self._view
        for key, telling in reversed(self._entries.items()):
            entry = view.entry(key) if telling.standing != "dead" else None
            if entry and not entry.merged_into and telling.standing != view.standing(entry) in ("dead", "doubt"):
                found.append(key)
        return found

    def vanished(self) -> list[str]:
        """The IDs of what the agent believes, and the store has lost or cannot read. Each is given once."""
        believed = (key for key, each in self._entries.items() if each.standing not in ("dead", "elsewhere"))
        found = [key for key in believed if self._view.entry(key) is None]
        names = [self._entries.pop(key).id for key in found]
        self._keep()
        return names

    def add(self, keys: Iterable[str], lead: Iterable[str] = ()) -> None:
        """A key that the store lacks is of another branch's entry."""
        turn = self._conversation.turn
        for key in keys:
            entry, earlier = self._view.entry(key), self._entries.pop(key, None)
            led = turn if key in lead else earlier.led if earlier else -WARNED
            standing, mark = (self._view.standing(entry), _mark(self._view, entry)) if entry else ("elsewhere", "")
            self._entries[key] = Telling(entry.id if entry else key, standing, mark, turn, led)
        self._keep()
