"""Which journal records are the latest of their series, and what probes' receipts say."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from strata.core.model.entry import Entry, Record, key_of


class Receipt(NamedTuple):
    """A journal record of kind `receipt`. A key that it lacks, or that holds no text, reads as empty.

    What was run is told by one of `probe` (a probe's hash), `test` (the hash of a goal's test) and `prediction` (the
    ID of that record, with what it `predicted` and a `seal`).
    """

    record: Record
    outcome: str
    observed: str
    probe: str
    test: str
    prediction: str
    predicted: str
    seal: str

    @classmethod
    def of(cls, record: Record) -> Receipt:
        values = (record.fields.get(key) for key in cls._fields[1:])
        return cls(record, *(value if isinstance(value, str) else "" for value in values))

    @property
    def id(self) -> str:
        return self.record.id


def probe_hash(probe: Mapping[str, Any]) -> str:
    """Names a probe. It is the same for `equals: 1` read from a file and from JSON, and in any order of keys."""
    from hashlib import sha256

    def text(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): text(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [text(item) for item in value]
        return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)

    canonical = {key.lower().replace("_", "-"): value for key, value in text(probe).items()}
    return sha256(json.dumps(canonical, sort_keys=True).encode()).hexdigest()[:12]


def heads(series: Sequence[Record]) -> list[Record]:
    """The records that no other follows. There are several when branches wrote without seeing each other."""
    followed = {key_of(name) for record in series for name in record.follows}
    return [record for record in series if key_of(record.id) not in followed] or list(series[-1:])


def in_sequence(series: Sequence[Record]) -> list[Record]:
    """The records with each after those that it follows, and otherwise by time."""
    by_key = {key_of(record.id): record for record in series}
    placed: dict[str, Record] = {}
    opened: set[str] = set()
    for first in sorted(by_key, key=lambda key: (by_key[key].recorded_at, key)):
        stack = [first]
        while stack:
            key = stack[-1]
            if key in opened:
                placed.setdefault(stack.pop(), by_key[key])
                continue
            opened.add(key)
            before = {key_of(name) for name in by_key[key].follows} & by_key.keys() - opened
            stack.extend(sorted(before, key=lambda key: (by_key[key].recorded_at, key), reverse=True))
    return list(placed.values())


def latest_receipts(probe: Mapping[str, Any], records: Iterable[Record]) -> list[Receipt]:
    """The receipts of this probe that no other follows: one, or several after a merge."""
    name = probe_hash(probe)
    series = [each for each in map(Receipt.of, records) if each.probe == name and each.outcome in ("match", "mismatch")]
    return [Receipt.of(head) for head in heads([each.record for each in series])]


def failed_receipts(entry: Entry, records: Sequence[Record]) -> list[Receipt]:
    """For each present probe of the entry whose latest outcome is a mismatch, that receipt.

    Among several latest, the mismatch wins.
    """
    failures = ([each for each in latest_receipts(probe, records) if each.outcome != "match"] for probe in entry.probes)
    return [failed[-1] for failed in failures if failed]
