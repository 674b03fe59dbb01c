"""One item of the review queue."""

from __future__ import annotations

from typing import Any, NamedTuple

SAFE_PART = "strata consolidate --apply"


class Proposal(NamedTuple):
    """`choices` are commands, the likeliest first, each with the case in which it is right.

    The higher `rank` comes first. `safe` says that `--apply` does it.
    """

    kind: str
    ids: tuple[str, ...]
    why: str
    choices: tuple[tuple[str, str], ...]
    rank: float
    safe: bool = False

    def to_dict(self, claims: list[str]) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "ids": list(self.ids),
            "why": self.why,
            "command": self.choices[0][0],
            "claims": claims,
            "choices": [{"command": command, "when": when} for command, when in self.choices],
            "safe": self.safe,
        }
