"""What anchors cost a read, as ratios, in a made-up repository whose every entry names code.

python benchmarks/anchors/cost.py [--files 10000] [--entries 2000] [--rounds 9] [--cpu] [--no-growth]

It builds the wheel and measures that. Growth is measured from a tenth of the files, and from a tenth of the entries.
"""

from __future__ import annotations

import argparse
import itertools
import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import corpus
import plain_install
from speed import STRATA, TOPIC, Bench, Run, settle

FUNCTIONS = 12


def module(n: int) -> str:
    return f"src/{corpus.WORDS[n % 200]}/{corpus.WORDS[n % 5000]}_{n}.py"


def function(n: int, k: int) -> str:
    return f"{corpus.WORDS[(n * 7 + k) % 20_000]}_{corpus.WORDS[(n + k * 131) % 20_000]}_{n}"


def constant(n: int) -> str:
    return f"{corpus.WORDS[n % 20_000]}_LIMIT_{n}".upper()


def write_code(top: Path, files: int) -> None:
    """Modules of about 4 KB, each with a constant and a dozen functions that call others."""
    chance = random.Random(1)
    for n in range(files):
        parts = [f'"""{corpus.words(chance, 12)}."""\n\n{constant(n)} = {n + 10}\n']
        for k in range(FUNCTIONS):
            a, b, c = corpus.words(chance, 3).split()
            callee = function(chance.randrange(files), chance.randrange(FUNCTIONS))
            parts.append(
                f'\n\ndef {function(n, k)}({a}, {b}_size=None):\n    """{corpus.words(chance, 10)}."""\n'
                f"    # {corpus.words(chance, 8)}\n    {c}_all = {callee}({a}, {b}_size)\n"
                f'    return [each for each in {c}_all if each != "{b}"]\n'
            )
        (top / module(n)).parent.mkdir(parents=True, exist_ok=True)
        (top / module(n)).write_text("".join(parts))
    (top / "Makefile").write_text("".join(f"{word}:\n\techo {word}\n" for word in corpus.WORDS[:50]))
    (top / "requirements.txt").write_text("".join(f"{word}>=1.0\n" for word in corpus.WORDS[50:100]))


def claims(files: int, entries: int) -> list[str]:
    """Three in ten name a path, three a function, two a value, and one each a command and a dependency."""
    chance = random.Random(2)
    found = []
    for count in range(entries):
        n = chance.randrange(files)
        names = [
            *[f"`{module(n)}` holds"] * 3,
            *[f"`{function(n, count % FUNCTIONS)}()` gives"] * 3,
            *[f"`{constant(n)}` is {n + 10} for"] * 2,
            f"`make {corpus.WORDS[n % 50]}` checks",
            f"`{corpus.WORDS[50 + n % 50]}` handles",
        ]
        found.append(f"{names[count % 10]} {corpus.words(chance, 7)}")
    return found


class Project:
    """The entries are filed, so that they record their anchors; or else written by hand, so that history must tell."""

    def __init__(self, bench: Bench, top: Path, files: int, entries: int, by_hand: bool = False) -> None:
        self.bench, self.top = bench, top
        root = corpus.empty_store(top)
        write_code(top, files)
        texts = claims(files, entries)
        if by_hand:
            (root / "finding").mkdir()
            for n, claim in enumerate(texts):
                front = "category: finding\nsource: bench\nvalid-from: 2025-01-01\nrecorded-at: 2025-01-01T09:00:00Z"
                (root / f"finding/E-{n}.md").write_text(f"---\n{front}\n---\n# {claim}\n")
        else:
            rows = ({"id": f"E-{n}", "claim": c, "category": "finding", "source": "bench"} for n, c in enumerate(texts))
            bench.run(top, STRATA, "file", "--batch", "-", "--no-commit", given="\n".join(map(json.dumps, rows)))
        corpus.git(top, "add", "-A")
        corpus.git(top, "commit", "-qm", "Code and entries")
        self.witnesses = itertools.cycle(text.split("`")[1] for text in texts[::10])
        self.off = root.with_name("off")
        shutil.copytree(root, self.off, ignore=shutil.ignore_patterns(".strata"))
        (self.off / "strata.toml").write_text("format = 1\n[code]\nanchors = false\n")
        (top / ".git/info").mkdir(exist_ok=True)
        (top / ".git/info/exclude").write_text("/off/\n")
        settle()
        corpus.git(top, "status")
        self.brief(), self.without_anchors()

    def brief(self) -> Run:
        return self.bench.run(self.top, STRATA, "brief", TOPIC, "--store", "store")

    def without_anchors(self) -> Run:
        return self.bench.run(self.top, STRATA, "brief", TOPIC, "--store", "off")

    def first_look(self) -> Run:
        for file in (self.top / "store/.strata").glob("anchors.sqlite*"):
            file.unlink()
        return self.brief()

    def grep(self) -> Run:
        return self.bench.run(self.top, "git", "grep", "-c", constant(1))

    def after_edit(self) -> Run:
        with open(self.top / next(self.witnesses), "a") as file:
            file.write("# A line added.\n")
        return self.brief()

    def check(self) -> None:
        """That the anchors are really watched: nothing is in doubt until a file is deleted."""
        self.bench.run(self.top, STRATA, "sweep", "--strict", "--store", "store")
        (self.top / next(self.witnesses)).unlink()
        if b"is gone" not in subprocess.check_output([STRATA, "sweep", "--store", "store"], cwd=self.top):
            sys.exit("A deleted file put nothing in doubt.")


def measure(bench: Bench, scratch: Path, files: int, entries: int, growth: bool) -> None:
    size = f"{entries:,}"
    full = Project(bench, scratch / "filed", files, entries)
    by_hand = Project(bench, scratch / "by-hand", files, entries, by_hand=True)
    bench.row("`brief`, no code changed, beside anchors off", size, full.brief, full.without_anchors, "1.25")
    bench.row("first look, beside one `git grep`", size, full.first_look, full.grep, "20", 3)
    bench.row("the same, with entries written by hand", size, by_hand.first_look, by_hand.grep, "20", 3)
    for what, *counts in (("files", files // 10, entries), ("entries", files, entries // 10)) if growth else ():
        small = Project(bench, scratch / what, *counts, by_hand=True)
        bench.row(f"first look, beside a tenth of the {what}", size, by_hand.first_look, small.first_look, "15", 3)
        bench.row(f"`brief`, beside a tenth of the {what}", size, by_hand.brief, small.brief, "15")
    for what, project in (("filed", full), ("written by hand", by_hand)):
        after = f"`brief` after an edit of one file, beside anchors off ({what})"
        bench.row(after, size, project.after_edit, project.without_anchors, "1.6")
        project.check()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--entries", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--cpu", action="store_true", help="processor time in place of wall time, for a busy machine")
    parser.add_argument("--no-growth", action="store_true", help="leave out the smaller repositories")
    given = parser.parse_args()
    plain_install.require()
    with tempfile.TemporaryDirectory() as scratch:
        measure(Bench(given.rounds, given.cpu), Path(scratch), given.files, given.entries, not given.no_growth)


if __name__ == "__main__":
    main()
