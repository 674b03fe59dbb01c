"""What `why` returns."""

from __future__ import annotations

from strata.core.rules.lineage import Lineage
from strata.services.out_of_date import CodeChange


class Why(Lineage):
    code: list[CodeChange]
