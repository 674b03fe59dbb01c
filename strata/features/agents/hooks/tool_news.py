"""The slow part of `hook tool`: checking the cache's leads against the store as it is now, and wording the news."""

from __future__ import annotations

from contextlib import closing

from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import command, counted, one_line
from strata.features.agents.hooks.event import Event
from strata.features.agents.hooks.ledger import Memory, remembering
from strata.features.agents.hooks.message import Message, tokens_by_key
from strata.features.agents.hooks.on_tool import Leads, leads_of, note_call
from strata.features.agents.hooks.other_branches import tell_lessons, update_lessons
from strata.features.agents.hooks.rule_files import RuleFiles
from strata.features.agents.hooks.settings import is_on
from strata.features.agents.hooks.told import Told
from strata.features.agents.hooks.tool_calls import ToolCall
from strata.features.briefing.units import is_noise
from strata.services.relevance.evidence import CERTAIN, STRONG, bar
from strata.services.relevance.ties import ELSEWHERE, Ties
from strata.services.relevance.updating import update

# For one tool call.
_MOST_BYTES = 4500
_MOST_TEXTS, _MOST_LIKELY, _MOST_CERTAIN, _MOST_FAILURES, _MOST_STATED = 2, 2, 6, 2, 5


def tool_news(event: Event, call: ToolCall) -> str:
    def use(snapshot: Snapshot, view: View) -> str:
        with closing(Ties(event.root, in_memory=event.in_memory)) as ties:
            if is_stale := not ties.is_fresh():
                update(ties, snapshot, event.started)
            if is_stale or not ties.has_fresh_lessons():
                update_lessons(ties, snapshot, view, event.started)
            if not is_on(snapshot.config, "tool"):
                return ""
            with remembering(event) as memory:
                leads = leads_of(ties, call, memory)
                news = _News(event, snapshot, view, memory, ties.fact("version", 0))
                news.tell_broken(ties, leads.changed)
                news.tell_failures(leads.failures)
                news.tell_stated(leads.stated)
                news.tell_about_files(leads)
                news.tell_lessons(leads)
                text, keys = news.message.framed(), news.message.keys
                news.told.add(keys)
                memory.count(text, tokens_by_key(text, keys))
                text = _joined(note_call(event, call, leads, memory), text, memory)
            if leads.changed:
                update(ties, snapshot, event.started)  # An anchor may have moved to another file.
            return text

    return event.read(use)


def _joined(held: str, text: str, memory: Memory) -> str:
    """Both if they fit one answer. Otherwise the news waits for the next call."""
    if len((held + text).encode()) <= 2 * _MOST_BYTES:
        return held + text
    memory.conversation.held = text
    return held


class _News:
    def __init__(self, event: Event, snapshot: Snapshot, view: View, memory: Memory, version: int) -> None:
        self.event, self.snapshot, self.view, self.version = event, snapshot, view, version
        self.session, self.conversation = memory.session, memory.conversation
        self.told = Told(memory.conversation, view)
        self.rules = RuleFiles(event.agent, snapshot.top, event.folder)
        self.message = Message(view, _MOST_BYTES)

    def _settle(self, key: str) -> None:
        """Until the store changes, the cache may then keep quiet about this entry."""
        self.conversation.checked[key] = (self.version, self.conversation.turn)

    def _untold(self, key: str) -> Entry | None:
        entry = self.view.survivor(key)
        if entry is None or is_noise(self.view, entry) or self.rules.repeats(self.view, entry):
            return None
        return None if entry.key in self.message.keys or self.told.knows(entry.key) else entry

    def tell_broken(self, ties: Ties, changed: list[str]) -> None:
        if not changed:
            return
        from strata.features.agents.hooks.breakage import broken_by
        from strata.features.agents.hooks.outdated import tell_broken

        found = broken_by(ties, self.snapshot, self.view, self.session, changed)
        if new := [each.entry for each in found if not self.told.knows(each.entry.key)]:
            self.message.heading("Your change made this false. Settle it once the change is final")
            tell_broken(self.message, self.event, self.snapshot, self.view, new)
            self.told.add(entry.key for entry in new)

    def tell_failures(self, keys: list[str]) -> None:
        """Also one that was told before: the agent has just done it anyway. But each only once for that reason."""
        self.message.heading("This failure is on record")
        shown = 0
        for key in keys:
            entry = self.view.survivor(key)
            was_told = f"failed {key}" in self.conversation.checked
            self._settle(f"failed {key}")
            # A buried failure warns of nothing: its route is open again.
            if entry and self.view.phase(entry) == "current" and shown < _MOST_FAILURES:
                shown += not (was_told and self.told.knows(entry.key)) and self.message.add_text(entry, 1)

    def tell_stated(self, keys: list[str]) -> None:
        """The agent has just read these in their source, which does not say that they are dead or in doubt."""
        if not keys:
            return
        from strata.core.followed.outdated import is_out_of_date
        from strata.features.agents.hooks.outdated import rule_line

        self.message.heading("Out of date in what you have read")
        found = []
        for key in keys:
            entry = None if self.conversation.has_checked(key, self.version) else self._untold(key)
            self._settle(key)
            if entry and entry.followed and (self.view.standing(entry) == "doubt" or is_out_of_date(self.view, entry)):
                found.append(entry)
        for entry in sorted(found, key=lambda entry: entry.followed or ())[:_MOST_STATED]:
            self.message.add(rule_line(self.view, entry), [entry.key])
        if found[_MOST_STATED:]:
            self.message.add(f"{len(found) - _MOST_STATED} more: `strata sweep`.")

    def tell_about_files(self, leads: Leads) -> None:
        conversation, message = self.conversation, self.message
        message.heading(f"About {', '.join(leads.files[:3])}" + " and others" * (len(leads.files) > 3))
        shown, left_out = 0, 0
        for key, score in leads.ranked:
            if conversation.has_checked(key, self.version):
                continue
            entry = self._untold(key)
            if entry is None:
                self._settle(key)
            elif score >= CERTAIN or (shown < _MOST_LIKELY and score >= self._bar()):
                self._settle(key)
                before = len(message.keys)
                if shown < _MOST_CERTAIN and self._add(entry, score, shown):
                    shown += 1
                    conversation.shown += len(message.keys) - before
                else:
                    left_out += 1
        if left_out:
            more = counted(left_out, "more entry", "more entries") + " or more" * leads.is_cut
            message.add(f"{more}: `{one_line(command('brief', '--for', leads.files[0]))}`.")

    def _bar(self) -> float:
        return bar(self.conversation.shown, len(self.conversation.files))

    def tell_lessons(self, leads: Leads) -> None:
        tied = [*leads.failures, *(key for key, score in leads.ranked if score >= STRONG)]
        failed = [key.removeprefix(ELSEWHERE) for key in tied if key.startswith(ELSEWHERE)]
        if among := [*failed, *self.message.keys]:
            tell_lessons(self.message, self.snapshot, self.view, self.told, among=among)

    def _add(self, entry: Entry, score: float, shown: int) -> bool:
        if score >= STRONG and shown < _MOST_TEXTS:
            return self.message.add_text(entry, 1 if score >= CERTAIN else 0)
        return self.message.add_line(entry)
