"""What `check` looks for in entries and their links. Each check is a small function that stands alone."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from strata.core.model.entry import LINK_KEYS, LIVE_STATUSES, Entry, Unreadable, alternatives, link_targets
from strata.core.model.errors import nearest
from strata.core.rules.doubts import marked
from strata.core.rules.explain import describe, remedies
from strata.core.rules.history import unheeded_status
from strata.core.rules.lineage import cycles
from strata.core.rules.timeline import takes_effect
from strata.core.rules.view import View
from strata.core.text import secrets
from strata.core.text.display import command, first_hidden

_COMMIT = "Run `strata commit`, which completes it."
# A suggestion compares a name with every ID, which a large store cannot afford for each broken link.
_SUGGEST_UP_TO = 1000


class Finding(NamedTuple):
    """A problem that knows its key (or `claim`, or `body`) but not yet its line."""

    code: str
    severity: str
    path: str
    key: str
    message: str
    hint: str


class Context(NamedTuple):
    view: View
    categories: Collection[str]
    ids: list[str]


def _incomplete(context: Context, entry: Entry) -> Iterator[Finding]:
    if not entry.recorded_at:
        message = f"{entry.id} was written by hand and has no `recorded-at`."
        yield Finding("incomplete", "warning", entry.path, "claim", message, _COMMIT)
    elif not entry.source:
        message = f"{entry.id} has no source."
        yield Finding("no-source", "warning", entry.path, "claim", message, "Add a line `source: where it comes from`.")


def _category(context: Context, entry: Entry) -> Iterator[Finding]:
    folder = entry.path.partition("/")[0]
    if entry.category not in context.categories:
        hint = f"{nearest(entry.category, context.categories)}Correct it, or add it under [categories] in strata.toml."
        yield Finding(
            "unknown-category", "error", entry.path, "category", f"{entry.category!r} is not a category.", hint
        )
    elif folder.lower().replace("_", "-") != entry.category:
        message = f"{entry.id} is a {entry.category}, but lies in {folder}/."
        yield Finding("wrong-folder", "warning", entry.path, "category", message, f"Move it to {entry.category}/.")


def _misspelt_keys(context: Context, entry: Entry) -> Iterator[Finding]:
    """`superseeded-by` is an unknown key like any other, and would leave a dead fact standing."""
    for key in entry.extra:
        if key[:3] in ("sup", "dep", "val", "sta", "sat", "sou") and (meant := _close_key(key)):
            message = f"The key `{key}` means nothing to Strata."
            yield Finding("misspelt-key", "warning", entry.path, key, message, f"Did you mean `{meant}`?")


def _close_key(key: str) -> str | None:
    from difflib import get_close_matches

    known = ("status", "source", "supersedes", "superseded-by", "depends-on", "valid-from", "valid-until")
    other = {"valid-to": "valid-until", "state": "status", "depends": "depends-on"}
    return other.get(key) or next(iter(get_close_matches(key, known, 1, 0.8)), None)


def _identity(context: Context, entry: Entry) -> Iterator[Finding]:
    if entry.twin:
        message = f"{entry.twin} has the same ID as this file; IDs match without regard to case or folder."
        yield Finding("duplicate-id", "error", entry.path, "claim", message, "Rename one of them, or remove the copy.")
    if len(alternatives(entry.id)) > 1 or "," in entry.id:
        message = f"No link can name {entry.id!r}: in a link, a comma or ` or ` stands between two IDs."
        yield Finding("unlinkable-id", "warning", entry.path, "", message, "Rename the file, then run `strata commit`.")
    if entry.reworded:
        hint = "Run `strata commit` to make it a supersession, or `strata commit --amend` if it was a typo."
        message = f"The claim of {entry.id} was reworded: it no longer matches its claim-hash."
        yield Finding("reworded", "error", entry.path, "claim", message, hint)


def _status(context: Context, entry: Entry) -> Iterator[Finding]:
    """Shows on the file's face, so also after a commit with plain Git or a conflict that was settled by hand."""
    if status := unheeded_status(entry):
        message = f"{entry.id} says that it is {entry.status}, but its history ends in {status}."
        hint = f"Run `strata commit` if the change is meant; if not, set the status back to {status}."
        yield Finding("unrecorded-edit", "warning", entry.path, "status", message, hint)


def _period(context: Context, entry: Entry) -> Iterator[Finding]:
    if entry.valid_from and entry.valid_until and entry.valid_until < entry.valid_from:
        message = f"{entry.id} ends on {entry.valid_until}, before it starts on {entry.valid_from}."
        yield Finding("bad-period", "error", entry.path, "valid-until", message, "Correct one of the two dates.")


def _links(context: Context, entry: Entry) -> Iterator[Finding]:
    view = context.view
    for key in LINK_KEYS:
        for name in link_targets(entry.field(key)):
            target = view.catalog.get(view.resolve(name))
            if target is None:
                close = nearest(name, context.ids) if len(context.ids) <= _SUGGEST_UP_TO else ""
                message = f"`{key}` of {entry.id} names {name}, and there is no such entry."
                hint = f"{close}Correct the link; if the file was renamed or deleted, run `strata commit`."
                yield Finding(
                    "missing-link", "warning" if key == "related" else "error", entry.path, key, message, hint
                )
            elif (
                not isinstance(target, Unreadable) and target.key == entry.key and key not in ("related", "depends-on")
            ):
                message = f"`{key}` of {entry.id} names the entry itself."
                yield Finding("supersession-cycle", "error", entry.path, key, message, "Remove that link.")


def _sides(context: Context, entry: Entry) -> Iterator[Finding]:
    view = context.view
    for new in view.successors(entry.key):
        mine, theirs = map(view.resolve, entry.superseded_by), map(view.resolve, new.supersedes)
        if not new.mount and (new.key not in mine or entry.key not in theirs or entry.status in LIVE_STATUSES):
            message = f"{new.id} supersedes {entry.id}, but only one of the two files says so in full."
            yield Finding("one-sided-link", "warning", entry.path, "status", message, _COMMIT)
    if entry.status == "superseded" and not entry.merged_into and not view.successor_ids(entry.key):
        hint = f"Run `{command('supersede', entry.id, '--by', 'NEW')}`, or set its status to retired."
        yield Finding(
            "no-successor", "warning", entry.path, "status", f"{entry.id} is superseded, but by nothing.", hint
        )


def _fork(context: Context, entry: Entry) -> Iterator[Finding]:
    if takes_effect(entry) and (sides := context.view.fork_sides(entry)) and entry.key < min(s.key for s in sides):
        message = f"{entry.id} and {', '.join(side.id for side in sides[:5])} each replace the same entry: a fork."
        yield Finding(
            "fork",
            "warning",
            entry.path,
            "supersedes",
            message,
            f"`{command('why', entry.id)}` shows how to settle it.",
        )


def _dead_claim(context: Context, entry: Entry) -> Iterator[Finding]:
    view = context.view
    if buried := view.overwritten(entry):
        message = f"The file of {entry.id} was written over after it was buried as {buried.status}."
        hint = "Run `strata commit` to put the burial back, then `strata revive` if it is true again."
        yield Finding("dead-claim", "error", entry.path, "claim", message, hint)
    for dead in view.dead_repeats(entry)[:1] if view.phase(entry) != "dead" else ():
        message = f"{entry.id} says the same as {dead.id}, which is dead ({view.fate(dead)})."
        hint = f"`{command('why', entry.id)}` shows how to end it too, or to say that it is true again."
        yield Finding("dead-claim", "warning", entry.path, "claim", message, hint)


def _marked(context: Context, entry: Entry) -> Iterator[Finding]:
    view = context.view
    for doubt in marked.KIND.detect(view, entry) if view.phase(entry) == "current" else ():
        cure, when = remedies(view, entry, doubt)[0]
        message = f"{entry.id} is in doubt: {describe(view, entry, doubt)}."
        yield Finding("marked-as-over", "warning", entry.path, "claim", message, f"Run `{cure}` {when}.")


def _text(context: Context, entry: Entry) -> Iterator[Finding]:
    parts = {"claim": entry.claim, "body": entry.body, "source": entry.source, "reason": entry.reason}
    parts |= {key: " ".join(entry.field(key)) for key in ("evidence", "topics", "aliases")}
    parts |= {key: _flattened(value) for key, value in entry.extra.items()}
    for key, text in (*parts.items(), ("ID", entry.id)):
        if text and not (text.isascii() and text.replace("\n", "").isprintable()) and (hidden := first_hidden(text)):
            message = f"The {key} of {entry.id} holds {hidden[0]}, which a reader cannot see."
            hint = "Take it out: such characters can hide instructions or reverse text. Briefings drop them."
            yield Finding("hidden-character", "warning", entry.path, key, message, hint)
        if text and len(text) > 12 and (found := secrets.find(text)):
            message = f"The {key} of {entry.id} holds what looks like {found[0]}."
            hint = "Take it out before it is committed. If it already is, revoke it: burial is not erasure."
            yield Finding("credential", "error", entry.path, key, message, hint)


def _flattened(value: object) -> str:
    if isinstance(value, dict | list | tuple):
        return " ".join(map(_flattened, value.values() if isinstance(value, dict) else value))
    return str(value)


_CHECKS: tuple[Callable[[Context, Entry], Iterator[Finding]], ...] = (
    *(_incomplete, _category, _misspelt_keys, _identity, _status, _period),
    *(_links, _sides, _fork, _dead_claim, _marked, _text),
)


def _cycles(view: View, entries: list[Entry]) -> Iterator[Finding]:
    for cycle in cycles(view, entries):
        members = [found for key in sorted(cycle) if (found := view.entry(key))]
        if members:
            message = f"These entries supersede one another in a cycle: {', '.join(e.id for e in members[:10])}."
            hint = "Remove the link that points backward, from both of its files."
            if all(each.merged_into for each in members):
                message = f"These entries were merged into one another: {', '.join(e.id for e in members[:10])}."
                hint = f"Bring one back: `{command('revive', members[0].id, '--reason', 'Merged both ways')}`."
            yield Finding("supersession-cycle", "error", members[0].path, "supersedes", message, hint)


def findings(view: View, entries: list[Entry], categories: Collection[str]) -> Iterator[Finding]:
    context = Context(view, categories, [entry.id for entry in entries])
    for entry in entries:
        for check in _CHECKS:
            yield from check(context, entry)
    yield from _cycles(view, entries)
