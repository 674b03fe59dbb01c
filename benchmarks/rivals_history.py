"""Rival detection on what projects really changed in their CLAUDE.md and AGENTS.md.

python benchmarks/rivals_history.py CLONE...

Nobody labels anything. A changed rule is a line of which one commit replaced only code, a path or a number, and which
should be a rival of its new form. List items that stand in one file at HEAD all hold, so a pair among them is false.
"""

from __future__ import annotations

import argparse
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from strata.core.claims import ClaimIndex
from strata.core.text.markdown import classified

_FILES = ("CLAUDE.md", "AGENTS.md")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+\.)\s+")
_LITERAL = re.compile(r"`[^`]+`|\S*/\S+|\d+(?:\.\d+)*")


def git(clone: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


def claim_of(line: str) -> str:
    item = _ITEM.match(line)
    return line[item.end() if item else 0 :].replace("**", "").strip()


def changed_rules(clone: Path) -> list[tuple[str, str]]:
    """One pair for each wording, so that a figure which was raised ten times counts once."""
    found: dict[str, tuple[str, str]] = {}
    log = git(clone, "log", "-p", "-U0", "--no-merges", "--format=", "-n", "150", "--", *_FILES)
    for hunk in re.split(r"(?m)^@@.*$", log)[1:]:
        old, new = (
            {
                _LITERAL.sub("#", claim): claim
                for line in hunk.split("\n")
                if line[:1] == sign and (claim := claim_of(line[1:]))
            }
            for sign in "-+"
        )
        for wording in old.keys() & new.keys():
            is_rule = re.match("[A-Z`]", old[wording]) and len(re.findall("[A-Za-z]{2,}", wording)) > 1
            if is_rule and old[wording] != new[wording] and len(old[wording]) <= 300:
                found.setdefault(wording, (old[wording], new[wording]))
    return sorted(found.values())


def standing_rules(clone: Path) -> Iterator[list[str]]:
    for path in git(clone, "ls-tree", "-r", "--name-only", "HEAD").split("\n"):
        if path.rpartition("/")[2] in _FILES:
            lines = classified(git(clone, "show", f"HEAD:{path}").split("\n"))
            claims = (claim_of(line) for _, line, kind in lines if kind == "text" and _ITEM.match(line))
            yield [claim for claim in dict.fromkeys(claims) if len(claim.split()) > 2 and len(claim) <= 300]


def rivals_among(claims: list[str]) -> list[tuple[str, str]]:
    pairs = ClaimIndex((str(n), claim) for n, claim in enumerate(claims)).pairs()
    return [(claims[int(pair.a)], claims[int(pair.b)]) for pair in pairs if pair.kind == "rival"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, help="Git repositories with their history")
    parser.add_argument("--verbose", action="store_true", help="print the mistakes")
    args = parser.parse_args()
    changes = [pair for clone in args.clones for pair in changed_rules(clone)]
    missed = [pair for pair in changes if not rivals_among(list(pair))]
    files = [claims for clone in args.clones for claims in standing_rules(clone)]
    false = [pair for claims in files for pair in rivals_among(claims)]
    print(f"changed rules found: {len(changes) - len(missed)} of {len(changes)}")
    print(f"false rivals: {len(false)} among {sum(map(len, files))} rules that stand together")
    for label, pairs in (("missed", missed), ("false", false)) if args.verbose else ():
        for a, b in pairs:
            print(f"  {label}: {a} | {b}")


if __name__ == "__main__":
    main()
