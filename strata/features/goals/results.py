"""What `goal drift` returns, and what `goal check` has in its `details`."""

from __future__ import annotations

from typing import Any, TypedDict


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


class Check(TypedDict):
    """`results` has one item for each probe of the goal's test."""

    id: str
    state: str
    why: str | None
    results: list[dict[str, Any]]
    receipt: str | None
