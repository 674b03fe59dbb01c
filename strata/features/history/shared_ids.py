"""Keep both of two different facts that arrived under one ID: the newcomer gets another, and its links follow."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from strata.core.claims import same_text
from strata.core.format.document import parse_document
from strata.core.format.editor import edit
from strata.core.format.reader import claim_hash, read_file
from strata.core.model.entry import LINK_KEYS, Entry, Event, Record, key_of
from strata.core.model.errors import FormatError, StrataError
from strata.core.rules.catalog import links_of
from strata.core.snapshot import Snapshot
from strata.core.storage.git.runner import literal
from strata.core.text.decoding import decode
from strata.features.history.revisions import Revisions

_NAMING_KEYS = (*LINK_KEYS, "despite", "about")


class Renaming(NamedTuple):
    """`entry` and `data` are the fact that gives way. `reference` is a commit from before it arrived."""

    entry: Entry
    data: bytes
    new_id: str
    reference: str | None

    @property
    def new_path(self) -> str:
        return f"{self.entry.path.rpartition('/')[0]}/{self.new_id}.md"


def are_different_facts(first: Entry, second: Entry) -> bool:
    """Whether no claim that either has ever stated, and no source that it is read from, is also the other's."""
    if first.claim_hash and first.claim_hash == second.claim_hash:
        return False
    if first.origin and (first.origin, first.origin_set) == (second.origin, second.origin_set):
        return False
    return not any(same_text(one, other) for one in _claims(first) for other in _claims(second))


def _claims(entry: Entry) -> set[str]:
    earlier = (side.get("claim") for event in entry.history for side in (event.was, event.set))
    return {entry.claim, *(claim for claim in earlier if isinstance(claim, str))}


def renaming_of(snapshot: Snapshot, entry: Entry, data: bytes, reference: str | None) -> Renaming:
    """The new ID comes from the claim, so that two people who resolve the same merge agree, and so does `adopt`."""
    name = second_id(entry)
    while (taken := snapshot.catalog.get(key_of(name))) and (
        not isinstance(taken, Entry) or are_different_facts(taken, entry)
    ):
        name += "x"
    return Renaming(entry, data, name, reference)


def second_id(entry: Entry) -> str:
    """What an entry is called where its own ID means another fact."""
    return f"{entry.id}-{claim_hash(entry.claim)[:4]}"


def first_id(entry: Entry) -> str | None:
    """The ID that an entry gave up to another fact, if it did."""
    is_renamed = any(event.act == "rename" for event in entry.history)
    old = entry.id.rpartition("-")[0]
    return old if is_renamed and entry.id.rstrip("x") == second_id(entry._replace(id=old)) else None


def renamed_file(renaming: Renaming, now: str, author: str | None) -> bytes:
    """It gets no alias, since its old ID now means the other fact."""
    note = f"Was {renaming.entry.id}, which another branch gave to another fact"
    return edit(renaming.data, {}, [Event(now, "rename", author, note=note)])


def twins(snapshot: Snapshot, revisions: Revisions | None) -> Iterator[Renaming]:
    """Git sees no conflict where the files are in different folders, or differ in case. The later arrival gives way."""
    by_key = defaultdict(list)
    for entry in snapshot.index.all_entries():
        by_key[entry.key].append(entry)
    for group in (group for group in by_key.values() if len(group) > 1 and all(map(snapshot.has_file, group))):
        arrivals = {entry.path: _arrival(revisions, entry.path) for entry in group}
        first, *later = sorted(group, key=lambda each: (arrivals[each.path][0], each.recorded_at or "", each.path))
        for entry in later:
            if are_different_facts(first, entry) and (data := snapshot.read(entry.path)):
                is_later = arrivals[entry.path][0] > arrivals[first.path][0]
                yield renaming_of(snapshot, entry, data, arrivals[entry.path][1] if is_later else None)


def _arrival(revisions: Revisions | None, path: str) -> tuple[float, str | None]:
    """How many commits of this branch came before a file did, and the last of them."""
    with suppress(StrataError):
        if revisions and (head := revisions.repository.sure_head()):
            repository = revisions.repository
            spec = literal(repository.prefix + path)
            oldest = repository.run("rev-list", "--first-parent", head, "--", spec).split()[-1:]
            if not oldest or revisions.contents([(head, path)]) == [None]:
                return float("inf"), head
            before = repository.run("rev-list", "--first-parent", "--skip=1", oldest[0].decode(), "--").split()
            return len(before), before[0].decode() if before else None
    return 0, None


def holders(snapshot: Snapshot, revisions: Revisions | None, renaming: Renaming) -> tuple[list[str], list[str]]:
    """The paths of the files whose link came with the newcomer, and of those whose link may mean either fact."""
    key, index = renaming.entry.key, snapshot.index
    entries = [entry for entry in index.all_entries() if snapshot.has_file(entry) and names(entry, key)]
    paths = [*(entry.path for entry in entries if entry.key != key), *(each.path for each in index.records(about=key))]
    if revisions is None or renaming.reference is None:
        return [], paths
    earlier = revisions.contents([(renaming.reference, path) for path in paths])
    files = (read_file(path, data) if data else None for path, data in zip(paths, earlier, strict=True))
    knew = (isinstance(file, Record) or (isinstance(file, Entry) and names(file, key)) for file in files)
    return [path for path, had_it in zip(paths, knew, strict=True) if not had_it], []


def names(entry: Entry, key: str) -> bool:
    """Whether the entry links to this key."""
    return any(target == key and link in LINK_KEYS for target, link in links_of(entry)) or key in map(
        key_of, entry.despite
    )


def with_new_ids(data: bytes, new_ids: Mapping[str, str]) -> bytes:
    """The file with IDs replaced in its links, its history and its `[[wiki links]]`. `new_ids` goes by key."""
    try:
        decoded = decode(data)
        document = parse_document(decoded.text)
    except FormatError:
        return data
    blocks = [document.blocks[key] for key in (*_NAMING_KEYS, "history") if key in document.blocks]
    naming = {number for block in blocks for number in range(block.start, block.stop)}
    old = "|".join(map(re.escape, new_ids))
    anywhere, wiki = rf"(?i)(?<![\w.+:-])({old})(?![\w+-]|\.\w)", rf"(?i)(?<=\[\[)({old})(?=[\]|#])"
    lines = (
        re.sub(anywhere if number in naming else wiki, lambda found: new_ids.get(key_of(found[1]), found[1]), line)
        for number, line in enumerate(document.lines)
    )
    return decoded.encode("".join(lines)) if new_ids else data
