import pytest

from strata import Store

DEADLOCK = {
    "id": "NEG-LOCK",
    "task_id": "stock",
    "attempted_route": "Lock the stock rows with SELECT FOR UPDATE",
    "observation": "Two orders deadlock",
    "rationale": "They take the rows in opposite order",
    "recommended_alternative": "Compare a version column",
    "failure": {
        "layer": "method",
        "scope": "general",
        "degree": "contradicted",
        "recommended_action": "change_method",
        "risk": "low_risk_omission",
    },
}


@pytest.fixture
def sibling(store, repo, git, tmp_path):
    """The store in a second worktree, on branch `locks`, which has recorded a failure. Both know FIN-RETRY."""
    store.file("Webhooks retry 3 times", "finding", "Docs", id="FIN-RETRY")
    git("worktree", "add", "-q", "-b", "locks", tmp_path / "sibling")
    other = Store(tmp_path / "sibling/store")
    other.failure_add(DEADLOCK)
    return other
