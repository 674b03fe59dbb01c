import os
import shutil
import sys
from pathlib import Path

import pytest

from strata import Store
from tests.clients.namespace import NO_WAY, isolation
from tests.clients.sessions import CLIENTS

# `.ci/clients` sets this, so that a client that is missing there fails the run.
IS_REQUIRED = bool(os.environ.get("CLIENTS_REQUIRED"))


def _why_not(client):
    if sys.platform != "linux" or not client.program.exists() or not shutil.which("node"):
        return f"{client.name} is not installed for the tests: `bash .ci/clients` does that, on Linux"
    return None if isolation() else NO_WAY


@pytest.fixture(params=list(CLIENTS))
def client(request, repo, monkeypatch):
    """A client with a scratch home, in `repo`. Parametrize it indirectly to choose among the three."""
    if reason := _why_not(CLIENTS[request.param]):
        (pytest.fail if IS_REQUIRED else pytest.skip)(reason)
    monkeypatch.delenv("STRATA_NOW")  # The client's environment is empty, so its Strata goes by the real clock.
    return CLIENTS[request.param](Path.home(), repo)


@pytest.fixture
def store(client, repo, git):
    """A small project with its code committed, and one core fact."""
    (repo / "src").mkdir()
    (repo / "src/terms.py").write_text("NET_DAYS = 30\n")
    (repo / "src/ledger.py").write_text("def post(amount):\n    return amount\n")
    (repo / "migrate.sh").write_text("echo 'error: relation refunds is locked' >&2\nexit 3\n")
    git("add", "--all")
    git("commit", "-m", "Start the billing code")
    store = Store.init(repo / "store")
    store.file("Money is kept in whole cents", "convention", "Style guide", id="CNV-CENTS", core=True)
    return store


@pytest.fixture
def set_up(client, cli, git):
    """`set_up("--allow")` runs `strata setup` for the client, and commits what that wrote."""

    def run(*flags):
        assert cli("setup", client.name, "--program", "strata", *flags).status == 0
        git("add", "--all")
        git("commit", "--allow-empty", "-m", "Set up the agent")

    return run
