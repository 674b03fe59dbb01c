"""Probes that run a command. The store gives only its name; the user's own configuration says what that runs."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from strata.core.storage.programs import run_program
from strata.services.probes.comparing import holds
from strata.services.probes.outcome import CannotRun, Outcome, judged
from strata.services.probes.shape import Probe

SECONDS = 120.0


def observe_command(probe: Probe, root: Path, settings: Mapping[str, Any]) -> Outcome:
    command, seconds = _allowed(probe["command"], root, settings)
    finished = run_program(command, seconds=seconds, cwd=root)
    output = finished.out.strip()
    passed = finished.status == int(probe.get("exit", "0")) and holds(probe, output, seconds)
    last = (output or finished.err.strip()).rpartition("\n")[2]
    return judged(passed, f"exit {finished.status}: {last}" if last else f"exit {finished.status}")


def _allowed(name: str, root: Path, settings: Mapping[str, Any]) -> tuple[str | list[str], float]:
    allowed: Any = settings
    for step in ("probes", "commands", name):
        allowed = allowed.get(step) if isinstance(allowed, Mapping) else None
    if allowed is None:
        raise CannotRun(f"the command {name} is not allowed; add it under [probes.commands] in your own configuration")
    table = allowed if isinstance(allowed, Mapping) else {"run": allowed}
    command, seconds, places = table.get("run"), table.get("timeout", SECONDS), table.get("repositories")
    places = [places] if isinstance(places, str) else places
    sound = isinstance(command, str | list) and isinstance(seconds, int | float) and isinstance(places, list | None)
    # A misspelt `repositories` must not allow the command everywhere.
    if command is None or not sound or set(table) - {"run", "timeout", "repositories"}:
        raise CannotRun(f"probes.commands.{name} must be a command line, or a table of run, timeout and repositories")
    if places is not None and not any(root.resolve() == Path(str(place)).expanduser().resolve() for place in places):
        raise CannotRun(f"the command {name} is not allowed in this repository")
    return command, float(seconds)
