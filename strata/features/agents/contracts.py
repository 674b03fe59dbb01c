"""What each agent reads, sends and accepts. Set-up, the doctor and the hooks all go by this table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from strata.core.model.errors import StrataError, nearest

START, PROMPT, COMPACT = "session-start", "prompt", "compact"
# Cursor puts the project's folder in place of this, in an MCP entry.
WORKSPACE = "${workspaceFolder}/"


class Agent(NamedTuple):
    """Paths are relative to the project. `events` gives the agent's name for each of Strata's hooks."""

    name: str
    title: str
    hooks_file: str
    events: Mapping[str, str]
    mcp_file: str
    skill_file: str
    # The variable in which the agent names the project's folder.
    project_variable: str | None
    next_step: str
    timeout: int = 30
    # Whether handlers stand in groups, each with a list `hooks`.
    grouped: bool = True
    # Whether its settings may hold comments.
    comments: bool = False
    most_tokens: int | None = None


_SHARED_SKILL = ".agents/skills/strata/SKILL.md"
CLAUDE = Agent(
    "claude",
    "Claude Code",
    ".claude/settings.json",
    {START: "SessionStart", PROMPT: "UserPromptSubmit"},
    ".mcp.json",
    ".claude/skills/strata/SKILL.md",
    "CLAUDE_PROJECT_DIR",
    "Start Claude Code here, trust the folder, and approve the `strata` server if it asks.",
    # Codex's cap, since a command without --agent cannot tell the two apart when a session starts.
    most_tokens=2400,
)
CODEX = Agent(
    "codex",
    "Codex",
    ".codex/hooks.json",
    CLAUDE.events,
    ".codex/config.toml",
    _SHARED_SKILL,
    None,
    "Start Codex here, trust the project, and trust the hooks in /hooks: until then it skips them.",
    most_tokens=2400,
)
CURSOR = Agent(
    "cursor",
    "Cursor",
    ".cursor/hooks.json",
    {START: "sessionStart"},
    ".cursor/mcp.json",
    _SHARED_SKILL,
    "CURSOR_PROJECT_DIR",
    "Open this folder in Cursor. Its prompt hook can add no context, so a rule tells the agent to ask for briefings.",
    grouped=False,
)
GEMINI = Agent(
    "gemini",
    "Gemini CLI",
    ".gemini/settings.json",
    {START: "SessionStart", PROMPT: "BeforeAgent", COMPACT: "PreCompress"},
    ".gemini/settings.json",
    _SHARED_SKILL,
    "GEMINI_PROJECT_DIR",
    "Start Gemini CLI here and trust the folder. It warns once about the new hooks.",
    timeout=30_000,
    comments=True,
)
AGENTS = {agent.name: agent for agent in (CLAUDE, CODEX, CURSOR, GEMINI)}


def agent_named(name: str) -> Agent:
    if name.lower() not in AGENTS:
        hint = f"{nearest(name, AGENTS)}The agents are {', '.join(AGENTS)}."
        raise StrataError("unknown-agent", f"Strata cannot set up {name[:60]!r}.", hint)
    return AGENTS[name.lower()]
