"""Whole-process times, each as a ratio to a baseline that is run in turn with it.

python benchmarks/speed.py [--large] [--semantic] [--markmem PATH/TO/markmem]

It builds the wheel and measures that, with the baselines in the same clean environment.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import platform
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import corpus
import plain_install

STRATA = shutil.which("strata", path=Path(sys.executable).parent) or "strata"
FLOOR = """
import os
for folder in os.scandir("store"):
    if folder.is_dir() and folder.name[0] != ".":
        for file in os.scandir(folder):
            file.stat()
"""
BARE_INDEX = """
import glob, sqlite3, sys, yaml
db = sqlite3.connect(sys.argv[1])
db.execute("DROP TABLE IF EXISTS t")
db.execute("CREATE VIRTUAL TABLE t USING fts5(path, front, body)")
for path in glob.glob("store/*/*.md"):
    _, front, body = open(path).read().split("---\\n", 2)
    db.execute("INSERT INTO t VALUES (?, ?, ?)", (path, str(yaml.load(front, yaml.CBaseLoader)), body))
db.commit()
"""
# Words of rank 20 and 200: at 10,000 entries about 1,800 match.
TOPIC = f"{corpus.WORDS[19]} {corpus.WORDS[199]}"


class Run(NamedTuple):
    seconds: float
    megabytes: float


class Bench:
    def __init__(self, rounds: int, cpu: bool) -> None:
        self.rounds, self.cpu = rounds, cpu
        print("| what | entries | time | baseline | ratio | target | peak memory |\n|---|---|---|---|---|---|---|")

    def run(self, folder: Path, *command: str, given: str = "", env: dict[str, str] | None = None) -> Run:
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output:
            source.write(given.encode())
            source.seek(0)
            started = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, stdin=source, stdout=output, stderr=output, env=env)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = status
            if status:
                output.seek(0)
                sys.exit(f"{command} failed:\n{output.read().decode()[-2000:]}")
        megabytes = usage.ru_maxrss / (1024 * 1024 if sys.platform == "darwin" else 1024)
        return Run(usage.ru_utime + usage.ru_stime if self.cpu else seconds, megabytes)

    def row(
        self, what: str, size: str, ours: Callable[[], Run], base: Callable[[], Run], target: str, rounds: int = 0
    ) -> None:
        pairs = [(ours(), base()) for _ in range(rounds or self.rounds)]
        own, other = (statistics.median(pair[side].seconds for pair in pairs) for side in (0, 1))
        memory = max(pair[0].megabytes for pair in pairs)
        times = f"{own * 1000:,.0f} ms | {other * 1000:,.0f} ms"
        print(f"| {what} | {size} | {times} | {own / other:.2f} | {target} | {memory:.0f} MB |", flush=True)


def settle() -> None:
    """Files changed in the last two seconds are read again by design, so a warm run waits them out."""
    time.sleep(2.1)


def reads(bench: Bench, top: Path, size: int, target: str) -> None:
    def strata(*words: str, given: str = "") -> Callable[[], Run]:
        return lambda: bench.run(top, STRATA, *words, given=given)

    def floor() -> Run:
        return bench.run(top, sys.executable, "-c", FLOOR)

    def cold() -> Run:
        shutil.rmtree(top / "store/.strata", ignore_errors=True)
        return strata("brief", TOPIC)()

    def edited() -> Run:
        with open(next(files), "a") as file:
            file.write("A line added by hand.\n")
        return strata("brief", TOPIC)()

    def prompt() -> Run:
        payload = {"session_id": f"s{next(sessions)}", "cwd": str(top), "prompt": f"Please look into {TOPIC} for me"}
        return strata("hook", "prompt", given=json.dumps(payload))()

    def bare() -> Run:
        return bench.run(top, sys.executable, "-c", BARE_INDEX, str(top.parent / "bare.sqlite"))

    files, sessions, label = iter(sorted((top / "store/finding").iterdir())), itertools.count(), f"{size:,}"
    settle()
    bench.row("first index, beside a bare loop", label, cold, bare, "1.7", 3 if size <= 10_000 else 1)
    bench.row("warm `brief`", label, strata("brief", TOPIC), floor, target)
    bench.row("`brief` with no topic", label, strata("brief"), floor, target)
    bench.row("`brief` on the commonest word", label, strata("brief", corpus.WORDS[0]), floor, target)
    bench.row("`hook prompt`", label, prompt, floor, target)
    bench.row("`brief` after one hand edit", label, edited, floor, target)
    corpus.git(top, "commit", "-qam", "edits")
    if size > 10_000:
        return
    settle()
    past = strata("brief", TOPIC, "--known-at", "2025-09-15")
    bench.row("`brief --known-at`, beside a plain one", label, past, strata("brief", TOPIC), "2")
    rng, numbers = random.Random(2), itertools.count()

    def claim() -> str:
        """With a number, which makes an act look for it in the code."""
        return f"{corpus.words(rng, 9)} {rng.randrange(1000)}"

    def file() -> Run:
        return strata("file", claim(), "-c", "finding", "-s", "bench", "--id", f"N-{next(numbers)}")()

    def supersede() -> Run:
        return strata("supersede", f"N-{next(numbers)}", claim(), "-s", "bench")()

    bench.row("`file`, with its commit", label, file, floor, "5.5")
    numbers = itertools.count()
    bench.row("`supersede`, with its commit", label, supersede, floor, "5.5")
    if shutil.which("rg"):
        searching = ("rg", "-l", TOPIC.replace(" ", "|"), "store")
        bench.row("`brief`, beside `rg -l`", label, strata("brief", TOPIC), lambda: bench.run(top, *searching), "")


def with_model(bench: Bench, top: Path, size: int) -> None:
    """Two settings of one store. The first read with the model embeds every claim and body, and is not counted."""
    config = top / "store/strata.toml"
    plain = config.read_text()

    def brief(settings: str) -> Run:
        config.write_text(plain + settings)
        return bench.run(top, STRATA, "brief", TOPIC)

    semantic = "[semantic]\nenabled = true\n"
    first = brief(semantic)
    if not list(top.glob("store/.strata/matrix-*")):
        sys.exit("the model did not load, so its time would mean nothing")
    settle()
    bench.row(
        "`brief` with the model, beside a plain one", f"{size:,}", lambda: brief(semantic), lambda: brief(""), "3"
    )
    print(f"| the first `brief` with the model | {size:,} | {first.seconds:.0f} s | | | | {first.megabytes:.0f} MB |")


def growth(bench: Bench, scratch: Path, sizes: Sequence[int]) -> None:
    label, numbers = f"{sizes[0]:,} beside {sizes[1]:,}", itertools.count()

    def batch(size: int) -> Run:
        top = scratch / f"batch-{next(numbers)}"
        corpus.empty_store(top)
        with open(top / "facts.jsonl", "w") as file:
            file.writelines(json.dumps(fact) + "\n" for fact in corpus.facts(size))
        return bench.run(top, STRATA, "file", "--batch", "facts.jsonl")

    for verb in ("check", "sweep", "consolidate"):
        large, small = (lambda size=size, verb=verb: bench.run(scratch / str(size), STRATA, verb) for size in sizes)
        large(), small()
        bench.row(f"`{verb}`", label, large, small, "15", 3)
    bench.row("`file --batch`", label, lambda: batch(sizes[0]), lambda: batch(sizes[1]), "15", 1)


def beside_markmem(bench: Bench, scratch: Path, program: str) -> None:
    """With no key in its environment and its hub switched off, markmem calls nothing."""
    env = {"PATH": os.environ["PATH"], "HOME": str(scratch), "HF_HUB_OFFLINE": "1", "MARKMEM_LLM_PROVIDER": "none"}
    repo = scratch / "markmem"

    def markmem(*words: str) -> Run:
        return bench.run(scratch, program, *words, "--repo", str(repo), env=env)

    bench.run(scratch, program, "init", str(repo), env=env)
    (repo / "wiki/g/concept").mkdir(parents=True, exist_ok=True)
    for fact in corpus.facts(10_000):
        name, day = f"g/concept/{fact['id'].lower()}", fact["valid-from"]
        claims = [{"id": f"c-{fact['id']}", "text": fact["claim"], "valid_from": day, "recorded_at": day}]
        page = {"type": "concept", "id": name, "title": fact["claim"], "created": day, "updated": day, "claims": claims}
        front = "".join(f"{key}: {json.dumps(value)}\n" for key, value in page.items())
        (repo / f"wiki/{name}.md").write_text(f"---\n{front}---\n{fact['body']}\n")
    markmem("stats")
    top = scratch / "10000"

    def cold() -> Run:
        shutil.rmtree(top / "store/.strata")
        return bench.run(top, STRATA, "brief", TOPIC)

    bench.row("first index, beside markmem's `reindex`", "10,000", cold, lambda: markmem("reindex"), "", 1)
    found = subprocess.run(
        [program, "search", TOPIC, "--context", "--repo", repo], env=env, capture_output=True, check=True
    )
    if corpus.WORDS[199].encode() not in found.stdout:
        sys.exit("markmem found nothing, so its time would mean nothing")
    ours, theirs = lambda: bench.run(top, STRATA, "brief", TOPIC), lambda: markmem("search", TOPIC, "--context")
    bench.row("`brief`, beside markmem's `search --context`", "10,000", ours, theirs, "0.5")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="also at 100,000 entries")
    parser.add_argument("--semantic", action="store_true", help="also with the model; embedding takes minutes")
    parser.add_argument("--markmem", metavar="PROGRAM", help="markmem 0.4, installed in an environment of its own")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a machine that is busy")
    options = parser.parse_args()
    plain_install.require("semantic" if options.semantic else "")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    bench = Bench(options.rounds, options.cpu)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for size in (1_000, 10_000):
            corpus.build(scratch / str(size), size)
        reads(bench, scratch / "10000", 10_000, "3")
        growth(bench, scratch, (10_000, 1_000))
        if options.markmem:
            beside_markmem(bench, scratch, options.markmem)
        for size in (1_000, 10_000) if options.semantic else ():
            with_model(bench, scratch / str(size), size)
        if options.large:
            corpus.build(scratch / "100000", 100_000)
            reads(bench, scratch / "100000", 100_000, "1.5")


if __name__ == "__main__":
    main()
