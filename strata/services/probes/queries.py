"""Probes on an SQLite database."""

from __future__ import annotations

import json
import stat
import sys
import tempfile
from pathlib import Path

from strata.core.model.errors import StrataError
from strata.core.storage.programs import run_program
from strata.services.probes.comparing import holds, shown
from strata.services.probes.outcome import CannotRun, Outcome, judged
from strata.services.probes.paths import locate, status
from strata.services.probes.shape import Probe

# Starting Python on a busy machine is not the query's fault.
_START_UP = 5.0


def observe_query(probe: Probe, root: Path, seconds: float) -> Outcome:
    written = probe["sqlite"]
    path = locate(root, written)
    if status(path) is None:
        # Databases are seldom in Git, so a clone without one has learnt nothing about the claim.
        raise CannotRun(f"{written} does not exist")
    for suffix in ("", "-wal", "-shm", "-journal"):
        found = status(path.with_name(path.name + suffix))
        if found and not stat.S_ISREG(found.st_mode):
            raise CannotRun(f"{written}{suffix} is not a regular file")
    reader = [sys.executable, "-I", "-S", str(Path(__file__).with_name("query_process.py"))]
    with tempfile.TemporaryDirectory() as scratch:
        request = json.dumps({"path": str(path), "query": probe["query"], "seconds": seconds, "scratch": scratch})
        try:
            finished = run_program(reader, stdin=request, seconds=seconds + _START_UP)
        except StrataError as error:
            late = error.code == "program-timeout"
            raise CannotRun(f"the query did not finish in {seconds:g} seconds" if late else error.message) from None
    if finished.status:
        raise CannotRun(f"SQLite failed: {finished.last_words}")
    answer = json.loads(finished.out)
    if "error" in answer:
        # The database was read and lacks what the claim rests on: that is drift, not a fault.
        if answer["error"].startswith(("no such table:", "no such column:")):
            return judged(False, answer["error"])
        raise CannotRun(answer["error"])
    rows = [row[0] if len(row) == 1 else "|".join(map(shown, row)) for row in answer["rows"]]
    value = rows[0] if len(rows) == 1 else "\n".join(map(shown, rows))
    return judged(holds(probe, value, seconds), f"the query gave {', '.join(map(shown, rows)) if rows else 'no rows'}")
