"""Proposals, their verdicts, and curation."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.core.snapshot import When
from strata.interface.verbs import Base, StrPath, Texts, listed

if TYPE_CHECKING:
    from strata.features.curation.results import AuditReport, Inbox, Prompts
    from strata.services.llm import Choice


class CurationVerbs(Base):
    def propose(
        self, operations: StrPath | Iterable[Mapping[str, Any]], *, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Puts each valid operation in the inbox. Takes a JSON file (`-` for standard input) or mappings.

        An operation that is refused raises nothing: `details` lists `proposals`, `refused` and `skipped`.
        """
        from strata.core.text.decoding import read_input
        from strata.features.curation.grounding import Prober
        from strata.features.curation.operations import listed_operations, operations_in
        from strata.features.curation.propose import propose
        from strata.features.curation.screening import prepared

        if isinstance(operations, str | os.PathLike):
            given = operations_in(read_input(operations), "standard input" if operations == "-" else str(operations))
        else:
            given = listed_operations(operations if isinstance(operations, Mapping) else list(operations))
        prober = Prober(self._read(lambda snapshot, _: snapshot.top))
        items = prepared(given, prober)
        return self._write(lambda draft: propose(draft, items, prober), dry_run, commit)

    def inbox(self, *, rejected: bool = False, as_of: When = None, known_at: When = None) -> Inbox:
        """`{"proposals": [...]}` that wait, oldest first; or with `rejected`, `{"rejections": [...]}`."""
        from strata.features.curation.proposals import proposal_json, waiting
        from strata.features.curation.rejections import rejection_json, rejections

        if rejected:
            return {"rejections": self._read(lambda _, view: [*map(rejection_json, rejections(view))], as_of, known_at)}
        return {"proposals": self._read(lambda _, v: [proposal_json(v, each) for each in waiting(v)], as_of, known_at)}

    def inbox_accept(
        self, ids: Texts | None = None, *, all: bool = False, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Carries proposals out, all or nothing. With `all`, those that cannot be stay, in `details["refused"]`."""
        from strata.features.curation.grounding import Prober
        from strata.features.curation.verdicts import accept, chosen, ready

        names = listed(ids)
        proposals, root = self._read(lambda snapshot, view: (chosen(view, names, all), snapshot.top))
        prober = Prober(root)
        checked = ready(proposals, prober)
        return self._write(lambda draft: accept(draft, checked, prober, lenient=all), dry_run, commit)

    def inbox_reject(
        self,
        ids: Texts | None = None,
        reason: str | None = None,
        *,
        all: bool = False,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Turns proposals down. The reason is shown to the curator, and a repeat needs newer evidence."""
        from strata.features.curation.verdicts import reject

        names = listed(ids)
        return self._write(lambda draft: reject(draft, names, all, reason), dry_run, commit)

    def curate(
        self,
        transcript: StrPath,
        grade: str,
        *,
        model: Choice = None,
        accept: bool = False,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Has a model distill a transcript and propose what to remember. `grade` is `pass` or `fail`.

        `model` maps any of `command`, `url`, `name`, `timeout` and `context`. `details` has what `propose` gives, and
        `evidence`, `probes`, `refused_probes`, `usage` and `run`. A failed reply raises, and nothing is written.
        """
        from strata.features.curation.curate import Curation, task_in
        from strata.services.llm import connect

        curation = Curation.of(self._read, task_in(os.fspath(transcript), grade), connect(model))
        return self._write(lambda draft: curation.record(draft, accept), dry_run, commit)

    def curate_prompts(
        self,
        transcript: StrPath,
        grade: str,
        *,
        role: str = "curator",
        evidence: StrPath | None = None,
        model: Choice = None,
    ) -> Prompts:
        """`curate --print-prompt`, as `{"role", "prompts", "warnings"}`. `evidence` is a distiller's reply file."""
        from strata.features.curation.curate import given_evidence, prompts_for, task_in, warnings_on
        from strata.services.llm.connection import room_in
        from strata.services.llm.settings import context_of

        task = task_in(os.fspath(transcript), grade)
        items = None if evidence is None else given_evidence(os.fspath(evidence))
        prompts = prompts_for(self._read, task, room_in(context_of(model)), role, items)
        return {"role": role, "prompts": [prompt.text for prompt in prompts], "warnings": warnings_on(task)}

    def audit(
        self, runs: Texts | None = None, *, since: When = None, as_of: When = None, known_at: When = None
    ) -> AuditReport:
        """Whether the recorded model calls and proposals can be trusted: `valid`, and if not the `reasons`."""
        from strata.acts.model_runs import runs_in
        from strata.core.format.dates import parse_instant
        from strata.features.curation.audit import audit_runs, limits_of

        try:
            start = parse_instant(str(since)) if since else None
        except StrataError as error:
            raise error.at("--since") from None
        names = listed(runs)
        return self._read(lambda s, view: audit_runs(runs_in(view), limits_of(s.config), names, start), as_of, known_at)
