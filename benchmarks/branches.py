"""What other branches' lessons add to a warm `brief`: whole processes, beside the same store with the setting off.

python benchmarks/branches.py [--entries N] [--branches N] [--worktrees N] [--cpu]
"""

from __future__ import annotations

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import corpus
import plain_install
from speed import STRATA, TOPIC, Bench, settle

from strata import Store


def add_branches(top: Path, branches: int, worktrees: int) -> None:
    """Each has three failures and two burials, and one failure in five is on the topic."""
    rng, store = random.Random(3), Store(top / "store")
    live = iter([fact.id for fact in store.list(standing="live")])
    corpus.git(top, "branch", "-M", "main")
    for number in range(branches):
        corpus.git(top, "checkout", "-qb", f"try-{number}", "main")
        claims = [f"{corpus.words(rng, 8)} {TOPIC if rng.random() < 0.2 else ''}" for _ in range(3)]
        failures = [{"claim": claim, "category": "negative-knowledge", "source": "bench"} for claim in claims]
        store.file_batch(failures)
        store.bury([next(live), next(live)], corpus.words(rng, 6))
    corpus.git(top, "checkout", "-q", "main")
    for number in range(worktrees):
        corpus.git(top, "worktree", "add", "-q", str(top.with_name(f"{top.name}-{number}")), f"try-{number}")


def measure(bench: Bench, scratch: Path, entries: int, branches: int, worktrees: int) -> None:
    on, off = scratch / f"on-{entries}", scratch / f"off-{entries}"
    corpus.build(on, entries)
    add_branches(on, branches, worktrees)
    shutil.copytree(on, off, ignore=shutil.ignore_patterns(".strata"))
    with open(off / "store/strata.toml", "a") as file:
        file.write("[branches]\nlessons = false\n")
    for what, topic in (("on the topic", TOPIC), ("on another topic", corpus.WORDS[999])):
        settle()
        told = [subprocess.check_output([STRATA, "brief", topic], cwd=top) for top in (on, off)]
        if topic == TOPIC and [b"On branch try-" in text for text in told] != [True, False]:
            sys.exit("The briefing shows no other branch, so its time would mean nothing.")
        ours, base = (lambda top=top, topic=topic: bench.run(top, STRATA, "brief", topic) for top in (on, off))
        bench.row(f"`brief`, {branches} branches with lessons {what}", f"{entries:,}", ours, base, "1.1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, nargs="+", default=[200, 10_000])
    parser.add_argument("--branches", type=int, default=20)
    parser.add_argument("--worktrees", type=int, default=3, help="how many of the branches are checked out")
    parser.add_argument("--rounds", type=int, default=31)
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a machine that is busy")
    options = parser.parse_args()
    plain_install.require()
    bench = Bench(options.rounds, options.cpu)
    with tempfile.TemporaryDirectory() as folder:
        for entries in options.entries:
            measure(bench, Path(folder), entries, options.branches, options.worktrees)


if __name__ == "__main__":
    main()
