"""The `details` of `verify`, `predict` and `observe`."""

from typing import TypedDict


class ProbeResult(TypedDict):
    """`probe` is the probe's hash. `receipt` is None if the outcome is not new, or the probe could not run."""

    id: str
    probe: str
    expected: str
    outcome: str
    observed: str
    receipt: str | None


class Verified(TypedDict):
    results: list[ProbeResult]
    matches: int
    mismatches: int
    errors: int


class Registered(TypedDict):
    """`id` is the prediction's, and `about` the entry's."""

    id: str
    about: str
    predicted: str


class Predicted(TypedDict):
    predictions: list[Registered]


class PredictionResult(TypedDict):
    """`id` is the entry's. `match` and `receipt` are None if the probe could not run."""

    id: str
    prediction: str
    predicted: str
    observed: str
    outcome: str
    match: bool | None
    receipt: str | None


class EntryTally(TypedDict):
    """`verdict` is the status that the entry has just been given."""

    id: str
    matches: int
    mismatches: int
    verdict: str | None


class Observed(TypedDict):
    results: list[PredictionResult]
    tallies: list[EntryTally]
    errors: int
