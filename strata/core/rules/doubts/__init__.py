"""The table of doubt kinds. Each kind is a module that detects it, describes it and gives its remedies.

A new kind also needs its starting points in `storage.index.DOUBT_STARTS`, and a case in
`tests/core/rules/test_doubt_kinds.py`, which holds Python, that SQL and the site's JavaScript to the same answers.
"""

from strata.core.rules.doubts import code, contradiction, damage, dead_claim, fork, marked, premise, probe
from strata.core.rules.doubts.kind import DoubtKind

# In the order in which an entry's doubts are listed.
KINDS: dict[str, DoubtKind] = {
    kind.name: kind
    for kind in (
        fork.KIND,
        contradiction.KIND,
        damage.KIND,
        dead_claim.KIND,
        marked.KIND,
        probe.KIND,
        code.KIND,
        premise.KIND,
    )
}
