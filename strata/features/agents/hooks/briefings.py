"""A briefing that fits a hook: the agents cut longer output, or turn it into a file."""

from __future__ import annotations

import json

from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.features.agents.contracts import Agent
from strata.features.briefing.compose import compose
from strata.features.briefing.composed import Composed
from strata.features.briefing.request import Request

MOST_BYTES = 9000
# Of the text as JSON spells it, so that the hook's whole output stays under 10,000 characters.
MOST_ESCAPED = 9600


def grown_to_fit(snapshot: Snapshot, view: View, agent: Agent, request: Request) -> Composed:
    """A warning, or a best match, that is too long for a small briefing gets more room, up to that of a full one."""
    budget, most = request.budget or 1, min(snapshot.config.budget, agent.most_tokens or snapshot.config.budget)
    while True:
        briefing = within_limits(snapshot, view, agent, request._replace(budget=budget))
        is_short = not set(request.lead) <= set(briefing.keys) or (briefing.omitted and not briefing.keys)
        if not is_short or budget >= most:
            return briefing
        budget = min(budget * 2, most)


def within_limits(snapshot: Snapshot, view: View, agent: Agent, request: Request) -> Composed:
    if agent.most_tokens and request.budget:
        request = request._replace(budget=min(request.budget, agent.most_tokens))
    limit = request.max_bytes or MOST_BYTES
    most_escaped = limit * MOST_ESCAPED // MOST_BYTES
    while True:
        briefing = compose(snapshot, view, request._replace(max_bytes=limit))
        escaped = len(json.dumps(briefing.text, ensure_ascii=False))
        if escaped <= most_escaped:
            return briefing
        limit = min(limit, len(briefing.text.encode())) * most_escaped // escaped - 50
