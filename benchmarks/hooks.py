"""What a hook with nothing to say costs, as a ratio to `python -c "import json, sqlite3"` run in turn with it.

    python benchmarks/hooks.py [--cpu]

It builds the wheel and measures that, on 10,000 entries, of which 200 name the project's code.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import corpus
import plain_install
from speed import STRATA, Bench, settle

SIZE, ANCHORED = 10_000, 200
CALLS = {
    "after a read": ("Read", {"file_path": "src/billing/totals.py"}),
    "after an edit": ("Edit", {"file_path": "src/billing/totals.py"}),
    "after a command": ("Bash", {"command": "pytest -q tests && git status"}),
    "after a piped command": ("Bash", {"command": "pytest -q tests | tail"}),
}


def build(top):
    root = corpus.build(top, SIZE)
    (top / "src/billing").mkdir(parents=True)
    (top / "src/billing/totals.py").write_text("".join(f"def total_{n}(x):\n    return x\n" for n in range(300)))
    for n in range(ANCHORED):
        (top / f"src/part{n}.py").write_text(f"LIMIT_{n} = 30\n")
        (root / f"finding/A-{n}.md").write_text(f"# `LIMIT_{n}` is 30\n")
    corpus.git(top, "add", ".")
    corpus.git(top, "commit", "-qm", "code")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=31)
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a machine that is busy")
    options = parser.parse_args()
    plain_install.require()
    bench = Bench(options.rounds, options.cpu)
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder)
        build(top)
        settle()

        def hook(event, **fields):
            given = json.dumps({"session_id": "s", "cwd": str(top), **fields})
            return lambda: bench.run(top, STRATA, "hook", event, "--agent", "claude", given=given)

        def floor():
            return bench.run(top, sys.executable, "-c", "import json, sqlite3")

        hook("session-start")()
        ran = {"stdout": "12 passed in 3 seconds"}
        runs = {
            f"`hook tool` {what}": hook("tool", tool_name=name, tool_input=given, tool_response=ran)
            for what, (name, given) in CALLS.items()
        }
        for what, run in {**runs, "`hook stop`": hook("stop")}.items():
            run()
            bench.row(what, f"{SIZE:,}", run, floor, "2" if what in runs else "")


if __name__ == "__main__":
    main()
