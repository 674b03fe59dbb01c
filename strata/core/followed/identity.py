"""Find the entry in the store, if there is one, that holds the acts on each item of a followed source."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import chain

from strata.core.claims import ClaimIndex
from strata.core.followed.matching import Prepared, buried_by_hand, first_of_log, replaced_by_import, same_wording
from strata.core.followed.naming import essence_of, scope_of
from strata.core.followed.reimport import is_reread
from strata.core.followed.source_hashes import ESSENCE, Marks, mark
from strata.core.model.entry import DEAD_STATUSES, Entry, key_of
from strata.core.readers.harvest import Harvest, Item
from strata.core.rules.catalog import MemoryCatalog
from strata.core.rules.view import View


def match_followed(
    harvest: Harvest,
    prepared: Prepared,
    entries: list[Entry],
    is_known: Callable[[str], bool],
    wish: Callable[[Item], str],
) -> dict[str, Entry]:
    """The entry of each item that has one. An edited rule is another rule: it has none, however alike they are."""
    view = View(MemoryCatalog(entries), "")
    heads = [entry for entry in entries if not replaced_by_import(view, entry, harvest.many)]
    heads.sort(key=lambda entry: entry.recorded_at or "", reverse=True)
    held, newest = _by_origin(entries), _by_origin(heads)
    offered: dict[str, list[Item]] = defaultdict(list)
    for item in harvest.items:
        offered[item.origin].append(item)
    found: dict[str, Entry] = {}
    for origin in offered.keys() & held.keys():
        if harvest.many:
            found |= same_wording(offered[origin], prepared, held[origin], newest[origin])
        elif entry := _record(view, offered[origin][0], prepared, newest[origin]):
            found[offered[origin][0].key] = entry
    used = {entry.key for entry in found.values()}
    left = [e for e in heads if e.key not in used and (harvest.many or e.origin not in offered)]
    left = [entry for entry in left if is_known(entry.origin or "")]
    items = [item for item in harvest.items if item.key not in found]
    if not left or not items:
        return found
    if harvest.many:
        return found | _moved_rules(view, items, prepared, left)
    return found | _moved_records(view, items, prepared, left, wish)


def _by_origin(entries: list[Entry]) -> dict[str, list[Entry]]:
    grouped: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        grouped[entry.origin or ""].append(entry)
    return grouped


def _record(view: View, item: Item, prepared: Prepared, heads: list[Entry]) -> Entry | None:
    """A record's entry takes its new text, unless it was buried for a claim that the record no longer makes."""
    claim = prepared[item.key]["claim"]
    same = (e for e in heads if Marks(e).has("claim", claim) or Marks(e).has(ESSENCE, essence_of(item)))
    reread = (e for e in heads if is_reread(e, item))
    following = (e for e in heads if not buried_by_hand(view, e) or item.status in DEAD_STATUSES)
    restated = (e for e in heads if ClaimIndex([(e.key, e.claim)]).restated(claim))
    return next(chain(same, reread, following, restated), None)


def _moved_records(
    view: View, items: list[Item], prepared: Prepared, left: list[Entry], wish: Callable[[Item], str]
) -> dict[str, Entry]:
    """Records whose file has another name now: they have the same claim, or the same number and title."""
    waiting = {name: entry for entry in left for name in (entry.key, *Marks(entry).of("claim"))}
    found = {
        item.key: entry for entry in left if (item := first_of_log(entry, items)) and not buried_by_hand(view, entry)
    }
    for item in (item for item in items if item.key not in found):
        entry = waiting.get(mark("claim", prepared[item.key]["claim"])) or waiting.get(key_of(wish(item)))
        if entry and entry not in found.values() and _record(view, item, prepared, [entry]):
            found[item.key] = entry
    return found


def _moved_rules(view: View, items: list[Item], prepared: Prepared, left: list[Entry]) -> dict[str, Entry]:
    """Rules that went to another file of the same scope, and buried rules that were put in other words."""
    scopes: dict[str, tuple[list[Item], list[Entry]]] = defaultdict(lambda: ([], []))
    for item in items:
        scopes[scope_of(item.origin, prepared[item.key].get("applies-to"))][0].append(item)
    for entry in left:
        scopes[scope_of(entry.origin or "", Marks(entry).of("applies-to"))][1].append(entry)
    found: dict[str, Entry] = {}
    for offered, held in scopes.values():
        found |= same_wording(offered, prepared, held, held)
        used = {entry.key for entry in found.values()}
        buried = {entry.key: entry for entry in held if entry.key not in used and buried_by_hand(view, entry)}
        claims = ClaimIndex((key, entry.claim) for key, entry in buried.items())
        for item in (item for item in offered if buried and item.key not in found):
            if key := next((key for key in claims.restated(prepared[item.key]["claim"]) if key in buried), None):
                found[item.key] = buried.pop(key)
    return found
