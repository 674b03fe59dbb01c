"""What `check` says of failure records that were written or edited by hand."""

from __future__ import annotations

from collections.abc import Iterator

from strata.core.rules.checks import Finding
from strata.core.rules.view import View
from strata.features.failures.record import CATEGORY, OBSERVATION, VOCABULARIES, faults, fields_of


def failure_findings(view: View) -> Iterator[Finding]:
    for entry in view.of_category(CATEGORY):
        if entry.mount or view.phase(entry) == "dead" or not (fields := fields_of(entry)):
            continue
        found = list(faults(fields))
        for fault in found:
            if not fault.missing:
                hint = "Correct that line. Longer detail goes in the body, below the heading."
                yield Finding("bad-failure", "error", entry.path, fault.key, f"`{fault.key}` {fault.what}", hint)
        # A route and its lesson alone make a good note. Only a task's classed record should be classed in full.
        missing = [f"`{fault.key}`" for fault in found if fault.missing]
        if missing and fields.keys() & VOCABULARIES.keys() and fields.keys() & {"task-id", OBSERVATION}:
            message = f"The failure record {entry.id} has no {', '.join(missing)}."
            hint = "Add what you know; `strata failure add --help` lists the fields."
            yield Finding("incomplete-failure", "warning", entry.path, "claim", message, hint)
