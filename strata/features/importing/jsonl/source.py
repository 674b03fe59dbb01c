"""`import jsonl` as one act: an export's own lines are restored, and any others go through the import engine."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from strata.acts.draft import Draft
from strata.acts.perform import Writer, conclude
from strata.core.model.change import Change
from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.core.readers.folders import name_folder
from strata.core.readers.harvest import NOTICE_KINDS, Folder, Notice
from strata.core.snapshot import Snapshot
from strata.core.storage.config import NAME
from strata.core.storage.outside_files import opened, save_all
from strata.core.text.decoding import read_input
from strata.core.text.display import counted, one_line
from strata.features.exporting.jsonl_lines import is_exported
from strata.features.exporting.jsonl_settings import Settings
from strata.features.importing.jsonl.parsing import Line, parsed, refuse_credentials
from strata.features.importing.jsonl.plain import import_plain
from strata.features.importing.jsonl.restoring import Restoring
from strata.features.importing.report import OUTCOMES

_STANDARD_INPUT = "stdin"
_LISTED = 20


class Source(NamedTuple):
    """`whole` says that the lines are all there is of their set, which cannot be known of a nameless pipe."""

    name: str
    folder: Folder
    whole: bool
    exported: list[Line]
    plain: list[Line]
    faulty: list[Line]


def read_source(path: str | os.PathLike[str], root: Path, set_name: str | None) -> Source:
    lines = list(parsed(read_input(path)))
    file = Path(_STANDARD_INPUT if path == "-" else path).absolute()
    folder = name_folder(file.parent, root, set_name)
    if path == "-":
        folder = Folder(folder.root, folder.name if set_name else _STANDARD_INPUT)
    elif not set_name:
        # Each file is a set, or the lines of its neighbours would count as removed from it.
        folder = replace(folder, name=f"{folder.name}/{file.name}".removeprefix("./"))
    for line in lines:
        try:
            refuse_credentials(line.fields)
        except StrataError as error:
            raise error.at(f"{file.name}:{line.number}") from None
    exported = [line for line in lines if is_exported(line.fields)]
    faulty = [line for line in lines if line.fault]
    # The lost line could be the one that says another is dead.
    if faulty and (exported or len(faulty) == len(lines)):
        hint = "Export it again, or mend or delete that line." if exported else "Write one JSON object on each line."
        message = f"{file.name}:{faulty[0].number}: {faulty[0].fault}."
        raise StrataError("bad-json", message, f"Nothing was imported. {hint}")
    plain = [line for line in lines if not line.fault and not is_exported(line.fields)]
    return Source(file.name, folder, path != "-" or bool(set_name), exported, plain, faulty)


def import_source(writer: Writer, source: Source) -> WriteResult:
    """An act writes no settings, so they are saved just before it, under its lock, and put back if it is refused."""
    saved: list[Settings] = []

    def plan(snapshot: Snapshot) -> list[tuple[Change, WriteResult]]:
        draft, settings = Draft(snapshot, writer.author), Settings(snapshot)
        _import(draft, settings, source)
        is_changed = settings.text != settings.file.text
        if is_changed:
            draft.include(NAME)
        concluded = conclude(draft)
        if is_changed and not writer.dry_run:
            save_all([(settings.file, settings.file.encoded(settings.text))])
            saved.append(settings)
        return [concluded]

    try:
        results, recovery = writer.perform_all(plan)
    except StrataError as error:
        for settings in saved if error.code != "unfinished" else ():
            if (now := opened(settings.file.path)).text == settings.text:
                save_all([(now, settings.file.data)])
        raise
    return replace(results[0], warnings=(*recovery, *results[0].warnings))


def _import(draft: Draft, settings: Settings, source: Source) -> None:
    restoring = Restoring(draft, settings, source.name)
    restoring.carry_out(source.exported)
    counts = restoring.counts
    notices = [*restoring.notices, *(Notice("skipped", source.name, e.fault or "", e.number) for e in source.faulty)]
    if source.plain:
        counts["unchanged"] += import_plain(draft, source.plain, source.folder, source.name, whole=source.whole)
        counts.update(draft.extra.get("counts", {}))
    for kind in NOTICE_KINDS:
        draft.extra.setdefault(kind, [])
    for notice in sorted(notices, key=lambda notice: notice.line or 0):
        told = {key: value for key, value in vars(notice).items() if key != "kind"}
        draft.extra[notice.kind].append({"set": source.folder.name, **told})
    skipped = draft.extra["skipped"]
    if skipped and not (source.exported or counts.total()):
        message = f"No line of {source.name} can be imported. Line {skipped[0]['line']}: {skipped[0]['message']}"
        hint = 'Write one object on each line, such as {"claim": "...", "category": "finding", "source": "..."}.'
        raise StrataError("nothing-to-import", message.rstrip(".") + ".", hint)
    if skipped or not source.whole:
        draft.extra["removed"] = []  # What seems to be gone may be in a line that was not read.
    draft.warnings += _unended(draft, source, {notice["line"] for notice in skipped})
    draft.extra.setdefault("sets", [])
    draft.extra |= {"format": "jsonl", "counts": {outcome: counts[outcome] for outcome in OUTCOMES}}
    draft.extra |= {"records": restoring.others["record"], "categories": settings.added}
    named = list(dict.fromkeys((*draft.shown, *draft.touched)))
    entries = filter(None, map(draft.view.entry, named[:_LISTED]))
    draft.details[:] = [f"{entry.id} ({entry.status}): {one_line(entry.claim, 100)}" for entry in entries]
    draft.details += [f"and {len(named) - _LISTED:,} more"] if named[_LISTED:] else []
    draft.describe("import", f"import jsonl {one_line(source.name, 50)}: {_tally(counts, restoring.others, settings)}")


def _unended(draft: Draft, source: Source, skipped: set[int]) -> Iterator[str]:
    """An entry that this import brought in as live, only because the line that replaces it was left out."""
    for line in (line for line in (*source.exported, *source.plain) if line.number in skipped):
        named = line.fields.get("supersedes")
        for name in named if isinstance(named, list) else [named]:
            old = draft.view.entry(name) if isinstance(name, str) and not draft.before.entry(name) else None
            if old and draft.view.phase(old) != "dead":
                yield f"{old.id} is not dead here, though the skipped line {line.number} supersedes it."


def _tally(counts: Counter[str], others: Counter[str], settings: Settings) -> str:
    done = [f"{counts[outcome]} {outcome}" for outcome in OUTCOMES[:-1] if counts[outcome]]
    words = {"record": "record", "unreadable": "unreadable file", "closed": "closed proposal"}
    done += [counted(others[kind], word) for kind, word in words.items() if others[kind]]
    done += ["settings"] if settings.text != settings.file.text else []
    if not done:
        return f"nothing changed ({counts['unchanged']} up to date)" if counts["unchanged"] else "nothing to import"
    return ", ".join((*done, *[f"{counts['unchanged']} unchanged"] * bool(counts["unchanged"])))
