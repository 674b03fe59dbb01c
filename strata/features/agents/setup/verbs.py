"""Wiring the store into coding agents."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from strata.core.model.results import WriteResult
from strata.interface.verbs import Base, StrPath

if TYPE_CHECKING:
    from strata.features.agents.setup.doctor import DoctorReport


class SetupVerbs(Base):
    def setup(
        self,
        agent: str,
        *,
        project: StrPath | None = None,
        program: str | None = None,
        user: bool = False,
        allow: bool = False,
        remove: bool = False,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Writes the hooks, MCP entry and instructions of `claude`, `codex`, `cursor` or `gemini`, or removes them.

        `project` is by default the repository around the working directory. `program` is the command that starts
        Strata. `user` writes the user's own settings, for all projects. `allow` lets the agent call Strata without
        approval. `details["files"]` has each file's `path`, `action` and `diff`. These files are never committed.
        """
        from strata.features.agents.setup.plan import set_up

        top = None if project is None else Path(project).resolve()
        return set_up(
            agent,
            self._root,
            top=top,
            program=program,
            user=user,
            allow=allow,
            remove=remove,
            dry_run=dry_run,
            commit=commit,
        )

    def doctor(self, *, project: StrPath | None = None) -> DoctorReport:
        """`ok`, and `checks` of the store and of each agent: `agent`, `part`, `state`, `message` and `hint`."""
        from strata.features.agents.setup.doctor import examine

        return examine(self._root, None if project is None else Path(project).resolve())
