"""What `procedure show` and `procedure next` return, and what the procedures' acts have in their `details`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

if TYPE_CHECKING:
    from strata.services.llm import Usage

# An entry's JSON, with its line as `text`.
Stated = dict[str, Any]


class NodeData(TypedDict):
    id: str
    description: str
    type: NotRequired[str]
    entries: NotRequired[list[str]]


class EdgeData(TypedDict):
    source: str
    target: str
    relation: str
    condition: str
    guidance: str
    pitfalls: str


class GraphData(TypedDict):
    nodes: list[NodeData]
    edges: list[EdgeData]
    allow_cycles: bool


class Stage(TypedDict):
    """`missing` are the IDs that lead to no readable entry."""

    facts: list[Stated]
    missing: list[str]


class Heading(TypedDict):
    """`followed` is the dead procedure that was asked for, if `entry` replaces it."""

    entry: Stated
    followed: Stated | None


class RunData(TypedDict):
    run: str
    outcome: str
    steps: list[str]
    score: float | None
    note: str
    recorded_at: str
    version: str


class RejectionData(TypedDict):
    procedure: str
    summary: str
    edits: dict[str, Any]
    cause: str
    why: str
    version: str
    candidate: str | None
    score: float | None
    candidate_score: float | None
    recorded_at: str


class Shown(Heading, GraphData):
    prose: str
    stages: dict[str, Stage]
    runs: list[RunData]
    rejections: list[RejectionData]
    mermaid: str | None
    text: str


class Way(Heading, GraphData, Stage):
    at: str | None
    terminal: bool
    hops: int
    prose: str
    advice: str | None
    text: str


class Ahead(Way):
    """`usage` comes with a model's advice. With `print_prompt`, there is only `prompt`."""

    usage: NotRequired[Usage]
    prompt: NotRequired[str]


class RecordDetails(TypedDict):
    """`runs` counts the procedure's runs by outcome."""

    runs: dict[str, int]


class RefineDetails(TypedDict, total=False):
    """The scores and `edits` come with an accepted edit, and `usage` with a model's."""

    accepted: bool
    score: float
    candidate_score: float
    edits: dict[str, Any]
    usage: Usage


class SkillDetails(TypedDict):
    name: str
    files: list[str]
    text: str
