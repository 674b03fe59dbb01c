"""Plain JSON Lines, as written for `file --batch` or by another tool, through the import engine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from strata.acts.draft import Draft
from strata.acts.given import checked_category, converted
from strata.acts.linking import link, refuse_cycle
from strata.core.format.dates import parse_day
from strata.core.format.document import plain_key
from strata.core.format.fields import as_text, tidy
from strata.core.format.reader import claim_hash
from strata.core.model.entry import MAX_CLAIM, STATUSES, Entry, alternatives, key_of
from strata.core.model.errors import StrataError
from strata.core.readers.folders import harmless
from strata.core.readers.harvest import ALTERNATIVE, LINKS, Folder, Harvest, Item
from strata.core.readers.pairing import Wording, pair
from strata.core.readers.prose import clip
from strata.core.readers.vocabulary import status_of
from strata.core.storage.ids import stem_of
from strata.features.importing.engine import import_harvests
from strata.features.importing.jsonl.parsing import Line

_CLAIM_KEYS = ("claim", "fact", "statement", "memory", "title", "text", "content")
_SPELLINGS = {"topic": "topics", "tags": "topics", "created": "valid-from", "created-at": "valid-from"}
# Strata's own output has these beside the fields, and works them out anew.
_COMPUTED = ("standing", "doubts", "path", "claim-hash", "origin-hash", "despite")
# The origin of a line with no ID is the file's name, `#`, this, and the hash of its first wording.
_NAMELESS = "~"


def import_plain(draft: Draft, lines: Sequence[Line], folder: Folder, name: str, *, whole: bool) -> int:
    """Returns how many lines the store had already, from elsewhere. With `whole`, the lines are all of their set."""
    plain = _Plain(draft, Harvest(folder, read={name}), name, whole)
    plain.read(lines)
    import_harvests(draft, "jsonl", [plain.harvest])
    plain.link_outward()
    return plain.present


class _Plain:
    def __init__(self, draft: Draft, harvest: Harvest, name: str, whole: bool) -> None:
        self.draft, self.harvest, self.name, self.whole = draft, harvest, name, whole
        self.earlier = [e for e in draft.before.entries() if e.origin_set == harvest.folder.name and e.origin]
        self.present = 0
        # By origin: the links that lead out of the file, to entries of the store.
        self._outward: dict[str, list[tuple[str, str]]] = {}

    def read(self, lines: Sequence[Line]) -> None:
        items: dict[str, Item] = {}
        for line in lines:
            try:
                item = self._item(line)
            except StrataError as error:
                self.harvest.note("skipped", self.name, str(error), line.number)
                continue
            held = self.draft.view.entry(item.id) if item.id else None
            if held and held.claim == item.claim and held.origin_set != self.harvest.folder.name:
                self.present += 1
            elif (first := items.setdefault(item.key, item)) is not item:
                what = "ID" if item.id else "claim"
                self.harvest.note("skipped", self.name, f"has the same {what} as line {first.line}", line.number)
        self._give_origins(list(items.values()))
        for item in items.values():
            self._resolve(item, items)
            prefix = self.draft.snapshot.config.categories[item.category]
            item.id = item.id or f"{stem_of(prefix, item.claim)}-{claim_hash(item.claim)[:4]}"
        self.harvest.items = list(items.values())

    def _item(self, line: Line) -> Item:
        given = _flattened(line.fields)
        key = next((key for key in _CLAIM_KEYS if isinstance(given.get(key), str) and given[key].strip()), None)
        if key is None or line.fields.get("type") in ("record", "settings", "unreadable"):
            raise StrataError("no-claim", "no `claim`")
        said, body, name = harmless(given.pop(key)), given.pop("body", ""), given.pop("id", "")
        if not isinstance(body, str) or not isinstance(name, str):
            raise StrataError("bad-value", "`id` and `body` must be text")
        claim = tidy(said)
        if len(claim) > MAX_CLAIM:
            self.harvest.note("guessed", self.name, "the claim is cut short; the body has all of it", line.number)
            claim, body = clip(claim), f"{said}\n\n{body}"
        category = self._category(given, line.number)
        source = given.pop("source", None)
        item = Item(key_of(tidy(name)) or _NAMELESS + claim_hash(claim), "", tidy(name), claim, category, "")
        item.line, item.body, item.essence = line.number, harmless(body), tidy(said)
        item.status = self._status(given.pop("status", None), line.number)
        # A line is no entry without these: to drop one could show as live what has ended.
        values = converted({key: given.pop(key, None) for key in (*LINKS, "valid-until", "topics", "reason")})
        item.links = {kind: list(values.get(kind) or ()) for kind in LINKS}
        item.valid_until, item.reason = values.get("valid-until"), values.get("reason")
        item.valid_from = converted({"valid-from": given.pop("valid-from", None)}).get("valid-from")
        item.topics = list(values.get("topics") or ())
        if isinstance(source, Mapping):
            given["original-source"], source = source, None
        item.source = converted({"source": source}).get("source") or self.harvest.folder.prefix + self.name
        item.fields = {f"original-{k}" if k in ("origin", "origin-set", "claim") else k: v for k, v in given.items()}
        return item

    def _category(self, given: dict[str, Any], number: int) -> str:
        config, stated = self.draft.snapshot.config, given.pop("category", None)
        for word in (stated, given.get("type"), given.get("kind")):
            with suppress(StrataError):
                if stated in (None, word):
                    return checked_category(str(word or ""), config)
        if stated:
            given["original-category"] = stated
            self.harvest.note("guessed", self.name, f"'{str(stated)[:40]}' is no category; filed as context", number)
        return "context"

    def _status(self, stated: Any, number: int) -> str:
        word = tidy(str(stated or "assumed")).lower()
        if word in STATUSES:
            return word
        status = status_of(word)[0] or "assumed"
        self.harvest.note("guessed", self.name, f"the status '{word[:40]}' is read as {status}", number)
        return status

    def _give_origins(self, items: list[Item]) -> None:
        """A line is known again by its ID. One without is known by its wording, or by being like one that has gone."""
        by_key = {key_of((entry.origin or "").partition("#")[2]): entry.origin for entry in self.earlier}
        nameless = [entry for entry in self.earlier if f"#{_NAMELESS}" in (entry.origin or "")]
        by_claim = {entry.claim: entry.origin for entry in nameless}
        taken: set[str | None] = set()
        for item in items:
            origin = by_key.get(item.key) if item.id else by_claim.get(item.claim)
            item.origin = origin if origin and origin not in taken else ""
            taken.add(origin)
        view = self.draft.before
        gone = [entry for entry in nameless if self.whole and entry.origin not in taken and not view.onward(entry.key)]
        come = [item for item in items if not item.id and not item.origin]
        # Lines have no headings, so each gets a section of its own, and only a close likeness pairs two.
        before = [Wording(entry.claim, (entry.id,)) for entry in gone]
        for old, new, _ in pair(before, [Wording(item.claim, (item.key,)) for item in come]):
            come[new].origin = gone[old].origin or ""
        taken |= {item.origin for item in items}
        for item in items:
            if not item.origin:
                item.origin = f"{self.name.replace('#', '-')}#{item.id or item.key}"
                item.origin += f"-{item.line}" * (item.origin in taken)

    def _resolve(self, item: Item, items: Mapping[str, Item]) -> None:
        for kind, links in item.links.items():
            item.links[kind] = []
            for each in links:
                names = alternatives(each)
                found = [name for name in names if key_of(name) in items or self.draft.view.entry(name)]
                if all(key_of(name) in items for name in names):
                    item.link(kind, ALTERNATIVE.join(map(key_of, names)))
                    continue
                if len(found) < len(names):
                    self.harvest.note("unresolved", self.name, f"{kind}: there is no entry '{each[:100]}'", item.line)
                # A premise that is missing stays, and puts its entry in doubt.
                if found or kind == "depends-on":
                    self._outward.setdefault(item.origin, []).append((kind, each))

    def link_outward(self) -> None:
        """Only on what this import made: a link that a person has since taken off an entry stays off."""
        draft = self.draft
        for key in draft.touched if self._outward else ():
            made = None if draft.before.entry(key) else draft.view.require(key)
            for kind, each in self._outward.get(made.origin or "", ()) if made else ():
                self._link(draft.view.require(key), kind, each)

    def _link(self, entry: Entry, kind: str, target: str) -> None:
        draft = self.draft
        if kind in ("depends-on", "related"):
            draft.update(entry, None, {kind: tuple(dict.fromkeys((*entry.field(kind), target)))})
            return
        other = draft.view.require(target)
        old, new = (other, entry) if kind == "supersedes" else (entry, other)
        if not draft.before.entry(old.id) or draft.before.phase(draft.before.require(old.id)) != "dead":
            refuse_cycle(draft.view, old, new)
            link(draft, old, new, reason=old.reason or f"Replaced in {self.name}")
        else:
            draft.warnings.append(f"{entry.id} would supersede {old.id}, which is dead already; they are not linked.")


def _flattened(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Keys in Strata's spelling, without the empty ones. Those under `extra` come up, as an export has them there."""
    extra = fields.get("extra")
    given = {plain_key(key): as_text(value) for key, value in fields.items() if value not in (None, "", [], {})}
    if given.get("type") == "entry":
        del given["type"]
    if isinstance(extra, Mapping):
        given = {plain_key(key): as_text(value) for key, value in extra.items()} | given
        given.pop("extra", None)
    for key, meant in _SPELLINGS.items():
        if key in given and meant not in given and (meant == "topics" or _is_day(given[key])):
            given[meant] = given.pop(key)
    return {key: value for key, value in given.items() if key not in _COMPUTED}


def _is_day(value: Any) -> bool:
    try:
        return bool(parse_day(str(value)))
    except StrataError:
        return False
