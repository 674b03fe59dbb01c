"""Every benchmark, one after another.

python benchmarks/run.py [--data DIR] [--clones DIR] [--large] [--semantic] [--markmem PROGRAM] [--basic-memory PROGRAM]

Those on generated stores always run. `--data` holds the public data sets that the others need, each named in its own
help. `--clones` holds the projects named in its `code-changes/` and `real-tasks/`, each as OWNER+NAME.
"""

import argparse
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, metavar="DIR")
    parser.add_argument("--clones", type=Path, metavar="DIR")
    parser.add_argument("--large", action="store_true", help="also time 100,000 entries")
    parser.add_argument("--semantic", action="store_true", help="also measure with the model on")
    parser.add_argument("--markmem", metavar="PROGRAM")
    parser.add_argument("--basic-memory", metavar="PROGRAM")
    options = parser.parse_args()

    def passed(name: str) -> list[str]:
        value = getattr(options, name.replace("-", "_"))
        return [f"--{name}"] if value is True else [f"--{name}", value] if value else []

    runs = [
        ["speed.py", *passed("large"), *passed("semantic"), *passed("markmem")],
        ["anchors/cost.py"],
        ["hooks.py"],
        ["branches.py"],
        ["follow.py"],
        ["mcp_call.py", *passed("basic-memory")],
        ["rivals.py", "--scale", "--pairs", HERE / "rivals-pairs.json"],
        ["rivals.py", "--pairs", HERE / "rivals-project-pairs.json"],
        ["site.py", "--sizes", "2500", "10000"],
    ]
    if data := options.data:
        claims = ["--changed", data / "changed-facts/facts.json", "--quiet", data / "locomo/conversations.json"]
        measured = [["retrieval.py", data], ["rivals.py", *claims], ["review.py", data / "failure-bank/bank.jsonl"]]
        runs += [["imports.py", data], *measured, *([*run, "--semantic"] for run in measured if options.semantic)]
    if clones := options.clones:
        runs.append(["rivals_history.py", *sorted(clones.iterdir())])
        if data:
            runs.append(["anchors/accuracy.py", data / "code-changes/cases.jsonl", clones])
            runs.append(["tasks/replay.py", data / "real-tasks/tasks.json", clones])
    failed = []
    for script, *arguments in runs:
        print(f"\n## {script} {' '.join(map(str, arguments))}\n", flush=True)
        if subprocess.call([sys.executable, HERE / script, *arguments]):
            failed.append(script)
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
