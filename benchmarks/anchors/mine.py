"""Find more cases: commits that changed code and also changed or removed lines of a rule file.

python benchmarks/anchors/mine.py CLONE... [--commits N] [--seed N] > cases.jsonl

Each row is one such line, with no label yet. A clone's folder is named OWNER+NAME.
"""

from __future__ import annotations

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

from replay import changed_lines, git

RULE_FILES = ("AGENTS.md", "CLAUDE.md")
# A commit that changes more lines than this rewrites the file, for reasons other than its code.
MOST_LINES = 8
MOST_FILES = 80


def candidates(clone: Path) -> Iterator[tuple[str, str]]:
    options = ("--no-merges", "--full-diff", "--name-status", "--no-renames", "--format=%x01%H")
    for record in git(clone, "log", *options, "--", *RULE_FILES).split("\x01")[1:]:
        commit, *changes = filter(None, record.split("\n"))
        if len(changes) <= MOST_FILES and any(not change.endswith(".md") for change in changes):
            yield from ((commit, doc) for doc in RULE_FILES[::-1] if f"M\t{doc}" in changes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--commits", type=int, default=10, metavar="N", help="at most this many of each project")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for clone in options.clones:
        found = list(dict(candidates(clone)).items())
        random.Random(options.seed).shuffle(found)
        small = ((c, doc, lines) for c, doc in found if 0 < len(lines := changed_lines(clone, c, doc)) <= MOST_LINES)
        for _, (commit, doc, lines) in zip(range(options.commits), small, strict=False):
            for line in sorted(lines):
                row = {"repo": clone.name.replace("+", "/"), "commit": commit, "doc": doc, "line": line}
                print(json.dumps(row | {"label": None, "kind": None}))


if __name__ == "__main__":
    main()
