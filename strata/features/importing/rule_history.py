"""A rule file's Git history, as the rules that it has lost: with a headstone only on evidence, else dropped."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from strata.core.checkout import project_around
from strata.core.model.entry import DEAD_STATUSES
from strata.core.model.errors import StrataError
from strata.core.readers.harvest import CONTEXT, Harvest, Item
from strata.core.readers.instructions import read_instructions
from strata.core.readers.pairing import Wording, likeness, pair
from strata.core.readers.prose import words
from strata.core.text.english.sentences import sentences
from strata.features.importing.evidence import contradicts, is_ended_by
from strata.features.importing.revisions import Revision, SourceHistory

# Many small rewordings can end in another rule.
_STILL_ALIKE = 0.3


@dataclass(eq=False)
class _Life:
    """One rule from the commit that wrote it to the one that ended it, in its latest wording."""

    item: Item
    born: str
    ended: Revision | None = None
    alive: bool = True
    # The rule's next form, and whether that form makes this one false.
    successor: _Life | None = None
    contradicted: bool = False
    # The words of the rules that the file had left when this one went.
    remaining: set[str] = field(default_factory=set, repr=False)
    # The rule lives on as this one: it was moved, restored or folded into a longer rule.
    same_as: _Life | None = field(default=None, repr=False)


def add_history(harvest: Harvest, today: str) -> None:
    """Dates the harvest's rules, and adds those that earlier versions had and the present one lacks."""
    top = project_around(harvest.folder.root)
    if not top:
        names = ", ".join(sorted(harvest.read)[:3]) or harvest.folder.name
        raise StrataError("no-history", f"{names} is not in a Git repository.", "Leave --history out.")
    history = SourceHistory(top)
    present: dict[str, list[Item]] = {origin: [] for origin in sorted(harvest.read)}
    for item in harvest.items:
        present[item.origin].append(item)
    lives: list[_Life] = []
    for origin, items in present.items():
        revisions = history.revisions((harvest.folder.root / origin).relative_to(top).as_posix())
        if not revisions:
            harvest.note("skipped", origin, "no history: the file has never been committed")
            continue
        if history.repository.is_shallow:
            harvest.note("skipped", origin, "this clone is shallow; `git fetch --unshallow` gets the older history")
        lives += _lives(_versions(history, origin, revisions, items, today))
    _bury(harvest, history, lives, today)


def _versions(
    history: SourceHistory, origin: str, revisions: list[Revision], items: list[Item], today: str
) -> Iterator[tuple[Revision | None, str, list[Item]]]:
    day = ""
    for revision, text in zip(revisions, history.texts([each.blob for each in revisions]), strict=True):
        # Rebased commits keep their dates, which then need not be in order.
        day = min(max(day, revision.day), today)
        file = read_instructions(origin, text)
        yield revision._replace(day=day), day, [item for item in file.items if item.key not in file.pointers]
    yield None, today, items


def _lives(versions: Iterator[tuple[Revision | None, str, list[Item]]]) -> list[_Life]:
    every: list[_Life] = []
    living: list[_Life] = []
    for revision, day, items in versions:
        waiting: dict[str, list[_Life]] = {}
        for life in living:
            waiting.setdefault(life.item.essence, []).append(life)
        living, come = [], []
        for item in items:
            if same := waiting.get(item.essence):
                life = next((life for life in same if life.item.claim == item.claim), same[0])
                same.remove(life)
                life.item = item
            else:
                come.append(life := _Life(item, day))
            living.append(life)
        gone = [life for same in waiting.values() for life in same]
        remaining = {word for item in items for word in words(item.claim)} if gone else set()
        for life in gone:
            life.alive, life.ended, life.remaining = False, revision, remaining
        gone = _not_reflowed(gone, come, living)
        for old, new, _ in pair([_wording(life) for life in gone], [_wording(life) for life in come]):
            if gone[old].item.claim == come[new].item.claim:
                gone[old].same_as = come[new]  # Only detail beyond the claim changed.
            else:
                gone[old].successor = come[new]
                message = revision.message if revision else ""
                gone[old].contradicted = contradicts(gone[old].item, come[new].item, message)
        every += come
    return every


def _wording(life: _Life) -> Wording:
    return Wording(life.item.claim, (life.item.fields.get(CONTEXT, ""),))


def _said(item: Item) -> list[str]:
    against = "not " * item.essence.startswith("not ")
    return [against + " ".join(words(sentence)) for sentence in sentences(item.essence.removeprefix("not "))]


def _not_reflowed(gone: list[_Life], come: list[_Life], living: list[_Life]) -> list[_Life]:
    """A rule whose every sentence is still there was split, joined or extended, and did not die."""
    holder = {sentence: life for life in (*living, *come) for sentence in _said(life.item)} if gone else {}
    for life in gone:
        said = _said(life.item)
        if said and all(sentence in holder for sentence in said):
            life.same_as = holder[said[0]]
    return [life for life in gone if not life.same_as]


def _final(life: _Life) -> _Life:
    while life.same_as:
        life = life.same_as
    return life


def _last_wording(life: _Life) -> _Life:
    """The last form of a rule that says nothing against this form, and is still like it."""
    life, seen = _final(life), set()
    first = _wording(life)
    while life.successor and not life.contradicted and life not in seen:
        if likeness(first, _wording(_final(life.successor))) < _STILL_ALIKE:
            break
        seen.add(life)
        life = _final(life.successor)
    return life


def _bury(harvest: Harvest, history: SourceHistory, lives: list[_Life], today: str) -> None:
    latest: dict[str, _Life] = {}
    for life in sorted(lives, key=lambda life: life.alive):
        latest[life.item.essence] = life
    # A file that is not committed yet has no lives, and rules may well have moved there.
    tracked = {id(life.item) for life in lives}
    latest |= {item.essence: _Life(item, today) for item in harvest.items if id(item) not in tracked}
    for life in lives:
        # Deleted and restored, or moved to another imported file: a headstone would bury a rule that holds.
        other = latest[life.item.essence]
        if not (life.alive or life.same_as or life.successor) and _final(other) is not life:
            life.same_as = other
    for life in lives:
        _final(life).born = min(_final(life).born, life.born)
    for life in lives:
        if life.alive:
            life.item.valid_from = life.born
    dead = _not_moved(harvest, history, [life for life in lives if not life.alive and not life.same_as])
    for number, life in enumerate(dead):
        life.item.key = f"{life.item.origin}:past:{number}"
    holding = {life.item.essence: life for life in lives if life.alive and life.item.status not in DEAD_STATUSES}
    reasons: dict[Revision | None, str] = {None: "Changed in the working tree, and not committed yet"}
    for life in dead:
        item = life.item
        if life.ended and life.ended not in reasons:
            reasons[life.ended] = history.reason(life.ended)
        # A rule that its file had already marked as ended keeps the reason given there.
        marked = item.status in DEAD_STATUSES
        item.status, item.reason = "retired", item.reason if marked else reasons[life.ended]
        item.valid_from, item.valid_until = life.born, life.ended.day if life.ended else today
        item.source += f" before {life.ended.commit[:8]}" if life.ended else ""
        item.links["related"] = []
        if item.essence in holding and not marked:
            item.fields["dropped"] = "true"  # It was replaced for a time, and holds again.
        elif life.successor and life.contradicted:
            successor = _last_wording(life.successor)
            successor = holding.get(successor.item.essence, successor)
            if successor.alive or ":past:" in successor.item.key:
                item.link("superseded-by", successor.item.key)
        elif not marked and (life.successor or not is_ended_by(reasons[life.ended], item, life.remaining)):
            item.fields["dropped"] = "true"
    harvest.items = [*(life.item for life in dead), *harvest.items]


def _not_moved(harvest: Harvest, history: SourceHistory, dead: list[_Life]) -> list[_Life]:
    """Leaves out a rule that stands in another file which its last commit wrote, and which is not being imported."""
    written: dict[Revision, dict[str, str]] = {}
    kept = []
    for life in dead:
        texts = {}
        if life.ended and not life.successor:
            if life.ended not in written:
                beside = history.changed_beside(life.ended).items()
                written[life.ended] = {name: _in_words(text) for name, text in beside if name not in harvest.read}
            texts = written[life.ended]
        said = _in_words(life.item.essence.removeprefix("not "))
        if name := next((name for name, text in texts.items() if said in text), None):
            harvest.note("skipped", life.item.origin, f"'{life.item.claim[:60]}' was moved to {name}, and is not dead")
        else:
            kept.append(life)
    return kept


def _in_words(text: str) -> str:
    return f" {' '.join(words(text))} "
