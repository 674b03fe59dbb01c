"""What teaches an agent the loop: a short block in a file that it always reads, and a skill with the rest."""

from __future__ import annotations

import re
from typing import NamedTuple

from strata.core.text.managed import block_of, line_end, with_block, without_block
from strata.core.text.templates import environment
from strata.features.agents.contracts import CLAUDE, CODEX, CURSOR, Agent
from strata.features.agents.setup.project import Project
from strata.features.agents.setup.settings import read_json

BLOCK = "loop"
# Codex reads this much of all its AGENTS.md files together, and drops the rest.
CODEX_BYTES = 32 * 1024
CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_SKILL_HEAD = """\
---
name: strata
description: Records and looks up project memory with Strata. Use when an attempt has failed, before carrying out \
a plan, when work has a goal or follows a procedure, when a fact is in doubt, or when handing work over.
---
"""
_RULE_HEAD = "---\ndescription: How to use Strata, this project's memory\nalwaysApply: true\n---\n"
_CLAUDE_RULE, _CURSOR_RULE = ".claude/rules/strata.md", ".cursor/rules/strata.mdc"


class Guide(NamedTuple):
    """`places` are the files that may hold it, the best first. `head` starts a file that is Strata's own."""

    part: str
    template: str
    places: tuple[str, ...]
    head: str = ""


def guides(project: Project, agent: Agent) -> list[Guide]:
    places = tuple(dict.fromkeys(_places(project, agent)))
    return [
        Guide("instructions", "loop.md.j2", places, _RULE_HEAD if agent is CURSOR else ""),
        Guide("skill", "skill.md.j2", (agent.skill_file,), _SKILL_HEAD),
    ]


def imports_agents_file(project: Project) -> bool:
    """Whether Claude Code reads AGENTS.md through one of its own files."""
    return any(
        project.real(name) == project.real("AGENTS.md")
        or re.search(r"(?<!\S)@(?:\.\.?/)?AGENTS\.md\b", project.text(name))
        for name in CLAUDE_FILES
    )


def _places(project: Project, agent: Agent) -> list[str]:
    if agent is CLAUDE:
        # A new CLAUDE.md would hide AGENTS.md, now or when one is added. A rule file hides nothing.
        shared = ["AGENTS.md"] if project.exists("AGENTS.md") and imports_agents_file(project) else []
        return [*shared, *filter(project.exists, CLAUDE_FILES[:2]), _CLAUDE_RULE]
    if agent is CODEX:
        return ["AGENTS.override.md" if project.text("AGENTS.override.md").strip() else "AGENTS.md"]
    if agent is CURSOR:
        return [_CURSOR_RULE]
    named = read_json(project, agent, agent.hooks_file).get(["context", "fileName"])
    listed = named if isinstance(named, list) else [named]
    names = [name for name in listed if isinstance(name, str) and re.fullmatch(r"\w[\w .-]*", name)] or ["GEMINI.md"]
    return sorted(names, key=lambda name: not project.exists(name))


def block_in(project: Project, name: str) -> str | None:
    with project.naming(name):
        return block_of(project.text(name), BLOCK)


def is_only_guide(text: str) -> bool:
    """Whether a rule file holds nothing but what set-up wrote."""
    return without_block(text, BLOCK).split() in ([], _RULE_HEAD.split())


def holder(project: Project, guide: Guide) -> str | None:
    """The file that holds the guide now."""
    return next((name for name in guide.places if block_in(project, name) is not None), None)


def wording(guide: Guide, invocation: str) -> str:
    """`invocation` is how the agent must call Strata. The text is the same for all, since they may share a file."""
    template = environment("agents").get_template(guide.template)
    return str(template.render(invocation=invocation)).strip("\n")


def put_guide(project: Project, guide: Guide, invocation: str) -> None:
    name = holder(project, guide) or guide.places[0]
    text = project.text(name) or guide.head
    is_crowded = name.startswith("AGENTS.") and len(text.encode()) > CODEX_BYTES // 2
    project.write(name, with_block(text, BLOCK, wording(guide, invocation), first=is_crowded))


def remove_guide(project: Project, guide: Guide, in_use: set[object]) -> None:
    """`in_use` are the real paths of the files from which another agent still reads the block."""
    for name in guide.places:
        if project.real(name) not in in_use and block_in(project, name) is not None:
            text = without_block(project.text(name), BLOCK)
            is_spent = text.replace(line_end(text), "\n") in ("", guide.head) and not project.is_link(name)
            project.write(name, None if is_spent else text)
