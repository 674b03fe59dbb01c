"""What `selftest` and `selftest compare` return."""

from typing import TYPE_CHECKING, NotRequired, TypedDict

if TYPE_CHECKING:
    from strata.features.curation.results import Audit
    from strata.services.llm.asking import Usage


class QuestionResult(TypedDict):
    """`tokens` is the size of the question's memory, and `why` says why it failed."""

    id: str
    ok: bool
    kind: str
    abstained: bool | None
    tokens: int
    mode: str
    evidence: bool
    why: str | None
    question: str
    about: list[str]
    answer: NotRequired[str | None]


class Score(TypedDict, total=False):
    """A run that fails the audit has none of these."""

    total: int
    passed: int
    rate: float | None
    abstained: int
    tokens: int


class Report(Score):
    """`audit` and `usage` are there if a model answered."""

    mode: str
    condition: str
    budget: int
    as_of: str
    valid: bool
    warnings: list[str]
    audit: NotRequired["Audit"]
    usage: NotRequired["Usage"]
    ok: bool
    checked: str
    kinds: dict[str, Score]
    results: list[QuestionResult]


class SheetQuestion(TypedDict):
    id: str
    question: str
    memory: int | None


class Sheet(TypedDict):
    """`memories` go by the number that a question gives."""

    instructions: str
    questions: list[SheetQuestion]
    memories: dict[str, str]
    text: str


class Paired(TypedDict):
    n: int
    rate_a: float
    rate_b: float
    gained: int
    lost: int
    p: float


class Comparison(Paired):
    kinds: dict[str, Paired]
    only_a: list[str]
    only_b: list[str]
    warnings: list[str]
