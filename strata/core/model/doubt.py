"""A doubt as the rules pass it round. `results.Doubt` is the public form, whose import a briefing can do without."""

from __future__ import annotations

from typing import Any, NamedTuple


class Doubt(NamedTuple):
    kind: str
    chain: tuple[str, ...]
    depth: int
    anchor: str | None = None
    change: str | None = None
    now: str | None = None
    commit: str | None = None

    def to_dict(self) -> dict[str, Any]:
        code = {"anchor": self.anchor, "change": self.change, "now": self.now, "commit": self.commit}
        return {"kind": self.kind, "chain": list(self.chain), "depth": self.depth, **(code if self.anchor else {})}
