"""One act on several entries, chosen by ID or by the document that they came from."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence

from strata.acts.draft import Draft
from strata.core.model.entry import Entry, key_of
from strata.core.model.errors import StrataError, nearest
from strata.core.text.display import counted

_MOST_IN_SUBJECT = 3


def chosen(draft: Draft, names: Sequence[str], origins: Sequence[str] = ()) -> list[Entry]:
    """The named entries, then those of each origin that are not dead, each once."""
    if not names and not origins:
        raise StrataError("no-id", "No entry is named.", "Give one or more IDs, or --origin.")
    entries = [*map(draft.require, names), *(entry for origin in origins for entry in _from_origin(draft, origin))]
    return list({entry.key: entry for entry in entries}.values())


def _from_origin(draft: Draft, origin: str) -> list[Entry]:
    view = draft.view
    wanted = key_of(posixpath.normpath(origin.strip().replace("\\", "/")))
    own = [entry for entry in view.entries() if not entry.mount]
    every = {place for entry in own for place in _places(entry)}
    meant = {place for place in every if key_of(place) == wanted or key_of(place).startswith(f"{wanted}/")}
    if not meant:
        hint = nearest(origin, every) + "`strata show ID` gives an entry's `origin` and `origin-set`."
        raise StrataError("unknown-origin", f"No entry comes from {origin[:120]!r}.", hint)
    living = [entry for entry in own if meant.intersection(_places(entry)) and view.phase(entry) != "dead"]
    if not living:
        raise StrataError("already-dead", f"Every entry from {origin[:120]} is already dead.", "Nothing was changed.")
    return living


def _places(entry: Entry) -> list[str]:
    """The names by which an entry's document may be given."""
    if entry.followed:
        return [entry.followed.path]
    if not entry.origin:
        return []
    file = entry.origin.partition("#")[0]
    return [entry.origin, file, *([entry.origin_set, f"{entry.origin_set}/{file}"] if entry.origin_set else ())]


def on_each(
    draft: Draft, entries: Sequence[Entry], act: Callable[[str], object], reason: str | None, suffix: str = ""
) -> None:
    """Calls `act` with each ID, and describes the whole. A refusal of one refuses all."""
    for entry in entries:
        act(entry.id)
    if len(entries) == 1:
        return
    touched = set(draft.touched)
    changed = [entry for entry in entries if entry.key in touched]
    names = ", ".join(entry.id for entry in changed)
    many = counted(len(changed or entries), "entry", "entries")
    subject = f"{draft.act} {names if len(changed) <= _MOST_IN_SUBJECT else many}{suffix}"
    draft.details = [*(f"{entry.id}: {entry.claim}" for entry in changed), *([f"reason: {reason}"] if reason else [])]
    draft.describe(draft.act, subject if changed else f"{many} are already so; nothing changed")
