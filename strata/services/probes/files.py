"""Probes on a path, and on a file's text or fingerprint."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

from strata.services.probes.comparing import find, truth
from strata.services.probes.outcome import MATCH, Outcome, judged
from strata.services.probes.paths import locate, read_bytes, status, text_of
from strata.services.probes.shape import Probe


def observe_file(probe: Probe, root: Path, seconds: float) -> Outcome:
    written = probe.get("file") or probe["path"]
    path = locate(root, written)
    tests = {test: wanted for test, wanted in probe.items() if test not in ("file", "path", "exists")}
    if not tests:
        there = status(path) is not None
        observed = f"{written} {'exists' if there else 'does not exist'}"
        return judged(there == truth(probe.get("exists", "true")), observed)
    data = read_bytes(path, written)
    if data is None:
        return judged(False, f"{written} does not exist")
    outcomes = [
        _fingerprint(data, wanted) if test == "sha256" else _search(text_of(data), test, wanted, seconds)
        for test, wanted in tests.items()
    ]
    failed = next((outcome for outcome in outcomes if not outcome.matched), None)
    return failed or Outcome(MATCH, "; ".join(outcome.observed for outcome in outcomes))


def _fingerprint(data: bytes, wanted: str) -> Outcome:
    # Git may check a text file out with other line ends, which is no change.
    unix = data.replace(b"\r\n", b"\n")
    forms = [data] if b"\0" in data else [data, unix, unix.replace(b"\n", b"\r\n")]
    digests = [hashlib.sha256(form).hexdigest() for form in forms]
    return judged(any(digest.startswith(wanted.lower()) for digest in digests), f"sha256 {digests[0]}")


def _search(text: str, test: str, wanted: str, seconds: float) -> Outcome:
    position = find(test, wanted, text, seconds)
    negated = test.startswith("not-")
    if position is not None:
        return judged(not negated, _line_at(text, position))
    if negated:
        return judged(True, "not found")
    # The line that still has the first word usually shows what the value became.
    word = re.search(r"(?<![\\\w])\w{4,}", wanted)
    near = text.find(word[0]) if word else -1
    return judged(False, f"not found; {_line_at(text, near)}" if near >= 0 else "not found")


def _line_at(text: str, position: int) -> str:
    start = max(text.rfind("\n", 0, position) + 1, position - 80)
    line = text[start : position + 2000].partition("\n")[0]
    return f"line {text.count(chr(10), 0, position) + 1}: {line.strip()}"
