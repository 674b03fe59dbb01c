"""What each agent reads, sends and accepts. Set-up, the doctor and the hooks all go by this table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

START, PROMPT, COMPACT, TOOL, STOP = "session-start", "prompt", "compact", "tool", "stop"
# Cursor puts the project's folder in place of this, in an MCP entry.
WORKSPACE = "${workspaceFolder}/"


class Trigger(NamedTuple):
    """An agent's `event` that runs `strata hook HOOK`. With a `matcher`, only for the tools that it names."""

    hook: str
    event: str
    matcher: str | None = None


class Hook(NamedTuple):
    """`handler` is a module of `strata.features.agents.hooks`. `events` has (event, matcher) pairs for each agent."""

    handler: str
    events: Mapping[str, tuple[tuple[str, str | None], ...]]


# An event that is not about a tool has no matcher: a list of sources would miss the next one that the agent adds.
# The end of a subagent is left out: its answer to a question there would take the place of its report.
HOOKS = {
    START: Hook(
        "on_start",
        {
            "claude": (("SessionStart", None), ("SubagentStart", None)),
            "codex": (("SessionStart", None), ("SubagentStart", None)),
            "cursor": (("sessionStart", None),),
            "gemini": (("SessionStart", None), ("BeforeTool", "^invoke_agent$")),
        },
    ),
    PROMPT: Hook(
        "on_prompt",
        {
            "claude": (("UserPromptSubmit", None),),
            "codex": (("UserPromptSubmit", None),),
            "cursor": (("beforeSubmitPrompt", None),),
            "gemini": (("BeforeAgent", None),),
        },
    ),
    COMPACT: Hook("on_compact", {"gemini": (("PreCompress", None),)}),
    TOOL: Hook(
        "on_tool",
        {
            "claude": (
                ("PostToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell"),
                ("PostToolUseFailure", "Bash|PowerShell"),
                # Only this event knows the folder of a subagent that has a worktree of its own.
                ("PreToolUse", "mcp__(plugin_strata_)?strata__.*"),
            ),
            "codex": (("PostToolUse", "Bash|apply_patch"),),
            "cursor": (("postToolUse", "Read|Write|Delete|Shell"), ("postToolUseFailure", "Shell")),
            "gemini": (("AfterTool", "^(read_file|replace|write_file|run_shell_command|invoke_agent)$"),),
        },
    ),
    STOP: Hook(
        "on_stop",
        {
            "claude": (("Stop", None),),
            "codex": (("Stop", None),),
            "cursor": (("stop", None),),
            "gemini": (("AfterAgent", None),),
        },
    ),
}


class Agent(NamedTuple):
    """Paths are relative to the project."""

    name: str
    title: str
    hooks_file: str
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

    @property
    def triggers(self) -> list[Trigger]:
        """All that set-up wires. A hook's main event comes before its others, and no event stands twice."""
        return [Trigger(name, *each) for name, hook in HOOKS.items() for each in hook.events.get(self.name, ())]


_SHARED_SKILL = ".agents/skills/strata/SKILL.md"
CLAUDE = Agent(
    "claude",
    "Claude Code",
    ".claude/settings.json",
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
    ".cursor/mcp.json",
    _SHARED_SKILL,
    "CURSOR_PROJECT_DIR",
    "Open this folder in Cursor. What a prompt brings reaches the agent after its first tool call.",
    grouped=False,
)
GEMINI = Agent(
    "gemini",
    "Gemini CLI",
    ".gemini/settings.json",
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
        # Imported late, since every hook loads this module.
        from strata.core.model.errors import StrataError, nearest

        hint = f"{nearest(name, AGENTS)}The agents are {', '.join(AGENTS)}."
        raise StrataError("unknown-agent", f"Strata cannot set up {name[:60]!r}.", hint)
    return AGENTS[name.lower()]
