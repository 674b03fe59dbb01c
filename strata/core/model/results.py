"""What the public API returns. Field names are those of the JSON output, and `to_dict` gives that output."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from strata.core.model import doubt


def plain(value: Any) -> Any:
    """A result, or anything made of results, as JSON's types."""
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


@dataclass(frozen=True)
class Doubt:
    """Why an entry is in doubt. `chain` holds at most 10 IDs, the nearest first and the root cause last.

    Of kind `code`, it also has the `anchor` that broke, the `change` (`gone`, `moved` or `value`), what the code has
    `now`, and the `commit` that did it, which is None while the change is uncommitted.
    """

    kind: str
    chain: tuple[str, ...]
    depth: int
    anchor: str | None = None
    change: str | None = None
    now: str | None = None
    commit: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return doubt.Doubt(**vars(self)).to_dict()


@dataclass(frozen=True, kw_only=True)
class Fact:
    """An entry as it stands on one day, as known at one moment. `path` is relative to the store.

    `details` holds what one command adds to the entry's JSON, such as `section` in a briefing.
    """

    id: str
    claim: str
    category: str
    status: str
    standing: str
    source: str | None
    valid_from: str | None
    valid_until: str | None
    recorded_at: str | None
    recorded_by: str | None
    topics: tuple[str, ...]
    supersedes: tuple[str, ...]
    superseded_by: tuple[str, ...]
    depends_on: tuple[str, ...]
    related: tuple[str, ...]
    merged_into: str | None
    core: bool
    reason: str | None
    doubts: tuple[Doubt, ...]
    origin: str | None
    path: str
    # The title or headings above the claim in its source.
    context: str | None = None
    # `path`, `line` and `end_line` in the document that it is read from, if it is followed.
    followed: Mapping[str, Any] | None = field(default=None, hash=False)
    dropped: bool = False
    body: str = field(repr=False)
    history: tuple[Mapping[str, Any], ...] = field(repr=False, compare=False)
    details: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)

    def to_dict(self, *, full: bool = False) -> dict[str, Any]:
        """With `full`, also `body` and `history`."""
        hidden = ("details",) if full else ("details", "body", "history")
        return {**plain(self.details), **{key: plain(value) for key, value in vars(self).items() if key not in hidden}}


@dataclass(frozen=True)
class Problem:
    """One finding of `check`. `severity` is `error` or `warning`; `path` is relative to the store."""

    code: str
    severity: str
    path: str
    line: int
    message: str
    hint: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """`text` is for the agent. Each of `entries` names its section in `details["section"]`."""

    text: str
    entries: tuple[Fact, ...]
    as_of: str
    known_at: str | None
    budget: int
    tokens: int
    omitted: int
    warnings: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return dict(plain(vars(self)))


@dataclass(frozen=True, kw_only=True)
class WriteResult:
    """What a write did, or with `dry_run` would do. `commit` is None if nothing was committed.

    `rivals` and `suggested_premises` carry a `command` in their `details`. `doubted` is what the act put in doubt.
    """

    summary: str
    entries: tuple[Fact, ...] = ()
    commit: str | None = None
    rivals: tuple[Fact, ...] = ()
    warnings: tuple[str, ...] = ()
    doubted: tuple[Fact, ...] = ()
    suggested_premises: tuple[Fact, ...] = ()
    paths: tuple[str, ...] = ()
    dry_run: bool = False
    details: Mapping[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return {**plain(self.details), **{key: plain(value) for key, value in vars(self).items() if key != "details"}}
