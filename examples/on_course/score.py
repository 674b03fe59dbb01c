"""Scores the procedure on standard input: the share of past releases whose steps it allows, in their order."""

import json
import sys

HELD_OUT = (("test", "build", "upload"), ("test", "build"), ("build", "upload"), ("test", "upload"))

edges = [(edge["source"], edge["target"]) for edge in json.load(sys.stdin)["edges"]]


def leads(start: str, end: str) -> bool:
    return any(target == end or leads(target, end) for source, target in edges if source == start)


print(sum(all(map(leads, steps, steps[1:])) for steps in HELD_OUT) / len(HELD_OUT))
