"""Likeness of meaning, by a sentence-embedding model. NumPy loads only when one is in use."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from strata.services.search.results import Searchable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from strata.services.search.entry_vectors import EntryVectors

Matrix: TypeAlias = "NDArray[np.float32]"

# Saved after each batch, so that a first run that is cut short is not wasted.
_BATCH = 256
_BLOCK = 512
# The mean of a few claims is those very claims, so it is taken as if among this many more that share nothing.
_UNSEEN = 10
# A passage counts a little less than a claim, since a long body has more chances to be near any query.
_BODY_WEIGHT = 0.9
# Some models call any two texts 0.7 alike. What a model gives these is taken as its zero.
_UNRELATED = (
    "The kettle switches off when the water boils",
    "Migrating geese rest on the estuary",
    "Parliament adjourned before the vote",
    "A compiler reports unused variables",
    "She tuned her cello in the corridor",
    "Rent rises with inflation each spring",
)


class Encoder(Protocol):
    @property
    def fingerprint(self) -> str:
        """Differs between any two models whose vectors differ."""

    @property
    def width(self) -> int:
        """The length of a vector."""

    def encode(self, texts: Sequence[str]) -> Matrix:
        """One row for each text, which does not depend on the other texts."""


class Semantic:
    """Similarities run from 0 (unrelated) to 1 (the same). A claim and its negation are very similar."""

    def __init__(self, encoder: Encoder, cache_dir: Path | None = None) -> None:
        from strata.services.search.vectors import VectorFile

        self._encoder = encoder
        self._file = VectorFile(cache_dir)
        self._memory: dict[str, bytes] = {}
        self._folder = cache_dir
        self._indexes: dict[Searchable, EntryVectors] = {}

    def similarity(self, a: str, b: str) -> float:
        first, second = self._vectors([a, b], keep=False)
        return float(self._scaled(first @ second))

    def similar_pairs(self, items: Sequence[tuple[str, str]], threshold: float) -> list[tuple[str, str, float]]:
        """Of `(key, text)` items, each pair at least `threshold` alike, the most alike first and its keys in order."""
        if len(items) < 2:
            return []
        keys, texts = zip(*sorted(items), strict=True)
        vectors = self._vectors(texts)
        found = []
        for start in range(0, len(keys), _BLOCK):
            alike = self._scaled(vectors[start : start + _BLOCK] @ vectors[start:].T)
            for row, column in zip(*(alike >= threshold).nonzero(), strict=True):
                if row < column:
                    found.append((keys[start + row], keys[start + column], float(alike[row, column])))
        return sorted(found, key=lambda pair: (-pair[2], pair[0], pair[1]))

    def closeness(self, index: Searchable, text: str) -> dict[str, float]:
        """How like `text` each entry's claim is, by key."""
        if not index.size:
            return {}
        entries, asked = self._entries(index), self._vectors([text], keep=False)[0]
        return _by_key(entries.keys, entries.best(self._scaled(entries.products(asked)), body_weight=0))

    def compare(self, index: Searchable, text: str) -> tuple[dict[str, float], dict[str, float]]:
        """By key, the closeness of each entry's claim or best passage, and its contrast.

        Closeness says whether an entry is on the subject at all. Contrast is the likeness once what all of the store's
        claims share is taken away, and is better at telling such entries apart.
        """
        if not index.size:
            return {}, {}
        # A query may be a private prompt, and leaves no trace on disk.
        entries, asked = self._entries(index), self._vectors([text], keep=False)[0]
        common = (entries.sum_of_claims() / (index.size + _UNSEEN)).astype("float32")
        to_asked, to_common = entries.products(asked), entries.products(common)
        # The cosine of (vector - common) and (asked - common), multiplied out so that the matrix need not be copied.
        lengths = (1 - 2 * to_common + common @ common).clip(min=1e-9) ** 0.5
        apart = asked - common
        contrast = (to_asked - to_common - common @ apart) / (lengths * max(float(apart @ apart), 1e-18) ** 0.5)
        closeness = entries.best(self._scaled(to_asked), _BODY_WEIGHT)
        return _by_key(entries.keys, closeness), _by_key(entries.keys, entries.best(contrast, _BODY_WEIGHT))

    def _entries(self, index: Searchable) -> EntryVectors:
        from strata.services.search.entry_vectors import EntryVectors

        if index not in self._indexes:
            # A mount's index, and one in memory, each have a file of their own.
            name = f"matrix-{self._encoder.fingerprint[:16]}-{zlib.crc32(index.location.encode('utf-8', 'replace')):x}"
            path = self._folder / name if self._folder else None
            self._indexes[index] = EntryVectors(index, self._vectors, self._encoder.width, path)
        return self._indexes[index]

    @cached_property
    def _zero(self) -> float:
        vectors, count = self._vectors(_UNRELATED), len(_UNRELATED)
        return min(0.95, max(0.0, (float((vectors @ vectors.T).sum()) - count) / (count * (count - 1))))

    def _scaled(self, cosines: Matrix) -> Matrix:
        return ((cosines - self._zero) / (1 - self._zero)).clip(0, 1).round(4)

    def _vectors(self, texts: Sequence[str], keep: bool = True) -> Matrix:

        import numpy as np

        model = self._encoder.fingerprint
        wanted = {
            hashlib.sha256(f"{model}\n{text}".encode("utf-8", "replace")).digest()[:16]: text
            for text in texts
            if text not in self._memory
        }
        for digest, vector in self._file.read(list(wanted), size=2 * self._encoder.width).items():
            self._memory[wanted.pop(digest)] = vector
        missing = sorted(wanted, key=lambda digest: len(wanted[digest]))
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            # Rounded as on disk, so that a fresh vector and a cached one give the same answer.
            rows = _unit(self._encoder.encode([wanted[digest] for digest in batch])).astype("<f2")
            fresh = {digest: row.tobytes() for digest, row in zip(batch, rows, strict=True)}
            self._memory.update({wanted[digest]: vector for digest, vector in fresh.items()})
            if keep:
                self._file.write(fresh)
        flat = np.frombuffer(b"".join(self._memory[text] for text in texts), dtype="<f2")
        return _unit(flat.astype(np.float32).reshape(len(texts), self._encoder.width))


def _by_key(keys: Sequence[str], values: Matrix) -> dict[str, float]:
    """In rising order, so that of two files with one ID the closer stays."""
    order = values.argsort()
    return dict(zip(map(keys.__getitem__, order.tolist()), values[order].round(4).tolist(), strict=True))


def _unit(rows: Matrix) -> Matrix:
    import numpy as np

    rows = np.nan_to_num(rows, posinf=0.0, neginf=0.0)
    unit: Matrix = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-9)
    return unit


class ModelFiles(NamedTuple):
    graph: Path
    tokenizer: Path
    pooling: Path | None
