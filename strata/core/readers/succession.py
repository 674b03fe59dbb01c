"""Making the supersessions of a harvest whole: no cycle, both sides written, periods that meet."""

from __future__ import annotations

from strata.core.model.entry import DEAD_STATUSES, NEVER_TRUE
from strata.core.readers.harvest import ALTERNATIVE, Harvest, Item
from strata.core.rules.components import components


def settle(harvest: Harvest) -> None:
    """A record is dead if it says that it was replaced, or if one in force says so. A proposal kills nothing."""
    items = {item.key: item for item in harvest.items}
    for item in harvest.items:
        for kind, keys in item.links.items():
            item.links[kind] = [key for key in keys if set(key.split(ALTERNATIVE)) <= items.keys() and key != item.key]
    for item in harvest.items:
        for key in item.links["superseded-by"]:
            items[key].link("supersedes", item.key)
    _break_cycles(harvest, items)
    in_force = [item for item in harvest.items if item.status not in ("open", "rejected")]
    for new in in_force:
        for key in new.links["supersedes"]:
            items[key].link("superseded-by", new.key)
    for item in harvest.items:
        if successors := [items[key] for key in item.links["superseded-by"]]:
            _end(item, successors)
            # A proposal that was replaced in its turn must not now end what it only proposed to replace.
            for key in [key for key in item.links["supersedes"] if item.key not in items[key].links["superseded-by"]]:
                item.links["supersedes"].remove(key)
                item.link("related", key)
        if item.valid_from and item.valid_until:
            item.valid_until = max(item.valid_from, item.valid_until)
        stronger = {key for kind, keys in item.links.items() if kind != "related" for key in keys}
        item.links["related"] = [key for key in item.links["related"] if key not in stronger]
    for item in harvest.items:
        for key in item.links["supersedes"]:
            if items[key].status not in DEAD_STATUSES:
                message = f"is {item.status}, so {items[key].origin}, which it would supersede, stays live"
                harvest.note("guessed", item.origin, message)
        # Building on what one replaces is no reason for doubt.
        item.links["depends-on"] = [key for key in item.links["depends-on"] if key not in item.links["supersedes"]]


def _end(item: Item, successors: list[Item]) -> None:
    if item.status not in NEVER_TRUE:
        item.status = "superseded"
        starts = [successor.valid_from for successor in successors if successor.valid_from]
        item.valid_until = item.valid_until or min(starts, default=None)
    item.reason = item.reason or item.objection
    if len(successors) > 1:
        item.fields["split"] = True


def _break_cycles(harvest: Harvest, items: dict[str, Item]) -> None:
    """Within a cycle the later record wins, and the links that point the other way become `related`."""
    edges = [(item.key, old) for item in harvest.items for old in item.links["supersedes"]]
    place = {item.key: (item.valid_from or "", index) for index, item in enumerate(harvest.items)}
    group_of: dict[str, str] = {}
    for new, _ in edges:
        if new not in group_of:
            for group in components(new, lambda key: items[key].links["supersedes"], group_of):
                group_of |= dict.fromkeys(group, group[0])
    for new, old in edges:
        if group_of[new] == group_of[old] and place[new] < place[old]:
            items[new].links["supersedes"].remove(old)
            if new in items[old].links["superseded-by"]:
                items[old].links["superseded-by"].remove(new)
            items[new].link("related", old)
            message = (
                f"supersedes {items[old].origin} in a cycle; that record is the later, so this link is only related"
            )
            harvest.note("unresolved", items[new].origin, message)
