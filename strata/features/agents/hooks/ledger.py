"""What the hooks remember between runs, in `.strata/hooks.sqlite`. Without it an agent only hears things twice."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from strata.services.relevance.cache_file import CacheError, CacheFile

if TYPE_CHECKING:
    from strata.features.agents.hooks.event import Event

NAME = "hooks.sqlite"
# For this many prompts an entry counts as just told.
FRESH = 20
_KEPT_SECONDS = 14 * 86_400
_SCHEMA = (
    "CREATE TABLE states(name TEXT PRIMARY KEY, at REAL, data TEXT)",
    "CREATE TABLE runs(agent TEXT, hook TEXT, first REAL, last REAL, runs INTEGER, answers INTEGER, tokens INTEGER, "
    "PRIMARY KEY(agent, hook))",
    "CREATE TABLE served(key TEXT PRIMARY KEY, last REAL, times INTEGER, tokens INTEGER)",
)


class Session:
    """What an agent and its subagents have done. Times are in nanoseconds, and 0 if unknown."""

    def __init__(self) -> None:
        self.turn_started = 0
        # The length of HEAD's reflog then. Its times are whole seconds, which cannot tell a commit just before.
        self.reflog_bytes = 0
        # When the anchored files were last looked over for changes.
        self.looked = 0
        self.has_worked = False
        # How well entries match the latest prompt that had a subject.
        self.closeness: dict[str, float] = {}
        # The anchored files that have changed since the last end of a turn.
        self.changed: list[str] = []
        # The breakages that were there, uncommitted, when the turn began; and those that the agent has made.
        self.broken_before: list[str] = []
        self.broken: list[str] = []
        # By command: how often it has failed, when last, the line itself, and whether a record matched it.
        self.failing: dict[str, tuple[int, int, str, bool]] = {}
        self.last_calls: list[str] = []
        # Causes to record a lesson: a name for never asking twice, the time, and what happened.
        self.lessons: list[tuple[str, int, str]] = []
        self.asked: list[str] = []
        # Gemini CLI does not mark a subagent's events, so they are told by the call that is under way.
        self.subagent = ""


class Conversation:
    """What one context window has been told. A subagent has its own."""

    def __init__(self) -> None:
        # Prompts since the opening briefing. From the turn `owed`, if it is not 0, the agent needs that again.
        self.turn = 0
        self.owed = 0
        self.told: dict[str, tuple[str, str, str, int, int]] = {}
        # For each entry that the tool hook has told or passed over: the store's version and the turn.
        self.checked: dict[str, tuple[int, int]] = {}
        # Of this turn: how many entries were shown, the files read, and what they add up to for each entry.
        self.shown = 0
        self.files: list[str] = []
        self.evidence: dict[str, float] = {}
        # Text that waits for an event that can deliver it.
        self.held = ""
        # For each hook, when it last finished.
        self.finished: dict[str, int] = {}

    def has_checked(self, key: str, version: int) -> bool:
        seen, turn = self.checked.get(key, (None, 0))
        return seen == version and self.turn - turn <= FRESH

    def begin_turn(self) -> None:
        self.shown, self.files, self.evidence = 0, [], {}


class Memory:
    """The state of one run, which no other hook can change meanwhile."""

    def __init__(self, event: Event, ledger: CacheFile) -> None:
        self._event, self._ledger = event, ledger
        self._loaded: dict[str, object] = {}
        payload = event.payload
        self.session: Session = self._load(payload.session, Session())
        subagent = payload.text("agent_id") or (self.session.subagent if event.hook == "tool" else "")
        self.conversation: Conversation = self.conversation_of(subagent)

    def conversation_of(self, subagent: str) -> Conversation:
        name = self._event.payload.session
        found: Conversation = self._load(name and f"{name}\n{subagent}", Conversation())
        return found

    def _load(self, name: str, state: object) -> Any:
        for (data,) in self._ledger.rows("SELECT data FROM states WHERE name = ?", name):
            with suppress(ValueError, TypeError, AttributeError):
                kept = json.loads(data)
                vars(state).update({k: kept[k] for k, new in vars(state).items() if type(kept.get(k)) is type(new)})
        if name:
            self._loaded[name] = state
        return state

    def is_double(self) -> bool:
        """Whether the same hook ran beside this one, as it does when a user's and a project's settings both have it."""
        event, finished = self._event, self.conversation.finished
        return event.started < finished.get(event.hook, 0) <= time.time_ns()

    def count(self, text: str = "", tokens_by_key: Mapping[str, int] | None = None) -> str:
        """Counts this run for `strata stats`, and gives the text back."""
        tokens, now = 0, time.time()
        if text:
            from strata.core.text.tokens import estimate

            tokens = estimate(text)
        self._ledger.rows(
            "INSERT INTO runs VALUES (?1, ?2, ?3, ?3, 1, ?4, ?5) ON CONFLICT(agent, hook) DO UPDATE "
            "SET last = ?3, runs = runs + 1, answers = answers + ?4, tokens = tokens + ?5",
            *(self._event.agent.name, self._event.hook, now, bool(text), tokens),
        )
        self._ledger.many(
            "INSERT INTO served VALUES (?1, ?2, 1, ?3) ON CONFLICT(key) DO UPDATE "
            "SET last = ?2, times = times + 1, tokens = tokens + ?3",
            ((key, now, spent) for key, spent in (tokens_by_key or {}).items()),
        )
        return text

    def save(self) -> None:
        now = time.time()
        self.conversation.finished[self._event.hook] = time.time_ns()
        for name, state in self._loaded.items():
            self._ledger.rows("INSERT OR REPLACE INTO states VALUES (?, ?, ?)", name, now, json.dumps(vars(state)))
        if self._event.hook == "session-start":
            self._ledger.rows("DELETE FROM states WHERE at < ?", now - _KEPT_SECONDS)


def open_ledger(root: str, *, in_memory: bool = False) -> CacheFile:
    return CacheFile(root, NAME, _SCHEMA, "1", in_memory=in_memory)


@contextmanager
def remembering(event: Event) -> Iterator[Memory]:
    """Hooks run in parallel, so each holds the ledger from before it reads until it has written."""
    with closing(open_ledger(event.root, in_memory=event.in_memory)) as ledger, ledger.writing():
        memory = Memory(event, ledger)
        yield memory
        memory.save()


def kept_rows(root: str | os.PathLike[str], sql: str) -> list[Any]:
    """Empty if no hook has run."""
    if os.path.isfile(os.path.join(root, ".strata", NAME)):
        with suppress(CacheError), closing(open_ledger(os.fspath(root))) as ledger:
            return ledger.rows(sql)
    return []


def last_runs(root: str | os.PathLike[str]) -> dict[tuple[str, str], float]:
    """By agent and hook, in seconds since 1970."""
    return {(agent, hook): last for agent, hook, last in kept_rows(root, "SELECT agent, hook, last FROM runs")}
