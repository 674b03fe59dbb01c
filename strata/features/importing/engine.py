"""An import as one act. A new format needs only a reader: build a `Harvest`, and hand it to `import_harvests`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from strata.acts.draft import Draft
from strata.acts.linking import refuse_cycle, unlink
from strata.core.followed import reimport, source_hashes
from strata.core.followed.matching import buried_by_hand, first_of_log, match
from strata.core.followed.naming import Names, essence_of, naming_order
from strata.core.followed.reimport import Update, claim_change, first_marks, is_now_a_label, link_names
from strata.core.followed.source_hashes import ESSENCE, Marks
from strata.core.followed.values import prepare
from strata.core.model.entry import DEAD_STATUSES, LIVE_STATUSES, NEVER_TRUE, Entry, Unreadable, alternatives, key_of
from strata.core.model.errors import StrataError
from strata.core.readers.harvest import LINKS, Harvest, Item, Notice
from strata.core.readers.succession import settle
from strata.core.text.display import command
from strata.features.importing.report import report


def import_harvests(draft: Draft, form: str, harvests: Sequence[Harvest]) -> None:
    """Drafts what it takes to bring the store in line with the harvests. The guard is not asked."""
    if not any(harvest.read or harvest.items for harvest in harvests):
        why = [f" {notice.origin}: {notice.message}" for harvest in harvests for notice in harvest.notices]
        message = f"No file was found that `import {form}` can read.{why[0] if why else ''}"
        raise StrataError("nothing-to-import", message, f"Check the path; `strata import {form} --help` says more.")
    sets: dict[str, list[Entry]] = defaultdict(list)
    for entry in draft.before.entries():
        if entry.origin_set and entry.origin and not entry.mount:
            sets[entry.origin_set].append(entry)
    counts: Counter[str] = Counter()
    notices: list[tuple[str, Notice]] = []
    names: list[str] = []
    # An act may be planned more than once, and planning changes the harvest.
    for harvest in deepcopy(harvests):
        plan = _Plan(draft, harvest, dict(sets))
        if plan.name in names:
            message = f"Two of the projects would both be the set {plan.name}."
            raise StrataError("other-set", message, "Import them one at a time, each with its own --name.")
        counts.update(plan.carry_out())
        notices += [(plan.name, notice) for notice in harvest.notices]
        names.append(plan.name)
        if any(entry.followed for entry in plan.matches.entries.values()):
            message = f"{plan.name if plan.name != '.' else 'What was given'} is followed, so it is not copied."
            draft.warnings.append(f"{message} To copy it, run `strata follow --remove` on it first.")
    report(draft, form, names, counts, notices)


class _Plan:
    def __init__(self, draft: Draft, harvest: Harvest, sets: dict[str, list[Entry]]) -> None:
        self.draft, self.view, self.harvest = draft, draft.before, harvest
        self.today = draft.snapshot.moment.filing_day
        settle(harvest)
        self.said = prepare(harvest, draft.snapshot.config)
        self.matches = match(self.view, harvest, self.said, sets)
        self.name = self.matches.name
        self._moving = [entry for entry in sets.get(self.name, ()) if entry.origin in self.matches.moved]
        self.items = {item.key: item for item in harvest.items}
        self.origins = {item.origin for item in harvest.items}
        # The entry that stands for each item once the act is done, which is where links to the item lead.
        self.ids: dict[str, str] = {}
        self._names = Names(self.name, harvest.many, self.said, draft.snapshot.config)
        self._current: set[str] = set()

    def carry_out(self) -> list[str]:
        """What became of each item."""
        by_key = {item.key: self._fate(item) for item in naming_order(self.harvest.items, self.harvest.many)}
        fates = [(item, by_key[item.key]) for item in self.harvest.items]
        self._current = set(self.ids.values())
        done = [self._apply(item, fate) for item, fate in fates]
        for item, fate in () if self.harvest.many else fates:
            if fate not in ("new", "skipped", "frozen"):
                self._release(item)
        for entry in self._moving:
            self.draft.update(entry, None, {"origin": self._origin(entry)})
        live = (item for item, fate in fates if fate not in ("skipped", "frozen") and item.status in LIVE_STATUSES)
        added = {self.said[item.key]["claim"]: self.ids[item.key] for item in live}
        for entry in self.matches.removed:
            if entry.claim in added:
                message = f"{entry.id} is gone from here, and {added[entry.claim]} now says the same"
                offer = command("merge", entry.id, "--into", added[entry.claim])
            elif is_now_a_label(entry, self.harvest.items):
                message = f"still has these words, which are now read as part of another entry: {entry.claim}"
                offer = command("drop", entry.id, "--reason", "No statement of its own")
            else:
                message = f"no longer says: {entry.claim}"
                offer = command("drop", entry.id, "--reason", f"Removed from {entry.origin}")
            self.harvest.notices.append(Notice("removed", entry.origin or "", message, None, offer, entry.id))
        return done

    def _fate(self, item: Item) -> str:
        entry = self.matches.entries.get(item.key)
        if entry is None:
            wish = self._names.wish(item)
            if isinstance(broken := self.draft.snapshot.catalog.get(key_of(wish)), Unreadable):
                self.harvest.note(
                    "skipped", item.origin, f"{broken.path} may be its entry, and cannot be read", item.line
                )
                return "skipped"
            fate = "new"
        elif buried_by_hand(self.view, entry) or entry.reworded or entry.twin:
            fate = "frozen"
        else:
            fate = claim_change(entry, self.said[item.key], item)
            fate = "rephrased" if fate in ("changed", "moot") and first_of_log(entry, [item]) else fate
            fate = "moot" if fate == "changed" and not self._may_follow_life(item, entry) else fate
        self.ids[item.key] = entry.id if entry and fate != "changed" else self._names.give(item, self.draft.is_taken)
        return fate

    def _apply(self, item: Item, fate: str) -> str:
        if fate == "skipped":
            return fate
        if fate == "new":
            links = {kind: tuple(self._targets(item, kind).values()) for kind in LINKS}
            self._create(item, {**self.said[item.key], **links})
            return "added"
        entry = self.matches.entries[item.key]
        if fate == "frozen":
            self._explain_frozen(item, entry)
            return "unchanged"
        return self._supersede(item, entry) if fate == "changed" else self._follow(item, entry, fate)

    def _targets(self, item: Item, kind: str) -> dict[str, str]:
        return link_names(item, kind, self.items, self.ids, self.harvest.many)

    def _create(self, item: Item, values: dict[str, Any]) -> Entry:
        noted = first_marks(self.said[item.key], item)
        for kind in LINKS:
            noted.add(kind, *self._targets(item, kind))
        fields = {key: value for key, value in values.items() if value and key not in ("claim", "body")}
        fields.setdefault("valid-from", None)  # Nobody knows when it began, and it was not today.
        fields |= {"origin": item.origin, "origin-set": self.name, source_hashes.KEY: str(noted)}
        return self.draft.create(values["claim"], fields, values.get("body", ""), self.ids[item.key])

    def _links(self, update: Update, item: Item, entry: Entry, kind: str) -> tuple[str, ...]:
        """The entry's links, with the source's additions and removals since the last import."""
        targets = self._targets(item, kind)
        links, stay = [], []
        for link in entry.field(kind):
            others = [other for name in alternatives(link) if (other := self.view.entry(name))]
            name, was = " or ".join(map(self._origin, others)), " or ".join(other.origin or "" for other in others)
            ours = others and update.marks.has(kind, was) and all(other.origin_set == self.name for other in others)
            # A link to a file that was not read this time is not the source's to take back.
            if not ours or name in targets or any(self._origin(other) not in self.origins for other in others):
                # What a record replaces is the other's present version, while a premise stays the one relied on.
                links.append(targets.get(name, link) if ours and kind == "supersedes" else link)
                stay += [name] if ours else []
        links += [link for name, link in targets.items() if not update.marks.has(kind, name)]
        # Only --history sees a rule's links, and a plain import must not forget them.
        (update.marks.add if self.harvest.many else update.marks.put)(kind, *stay, *targets)
        return tuple(dict.fromkeys(links))

    def _follow(self, item: Item, entry: Entry, fate: str) -> str:
        said = self.said[item.key]
        update = Update(Marks(entry))
        if fate == "contested":
            update.kept.append("claim")
        elif fate != "moot":
            reimport.mark_wording(update.marks, said, item)
            update.values |= {"claim": said["claim"]} if fate == "rephrased" else {}
        if fate in ("same", "rephrased"):
            # Otherwise the claim stays as it is, and the text below it must still be about that claim.
            reimport.follow_field(update, entry, "body", said.get("body"))
        reimport.follow_details(update, entry, said, self.harvest.many)
        if self._may_follow_life(item, entry):
            reimport.follow_life(update, entry, said, self.today)
        else:
            update.kept.append("status")
        for kind in LINKS:
            if kind != "superseded-by" or "status" not in update.kept:
                update.values[kind] = self._links(update, item, entry, kind)
        if update.kept:
            message = f"has another {', '.join(update.kept)} than {entry.id}, which was changed in the store and stays"
            self._keep(item, entry, message)
        if self.draft.update(entry, "import", update.values) is entry and str(update.marks) == str(Marks(entry)):
            return "unchanged"
        self.draft.update(entry, None, {source_hashes.KEY: str(update.marks)})
        return "updated"

    def _may_follow_life(self, item: Item, entry: Entry) -> bool:
        if item.status in LIVE_STATUSES and Marks(entry).status in DEAD_STATUSES:
            # It comes back only if every successor is here to take its word back.
            later = self.view.onward(entry.key)
            return all(self._origin_of(other.id) in self.origins and not self.harvest.many for other in later)
        for successor in filter(None, map(self.matches.entries.get, item.links["superseded-by"])):
            if buried_by_hand(self.view, successor):
                try:
                    refuse_cycle(self.view, entry, successor)
                except StrataError:
                    return False
        return True

    def _supersede(self, item: Item, old: Entry) -> str:
        said = self.said[item.key]
        update = Update(Marks(old))
        links = {kind: self._links(update, item, old, kind) for kind in LINKS}
        values = dict(said)
        for key in ("category", "topics", "applies-to", "core"):
            if update.marks.has(key, said.get(key)):
                values[key] = old.field(key)
        for kind in ("depends-on", "related"):
            # The new text was written against its premises as they are now.
            now = self._targets(item, kind)
            values[kind] = tuple(dict.fromkeys(now.get(self._origin_of(link), link) for link in links[kind]))
        # A proposal that is itself superseded would begin to end what it only proposed to replace.
        pending = old.status in ("open", "rejected")
        earlier = tuple(name for name in links["supersedes"] if name in old.supersedes and not pending)
        earlier += tuple(
            name for name in old.supersedes if self._origin_of(name) == item.origin and name not in earlier
        )
        values["supersedes"] = (old.id, *(name for name in links["supersedes"] if name not in earlier))
        dated = said.get("valid-from", "")
        begins = dated if dated > (old.valid_from or "") and not update.marks.has("valid-from", dated) else self.today
        values["valid-from"] = begins = max(begins, old.valid_from or "")
        if "valid-until" in values:
            values["valid-until"] = max(values["valid-until"], begins)
        new = self._create(item, values)
        ending: dict[str, Any] = {"status": old.status if old.status in NEVER_TRUE else "superseded"}
        if old.status not in DEAD_STATUSES:
            ending |= {"valid-until": min(begins, old.valid_until or begins), "reason": f"Changed in {item.origin}"}
        for key, value in ending.items():
            update.marks.put(key, value)
        self.draft.update(
            old, "supersede", {**ending, "supersedes": earlier, "superseded-by": (new.id,), "split": None}
        )
        self.draft.update(old, None, {source_hashes.KEY: str(update.marks)})
        self.draft.shown.append(new.id)
        return "superseded"

    def _release(self, item: Item) -> None:
        """An earlier version of a record must not go on ending what the record no longer supersedes."""
        entry = self.matches.entries[item.key]
        meant = {self.items[key].origin for key in item.links["superseded-by"] if key in self.items}
        for earlier in self.view.linking(entry.key, "supersedes"):
            origin = self._origin_of(earlier.id)
            outdated = origin in self.origins and origin != item.origin and earlier.id not in self._current
            if outdated and origin not in meant and Marks(earlier).has("supersedes", item.origin):
                unlink(self.draft, entry, earlier, "import")

    def _origin_of(self, link: str) -> str:
        entry = self.view.entry(link)
        return self._origin(entry) if entry and entry.origin_set == self.name else ""

    def _origin(self, entry: Entry) -> str:
        return self.matches.moved.get(entry.origin or "", entry.origin or "")

    def _explain_frozen(self, item: Item, entry: Entry) -> None:
        said, noted = self.said[item.key], Marks(entry)
        if entry.reworded or entry.twin:
            if not all(noted.has(key, said.get(key)) for key in ("claim", "status", "body")):
                why = "was reworded by hand; run `strata commit`" if entry.reworded else "is the ID of two files"
                self._keep(item, entry, f"has changed, but {entry.id} {why}")
        elif item.status in LIVE_STATUSES and all(end.claim != said["claim"] for end in self.view.chain_ends(entry)):
            is_same = noted.has("claim", said["claim"]) or noted.has(ESSENCE, essence_of(item))
            says = "still says" if is_same or reimport.is_reread(entry, item) else "now says"
            self._keep(item, entry, f"{says} '{said['claim']}', but {entry.id} was buried in the store and stays so")

    def _keep(self, item: Item, entry: Entry, message: str) -> None:
        self.harvest.notices.append(Notice("kept", item.origin, message, item.line, command("why", entry.id), entry.id))
