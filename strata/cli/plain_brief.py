"""`strata brief WORD...` with no option. It has nothing to parse, and loading click would be a tenth of its time."""

from __future__ import annotations

import sys

from strata.core.snapshot import with_snapshot
from strata.core.storage.clock import moment
from strata.core.storage.config import locate
from strata.features.briefing.compose import compose
from strata.features.briefing.request import Request
from strata.interface.progress import ProgressBar


def run(topic: list[str]) -> int:
    request, bar = Request(" ".join(topic)), ProgressBar()
    try:
        briefing = with_snapshot(locate(), moment(None), lambda s: compose(s, s.view(), request), bar.on_terminal())
        sys.stdout.write(briefing.text)
        sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        from strata.cli.root import failed
        from strata.interface.session import Session

        return failed(Session(bar=bar), error)
    if briefing.warnings:
        from strata.interface.session import warn

        for warning in briefing.warnings:
            warn(warning)
    return 0
