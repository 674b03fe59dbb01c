"""The command line. Each command is the method of the same name on `strata.Store`."""

from __future__ import annotations

import gc
import io
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    """The `strata` program. Returns its exit status."""
    # A run builds many objects and frees few, so the collector's early passes are wasted.
    gc.set_threshold(200_000, 20, 20)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from strata.cli.root import run

    return run(list(sys.argv[1:] if arguments is None else arguments))
