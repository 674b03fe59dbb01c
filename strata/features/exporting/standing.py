"""How entries stand, in the words that every export uses. None of them names the day of the export."""

from __future__ import annotations

from collections import defaultdict, deque
from functools import cached_property

from strata.acts.linking import last_live_status
from strata.core.model.doubt import Doubt
from strata.core.model.entry import NEVER_TRUE, Entry
from strata.core.rules import headstones
from strata.core.rules.explain import describe
from strata.core.rules.timeline import start
from strata.core.rules.view import View

_MOST_ENDS = 5


class Standings:
    """`entries` are the store's own: a mounted store is someone else's to export."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.entries = [entry for entry in view.entries() if not entry.mount]

    def status(self, entry: Entry) -> str:
        """The status on the view's day. The file may say otherwise, when a link or a date decides."""
        if self.view.phase(entry) != "dead":
            return last_live_status(entry)
        fate = self.view.fate(entry)
        return {"merged": "superseded", "expired": "retired"}.get(fate, fate)

    def label(self, entry: Entry) -> str:
        standing = self.view.standing(entry)
        return headstones.MARKS[standing] + (
            headstones.fate(self.view, entry) if standing == "dead" else self.status(entry)
        )

    def period(self, entry: Entry) -> str:
        """Shorter than a briefing's, and fixed, since `export agents --check` compares it with earlier exports."""
        begins, ends = start(entry), self.view.end(entry)
        if entry.status in NEVER_TRUE:
            return "never true" if entry.status == "disproven" else "never adopted"
        span = " ".join(filter(None, (begins and f"from {begins}", ends and f"until {ends}")))
        return f"held {span}" if span and self.view.phase(entry) == "dead" else span

    def reason(self, entry: Entry) -> str:
        return headstones.reason(self.view, entry)

    def doubts(self, entry: Entry) -> list[str]:
        return [self._doubt(entry, doubt) for doubt in self.view.doubts(entry)]

    def _doubt(self, entry: Entry, doubt: Doubt) -> str:
        if doubt.kind == "probe":
            return "its probe failed"  # Without the receipt's day, which moves on while the belief stays as it is.
        root = self.view.entry(doubt.chain[-1]) if doubt.kind == "premise" else None
        if root is None or self.view.phase(root) != "dead":
            return describe(self.view, entry, doubt)
        # `describe` would walk the dead premise's chain again for each of its dependents.
        way = " by way of " + doubt.chain[0] if doubt.depth > 1 else ""
        now = "".join(f", now {end.id}" for end in self.replacements(root)[:3])
        return f"rests{way} on {root.id}, which is dead ({self.view.fate(root)}{now})"

    def replacements(self, entry: Entry) -> list[Entry]:
        """What holds in a dead entry's place, or else what will; for any other entry, what is scheduled."""
        if self.view.phase(entry) == "dead":
            return self._ends.get(entry.key, [])
        ends = (end for new in self.view.successors(entry.key) for end in self._ends.get(new.key, ()))
        return list({end.key: end for end in ends if end.key != entry.key}.values())[:_MOST_ENDS]

    @cached_property
    def _ends(self) -> dict[str, list[Entry]]:
        """One walk back from the living, since a walk forward from each grave is quadratic in a long chain."""
        view = self.view
        every = view.entries()
        earlier = defaultdict(list)
        for entry in every:
            for later in view.onward(entry.key) if view.phase(entry) == "dead" else ():
                earlier[later.key].append(entry.key)
        found: dict[str, list[Entry]] = {}
        for phase in ("current", "upcoming"):
            ends: dict[str, dict[str, Entry]] = defaultdict(dict)
            queue = deque((entry.key, entry) for entry in every if view.phase(entry) == phase)
            while queue:
                key, end = queue.popleft()
                if key not in found and end.key not in ends[key] and len(ends[key]) < _MOST_ENDS:
                    ends[key][end.key] = end
                    queue.extend((other, end) for other in earlier[key])
            found |= {key: list(each.values()) for key, each in ends.items()}
        return found
