"""The time of an act or a read. `$STRATA_NOW` sets it."""

from __future__ import annotations

import os
from datetime import UTC, datetime
from typing import NamedTuple

from strata.core.format.dates import parse_instant, stamp
from strata.core.model.errors import StrataError


class Moment(NamedTuple):
    """A new fact holds from `filing_day`, the earlier of the local and the UTC date; a reader's `today` is the later.

    So a fact filed now is current everywhere.
    """

    now: str
    today: str
    filing_day: str


def moment(given: str | datetime | None = None) -> Moment:
    given = given or os.environ.get("STRATA_NOW")
    if isinstance(given, str) and given:
        try:
            now = parse_instant(given)
        except StrataError as error:
            raise error.at("$STRATA_NOW") from None
        # A bare day names that day, wherever the machine stands.
        days = [now[:10], _local_day(datetime.fromisoformat(now))] if ":" in given else [now[:10]]
    else:
        instant = given or datetime.now(UTC)
        now = stamp(instant)
        days = [now[:10], _local_day(instant)]
    return Moment(now, max(days), min(days))


def _local_day(instant: datetime) -> str:
    try:
        return instant.astimezone().date().isoformat()
    except (OverflowError, OSError, ValueError):
        return instant.date().isoformat()
