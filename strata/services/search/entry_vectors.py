"""The vectors of all entries of an index as one matrix, which a query is held against in a single product.

The matrix is kept in a file that is mapped, not read. Rows are found by a checksum of their entry's content, so the
file is never out of date: entries that it lacks are added in memory, and it is written anew once they are many.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strata.core.model.entry import Entry
from strata.core.storage.fulltext import detail_of
from strata.services.search.results import Searchable
from strata.services.search.semantic import Matrix

_MOST_MISSING = 64
# A passage fits what a small model reads at once.
_PASSAGE_WORDS = 120
_MOST_PASSAGES = 6


class Rows(NamedTuple):
    """For each vector, the checksum of its entry, and whether it is of the claim or of a passage of the body."""

    checksums: NDArray[np.int64]
    is_claim: NDArray[np.bool_]
    vectors: Matrix


class EntryVectors:
    """`keys` has one key for each entry's file. `embed` gives unit vectors, from the cache of texts if it can."""

    def __init__(
        self, index: Searchable, embed: Callable[[Sequence[str]], Matrix], width: int, path: Path | None
    ) -> None:
        listed = index.packed()
        self.keys: list[str] = [key for _, key, _ in listed]
        self._checksums = np.array([zlib.crc32(data) << 31 ^ zlib.adler32(data) for _, _, data in listed], np.int64)
        self._parts = [stored] if (stored := _read(path, width)) else []
        missing = (
            np.flatnonzero(~_located(stored.checksums, self._checksums)[1]).tolist() if stored else range(len(listed))
        )
        if missing:
            entries = index.by_rowid(listed[at][0] for at in missing)
            texts = [(at, n, text) for at in missing for n, text in enumerate(_texts(entries[listed[at][0]]))]
            places, numbers, words = zip(*texts, strict=True)
            self._parts.append(Rows(self._checksums[list(places)], np.array(numbers) == 0, embed(words)))
        self._owners, self._is_used = _located(self._checksums, np.concatenate([p.checksums for p in self._parts]))
        self._is_claim = np.concatenate([part.is_claim for part in self._parts])
        if path and len(missing) > _MOST_MISSING:
            _write(path, Rows(*(np.concatenate(column)[self._is_used] for column in zip(*self._parts, strict=True))))

    def sum_of_claims(self) -> Matrix:
        weights = np.split((self._is_used & self._is_claim).astype(np.float32), [len(self._parts[0].checksums)])
        total: Matrix = np.sum([each @ part.vectors for each, part in zip(weights, self._parts, strict=False)], axis=0)
        return total

    def products(self, vector: Matrix) -> Matrix:
        """One value for each row."""
        return np.concatenate([part.vectors @ vector for part in self._parts])

    def best(self, values: Matrix, body_weight: float) -> Matrix:
        """For each of `keys`, the greatest value among its rows. With a weight of 0, that of its claim."""
        counting = self._is_used & (self._is_claim | bool(body_weight))
        weighed = np.where(self._is_claim, values, values * body_weight)
        found = np.full(len(self.keys), -1.0, np.float32)
        np.maximum.at(found, self._owners[counting], weighed[counting])
        return found


def _located(among: NDArray[np.int64], sought: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """For each of `sought`, its place in `among`, and whether it is there at all."""
    order = among.argsort()
    places = order[among.searchsorted(sought, sorter=order).clip(max=len(among) - 1)]
    return places, among[places] == sought


def _texts(entry: Entry) -> list[str]:
    words = re.sub(r"\]\([^)\s]*\)|[#*`>|\[]+", " ", detail_of(entry)[:20_000]).split()
    starts = range(0, len(words), _PASSAGE_WORDS)[:_MOST_PASSAGES]
    return [entry.claim, *(" ".join(words[start : start + _PASSAGE_WORDS]) for start in starts)]


def _layout(width: int) -> np.dtype[np.void]:
    return np.dtype([("checksum", "<i8"), ("is_claim", "<i8"), ("vector", "<f4", (width,))])


def _read(path: Path | None, width: int) -> Rows | None:
    with suppress(OSError, ValueError):
        if path and not path.is_symlink():
            rows = np.asarray(np.memmap(path, _layout(width), "r"))
            return Rows(rows["checksum"].copy(), rows["is_claim"] != 0, rows["vector"])
    return None


def _write(path: Path, rows: Rows) -> None:
    from strata.core.storage.outside_files import save_generated

    packed = np.empty(len(rows.checksums), _layout(rows.vectors.shape[1]))
    packed["checksum"], packed["is_claim"], packed["vector"] = rows
    with suppress(OSError):  # It is only a cache.
        save_generated(path, packed.tobytes(), sync=True)
