"""The entries chosen for a briefing so far, and what they cost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from strata.core.model.entry import NOTHING, Entry
from strata.core.rules.view import View
from strata.features.briefing.cards import Card, card, rival_remark
from strata.features.briefing.rivals import Disagreement
from strata.features.briefing.units import section_of

# No card costs less: its dates and labels alone take this much.
LEAST_CARD = 20
TITLES = {
    "core": "Core",
    "goals": "Open commitments",
    "note": "Handoff note",
    "map": "What is known",
    "recent": "Changed lately",
    "current": "Current",
    "upcoming": "Upcoming (not yet true)",
    "doubt": "In doubt (check before use)",
    "failures": "Tried and failed",
    "branches": "On other branches (not merged here)",
    "headstones": "Headstones (dead: do not build on these)",
}


class Slot:
    def __init__(self, entry: Entry, section: str, card: Card, cost: int, alone: bool, remarks: Sequence[str]) -> None:
        self.entry, self.section, self.card, self.cost = entry, section, card, cost
        self.alone, self.remarks = alone, remarks


class Selection:
    """`measure` gives the cost of a text; `room` is what the whole may cost; `caps` bound single sections.

    `rivals` are the disagreements to mark, by key.
    """

    def __init__(
        self,
        view: View,
        measure: Callable[[str], int],
        room: int,
        caps: dict[str, int],
        rivals: Mapping[str, Sequence[Disagreement]] = NOTHING,
    ) -> None:
        self.view = view
        self.measure = measure
        self.room = room
        self.caps = caps
        self.rivals = rivals
        self.slots: dict[str, Slot] = {}
        self.spent: Counter[str] = Counter()

    @property
    def left(self) -> int:
        return self.room - self.spent.total()

    def section(self, name: str) -> list[Slot]:
        """In the order of choosing, with what is still open after what is decided."""
        slots = (slot for slot in self.slots.values() if slot.section == name)
        return sorted(slots, key=lambda slot: slot.entry.status == "open" and name != "recent")

    def heading_cost(self, section: str) -> int:
        return 0 if self.spent[section] else self.measure(f"## {TITLES[section]}") + 2

    def take_lines(self, section: str, lines: Sequence[str], within: int) -> list[str]:
        """Makes room for the first lines of a section that has no cards, and gives those that fit."""
        taken = []
        for line in lines:
            cost = self.heading_cost(section) + self.measure(line) + 1
            if cost > min(self.left, within - self.spent[section]):
                break
            self.spent[section] += cost
            taken.append(line)
        return taken

    def take(
        self,
        unit: Sequence[Entry],
        section: str | None = None,
        *,
        within: int | None = None,
        remarks: Sequence[str] = (),
    ) -> bool:
        """Adds the whole unit or none of it. With `section`, its first entry goes there, and only there."""
        added: list[Slot] = []
        before = self.spent.copy()
        for entry in unit:
            if entry.key not in self.slots:
                own = section if entry is unit[0] else None
                added.append(self._slot(entry, own, alone=section is not None, remarks=remarks if own else ()))
                self.spent[added[-1].section] += self.heading_cost(added[-1].section) + added[-1].cost
                if self.left < 0:
                    break
        too_dear = within is not None and self.spent.total() - before.total() > within
        if self.left < 0 or too_dear or any(self.spent[name] > cap for name, cap in self.caps.items()):
            self.spent = before
            return False
        self.slots.update((slot.entry.key, slot) for slot in added)
        return True

    def _slot(self, entry: Entry, section: str | None, alone: bool, remarks: Sequence[str]) -> Slot:
        remarks = [*map(rival_remark, self.rivals.get(entry.key, ())[:2]), *remarks]
        made = card(self.view, entry, 0, alone=alone, remarks=remarks)
        cost = self.measure(made.text) + 1
        if section is None:
            section = section_of(self.view, entry)
            # A match that is core stands in the core, as long as the core has room for it.
            fits = self.spent["core"] + self.heading_cost("core") + cost <= self.caps.get("core", self.room)
            section = "core" if entry.core and section == "current" and fits else section
        return Slot(entry, section, made, cost, alone=alone, remarks=remarks)

    def enrich(self, slot: Slot, level: int) -> bool:
        """Gives an entry more detail. False if there is no room for it."""
        made = card(self.view, slot.entry, level, alone=slot.alone, remarks=slot.remarks)
        more = self.measure(made.text) + 1 - slot.cost if made.text != slot.card.text else 0
        if more > min(self.left, self.caps.get(slot.section, self.room) - self.spent[slot.section]):
            return False
        slot.card, slot.cost = made, slot.cost + more
        self.spent[slot.section] += more
        return True
