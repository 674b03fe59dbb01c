"""Facts about a SQLite schema carry probes, and a migration puts the affected ones in doubt. Needs no model.

Run it with `python examples/schema_drift/run.py`. It works in a temporary folder.
"""

import shlex
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

HERE = Path(__file__).resolve().parent


def strata(project: Path, *words: str, status: int = 0, given: bytes = b"") -> None:
    print(f"\n$ strata {shlex.join(words)}", flush=True)
    # The store is named, so that $STRATA_STORE cannot send the example to a real one.
    store = [] if words[0] == "init" else ["--store", "store"]
    done = subprocess.run([sys.executable, "-m", "strata", *words, *store], cwd=project, input=given, check=False)
    if done.returncode != status:
        sys.exit(f"Expected exit status {status}, and got {done.returncode}.")


def apply(project: Path, script: str) -> None:
    print(f"\n$ sqlite3 app.db < {script}", flush=True)
    with closing(sqlite3.connect(project / "app.db")) as database:
        database.executescript((HERE / script).read_text("utf-8"))


def main(project: Path) -> None:
    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    for key, value in (("user.name", "Example"), ("user.email", "example@example.com")):
        subprocess.run(["git", "config", key, value], cwd=project, check=True)
    strata(project, "init")
    apply(project, "schema.sql")
    strata(project, "file", "--batch", "-", given=(HERE / "facts.jsonl").read_bytes())
    strata(project, "verify")
    apply(project, "migration.sql")
    strata(project, "verify", status=1)
    strata(project, "brief", "invoices")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        main(Path(folder))
