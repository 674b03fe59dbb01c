"""The briefing: what an agent should know before it starts, within a budget."""
