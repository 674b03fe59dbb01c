"""Print the alarms at the head of a project, each with its line, for someone to judge.

python benchmarks/anchors/alarms.py CLONE [--follow PATH...] [--sample N] [--seed N]

It works in a copy of the clone.
"""

from __future__ import annotations

import argparse
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

from strata import Store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--follow", nargs="+", default=(), metavar="PATH", help="by default, what `follow` finds")
    parser.add_argument("--sample", type=int, metavar="N", help="only this many, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(os.path.realpath(scratch), "project")
        # A checkout that lacks a few large files fails, and is good enough.
        subprocess.run(["git", "clone", "--quiet", "--shared", options.clone, top], capture_output=True)
        subprocess.run(["git", "reset", "--quiet"], cwd=top, capture_output=True)
        os.chdir(top)
        store = Store.init(top / "memory", commit=False)
        started = time.perf_counter()
        store.follow(options.follow, commit=False)
        alarms = [each for fact in store.sweep() for each in fact.details["code"]]
        seconds = time.perf_counter() - started
        drawn = random.Random(options.seed).sample(alarms, min(options.sample or len(alarms), len(alarms)))
        for each in sorted(drawn, key=lambda each: (each["file"], each["line"])):
            line = (top / each["file"]).read_text(errors="replace").split("\n")[each["line"] - 1]
            print(f"{each['file']}:{each['line']}\n  {line.strip()[:400]}\n  {each['why']}")
        entries = len({each["id"] for each in alarms})
        print(f"{len(alarms)} alarms in {entries} of {len(store.list())} entries, found in {seconds:.1f} s")


if __name__ == "__main__":
    main()
