"""`hook session-start`: the opening briefing, for a conversation, after its compaction, and for a subagent."""

from __future__ import annotations

import time

from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import counted
from strata.core.text.tokens import estimate
from strata.features.agents.hooks.baseline import note_earlier
from strata.features.agents.hooks.briefings import MOST_BYTES, within_limits
from strata.features.agents.hooks.event import Event
from strata.features.agents.hooks.ledger import Conversation, remembering
from strata.features.agents.hooks.message import Message, tokens_by_key
from strata.features.agents.hooks.rule_files import RuleFiles
from strata.features.agents.hooks.told import Told
from strata.features.briefing.request import Request
from strata.features.notes.dead_claims import repeated_in
from strata.features.notes.thread import shown_notes, thread_name

_MOST_LEAD = 3
_MOST_RULES = 6
_RULE_BYTES = 3000


def respond(event: Event) -> str:
    def use(snapshot: Snapshot, view: View) -> str:
        with remembering(event) as memory:
            if event.payload.event == "BeforeTool":
                memory.session.subagent = str(event.started)
                memory.conversation = memory.conversation_of(memory.session.subagent)
            if memory.is_double():
                return ""
            if not memory.session.turn_started:
                note_earlier(snapshot, memory.session)
                memory.session.turn_started = memory.session.looked = time.time_ns()
            text, keys = opening(event, snapshot, view, memory.conversation, Request())
            return memory.count(text, tokens_by_key(text, keys))

    return event.read(use)


def opening(
    event: Event, snapshot: Snapshot, view: View, conversation: Conversation, request: Request
) -> tuple[str, list[str]]:
    """The core, open goals and the handoff note, below the headstones of what the agent may still believe.

    Gives the text, and the keys of its entries.
    """
    told, rules = Told(conversation, view), RuleFiles(event.agent, snapshot.top, event.folder)
    told.start_over()
    conversation.held = ""
    budget = min(snapshot.config.budget, event.agent.most_tokens or snapshot.config.budget)
    message = Message(view, _RULE_BYTES, budget // 3)
    tell_outdated_rules(message, snapshot, view, rules, told)
    noted = repeated_in(snapshot, view, shown_notes(view, thread_name(snapshot, None)))
    lead = tuple(dict.fromkeys((*request.lead, *told.fallen()[:_MOST_LEAD], *noted[:_MOST_LEAD])))
    request = request._replace(
        budget=budget - estimate(message.body),
        max_bytes=MOST_BYTES - len(message.body.encode()) * 11 // 10,
        lead=tuple(key for key in lead if key not in message.keys),
        hidden=lambda entry: entry.key in message.keys or rules.repeats(view, entry),
    )
    briefing = within_limits(snapshot, view, event.agent, request)
    keys = [*briefing.keys, *message.keys]
    told.add(keys, lead)
    return message.framed(briefing.text), keys


def tell_outdated_rules(message: Message, snapshot: Snapshot, view: View, rules: RuleFiles, told: Told) -> None:
    """The agent has these rules in its context, and would follow them."""
    outdated = [entry for entry in _outdated(snapshot, view, rules) if not told.knows(entry.key)]
    if not outdated:
        return
    from strata.features.agents.hooks.outdated import rule_line

    message.heading("Out of date in your instructions")
    shown = sum(message.add(rule_line(view, entry), [entry.key]) for entry in outdated[:_MOST_RULES])
    if rest := len(outdated) - shown:
        message.add(f"{counted(rest, 'more rule')}: `strata sweep`.")
    told.add(entry.key for entry in outdated)


def _outdated(snapshot: Snapshot, view: View, rules: RuleFiles) -> list[Entry]:
    """The dead before the doubted, each in the order of its file."""
    if not snapshot.config.tables.get("follow"):
        return []
    from strata.core.followed.outdated import is_out_of_date
    from strata.core.storage.rows import IS_DERIVED
    from strata.services.doubted import in_doubt

    sql = f"SELECT key FROM files CROSS JOIN entries USING (n) WHERE {IS_DERIVED} AND shaky"
    ended = filter(None, (view.entry(key) for (key,) in snapshot.index.db.execute(sql).fetchall()))
    outdated = (*(entry for entry in ended if is_out_of_date(view, entry)), *in_doubt(snapshot, view))
    found = list(filter(rules.has, outdated))
    return sorted(found, key=lambda entry: (view.standing(entry) != "dead", entry.followed))
