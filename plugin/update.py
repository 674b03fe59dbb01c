"""Writes the Claude Code plugin's files from the table of hooks and the templates that `strata setup` uses.

.venv/bin/python plugin/update.py
"""

import json
import tempfile
from pathlib import Path

from strata import __version__
from strata.features.agents.contracts import CLAUDE
from strata.features.agents.setup import guidance, settings
from strata.features.agents.setup.project import Project

FOLDER = Path(__file__).resolve().parent
MANIFEST = {
    "name": "strata",
    "version": __version__,
    "description": "Briefs Claude Code from a project's Strata store. Needs `strata` on the PATH.",
    "author": {"name": "The Strata project"},
    "license": "MIT",
}
SKILL_HEAD = """\
---
name: strata
description: Records and looks up project memory. Only for a project that has a Strata store (strata.toml). Use it \
there to file a fact or a failed attempt, to settle a fact in doubt, or to hand work over.
---
"""


def files() -> dict[str, str]:
    launch = settings.Launch(("strata",), None)
    with tempfile.TemporaryDirectory() as empty:
        project = Project(Path(empty))
        settings.put_hooks(project, CLAUDE, launch)
        settings.put_server(project, CLAUDE, launch, user=True)
        # A plugin has no file that is always read, so its skill teaches the daily loop as well.
        taught = "\n\n".join(guidance.wording(guide, "strata") for guide in guidance.guides(project, CLAUDE))
        return {
            ".claude-plugin/plugin.json": json.dumps(MANIFEST, indent=2) + "\n",
            "hooks/hooks.json": project.text(CLAUDE.hooks_file),
            ".mcp.json": project.text(CLAUDE.mcp_file),
            "skills/strata/SKILL.md": f"{SKILL_HEAD}\n{taught}\n",
        }


if __name__ == "__main__":
    for name, text in files().items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_text(text, "utf-8", newline="\n")
