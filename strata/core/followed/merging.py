"""One entry from two: the text that its source has now, and the acts that its file in the store records."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from strata.core.followed import reimport, source_hashes
from strata.core.followed.naming import essence_of
from strata.core.followed.reimport import Update
from strata.core.followed.source_hashes import ESSENCE, Marks
from strata.core.format.reader import claim_hash
from strata.core.model.entry import DEAD_STATUSES, Entry, alternatives, key_of
from strata.core.readers.harvest import LINKS, Item
from strata.core.rules.history import with_values


def is_buried_in_store(entry: Entry) -> bool:
    """Dead by an act or a hand edit, though its source had it live."""
    dead = entry.status in DEAD_STATUSES or bool(entry.merged_into)
    return dead and Marks(entry).status not in DEAD_STATUSES


def merged(
    entry: Entry,
    item: Item,
    said: Mapping[str, Any],
    links: Mapping[str, Mapping[str, str]],
    origins: Mapping[str, str],
    many: bool,
) -> tuple[Entry, Marks]:
    """`links` has the source's links of each kind, from name to ID. `origins` are those of the set's stored entries."""
    update = Update(Marks(entry))
    marks = update.marks
    if entry.reworded:
        return entry, marks
    has_anchors = entry.extra.get("anchors") not in (None, "none", ["none"])
    if has_anchors and not (marks.has(ESSENCE, essence_of(item)) or reimport.is_reread(entry, item)):
        update.values["anchors"] = None  # They were taken from the text as it was.
    if not marks.has("claim", said["claim"]):
        update.values |= {"claim": said["claim"], "claim-hash": claim_hash(said["claim"])}
    reimport.mark_wording(marks, said, item)
    reimport.follow_field(update, entry, "body", said.get("body"))
    # The category is the file's folder, which a read cannot change.
    reimport.follow_details(update, entry, {**said, "category": entry.category}, many=False)
    update.values["source"] = said.get("source")
    marks.put("source", said.get("source"))
    if not is_buried_in_store(entry):
        reimport.follow_life(update, entry, said, today="")
        if marks.status not in DEAD_STATUSES and Marks(entry).status in DEAD_STATUSES:
            update.values["dropped"] = None
    for kind in LINKS:
        update.values[kind] = _links(entry, kind, links[kind], origins, marks, many)
    return with_values(entry, {key: value or None for key, value in update.values.items()}), marks


def _links(
    entry: Entry, kind: str, now: Mapping[str, str], origins: Mapping[str, str], marks: Marks, many: bool
) -> tuple[str, ...]:
    """The links that a person added, and those of the source that no person removed."""
    ids = f"{kind}-id"
    held = {link: " or ".join(origins.get(key_of(n), "?") for n in alternatives(link)) for link in entry.field(kind)}

    def was_removed(name: str, link: str) -> bool:
        was_given = marks.has(ids, link) if marks.of(ids) else marks.has(kind, name)
        return was_given and link not in held and name not in held.values()

    own = [link for link, name in held.items() if not (marks.has(ids, link) or marks.has(kind, name))]
    given = [link for name, link in now.items() if not was_removed(name, link)]
    # Only --history sees the links between rules, and they must not be forgotten.
    (marks.add if many else marks.put)(kind, *now)
    kept = [link for link in held if link in own or link in given]
    return tuple(dict.fromkeys((*kept, *given)))


def dropped(entry: Entry, path: str) -> Entry:
    """The entry once its source no longer has it. It counts as the source's doing, so it returns with its line."""
    marks = Marks(entry)
    values = {"status": "retired", "dropped": "true", "reason": f"No longer in {path}"}
    for key, value in values.items():
        marks.put(key, value)
    return with_values(entry, {**values, source_hashes.KEY: str(marks)})
