"""Read-only observations of a repository, each bounded in time and output."""

from strata.services.probes.outcome import ERROR, MATCH, MISMATCH, Outcome
from strata.services.probes.running import run
from strata.services.probes.shape import Probe, describe, kind_of, tests_meaning, validate

__all__ = ["ERROR", "MATCH", "MISMATCH", "Outcome", "Probe", "describe", "kind_of", "run", "tests_meaning", "validate"]
