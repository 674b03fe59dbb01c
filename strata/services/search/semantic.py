"""Likeness of meaning between claims, by a sentence-embedding model. NumPy loads only when one is in use."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeAlias

from strata.services.search.results import Searchable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Matrix: TypeAlias = "NDArray[np.float32]"

# Saved after each batch, so that a first run that is cut short is not wasted.
_BATCH = 256
_BLOCK = 512
# The mean of a few claims is those very claims, so it is taken as if among this many more that share nothing.
_UNSEEN = 10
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

    def encode(self, texts: Sequence[str]) -> Matrix:
        """One row for each text, which does not depend on the other texts."""


class Semantic:
    """Similarities run from 0 (unrelated) to 1 (the same). A claim and its negation are very similar."""

    def __init__(self, encoder: Encoder, cache_dir: Path | None = None) -> None:
        from strata.services.search.vectors import VectorFile

        self._encoder = encoder
        self._file = VectorFile(cache_dir)
        self._memory: dict[str, bytes] = {}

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
        return self.compare(index, text)[0]

    def compare(self, index: Searchable, text: str) -> tuple[dict[str, float], dict[str, float]]:
        """The closeness, and the contrast: likeness once what all of the store's claims share is taken away.

        Closeness says whether a claim is on the subject at all. Contrast is better at telling such claims apart.
        """
        rows = index.db.execute("SELECT n, key FROM entries").fetchall()
        entries = index.by_rowid(rowid for rowid, _ in rows)
        claims = sorted((key, entries[rowid].claim) for rowid, key in rows if rowid in entries)
        if not claims:
            return {}, {}
        # A query may be a private prompt, and leaves no trace on disk.
        vectors, asked = self._vectors([claim for _, claim in claims]), self._vectors([text], keep=False)
        common = vectors.sum(axis=0) / (len(claims) + _UNSEEN)
        contrast = (_unit(vectors - common) @ _unit(asked - common)[0]).round(4)

        def by_key(values: Matrix) -> dict[str, float]:
            # In rising order, so that of two files with one ID the closer stays.
            return dict(sorted(zip((key for key, _ in claims), values.tolist(), strict=True)))

        return by_key(self._scaled(vectors @ asked[0])), by_key(contrast)

    @cached_property
    def _zero(self) -> float:
        vectors, count = self._vectors(_UNRELATED), len(_UNRELATED)
        return min(0.95, max(0.0, (float((vectors @ vectors.T).sum()) - count) / (count * (count - 1))))

    @cached_property
    def _width(self) -> int:
        return int(self._encoder.encode(_UNRELATED[:1]).shape[1])

    def _scaled(self, cosines: Matrix) -> Matrix:
        return ((cosines - self._zero) / (1 - self._zero)).clip(0, 1).round(4)

    def _vectors(self, texts: Sequence[str], keep: bool = True) -> Matrix:
        import hashlib

        import numpy as np

        model = self._encoder.fingerprint
        wanted = {
            hashlib.sha256(f"{model}\n{text}".encode("utf-8", "replace")).digest()[:16]: text
            for text in texts
            if text not in self._memory
        }
        for digest, vector in self._file.read(list(wanted), size=2 * self._width).items():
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
        return _unit(flat.astype(np.float32).reshape(len(texts), self._width))


def _unit(rows: Matrix) -> Matrix:
    import numpy as np

    rows = np.nan_to_num(rows, posinf=0.0, neginf=0.0)
    unit: Matrix = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-9)
    return unit
