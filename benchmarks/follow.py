"""What following costs, as a ratio to having the same documents imported.

python benchmarks/follow.py [--records 200] [--rules 500] [--rounds 9] [--cpu]
"""

from __future__ import annotations

import argparse
import itertools
import os
import random
import shutil
import tempfile
from pathlib import Path

import corpus
import plain_install
from speed import STRATA, TOPIC, Bench, Run, settle

_IDENTITY = {f"GIT_{role}_{key}": "bench@example.org" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}


def write_documents(top: Path, records: int, rules: int) -> None:
    """Records of about 350 words, every tenth of which replaces another, and ten rules to a heading."""
    chance = random.Random(1)

    def words(count: int) -> str:
        return corpus.words(chance, count)

    def prose(sentences: int) -> str:
        return " ".join(f"{words(14).capitalize()}." for _ in range(sentences))

    (top / "docs/adr").mkdir(parents=True)
    for n in range(1, records + 1):
        status = f"Accepted\n\nSupersedes [ADR-{n - 5}]({n - 5:04}-record.md)" if n % 10 == 0 else "Accepted"
        sections = {
            "Status": status,
            "Context": f"{prose(6)}\n\n{prose(5)}",
            "Decision": f"We will use {words(9)}. {prose(5)}",
            "Consequences": "\n".join(f"- {prose(1)}" for _ in range(8)),
        }
        body = "".join(f"\n## {name}\n\n{text}\n" for name, text in sections.items())
        head = f"# {n}. {words(4).capitalize()}\n\nDate: {2000 + n // 336}-{n // 28 % 12 + 1:02}-{n % 28 + 1:02}\n"
        (top / f"docs/adr/{n:04}-record.md").write_text(head + body)
    lines = (f"\n## {words(2).title()}\n\n" * (n % 10 == 0) + f"- Always {words(12)}.\n" for n in range(rules))
    (top / "AGENTS.md").write_text("# Rules\n" + "".join(lines))
    corpus.git(top, "init", "-q")
    corpus.git(top, "add", "-A")
    corpus.git(top, "commit", "-qm", "Documents")


def measure(bench: Bench, scratch: Path, records: int, rules: int) -> None:
    followed, imported, size = scratch / "followed", scratch / "imported", f"{records + rules:,}"
    write_documents(followed, records, rules)
    shutil.copytree(followed, imported)

    def strata(top: Path, *words: str) -> Run:
        return bench.run(top, STRATA, *words)

    def first_read() -> Run:
        shutil.rmtree(followed / "store/.strata")
        return strata(followed, "brief", TOPIC)

    def importing() -> Run:
        shutil.rmtree(imported / "store", ignore_errors=True)
        strata(imported, "init", "--no-commit")
        runs = [
            strata(imported, "import", *words, "--no-commit")
            for words in (("adr", "docs/adr"), ("agents", "AGENTS.md"))
        ]
        return Run(sum(run.seconds for run in runs), max(run.megabytes for run in runs))

    def after_editing(path: str) -> Run:
        with open(followed / path, "a") as file:
            file.write(f"- Always mind edit {next(edits)}.\n")
        return strata(followed, "brief", TOPIC)

    def warm() -> Run:
        return strata(imported, "brief", TOPIC)

    edits = itertools.count()
    strata(followed, "follow")
    bench.row("first read, beside importing with no commit", size, first_read, importing, "2", 3)
    corpus.git(imported, "add", "-A")
    corpus.git(imported, "commit", "-qm", "Import")
    settle()
    warm(), strata(followed, "brief", TOPIC)
    bench.row("warm `brief`, beside the same imported", size, lambda: strata(followed, "brief", TOPIC), warm, "1.2")
    bench.row("`brief` after an edit of the rule file", size, lambda: after_editing("AGENTS.md"), warm, "", 3)
    bench.row(
        "`brief` after an edit of one record", size, lambda: after_editing("docs/adr/0001-record.md"), warm, "", 3
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=200)
    parser.add_argument("--rules", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--cpu", action="store_true", help="processor time in place of wall time, for a busy machine")
    given = parser.parse_args()
    os.environ.update(_IDENTITY)
    plain_install.require()
    with tempfile.TemporaryDirectory() as scratch:
        measure(Bench(given.rounds, given.cpu), Path(scratch), given.records, given.rules)


if __name__ == "__main__":
    main()
