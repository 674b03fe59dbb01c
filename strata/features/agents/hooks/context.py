"""What a hook tells the agent: the opening briefing, and what is news about a prompt."""

from __future__ import annotations

import json

from strata.core.model.entry import key_of
from strata.core.model.results import Briefing
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.features.agents.contracts import Agent
from strata.features.agents.hooks.told import Told
from strata.features.briefing.compose import compose
from strata.features.briefing.request import Request
from strata.features.notes.dead_claims import repeated_in, revived_by
from strata.features.notes.thread import shown_notes, thread_name

MOST_BYTES = 9000
# Of the text as JSON spells it, so that the hook's whole output stays under 10,000 characters.
_MOST_ESCAPED = 9600
PROMPT_BUDGET = 600
_MOST_LEAD = 12
_MOST_OPENING_LEAD = 3


def opening(snapshot: Snapshot, view: View, agent: Agent, told: Told) -> str:
    """The core, open goals and the handoff note, below the headstones of what the agent may still believe."""
    told.start_over()
    lead = tuple(dict.fromkeys((*told.fallen(view)[:_MOST_OPENING_LEAD], *_dead_in_note(snapshot, view))))
    briefing = _fitted(snapshot, view, agent, Request(budget=snapshot.config.budget, lead=lead))
    told.add(view, _keys(briefing), lead)
    return briefing.text


def on_prompt(snapshot: Snapshot, view: View, agent: Agent, told: Told, prompt: str) -> str:
    """Empty if nothing is relevant, or the agent has just been told all that is."""
    from strata.features.agents.hooks.steering import subject_of

    told.turn += 1
    is_owed = told.owed is not None and told.turn >= told.owed
    if is_owed:
        told.start_over()
    revived = [key for key in revived_by(snapshot, view, prompt) if not told.was_warned(view, key)]
    noted = _dead_in_note(snapshot, view) if is_owed else ()
    lead = tuple(dict.fromkeys((*revived, *told.fallen(view), *noted)))[:_MOST_LEAD]
    subject = subject_of(prompt)
    if is_owed:
        request = Request(subject, snapshot.config.budget, lead=lead, echo=False)
    elif (subject or lead) and (budget := snapshot.config.number("budgets", "prompt", PROMPT_BUDGET)):
        request = Request(subject, budget, lead=lead, parts=("goals",), echo=False)
    else:
        return ""
    briefing = _roomy(snapshot, view, agent, request)
    shown = _keys(briefing)
    known = {key for key in shown if key not in lead and told.knows(view, key)}
    if len(known) == len(shown) and not is_owed:
        return ""
    if known:
        # What was told is still repeated where it is the other half of something new, such as a correction.
        briefing = _roomy(snapshot, view, agent, request._replace(told=known))
    told.add(view, _keys(briefing), lead)
    return briefing.text


def _dead_in_note(snapshot: Snapshot, view: View) -> list[str]:
    return repeated_in(snapshot, view, shown_notes(view, thread_name(snapshot, None)))[:_MOST_OPENING_LEAD]


def _keys(briefing: Briefing) -> list[str]:
    return [key_of(entry.id) for entry in briefing.entries]


def _roomy(snapshot: Snapshot, view: View, agent: Agent, request: Request) -> Briefing:
    """A warning, or a best match, that is too long for a small briefing gets more room, up to that of a full one."""
    budget, most = request.budget or 1, min(snapshot.config.budget, agent.most_tokens or snapshot.config.budget)
    while True:
        briefing = _fitted(snapshot, view, agent, request._replace(budget=budget))
        is_short = not set(request.lead) <= set(_keys(briefing)) or (briefing.omitted and not briefing.entries)
        if not is_short or budget >= most:
            return briefing
        budget = min(budget * 2, most)


def _fitted(snapshot: Snapshot, view: View, agent: Agent, request: Request) -> Briefing:
    if agent.most_tokens and request.budget:
        request = request._replace(budget=min(request.budget, agent.most_tokens))
    limit = MOST_BYTES
    while True:
        briefing = compose(snapshot, view, request._replace(max_bytes=limit))
        escaped = len(json.dumps(briefing.text, ensure_ascii=False))
        if escaped <= _MOST_ESCAPED:
            return briefing
        limit = min(limit, len(briefing.text.encode())) * _MOST_ESCAPED // escaped - 50
