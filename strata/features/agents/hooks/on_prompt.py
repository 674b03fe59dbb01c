"""`hook prompt`: what is news about a prompt. Nothing if nothing is relevant, or the agent has just been told it."""

from __future__ import annotations

import time

from strata.core.model.entry import Unreadable
from strata.core.rules import headstones
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import one_line
from strata.features.agents.contracts import CURSOR
from strata.features.agents.hooks import lessons
from strata.features.agents.hooks.baseline import note_earlier
from strata.features.agents.hooks.briefings import MOST_BYTES, grown_to_fit
from strata.features.agents.hooks.event import Event
from strata.features.agents.hooks.ledger import Memory, remembering
from strata.features.agents.hooks.message import Message, tokens_by_key
from strata.features.agents.hooks.other_branches import tell_lessons
from strata.features.agents.hooks.prompt_warnings import Warnings
from strata.features.agents.hooks.rule_files import RuleFiles
from strata.features.agents.hooks.steering import subject_of, typed_part
from strata.features.agents.hooks.told import Told
from strata.features.briefing.goals_and_note import unmet_goals
from strata.features.briefing.request import Request
from strata.features.briefing.units import is_noise
from strata.services.relevance.names import paths_in
from strata.services.relevance.prompts import Matches, matches

PROMPT_BUDGET = 600
_MOST_LEAD = 12
_MOST_VANISHED = 5
_EXTRA_BYTES = 3000


def respond(event: Event) -> str:
    given = event.payload.text("prompt")
    prompt = typed_part(given)
    if given.strip() and not prompt:
        return ""  # No person wrote it, so it starts no turn.

    def use(snapshot: Snapshot, view: View) -> str:
        with remembering(event) as memory:
            if memory.is_double():
                return ""
            subject = subject_of(prompt)
            note_earlier(snapshot, memory.session)
            _begin_turn(memory, prompt, subject)
            text, keys = _Prompt(event, snapshot, view, memory).news(prompt, subject)
            memory.count(text, tokens_by_key(text, keys))
            if event.agent is CURSOR:
                memory.conversation.held = text  # Its prompt hook can add no context, and its tool hook can.
            return text

    return event.read(use)


def _begin_turn(memory: Memory, prompt: str, subject: str) -> None:
    session, conversation = memory.session, memory.conversation
    session.has_worked = session.has_worked or conversation.turn > 0
    lessons.note_prompt(session, prompt, subject)
    session.turn_started = session.looked = time.time_ns()
    session.subagent = ""
    conversation.turn += 1
    conversation.begin_turn()


class _Prompt:
    def __init__(self, event: Event, snapshot: Snapshot, view: View, memory: Memory) -> None:
        self.event, self.snapshot, self.view, self.memory = event, snapshot, view, memory
        self.told = Told(memory.conversation, view)
        self.rules = RuleFiles(event.agent, snapshot.top, event.folder)

    def news(self, prompt: str, subject: str) -> tuple[str, list[str]]:
        """The text, and the keys of its entries."""
        snapshot, view, told, conversation = self.snapshot, self.view, self.told, self.memory.conversation
        budget = snapshot.config.number("budgets", "prompt", PROMPT_BUDGET)
        is_owed = 0 < conversation.owed <= conversation.turn
        found = matches(snapshot, view, subject, self.event.folder, self._is_wanted) if subject else Matches([], [], {})
        warned = Warnings(snapshot, view, prompt, found)
        if subject:
            self.memory.session.closeness = found.closeness
            found = found._replace(strong=[*warned.repeated_failures(), *found.strong])
        revived = [key for key in warned.revived() if is_owed or not told.was_warned(key)]
        if is_owed:
            from strata.features.agents.hooks.on_start import opening

            request = Request(lead=tuple(revived), keys=tuple(found.strong), echo=False, lessons_for=subject)
            return opening(self.event, snapshot, view, conversation, request)
        if not budget:
            return "", []
        message = Message(view, _EXTRA_BYTES, max(budget, PROMPT_BUDGET))
        if snapshot.config.tables.get("follow"):
            from strata.features.agents.hooks.on_start import tell_outdated_rules

            tell_outdated_rules(message, snapshot, view, self.rules, told)
        self._tell_vanished(message)
        lead = tuple(key for key in dict.fromkeys((*revived, *told.fallen())) if key not in message.keys)[:_MOST_LEAD]
        briefing, keys = self._briefing(lead, found.strong, budget, has_subject=bool(subject))
        message.keys += keys
        message.heading("May bear on this (`strata show ID`)")
        for entry in filter(None, map(view.survivor, found.weak)):
            if not told.knows(entry.key):
                message.add_line(entry)
        tell_lessons(message, snapshot, view, told, subject, paths_in(subject), message.keys)
        told.add(message.keys, lead)
        conversation.shown = len(message.keys)
        return message.framed(briefing), message.keys

    def _is_wanted(self, key: str) -> bool:
        entry = self.view.survivor(key)
        return entry is not None and not is_noise(self.view, entry) and not self.rules.repeats(self.view, entry)

    def _briefing(
        self, lead: tuple[str, ...], strong: list[str], budget: int, *, has_subject: bool
    ) -> tuple[str, list[str]]:
        snapshot, view, agent = self.snapshot, self.view, self.event.agent
        goals = [goal.key for goal in unmet_goals(snapshot, view) if has_subject and not self.told.knows(goal.key)]
        if not (lead or strong or goals):
            return "", []
        if agent.most_tokens:
            agent = agent._replace(most_tokens=agent.most_tokens - PROMPT_BUDGET)
        request = Request(
            budget=budget,
            max_bytes=MOST_BYTES - _EXTRA_BYTES,
            lead=lead,
            keys=tuple(strong or lead or goals[:1]),
            parts=("goals",),
            echo=False,
            detail=1,
            hidden=(lambda entry: self.rules.repeats(view, entry)) if snapshot.config.tables.get("follow") else None,
        )
        briefing = grown_to_fit(snapshot, view, agent, request)
        shown = briefing.keys
        known = {key for key in shown if key not in lead and self.told.knows(key)}
        if len(known) == len(shown):
            return "", []
        if known:
            # What was told is still repeated where it is the other half of something new, such as a correction.
            briefing = grown_to_fit(snapshot, view, agent, request._replace(told=known))
        return briefing.text, briefing.keys

    def _tell_vanished(self, message: Message) -> None:
        message.heading("Told to you earlier, and no longer to be relied on")
        vanished = self.told.vanished()
        for name in vanished[:_MOST_VANISHED]:
            found = self.view.catalog.get(self.view.resolve(name))
            is_unread = isinstance(found, Unreadable)
            why = f"{one_line(found.path, 200)} cannot be read now. Run `strata check`." if found and is_unread else ""
            message.add(f"- {headstones.named([name])}: {why or 'it is no longer in the store, or in its source.'}")
        if rest := vanished[_MOST_VANISHED:]:
            message.add(f"- Also {headstones.named(rest)}.")
