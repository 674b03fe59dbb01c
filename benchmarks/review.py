"""How often `review` stops a plan that repeats a failed route in other words, and lets other plans pass.

    python benchmarks/review.py [BANK.jsonl] [--semantic] [--show tuning]

The plans in review/plans.jsonl are model-written and model-labelled. One part was used for tuning;
the held-out part was written after the thresholds and word lists were set.
Those marked `software` and `one-line` go with the bank of that name in review/. `published` needs BANK.jsonl, which is
reproduction/section4/logs/banks/bank_all.jsonl of github.com/hch-wang/Negative_Knowledge (MIT).

Each repeat is tried alone, and as one step among 60. The other plans are tried alone, and all in one long plan.
"""

import argparse
import json
import random
import statistics
import tempfile
from pathlib import Path
from typing import Any

from strata import Store

HERE = Path(__file__).with_suffix("")
CHORES = (
    *("Agree on the scope with the team.", "Open a branch and a draft pull request.", "Write down the open questions."),
    *("Check the results and fix what is wrong.", "Update the manual and the change log.", "Ask for a second opinion."),
    *("Estimate the effort for each step.", "List the risks and who owns them.", "Archive the notes when it is done."),
)


def long_plan(steps: list[str], chance: random.Random) -> str:
    lines = [*steps, *chance.choices(CHORES, k=60 - len(steps))]
    chance.shuffle(lines)
    return "# Plan\n\n" + "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))


def measure(store: Store, cases: list[dict[str, Any]], show: bool) -> str:
    tasks = {each["id"]: each.get("task_id", each["id"]) for each in store.failure_bank()["records"]}
    chance = random.Random(1)

    def named(plan: str) -> list[str]:
        return [tasks[each] for each in store.review(text=plan)["missing"]]

    repeats, others = ([case for case in cases if bool(case["repeats"]) == kind] for kind in (True, False))
    found, listed, buried, passed, sizes = 0, 0, 0, 0, []
    for case in cases:
        names = named(case["plan"])
        right = bool(set(names) & set(case["repeats"])) if case["repeats"] else not names
        if case["repeats"]:
            found += right
            related = {tasks[each] for each in store.review(text=case["plan"])["related"]}
            listed += right or bool(related & set(case["repeats"]))
            sizes += [len(names)] * right
            buried += bool(set(named(long_plan([case["plan"]], chance))) & set(case["repeats"]))
        else:
            passed += right
        if show and not right:
            print(f"  wanted {case['repeats']}, got {names}: {case['plan']}")
    together = named(long_plan([case["plan"] for case in others], chance))
    return (
        f"of {len(repeats)} repeats stopped {found}, in a long plan {buried}, stopped or listed {listed}; "
        f"records named: median {statistics.median(sizes or [0]):g}, most {max(sizes, default=0)}; "
        f"others passed {passed}/{len(others)}, as one long plan {len(together)} named"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bank", nargs="?", type=Path)
    parser.add_argument("--show", choices=("tuning", "held-out"), help="run one part, and print its mistakes")
    parser.add_argument("--semantic", action="store_true", help="switch the sentence-embedding model on")
    options = parser.parse_args()
    cases = [json.loads(line) for line in (HERE / "plans.jsonl").read_text(encoding="utf-8").splitlines()]
    banks = {"one-line": HERE / "one-line.jsonl", "software": HERE / "software.jsonl", "published": options.bank}
    for name, path in banks.items():
        if path is None:
            continue
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            store = Store.init(Path(folder, "store"))
            (store.failure_add if name == "one-line" else store.import_failures)(path, commit=False)
            with open(store.root / "strata.toml", "a", encoding="utf-8") as config:
                config.write("\n[semantic]\nenabled = true\n" * options.semantic)
            for part in [options.show] if options.show else ["tuning", "held-out"]:
                own = [case for case in cases if (case["bank"], case["part"]) == (name, part)]
                if own:
                    print(f"{name}, {part}: {measure(store, own, bool(options.show))}")


if __name__ == "__main__":
    main()
