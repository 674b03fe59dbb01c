"""The command line. Each command is the method of the same name on `strata.Store`."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn


def program() -> NoReturn:
    """The `strata` program. It ends without taking its modules apart, which would be a twentieth of a briefing."""
    status = None

    @atexit.register  # The first to be registered is the last to run.
    def leave() -> None:
        with suppress(OSError, ValueError, AttributeError):  # Python's own ending deals with a closed stream.
            sys.stdout.flush()
            sys.stderr.flush()
            if status is not None:
                os._exit(status)

    status = main()
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    # A run builds many objects and frees few, so the collector's early passes are wasted.
    gc.set_threshold(200_000, 20, 20)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    if _is_hook(words):
        from strata.features.agents.hooks.hook import run_hook

        return run_hook(words)
    if words[:1] == ["brief"] and not any(word.startswith("-") for word in words):
        from strata.cli import plain_brief

        return plain_brief.run(words[1:])
    from strata.cli.root import run

    return run(words)


def _is_hook(words: list[str]) -> bool:
    """A hook goes round click, which exits 2 on bad usage: an agent takes that for "block this prompt"."""
    for before, word in zip(["", *words], words, strict=False):
        if not word.startswith("-") and before not in ("--store", "--agent"):
            return word == "hook" and not {"-h", "--help"} & set(words)
    return False
