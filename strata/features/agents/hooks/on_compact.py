"""`hook compact`: for an agent that has no event after compaction. A later prompt brings the opening briefing."""

from __future__ import annotations

from strata.features.agents.hooks.event import Event
from strata.features.agents.hooks.ledger import remembering

# Gemini CLI announces an automatic compression whenever it considers one, which is before every call of the model.
# Taken at its word, it would be briefed in full at each prompt.
_PROMPTS_BETWEEN_COMPRESSIONS = 5


def respond(event: Event) -> str:
    is_unsure = event.payload.event == "PreCompress" and event.payload.text("trigger") == "auto"
    with remembering(event) as memory:
        conversation = memory.conversation
        conversation.owed = (conversation.owed or _PROMPTS_BETWEEN_COMPRESSIONS) if is_unsure else 1
        return memory.count()
