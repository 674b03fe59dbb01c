"""The settings that an agent reads in every project, from the user's home folder."""

from __future__ import annotations

import os
from pathlib import Path

from strata.features.agents.contracts import CLAUDE, Agent
from strata.features.agents.setup.project import Project

# The variable that moves an agent's folder, and what follows its value in the folder's path.
_MOVED_BY = {"claude": ("CLAUDE_CONFIG_DIR", ""), "codex": ("CODEX_HOME", ""), "gemini": ("GEMINI_CLI_HOME", ".gemini")}


def user_level(agent: Agent) -> tuple[Project, Agent]:
    """The home folder as a project, and the agent with the names that its files have there."""
    variable, below = _MOVED_BY.get(agent.name, ("", ""))
    moved = os.environ.get(variable)
    folder = Path(moved, below).absolute() if moved else Path(f".{agent.name}")
    hooks, servers = (folder / Path(name).name for name in (agent.hooks_file, agent.mcp_file))
    if agent.name == CLAUDE.name:
        servers = folder / ".claude.json" if moved else Path(".claude.json")
    return Project(Path.home().resolve()), agent._replace(hooks_file=hooks.as_posix(), mcp_file=servers.as_posix())


def beside_hooks(agent: Agent, name: str) -> str:
    """A file in the agent's own folder, in a project or at the user's level."""
    return (Path(agent.hooks_file).parent / name).as_posix()
