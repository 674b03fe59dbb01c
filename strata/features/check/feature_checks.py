"""What the features add to `check`."""

from __future__ import annotations

from collections.abc import Iterator

from strata.core.model.results import Problem
from strata.core.rules.checks import Finding
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot


def feature_findings(snapshot: Snapshot, view: View) -> Iterator[Finding | Problem]:
    if snapshot.config.tables.get("follow"):
        from strata.features.following.checks import source_problems

        yield from source_problems(snapshot, view)
    if view.having("probes"):
        from strata.features.verify.checks import probe_findings

        yield from probe_findings(view)
    if view.of_category("procedure"):
        from strata.features.procedures.checks import graph_problems

        yield from graph_problems(snapshot, view)
    if view.of_category("procedure") or view.records("skill"):
        from strata.features.procedures.skills.checks import skill_problems

        yield from skill_problems(snapshot, view)
    if view.of_category("negative-knowledge"):
        from strata.features.failures.checks import failure_findings

        yield from failure_findings(view)
    if view.of_category("commitment") or view.records("receipt"):
        from strata.features.goals.checks import goal_findings

        yield from goal_findings(snapshot, view)
