"""`hook tool`: after a read, an edit or a command. Mostly there is no news, and then the store is never opened."""

from __future__ import annotations

from contextlib import closing
from typing import NamedTuple

from strata.features.agents.hooks import changes
from strata.features.agents.hooks.event import Event
from strata.features.agents.hooks.ledger import Conversation, Memory, remembering
from strata.features.agents.hooks.tool_calls import ToolCall, tool_call
from strata.services.relevance.ties import SOURCE, Ties

_MOST_CANDIDATES = 40
_MOST_FILES = 200
_MOST_REMEMBERED = 300


class Leads(NamedTuple):
    """What the cache suggests. Only the store can say whether any of it is news."""

    # Keys and scores of the entries about the files read, best first; whether there are more; and the files.
    ranked: list[tuple[str, float]]
    is_cut: bool
    files: list[str]
    evidence: dict[str, float]
    # Keys of the followed entries that stand in those files.
    stated: list[str]
    # The anchored files that have changed.
    changed: list[str]
    failures: list[str]


def respond(event: Event) -> str:
    if event.payload.text("tool_name") == "invoke_agent":
        with remembering(event) as memory:
            memory.session.subagent = ""
        return ""
    call = tool_call(event.payload, event.folder)
    with closing(Ties(event.root, in_memory=event.in_memory)) as ties:
        if ties.is_fresh() and ties.has_fresh_lessons():
            if not ties.fact("settings", {}).get("tool", True):
                return ""
            with remembering(event) as memory:
                leads = leads_of(ties, call, memory)
                if not _needs_store(leads, memory.conversation, ties.fact("version", 0)):
                    return memory.count(note_call(event, call, leads, memory))
    from strata.features.agents.hooks.tool_news import tool_news

    return tool_news(event, call)


def leads_of(ties: Ties, call: ToolCall, memory: Memory) -> Leads:
    top, session, conversation = ties.fact("top"), memory.session, memory.conversation
    files = changes.within(top, call.read)
    ranking: list[tuple[str, float]] = []
    total = conversation.evidence
    if files:
        from strata.services.relevance.evidence import CERTAIN, bar, combined, evidence, ranked

        tied: dict[str, float] = {}
        for path in files:
            found = evidence(ties, top, path)
            tied = combined(tied, found)
            total = total if path in conversation.files else combined(total, found)
        tied = {key: max(score, total.get(key, 0)) for key, score in tied.items()}
        # Reading a file again must not page through its weaker ties.
        is_known = set(files) <= set(conversation.files)
        least = CERTAIN if is_known else bar(conversation.shown, len(conversation.files))
        ranking = [(key, score) for key, score in ranked(ties, tied, session.closeness) if score >= least]
    stated = [tie.key for tie in ties.named(SOURCE, files)] if files else []
    changed, is_cut = _changed(ties, top, call, session.looked), len(ranking) > _MOST_CANDIDATES
    return Leads(ranking[:_MOST_CANDIDATES], is_cut, files, total, stated, changed, _failures(ties, call))


def _changed(ties: Ties, top: str, call: ToolCall, since: int) -> list[str]:
    if call.may_change_any:
        anchored = changes.anchored_files(ties, changes.MOST_LOOKED_OVER + 1)
        if len(anchored) <= changes.MOST_LOOKED_OVER:
            return changes.changed_since(top, anchored, since)
    return changes.among_named(ties, top, changes.within(top, call.edited)) if call.edited else []


def _failures(ties: Ties, call: ToolCall) -> list[str]:
    is_hidden = call.has_failed is None or "|" in call.line
    if not (call.has_failed or (is_hidden and call.output and call.working)):
        return []
    from strata.services.relevance.failed_commands import matching_failures

    commands = [each.words for each in call.commands]
    return matching_failures(ties, commands, call.output, has_failed=bool(call.has_failed))


def _needs_store(leads: Leads, conversation: Conversation, version: int) -> bool:
    keys = (*(key for key, _ in leads.ranked), *leads.stated, *(f"failed {key}" for key in leads.failures))
    return bool(leads.changed) or not all(conversation.has_checked(key, version) for key in keys)


def note_call(event: Event, call: ToolCall, leads: Leads, memory: Memory) -> str:
    """Remembers what the call did. Gives the text that was waiting for it."""
    session, conversation = memory.session, memory.conversation
    session.has_worked = True
    session.changed = list(dict.fromkeys((*session.changed, *leads.changed)))[-changes.MOST_LOOKED_OVER :]
    if call.may_change_any:
        session.looked = event.started
    conversation.files = list(dict.fromkeys((*conversation.files, *leads.files)))[-_MOST_FILES:]
    best = sorted(leads.evidence.items(), key=lambda item: (-item[1], item[0]))[:_MOST_REMEMBERED]
    conversation.evidence = {key: round(score, 3) for key, score in best}
    if call.commands:
        from strata.features.agents.hooks.lessons import note_outcome

        note_outcome(session, call, event.payload.text("tool_use_id"), is_on_record=bool(leads.failures))
    held, conversation.held = conversation.held, ""
    return held
