"""A seeded store of any size: Zipf-distributed words, supersession chains and premises."""

from __future__ import annotations

import random
import subprocess
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path
from typing import Any

from strata.core.format.reader import claim_hash
from strata.core.format.writer import new_file
from strata.core.model.entry import CATEGORIES, Event

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
WORDS = random.Random(0).sample(WORDS, 20_000)
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
_KINDS = [name for name in CATEGORIES if name not in ("contradiction", "commitment")]


def words(rng: random.Random, count: int) -> str:
    return " ".join(rng.choices(WORDS, cum_weights=_WEIGHTS, k=count))


def facts(size: int, seed: int = 1) -> Iterator[dict[str, Any]]:
    """Lines for `file --batch`. One entry in seven is superseded, in chains; three in ten have premises."""
    rng = random.Random(seed)
    replaced: set[int] = set()
    for n in range(size):
        fact: dict[str, Any] = {
            "id": f"E-{n}",
            "claim": f"{words(rng, rng.randint(6, 12)).capitalize()} {rng.randint(1, 999)}",
            "category": rng.choice(_KINDS),
            "status": rng.choice(("settled", "assumed")),
            "source": words(rng, 3),
            "valid-from": f"2025-{1 + n * 12 // size:02}-01",
            "topics": sorted({WORDS[100 + int(rng.paretovariate(1)) % 60] for _ in range(2)}),
            "body": words(rng, rng.randint(10, 50)) + ".",
        }
        if n and rng.random() < 0.15 and (old := rng.randrange(max(0, n - 200), n)) not in replaced:
            replaced.add(old)
            fact["supersedes"] = [f"E-{old}"]
        if n and rng.random() < 0.3:
            fact["depends-on"] = sorted({f"E-{rng.randrange(n)}" for _ in range(rng.randint(1, 2))})
        if n % (size // 8 or 1) == 0:
            fact["core"] = True
        yield fact


def git(folder: Path, *arguments: str) -> None:
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def empty_store(top: Path) -> Path:
    root = top / "store"
    root.mkdir(parents=True)
    (root / "strata.toml").write_text("format = 1\n")
    git(top, "init", "-q")
    for key, value in (("user.name", "Benchmark"), ("user.email", "benchmark@example.com"), ("gc.auto", "0")):
        git(top, "config", key, value)
    return root


def build(top: Path, size: int) -> Path:
    """The files that filing the facts one by one would leave, committed."""
    root = empty_store(top)
    successors = {old: (fact["id"], fact["valid-from"]) for fact in facts(size) for old in fact.get("supersedes", ())}
    for kind in _KINDS:
        (root / kind).mkdir()
    for fact in facts(size):
        name, claim, body = fact.pop("id"), fact.pop("claim"), fact.pop("body")
        fact |= {"recorded-at": f"{fact['valid-from']}T09:00:00Z", "claim-hash": claim_hash(claim)}
        if name in successors:
            new, day = successors[name]
            ending = {"status": "superseded", "valid-until": day, "superseded-by": [new], "reason": "It changed"}
            event = Event(f"{day}T10:00:00Z", "supersede", "Benchmark", {"status": fact["status"]}, ending)
            fact |= {**ending, "history": [event]}
        (root / fact["category"] / f"{name}.md").write_bytes(new_file(fact, claim, body))
    git(top, "add", ".")
    git(top, "commit", "-qm", "corpus")
    return root
