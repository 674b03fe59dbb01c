"""Who recorded an entry: a person or an agent, and whether a person has reviewed what an agent filed."""

from __future__ import annotations

from strata.core.model.entry import Entry

AGENT = "agent"
# Before the prefix existed, the MCP server recorded its client's bare name, or `mcp`.
_BARE_CLIENTS = ("mcp", "claude-code", "codex-mcp-client", "gemini-cli-mcp-client", "cursor-vscode")
_REVIEWS = ("confirm", "revive")


def as_agent(name: str) -> str:
    """The form in which an agent stands in `recorded-by` and in history lines: `agent:NAME`."""
    return name if name.lower().startswith(f"{AGENT}:") else f"{AGENT}:{name}"


def is_agent(author: str | None) -> bool:
    name = (author or "").lower()
    return name.partition(":")[0] == AGENT or name in _BARE_CLIENTS


def is_by(entry: Entry, who: str) -> bool:
    """`who` is `agent` for any agent, `person` for anyone else, or the start of a name, in any case."""
    who, author = who.strip().casefold(), (entry.recorded_by or "").casefold()
    if who in (AGENT, "person"):
        return is_agent(author) == (who == AGENT)
    return author.startswith((who, as_agent(who)))


def is_unreviewed(entry: Entry) -> bool:
    """Whether an agent filed the claim, or last reworded it, and no person has confirmed or revived it since."""
    worded = max(((event.at, event.by or "") for event in entry.history if "claim" in event.set), default=("", ""))
    if not is_agent(worded[1] if worded[0] else entry.recorded_by):
        return False
    return not any(each.act in _REVIEWS and each.at > worded[0] and not is_agent(each.by) for each in entry.history)
