"""The public class, put together from its groups of verbs."""

from __future__ import annotations

from pathlib import Path

from strata.features.agents.hooks.verbs import HookVerbs
from strata.features.agents.setup.verbs import SetupVerbs
from strata.features.branches.verbs import BranchVerbs
from strata.features.briefing.verbs import BriefingVerbs
from strata.features.check.verbs import CheckVerbs
from strata.features.consolidate.verbs import ConsolidateVerbs
from strata.features.curation.verbs import CurationVerbs
from strata.features.exporting.verbs import ExportVerbs
from strata.features.facts.verbs import FactVerbs
from strata.features.failures.verbs import FailureVerbs
from strata.features.following.verbs import FollowVerbs
from strata.features.goals.verbs import GoalVerbs
from strata.features.history.verbs import HistoryVerbs
from strata.features.importing.verbs import ImportVerbs
from strata.features.lookup.verbs import LookupVerbs
from strata.features.mounts.verbs import MountVerbs
from strata.features.notes.verbs import NoteVerbs
from strata.features.procedures.verbs import ProcedureVerbs
from strata.features.selftest.verbs import SelftestVerbs
from strata.features.site.verbs import SiteVerbs
from strata.features.verify.verbs import VerifyVerbs
from strata.interface.verbs import StrPath


class Store(
    FactVerbs,
    BriefingVerbs,
    CheckVerbs,
    LookupVerbs,
    HistoryVerbs,
    BranchVerbs,
    SiteVerbs,
    NoteVerbs,
    MountVerbs,
    SetupVerbs,
    HookVerbs,
    ConsolidateVerbs,
    VerifyVerbs,
    CurationVerbs,
    FailureVerbs,
    GoalVerbs,
    FollowVerbs,
    ImportVerbs,
    ExportVerbs,
    ProcedureVerbs,
    SelftestVerbs,
):
    """A store of facts. Each command of `strata` is the method of the same name; a refusal is a `StrataError`."""

    @classmethod
    def init(cls, path: StrPath = "store", *, commit: bool = True, git: str | None = None) -> Store:
        """Makes a store, and a Git repository if there is none, and opens it. An existing store is only opened.

        `git` sets how acts reach Git: `commit`, `stage` or `none`.
        """
        import warnings

        from strata.features.facts.init import start_store

        for warning in start_store(Path(path), dry_run=False, commit=commit, git=git).warnings:
            warnings.warn(warning, stacklevel=2)
        return cls(path)
