"""The core and its headstones, as a block in the file that an agent without hooks always reads."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from strata.core.model.entry import MAX_CLAIM, Entry
from strata.core.model.errors import FormatError
from strata.core.rules.headstones import has_headstone
from strata.core.rules.view import View
from strata.core.storage.outside_files import TextFile, opened
from strata.core.text.display import counted
from strata.core.text.managed import block_of, with_block
from strata.features.exporting.destination import not_ours
from strata.features.exporting.markup import inline
from strata.features.exporting.standing import Standings

BLOCK = "core"
# Codex reads this much of all its AGENTS.md files together, and drops the rest.
_CODEX_BYTES = 32 * 1024
_SUFFIXES = ("", ".md", ".mdc", ".mdx", ".markdown", ".txt")
_PREFACE = (
    "These facts come from the project's Strata store. Do not edit them here: change the store, then run "
    "`strata export agents` on this file. `strata brief TOPIC` knows more."
)


class Block(NamedTuple):
    text: str
    core: list[str]
    headstones: list[str]


class Update(NamedTuple):
    """`state` is of the block as it was found: `fresh`, `stale` or `missing`."""

    file: TextFile
    data: bytes
    state: str
    warnings: list[str]


def block(view: View) -> Block:
    standings = Standings(view)
    marked = [entry for entry in standings.entries if entry.core and not entry.merged_into]
    # One side of a fork never stands alone.
    core = list(view.walk([entry for entry in marked if view.phase(entry) == "current"], view.fork_sides))
    folded = view.with_duplicates(*core)
    graves = {old.key: old for old in (*marked, *(old for entry in folded for old in view.predecessors(entry)))}
    dead = [old for _, old in sorted(graves.items()) if has_headstone(view, old) and not old.merged_into]
    core.sort(key=lambda entry: (standings.status(entry) != "settled", entry.key))
    listed = {entry.key for entry in core}
    parts = ["## Project memory", _PREFACE]
    sections = {
        "### Current": [entry for entry in core if view.standing(entry) == "live"],
        "### In doubt: check before you rely on these": [entry for entry in core if view.standing(entry) == "doubt"],
        "### Headstones: no longer true, do not act on these": dead,
    }
    for heading, entries in sections.items():
        if entries:
            parts += [heading, "\n".join(line for entry in entries for line in _card(standings, entry, listed))]
    if not core:
        parts.append("The store has no current core entry.")
    if broken := [file for file in view.catalog.unreadable() if not file.mount]:
        parts.append(f"{counted(len(broken), 'file')} of the store cannot be read: see `strata check`.")
    return Block("\n\n".join(parts), [entry.id for entry in core], [entry.id for entry in dead])


def _card(standings: Standings, entry: Entry, listed: set[str]) -> Iterator[str]:
    """The first line has the shape of a briefing's, by which `scan` knows a card that has gone stale."""
    view = standings.view
    is_dead = view.phase(entry) == "dead"
    label = f"{standings.label(entry)} {inline(entry.category, 40)}"
    yield f"- {_name(entry)} [{label}] {'was believed: ' * is_dead}{inline(entry.claim, MAX_CLAIM)}"
    source = f"source: {inline(entry.source or 'none given', 120)}"
    yield f"  - {', '.join(filter(None, (standings.period(entry), source)))}"
    for doubt in standings.doubts(entry)[:3]:
        yield f"  - doubt: {inline(doubt)}"
    if is_dead:
        yield f"  - why it died: {inline(standings.reason(entry), 300)}"
    for new in standings.replacements(entry):
        when = "replaced by" if is_dead else f"current until {view.end(entry)}, then"
        stated = "" if new.key in listed else f" [{standings.label(new)}] {inline(new.claim, MAX_CLAIM)}"
        yield f"  - {when}: {_name(new)}{stated}"


def _name(entry: Entry) -> str:
    """A file may be named `# x` or `1. x`, which would open a heading or a list."""
    name = inline(entry.id, 160)
    return name if name[:1].isalpha() or " " not in name else f"ID {name}"


def update(path: Path, content: str) -> Update:
    """The file with the block up to date, and every byte outside the block as it is."""
    if path.suffix.lower() not in _SUFFIXES:
        raise not_ours(f"{path} is not a Markdown or text file.", "Name an agent's file, such as AGENTS.md.")
    file = opened(path)
    try:
        held = block_of(file.text, BLOCK)
        is_crowded = len(file.text.encode()) > _CODEX_BYTES // 2
        text = with_block(file.text, BLOCK, content, first=is_crowded)
    except FormatError as error:
        raise error.in_file(str(path)) from None
    warnings = []
    if path.name.startswith("AGENTS.") and len(text.encode()) > _CODEX_BYTES:
        warnings.append(f"{path.name} is over 32 KiB, and Codex reads no further. Shorten it, or the core.")
    if path.name == "CLAUDE.md" and file.data is None and path.with_name("AGENTS.md").exists():
        warnings.append("Claude Code reads no AGENTS.md once there is a CLAUDE.md. Add the line `@AGENTS.md` to it.")
    state = "missing" if held is None else "fresh" if text == file.text else "stale"
    return Update(file, file.encoded(text), state, warnings)
