"""Standing: computed at every read from the files, and never stored."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from strata.core.model.doubt import Doubt
from strata.core.model.entry import NEVER_TRUE, Entry, Record, Unreadable, alternatives
from strata.core.model.errors import StrataError, nearest
from strata.core.rules.catalog import Catalog
from strata.core.rules.claim_keys import claim_key
from strata.core.rules.doubts import KINDS
from strata.core.rules.doubts.code import Breakage, CodeState
from strata.core.rules.doubts.kind import MAX_CHAIN, DoubtKind
from strata.core.rules.forks import Forks
from strata.core.rules.history import in_order
from strata.core.rules.receipts import Receipt, failed_receipts
from strata.core.rules.repeats import Repeats
from strata.core.rules.support import Support
from strata.core.rules.timeline import Timeline

if TYPE_CHECKING:
    from strata.core.model.results import Fact


def id_in(name: str) -> str:
    """An ID, from itself or from its file's path, which is what `check` and Git print and a shell completes."""
    return name.replace("\\", "/").rpartition("/")[2][:-3] if name.lower().endswith(".md") else name


class View(Timeline):
    """The timeline, and on top of it doubt."""

    def __init__(
        self,
        catalog: Catalog,
        day: str,
        known_at: str | None = None,
        now: str | None = None,
        code: CodeState | None = None,
        overwritten: Callable[[Entry], Entry | None] | None = None,
    ) -> None:
        """Without `code`, as for any moment but the present, no entry has a broken anchor.

        `overwritten` gives the buried entry that a file was written over, which only Git knows.
        """
        super().__init__(catalog, day, known_at, now)
        self.find_overwritten = overwritten
        self.code = code
        self._forks = Forks(self)
        self._repeats = Repeats(self)
        self._support = Support(self._clauses, self._is_faulty)
        self._premises: dict[str, list[list[str]]] = {}
        self._spellings: dict[str, str] = {}
        self._own: dict[str, list[Doubt]] = {}
        self._doubts: dict[str, tuple[Doubt, ...]] = {}

    def standing(self, entry: Entry) -> str:
        phase = self.phase(entry)
        return phase if phase != "current" else "doubt" if self.doubts(entry) else "live"

    def doubts(self, entry: Entry) -> tuple[Doubt, ...]:
        """Why a current entry is in doubt; empty for any other."""
        key = entry.key
        if key not in self._doubts:
            found = [*self._own_doubts(entry), *self._premise_doubts(entry)] if self.phase(entry) == "current" else []
            self._doubts[key] = tuple(dict.fromkeys(found))
        return self._doubts[key]

    def doubts_ahead(self, entry: Entry) -> list[Doubt]:
        """The fallen premises of an upcoming entry, which will be in doubt from its first day."""
        return self._premise_doubts(entry) if self.phase(entry) == "upcoming" else []

    def full_chain(self, doubt: Doubt) -> list[str]:
        """Every ID from the nearest cause to the root, however many."""
        if doubt.depth <= len(doubt.chain):
            return list(doubt.chain)
        return [self._spelled(key) for key in self._support.path(self.resolve(doubt.chain[0]))]

    def above_root(self, doubt: Doubt) -> str:
        """Of a doubt that is two or more deep, the entry that rests directly on the root cause."""
        return self._spelled(self._support.above_root(self.resolve(doubt.chain[0])))

    def breakages(self, entry: Entry) -> Sequence[Breakage]:
        """What the entry names that the code once had, and no longer has."""
        return self.code(entry) if self.code and self.phase(entry) == "current" else ()

    def kind_of(self, doubt: Doubt) -> DoubtKind:
        return KINDS[doubt.kind]

    def forks(self, entry: Entry) -> Sequence[tuple[str, Sequence[Entry]]]:
        """For each fork that this entry is in, the ID of what forked and the other sides."""
        return self._forks.of(entry) if self.phase(entry) == "current" else []

    def fork_sides(self, entry: Entry) -> list[Entry]:
        """The other sides of the forks that this entry is in."""
        return [side for _, sides in self.forks(entry) for side in sides]

    def repeats(self, entry: Entry) -> list[Entry]:
        """The entries with this one's claim that end, on whatever day, and that nobody has overruled; latest first."""
        return self._repeats.of(entry)

    def with_like_claims(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entries that may say the same as one of these, themselves included."""
        keys = sorted({claim_key(entry.claim) for entry in entries})
        return [found for key in keys for name in self.catalog.backlinks(key, "claim") if (found := self.entry(name))]

    def dead_repeats(self, entry: Entry) -> list[Entry]:
        return [other for other in self.repeats(entry) if self.phase(other) == "dead"]

    def overwritten(self, entry: Entry) -> Entry | None:
        """The buried version of this entry, if its file was written afresh since."""
        buried = self.find_overwritten(entry) if self.find_overwritten else None
        return buried if buried and (buried.status in NEVER_TRUE or (buried.valid_until or "") <= self.day) else None

    def failed_receipts(self, entry: Entry) -> list[Receipt]:
        return failed_receipts(entry, self.receipts(entry)) if entry.probes else []

    def receipts(self, entry: Entry) -> list[Record]:
        """Oldest first. A duplicate brings its probes into a merge, and so their outcomes too."""
        every = {found.path: found for each in self.with_duplicates(entry) for found in self.records("receipt", each)}
        return sorted(every.values(), key=lambda record: (record.recorded_at, record.path))

    def _own_doubts(self, entry: Entry) -> list[Doubt]:
        if entry.key not in self._own:
            self._own[entry.key] = [doubt for kind in KINDS.values() for doubt in kind.detect(self, entry)]
        return self._own[entry.key]

    def _premise_doubts(self, entry: Entry) -> list[Doubt]:
        doubts = []
        for clause in self._clauses(entry.key):
            falls = [(fall, key) for key in clause if (fall := self._support.fall(key))]
            if len(falls) < len(clause):
                continue
            fall, key = min(falls, key=lambda pair: pair[0].depth)
            path = list(islice(self._support.path(key), MAX_CHAIN))
            if entry.key in path:
                continue  # The way round a cycle, back to a cause that another doubt names.
            path[-1] = fall.root
            kind = "damage" if fall.depth == 0 and self._is_damaged(key) else "premise"
            doubts.append(Doubt(kind, tuple(map(self._spelled, path)), fall.depth + 1))
        return doubts

    def _is_damaged(self, key: str) -> bool:
        entry = self.entry(key)
        return (
            entry.reworded and self.phase(entry) != "dead" if entry else isinstance(self.catalog.get(key), Unreadable)
        )

    def _spelled(self, key: str) -> str:
        return self.name(self._spellings.get(key, key))

    def _clauses(self, key: str) -> Sequence[Sequence[str]]:
        if key not in self._premises:
            entry = self.entry(key)
            premises = entry.depends_on if entry and self.phase(entry) != "dead" else ()
            self._premises[key] = [[self._premise_key(name) for name in alternatives(each)] for each in premises]
        return self._premises[key]

    def _premise_key(self, name: str) -> str:
        survivor = self.survivor(name)
        if survivor:
            return survivor.key
        self._spellings[self.resolve(name)] = min(name, self._spellings.get(self.resolve(name), name))
        return self.resolve(name)

    def _is_faulty(self, key: str) -> bool:
        entry = self.entry(key)
        return entry is None or self.phase(entry) == "dead" or entry.reworded or bool(self._own_doubts(entry))

    def require(self, name: str, *, by_prefix: bool = False) -> Entry:
        """The entry with this ID, or an error that suggests the nearest. Only reading commands take a prefix."""
        name = name.strip().removeprefix("[[").removesuffix("]]")
        entry = self.entry(name) or (self.entry(id_in(name)) if by_prefix else None)
        if entry:
            return entry
        found = self.catalog.get(self.resolve(name))
        if isinstance(found, Unreadable):
            raise StrataError(found.code, f"{found.path}:{found.line}: {found.message}", found.hint)
        if found:
            message = f"{found.id} was not recorded yet at {self.known_at}."
            raise StrataError("not-known-yet", message, "Give a later --known-at, or leave it out.")
        entries = self.entries()
        begun = [each for each in entries if name and each.key.startswith(self.resolve(name))]
        if by_prefix and len(begun) == 1:
            return begun[0]
        if by_prefix and begun:
            listed = ", ".join(each.id for each in begun[:8]) + (", …" if begun[8:] else "")
            raise StrataError("ambiguous-id", f"{name!r} begins {len(begun)} IDs: {listed}.", "Give more of the ID.")
        hint = nearest(name, [each.id for each in entries]) + "`strata search` and `strata list` show IDs."
        raise StrataError("unknown-id", f"There is no entry {name[:120]!r}.", hint)

    def reason(self, entry: Entry) -> str | None:
        """Why an entry ended. When only the successor's file has the link, the reason may stand there too."""
        if entry.reason or entry.superseded_by:
            return entry.reason
        hands = (e for e in self.successors(entry.key) if e.status in ("settled", "assumed") and not e.superseded_by)
        return next((each.reason for each in hands if each.reason), None)

    def fact(self, entry: Entry, **details: Any) -> Fact:
        """The entry as the public sees it: links unite both sides, and `valid_until` counts successors."""
        from strata.core.model import results

        return results.Fact(
            id=entry.id,
            claim=entry.claim,
            category=entry.category,
            status=entry.status,
            standing=self.standing(entry),
            source=entry.source,
            valid_from=entry.valid_from,
            valid_until=self.end(entry) or None,
            recorded_at=entry.recorded_at,
            recorded_by=entry.recorded_by,
            topics=entry.topics,
            supersedes=tuple(self.predecessor_ids(entry.key)),
            superseded_by=tuple(self.successor_ids(entry.key)),
            depends_on=tuple(" or ".join(map(self.name, alternatives(each))) for each in entry.depends_on),
            related=tuple(map(self.name, entry.related)),
            merged_into=entry.merged_into,
            core=entry.core,
            reason=self.reason(entry),
            doubts=tuple(results.Doubt(*each) for each in self.doubts(entry)),
            origin=entry.origin,
            path=entry.path,
            context=entry.context or None,
            followed=entry.followed._asdict() if entry.followed else None,
            dropped=entry.dropped,
            body=entry.body,
            history=tuple({k: v for k, v in event._asdict().items() if v} for event in in_order(entry.history)),
            details=details,
        )
