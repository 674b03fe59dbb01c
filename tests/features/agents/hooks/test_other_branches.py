"""What another worktree has learnt reaches the agent at a prompt, a read and a failed command."""

import time

import pytest

from strata import Store

LOCK = {
    "tried": "Lock the stock rows with SELECT FOR UPDATE",
    "because": "Two orders take the rows in opposite order",
    "instead": "Compare a version column",
    "error": "deadlock detected in stock_rows",
    "applies_to": "src/stock.py",
}


@pytest.fixture
def sibling(store, code, git, tmp_path):
    code({"src/stock.py": "x = 1\n", "src/hooks.py": "y = 1\n"})
    store.file("Webhooks retry 3 times", "finding", "Docs", id="FIN-RETRY", applies_to="src/hooks.py")
    git("worktree", "add", "-q", "-b", "locks", tmp_path / "sibling")
    return Store(tmp_path / "sibling/store")


def test_a_failure_is_told_once_at_whichever_moment_comes_first(sibling, hook, claude):
    time.sleep(0.05)
    assert claude.read("src/stock.py") == claude.read("src/stock.py") == ""
    sibling.failure_add(id="NEG-LOCK", **LOCK)
    moments = [
        lambda **session: claude.read("src/stock.py", **session),
        lambda **session: claude.failed("pytest", "ERROR: deadlock detected in stock_rows", **session),
        lambda **session: hook("prompt", prompt="Add a row lock on stock with SELECT FOR UPDATE", **session),
    ]
    for number, moment in enumerate(moments):
        told = moment(session_id=f"s{number}")
        assert told.count("On branch locks, NEG-LOCK") == 1
        assert "Instead: Compare a version column" in told
        assert moment(session_id=f"s{number}") == moments[0](session_id=f"s{number}") == ""
    assert hook("prompt", prompt="Rename the logo file", session_id="other") == ""


def test_a_burial_comes_with_the_entry(sibling, claude):
    sibling.bury("FIN-RETRY", "They retry for ever")
    told = claude.read("src/hooks.py")
    assert "- FIN-RETRY [" in told
    assert "On branch locks, FIN-RETRY is disproven there" in told


def test_it_can_be_turned_off(sibling, write, claude):
    sibling.failure_add(**LOCK)
    assert claude.read("src/stock.py", session_id="before")
    write("strata.toml", "[branches]\nlessons = false\n")
    assert claude.read("src/stock.py") == ""
