"""How many of the lines that real commits made false are noticed, and how many true ones are doubted.

python benchmarks/anchors/accuracy.py CASES CLONES [--only REPO...] [--show]

CASES is JSON Lines of `repo`, `commit`, `doc`, `line` (at the commit's parent), `label` (`killed`, `stale` or `true`)
and `kind`. CLONES is a folder with a clone of each repository, named OWNER+NAME, OWNER/NAME or NAME.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from replay import Finding, Replay, replay


def clone_of(clones: Path, repo: str) -> Path | None:
    names = (repo.replace("/", "+"), repo, repo.partition("/")[2])
    return next((clones / name for name in names if (clones / name).is_dir()), None)


def covering(findings: list[Finding], line: int) -> list[Finding]:
    return [each for each in findings if line in each.lines]


def tally(counts: Counter[str], rows: list[dict[str, Any]], found: Replay, show: bool) -> None:
    killed = [row["line"] for row in rows if row["label"] == "killed"]
    for row in rows:
        line, label = row["line"], row["label"]
        if label == "true" and any(line in entry and other in entry for entry in found.entries for other in killed):
            continue
        doubted, touched = covering(found.doubted, line), covering(found.touched, line)
        earlier = covering(found.before, line)
        for name in (label, f"{label} {row.get('kind')}"):
            counts[name] += 1
            counts[f"{name} doubted"] += bool(doubted)
            counts[f"{name} noticed"] += bool(doubted or touched)
            counts[f"{name} ever"] += bool(doubted or earlier)
        if show and (label == "killed" or doubted):
            said = "DOUBT" if doubted else "touch" if touched else "miss"
            print(f"{label} {said} {row['commit'][:8]}:{line} {found.text[line - 1][:110]}")
            print(*(f"      {each.why}\n" for each in doubted or touched), sep="", end="")
    alone = [each for each in found.doubted if not found.changed.intersection(each.lines)]
    for each in alone if show else ():
        print(f"alone {rows[0]['commit'][:8]}:{each.at} {found.text[each.at - 1][:160]}\n      {each.why}")
    counts["commits"] += 1
    counts["alone"] += len({each.lines for each in alone})
    counts["touched"] += len(found.touched)
    counts["most touched"] = max(counts["most touched"], len(found.touched))
    counts["entries"] += len(found.entries)
    counts["before"] += len({each.lines for each in found.before})


def report(counts: Counter[str]) -> None:
    def share(part: str, whole: str) -> str:
        return f"{counts[part] / max(counts[whole], 1):.2f} ({counts[part]} of {counts[whole]})"

    print("| what | result |\n|---|---|")
    print(f"| killed lines put in doubt | {share('killed doubted', 'killed')} |")
    print(f"| killed lines in doubt or touched | {share('killed noticed', 'killed')} |")
    print(f"| touched, a commit | {share('touched', 'commits')}, at most {counts['most touched']} |")
    print(f"| true lines put in doubt | {share('true doubted', 'true')} |")
    print(f"| new doubts on lines that the commit left alone, a commit | {share('alone', 'commits')} |")
    print(f"| stale lines in doubt | {share('stale ever', 'stale')} |")
    print(f"| entries in doubt before the commit | {share('before', 'entries')} |")
    for kind in ("path", "name", "command", "value", "behaviour"):
        name = f"killed {kind}"
        print(f"| {name}: in doubt; or touched | {share(f'{name} doubted', name)}; {share(f'{name} noticed', name)} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--only", nargs="+", metavar="REPO", help="only repositories with one of these in their name")
    parser.add_argument("--show", action="store_true", help="print each killed line, and each doubt")
    options = parser.parse_args()
    commits = defaultdict(list)
    for row in map(json.loads, options.cases.read_text().splitlines()):
        if not options.only or any(name in row["repo"] for name in options.only):
            commits[row["repo"], row["commit"], row["doc"]].append(row)
    counts: Counter[str] = Counter()
    for (repo, commit, doc), rows in sorted(commits.items()):
        clone = clone_of(options.clones, repo)
        if clone is None:
            print(f"There is no clone of {repo} in {options.clones}.", file=sys.stderr)
            return 1
        tally(counts, rows, replay(clone, commit, doc), options.show)
    report(counts)
    return 0


if __name__ == "__main__":
    sys.exit(main())
