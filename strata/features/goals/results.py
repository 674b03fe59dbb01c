"""What `goal drift` returns, and what the goals' acts have in their `details`."""

from __future__ import annotations

from typing import TypedDict


class Rates(TypedDict):
    """With no steps there is no rate, which is not the same as a rate of nought."""

    steps: int
    aligned: int
    bind: int
    abandon: int
    bind_rate: float | None
    abandon_rate: float | None


class GoalRates(Rates):
    id: str
    claim: str


class Drift(Rates):
    goals: list[GoalRates]


class ProbeResult(TypedDict):
    expected: str
    outcome: str
    observed: str


class Check(TypedDict):
    """`results` has one item for each probe of the goal's test."""

    id: str
    state: str
    why: str | None
    results: list[ProbeResult]
    receipt: str | None


class CheckDetails(TypedDict):
    checks: list[Check]
    passed: bool


class AddDetails(TypedDict):
    results: list[ProbeResult]


class StepDetails(TypedDict):
    """`action` and `target` are what was done, and `record` is the ID of its journal record."""

    verdict: str
    action: str
    target: str
    planned: dict[str, str]
    record: str
    next_step: str | None
