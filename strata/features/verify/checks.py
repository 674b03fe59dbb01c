"""For `check`: probes that could never run."""

from __future__ import annotations

from collections.abc import Iterator

from strata.core.model.errors import StrataError
from strata.core.rules.checks import Finding
from strata.core.rules.view import View
from strata.services.probes.shape import validate


def probe_findings(view: View) -> Iterator[Finding]:
    for entry in view.having("probes"):
        for number, probe in enumerate(() if view.phase(entry) == "dead" or entry.mount else entry.probes, 1):
            try:
                validate(probe)
            except StrataError as error:
                yield Finding(error.code, "error", entry.path, "probes", f"Probe {number}: {error.message}", error.hint)
