"""Bringing in what a project already has written down."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from strata.core.model.results import WriteResult
from strata.core.storage.clock import moment
from strata.interface.verbs import Base, StrPath

if TYPE_CHECKING:
    from strata.acts.draft import Draft
    from strata.core.readers.harvest import Harvest


class ImportVerbs(Base):
    """Each import is one commit, and may be run again.

    `name` names the set that a later run matches against; by default it is the folder. The result's `details` hold
    `counts`, and the lists `skipped`, `unresolved`, `guessed`, `masked`, `kept` and `removed`.
    """

    def import_adr(
        self, path: StrPath, *, name: str | None = None, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Imports a folder of architecture decision records, or one record, as decisions."""
        from strata.core.readers.adr import read_adrs
        from strata.core.readers.folders import existing
        from strata.features.importing.revisions import date_from_git

        harvest = read_adrs(existing(path), self.root, name)
        date_from_git(harvest, moment(self._now).filing_day)
        return self._import("adr", [harvest], dry_run, commit)

    def import_agents(
        self,
        paths: StrPath | Iterable[StrPath],
        *,
        history: bool = False,
        name: str | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Imports agents' instruction and memory files, one entry a rule. A folder is searched for such files.

        With `history`, rules that the files' Git history changed or deleted come in as dead entries.
        """
        from strata.core.readers.agents import read_agents
        from strata.core.readers.folders import existing
        from strata.features.importing.rule_history import add_history

        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        harvests = read_agents([existing(path) for path in given], self.root, name)
        for harvest in harvests if history else ():
            add_history(harvest, moment(self._now).filing_day)
        return self._import("agents", harvests, dry_run, commit)

    def import_markdown(
        self, path: StrPath, *, name: str | None = None, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Imports a folder of Markdown pages, such as proposals, an Obsidian vault or a wiki, one entry a page."""
        from strata.core.readers.folders import existing
        from strata.core.readers.markdown import read_markdown

        return self._import("markdown", [read_markdown(existing(path), self.root, name)], dry_run, commit)

    def import_okf(
        self, path: StrPath, *, name: str | None = None, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Imports a bundle in the Open Knowledge Format, one entry a concept."""
        from strata.core.readers.folders import existing
        from strata.core.readers.okf import read_okf

        return self._import("okf", [read_okf(existing(path), self.root, name)], dry_run, commit)

    def _import(self, form: str, harvests: Sequence[Harvest], dry_run: bool, commit: bool | None) -> WriteResult:
        from strata.features.importing.engine import import_harvests

        return self._write(lambda draft: import_harvests(draft, form, harvests), dry_run, commit)

    def import_jsonl(
        self, path: StrPath, *, name: str | None = None, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Imports an export, or plain lines of `claim`, `category` and so on (`-` is standard input), in one commit.

        What the store has changed since stays as it is. `name` and the result's `details` are as for any import.
        """
        from strata.features.importing.jsonl.source import import_source, read_source

        return import_source(self._writer(dry_run, commit), read_source(path, self.root, name))

    def import_failures(
        self, path: StrPath, *, name: str | None = None, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Imports a failure bank in JSON Lines. Besides what every import reports, `details` has `adjusted`."""
        from strata.features.importing.engine import import_harvests
        from strata.features.importing.failure_bank import read_bank

        bank = read_bank(os.fspath(path), name)

        def act(draft: Draft) -> None:
            import_harvests(draft, "failures", [bank.harvest])
            draft.extra["adjusted"] = bank.adjusted

        return self._write(act, dry_run, commit)
