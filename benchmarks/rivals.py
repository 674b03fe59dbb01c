"""How well rivals are found, how quiet the search is, and how its time grows.

python benchmarks/rivals.py --changed facts.json --quiet conversations.json --pairs benchmarks/rivals-pairs.json --scale
"""

from __future__ import annotations

import argparse
import gc
import json
import random
import time
import timeit
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

from strata.core.claims import ClaimIndex, Pair, pairs_by_meaning
from strata.services.search.loading import open_semantic
from strata.services.search.semantic import Semantic


def pairs_of(claims: list[str], model: Semantic | None = None) -> list[Pair]:
    items = [(str(n), claim) for n, claim in enumerate(claims)]
    pairs = list(ClaimIndex(items).pairs())
    paired = {pair.b for pair in pairs}
    return pairs + [p for p in (pairs_by_meaning(items, model.similar_pairs) if model else ()) if p.b not in paired]


def changed(path: Path, model: Semantic | None, verbose: bool) -> None:
    """`{"facts": [{"n", "text", "superseded_by"}]}`, in the order of filing."""
    facts = json.loads(path.read_text(encoding="utf-8"))["facts"]
    place = {fact["n"]: at for at, fact in enumerate(facts)}
    claims = [fact["text"] for fact in facts]
    truth = {(at, place[fact["superseded_by"]]) for at, fact in enumerate(facts) if fact["superseded_by"] is not None}
    found = {(int(pair.a), int(pair.b)) for pair in pairs_of(claims, model) if pair.kind == "rival"}
    right = len(found & truth)
    print(f"changed facts: {len(claims)} claims, {len(truth)} replacements, {len(found)} rivals proposed")
    print(f"  precision {right / max(len(found), 1):.3f}, recall {right / max(len(truth), 1):.3f}")
    for label, wrong in (("missed", truth - found), ("false", found - truth)) if verbose else ():
        for a, b in sorted(wrong):
            print(f"  {label}: {claims[a]} | {claims[b]}")


def quiet(path: Path, model: Semantic | None, verbose: bool) -> None:
    """`[{"facts": [text]}]`; each item is a store of its own."""
    stores = [item["facts"] for item in json.loads(path.read_text(encoding="utf-8"))]
    found = [(p.kind, claims[int(p.a)], claims[int(p.b)]) for claims in stores for p in pairs_of(claims, model)]
    size, rivals = sum(map(len, stores)), sum(kind == "rival" for kind, _, _ in found)
    print(f"shared subjects: {size} claims, {rivals} rivals, {len(found) - rivals} duplicates")
    print(f"  {100 * len(found) / max(size, 1):.2f} proposals per 100 entries")
    for kind, a, b in found if verbose else ():
        print(f"  {kind}: {a} | {b}")


def _is_rival(a: str, b: str) -> bool:
    return any(pair.kind == "rival" for pair in pairs_of([a, b]))


# For each set of pairs: its heading, the question put to the rules, and the right answer.
_TRIALS: dict[str, tuple[str, Callable[[str, str], object], bool]] = {
    "same": ("rewordings refused", lambda a, b: ClaimIndex([("", a)]).restated(b), True),
    "differs": ("near misses let through", lambda a, b: ClaimIndex([("", a)]).restated(b), False),
    "rival": ("changed facts found", _is_rival, True),
    "quiet": ("look-alikes left alone", lambda a, b: pairs_of([a, b]), False),
    "revives": ("texts that revive a claim found", lambda a, b: ClaimIndex([("", a)]).mentions(b), True),
    "passes": ("harmless texts passed", lambda a, b: ClaimIndex([("", a)]).mentions(b), False),
}


def labelled(path: Path, verbose: bool) -> None:
    """`{set: [[earlier claim, later claim or text]]}`; each pair is judged alone, by the rules."""
    sets = json.loads(path.read_text(encoding="utf-8"))
    for name in (name for name in _TRIALS if name in sets):
        heading, ask, right = _TRIALS[name]
        wrong = [(a, b) for a, b in sets[name] if bool(ask(a, b)) != right]
        print(f"{heading}: {len(sets[name]) - len(wrong)} of {len(sets[name])}")
        for a, b in wrong if verbose else ():
            print(f"  wrong: {a} | {b}")


def zipf(size: int) -> list[str]:
    chance = random.Random(size)
    words = ["".join(chance.choices("bcdfgklmnprtvaeiou", k=7)) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    shapes = ("The {} {} of {} is {n} seconds", "{} {} uses {} for {} {}", "{} {} {} {} {} {} {} {}")
    return [
        chance.choice(shapes).format(*chance.choices(words, cum_weights=weights, k=8), n=chance.randrange(100))
        for _ in range(size)
    ]


def templated(size: int) -> list[str]:
    chance = random.Random(size)
    return [f"Service {n} uses port {chance.randrange(1, 9999)}" for n in range(size)]


def batch(claims: list[str]) -> None:
    index = ClaimIndex()
    for n, claim in enumerate(claims):
        index.restated(claim)
        index.rivals(claim)
        index.add(str(n), claim)


def seconds(work: Callable[[list[str]], object], claims: list[str]) -> float:
    """Processor time, the best of three runs."""
    return min(timeit.Timer(lambda: work(claims), "gc.enable()", time.process_time, {"gc": gc}).repeat(3, 1))


def scale() -> None:
    for make in (zipf, templated):
        for work in (pairs_of, batch):
            small, large = (seconds(work, make(size)) for size in (1_000, 10_000))
            print(f"{make.__name__}, {work.__name__}: {small:.2f} s for 1,000, {large:.2f} s for 10,000", end="")
            print(f" ({large / small:.1f} times)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--changed", type=Path, help="facts with their replacements")
    parser.add_argument("--quiet", type=Path, help="facts that mostly just share a subject")
    parser.add_argument("--pairs", type=Path, help="labelled pairs, such as benchmarks/rivals-pairs.json")
    parser.add_argument("--scale", action="store_true", help="time 1,000 and 10,000 generated claims")
    parser.add_argument("--verbose", action="store_true", help="print the mistakes")
    parser.add_argument("--semantic", action="store_true", help="also use the default model of the semantic extra")
    args = parser.parse_args()
    model, notice = open_semantic({"enabled": args.semantic}, None)
    if notice:
        parser.error(notice)
    if args.changed:
        changed(args.changed, model, args.verbose)
    if args.quiet:
        quiet(args.quiet, model, args.verbose)
    if args.pairs:
        labelled(args.pairs, args.verbose)
    if args.scale:
        scale()


if __name__ == "__main__":
    main()
