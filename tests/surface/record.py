"""The record of what releases have offered, and its comparison with what is offered today."""

import re
from pathlib import Path

FILE = Path(__file__).parent.parent / "public_surface.txt"


def read():
    return set(FILE.read_text("utf-8").splitlines())


def write(lines):
    FILE.write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8", newline="\n")


def _implied(offered):
    """With the weaker promises that these keep: an optional argument may be given, and a typed key is present."""
    return {
        *offered,
        *(re.sub(r" optional$", " required", line) for line in offered),
        *(re.sub(r" is \w+$", " is present", line) for line in offered),
    }


def _is_kept(line, offered):
    """`owner: a, b` is short for the lines `owner`, `owner a` and `owner b`."""
    owner, _, rest = line.partition(": ")
    return line in offered or (bool(rest) and {owner, *(f"{owner} {each}" for each in rest.split(", "))} <= offered)


def breaks(pinned, offered):
    """What would stop a program that was written against the pinned lines."""
    kept = _implied(offered)
    gone = [f"no longer offered: {line}" for line in pinned if not _is_kept(line, kept)]
    required = (re.fullmatch(r"(.+) takes \S+ required", line) for line in offered - pinned)
    return sorted([*gone, *(f"newly required: {each[0]}" for each in required if each and each[1] in pinned)])
