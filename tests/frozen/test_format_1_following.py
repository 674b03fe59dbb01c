"""Format 1 with all that was added to it after the first release, which must still read such a store safely.

`format-1-following/store` was written by Strata's own commands. Neither it nor these answers may ever change.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from strata import Store

FROZEN = Path(__file__).parent / "format-1-following"
FIRST_RELEASE = "67dcfee"
FRIDAYS, PNPM = "CNV-DEPLOY-ONLY-FRIDAYS-5ace", "CNV-INSTALL-PACKAGES-PNPM-d5ed"
SEED = "CTX-SEED-EVERY-RANDOM-TEST-2b17"


@pytest.fixture
def frozen(repo, git):
    shutil.copytree(FROZEN / "store", repo / "store", ignore=shutil.ignore_patterns(".strata"))
    shutil.copy(FROZEN / "AGENTS.txt", repo / "AGENTS.md")
    (repo / "terms.py").write_text("NET_DAYS = 45\n")
    git("add", ".")
    git("commit", "-qm", "A store of format 1")
    return Store(repo / "store")


def ids(store, standing, **clocks):
    return {fact.id for fact in store.list(standing=standing, **clocks)}


def test_what_holds_and_what_held(frozen):
    assert ids(frozen, "live") == {"BUN", SEED, "RERUN", "RETRY"}
    assert ids(frozen, "dead") == {FRIDAYS, PNPM, "NOISE"}
    assert [(fact.id, fact.doubts[0].kind, fact.doubts[0].now) for fact in frozen.sweep()] == [("NET", "code", "45")]
    assert ids(frozen, "live", known_at="2026-01-20") == {FRIDAYS, PNPM, SEED, "NET", "NOISE", "RERUN", "RETRY"}
    assert frozen.show("NOISE").dropped
    assert frozen.commit().paths == ()


@pytest.mark.parametrize("day", [1, 7, 21, 31])
def test_history_is_whole_across_the_file_and_the_journal(frozen, day):
    assert list(frozen.root.glob("journal/*-history-*"))
    fields = frozen.show("RETRY", known_at=f"2026-03-{day:02}").details["fields"]
    assert fields["evidence"] == tuple(f"Run {n + 1}" for n in range(day))


@pytest.fixture
def first_release(tmp_path):
    """Runs a command of the first release, taken from this repository's history, and gives its JSON."""
    asked = ["git", "archive", "--format=zip", FIRST_RELEASE, "strata", "templates"]
    archive = subprocess.run(asked, cwd=FROZEN.parents[2], capture_output=True, check=False)
    if archive.returncode:
        pytest.skip("this copy of the project lacks its history")
    folder = tmp_path / "release"
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    shutil.move(folder / "templates", folder / "strata")

    def run(*words):
        command, env = [sys.executable, "-m", "strata", *words, "--json"], {**os.environ, "PYTHONPATH": str(folder)}
        return json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)

    return run


def test_the_first_release_reads_every_file_and_its_acts_lose_nothing(frozen, first_release):
    standings = {entry["id"]: entry["standing"] for entry in first_release("list")["entries"]}
    # It reads no followed source and no code, so it doubts what rests on a rule, and has no doubt of NET.
    alive = {"BUN": "live", "NET": "live", "RETRY": "live", "RERUN": "doubt"}
    assert standings == dict.fromkeys(ids(frozen, "dead"), "dead") | alive
    first_release("confirm", "RETRY", "--evidence", "Run 32")
    first_release("bury", "BUN", "--reason", "Too new")
    assert frozen.show("RETRY").details["fields"]["evidence"] == tuple(f"Run {n + 1}" for n in range(32))
    assert ids(frozen, "live") == {SEED, "RERUN", "RETRY"}
    assert [problem for problem in frozen.check() if problem.severity == "error"] == []


def test_what_the_first_release_imported_from_elsewhere_is_amended(first_release, tmp_path, monkeypatch):
    source, store = tmp_path / "shop/adr", Store.init(tmp_path / "memory/store")
    source.mkdir(parents=True)
    for n, word in enumerate(("orders", "mail", "invoices", "labels", "photos"), 1):
        record = f"# {n}. Storage plan\n\nStatus: Accepted\n\n## Decision\n\nWe will keep all {word} in a bucket.\n"
        (source / f"000{n}-{word}.md").write_text(record)
    example = "\n".join(f"answer{n} = compute_the_total(order{n}, currency)" for n in range(9))
    rules = f"## Totals\n\n```python\n{example}\n```\n\n"
    rules += "## Release\n\n**Phase 1 — Checks (only on main):**\n\nRun the linter."
    (source.parent / "AGENTS.md").write_text(rules)
    monkeypatch.chdir(tmp_path / "memory")
    first_release("import", "adr", str(source))
    first_release("import", "agents", str(source.parent / "AGENTS.md"))
    assert store.import_adr(source).details["counts"] == {"added": 0, "superseded": 0, "updated": 5, "unchanged": 0}
    again = store.import_agents(source.parent / "AGENTS.md").details
    assert again["counts"] == {"added": 0, "superseded": 0, "updated": 2, "unchanged": 0}
    assert [notice["command"].split()[1] for notice in again["removed"]] == ["drop"]
