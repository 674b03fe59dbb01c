"""Update an imported entry from its source, except the fields that were edited in the store."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from strata.core.followed import source_hashes as marking
from strata.core.followed.naming import essence_of
from strata.core.followed.source_hashes import ESSENCE, READER, Marks
from strata.core.format.fields import as_text
from strata.core.model.entry import ATTRIBUTES, DEAD_STATUSES, LINK_KEYS, Entry
from strata.core.readers.harvest import ALTERNATIVE, CONTEXT, READER_VERSION, Item
from strata.core.readers.rereading import same_source

LIFE = ("status", "valid-until", "reason", "split")
_BY_OWN_RULES = (*LIFE, *LINK_KEYS, "claim", "body", "valid-from", "source", marking.KEY)


@dataclass
class Update:
    """`values` go on the history line. `kept` names the fields where the source and a person disagree."""

    marks: Marks
    values: dict[str, Any] = field(default_factory=dict)
    kept: list[str] = field(default_factory=list)


def held(entry: Entry, key: str) -> Any:
    return entry.body if key == "body" else entry.field(key)


def first_marks(said: Mapping[str, Any], item: Item) -> Marks:
    marks = Marks()
    for key, value in said.items():
        marks.add(key, value)
    mark_wording(marks, said, item)
    return marks


def mark_wording(marks: Marks, said: Mapping[str, Any], item: Item) -> None:
    marks.put("claim", said["claim"])
    marks.put(ESSENCE, essence_of(item))
    marks.put(READER, item.passage and READER_VERSION)


def is_from_older_reader(entry: Entry) -> bool:
    return not Marks(entry).has(READER, READER_VERSION)


def is_reread(entry: Entry, item: Item) -> bool:
    """Whether an older reader made the entry of the very text that the item was read from."""
    return bool(item.passage) and is_from_older_reader(entry) and same_source(entry.claim, entry.body, item)


def is_now_a_label(entry: Entry, items: Iterable[Item]) -> bool:
    """Whether an older reader made the entry of words that still stand above a rule, as its heading or caption."""
    contexts = (item.fields.get(CONTEXT, "").split(" / ") for item in items if item.origin == entry.origin)
    labels = (label for context in contexts for label in context if label)
    return is_from_older_reader(entry) and any(f": {entry.claim}".endswith(f": {label}") for label in labels)


def link_names(item: Item, kind: str, items: Mapping[str, Item], ids: Mapping[str, str], many: bool) -> dict[str, str]:
    """An item's links of one kind: the name that marks each, and the ID that it leads to."""
    found = {}
    for link in item.links[kind]:
        if keys := [key for key in link.split(ALTERNATIVE) if key in ids]:
            named = (items[key].origin + essence_of(items[key]) * many for key in keys)
            found[" or ".join(named)] = " or ".join(ids[key] for key in keys)
    return found


def claim_change(entry: Entry, said: Mapping[str, Any], item: Item) -> str:
    """`same`, `rephrased`, `changed`, `moot` (changed, but dead anyway) or `contested` (a person changed it too)."""
    marks = Marks(entry)
    if marks.has("claim", said["claim"]) or entry.claim == said["claim"]:
        return "same"
    if not marks.has("claim", entry.claim):
        return "contested"
    if marks.has(ESSENCE, essence_of(item)) or is_reread(entry, item):
        return "rephrased"
    return "moot" if said["status"] in DEAD_STATUSES else "changed"


def follow_field(update: Update, entry: Entry, key: str, value: Any) -> None:
    if update.marks.has(key, value):
        return
    now = held(entry, key)
    if as_text(now or None) != as_text(value or None):
        if not update.marks.has(key, now):
            update.kept.append(key)
            return
        update.values[key] = value
    update.marks.put(key, value)


def follow_details(update: Update, entry: Entry, said: Mapping[str, Any], many: bool) -> None:
    # A key that the source never gave has no mark, and so counts as unchanged.
    for key in dict.fromkeys((*said, *ATTRIBUTES, *entry.extra)):
        if key not in _BY_OWN_RULES and (key in said or update.marks.of(key)):
            follow_field(update, entry, key, said.get(key))
    # A rule's line shifts with every edit above it, which is no reason to rewrite its entry.
    if not many:
        follow_field(update, entry, "source", said.get("source"))
    begins = said.get("valid-from")
    if begins and not update.marks.has("valid-from", begins):
        # Many records move their date at every edit; a belief that held must not lose its past to that.
        moves = begins < (entry.valid_from or "9") or entry.status == "open"
        if not update.marks.of("valid-from") or (moves and update.marks.has("valid-from", entry.valid_from)):
            update.values["valid-from"] = begins
        update.marks.put("valid-from", begins)


def follow_life(update: Update, entry: Entry, said: Mapping[str, Any], today: str) -> None:
    """Status, with the end date and reason that go with it."""
    was, status = update.marks.status, said["status"]
    if status == was:
        for key in LIFE[1:] if entry.status == was else ():
            follow_field(update, entry, key, said.get(key))
    elif entry.status == was or (status in DEAD_STATUSES and was not in DEAD_STATUSES):
        # A person's `confirm` was of a live source: it does not keep the entry alive once that source dies.
        update.values |= {key: said.get(key) for key in LIFE}
        if status in ("superseded", "retired") and not said.get("valid-until"):
            update.values["valid-until"] = entry.valid_until or today
        for key in LIFE:
            update.marks.put(key, said.get(key))
    elif entry.status == status:
        update.marks.put("status", status)
    else:
        update.kept.append("status")
    begins = update.values.get("valid-from") or entry.valid_from or ""
    if (update.values.get("valid-until", entry.valid_until) or "9") < begins:
        update.values["valid-until"] = begins
