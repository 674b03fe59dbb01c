"""Runs one probe of any kind."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from strata.core.model.errors import StrataError
from strata.core.storage.user import user_settings
from strata.core.text.secrets import mask
from strata.services.probes.commands import observe_command
from strata.services.probes.files import observe_file
from strata.services.probes.keys import observe_key
from strata.services.probes.outcome import ERROR, CannotRun, Outcome
from strata.services.probes.queries import observe_query
from strata.services.probes.shape import kind_of, validate

SECONDS = 5.0
MAX_OBSERVED = 200
_OBSERVERS = {"file": observe_file, "path": observe_file, "sqlite": observe_query}


def run(probe: object, root: Path, *, settings: Mapping[str, Any] | None = None, seconds: float = SECONDS) -> Outcome:
    """Observe the repository at `root`. Never raises: a probe that is invalid or cannot run gives `error`.

    `settings` stands in for the user's own configuration, and must never come from a store.
    """
    try:
        clean = validate(probe)
        kind = kind_of(clean)
        if kind == "command":
            outcome = observe_command(clean, root, user_settings() if settings is None else settings)
        else:
            outcome = _OBSERVERS.get(kind, observe_key)(clean, root, seconds)
    except (CannotRun, StrataError, UnicodeError) as error:
        outcome = Outcome(ERROR, str(error))
    except OSError as error:
        outcome = Outcome(ERROR, f"it could not be read: {error.strerror or error}")
    # What was observed goes into Git and into prompts. It is masked before it is cut, so that no half is left.
    text = mask(outcome.observed[:4000])
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return Outcome(outcome.result, line if len(line) <= MAX_OBSERVED else line[: MAX_OBSERVED - 1] + "…")
