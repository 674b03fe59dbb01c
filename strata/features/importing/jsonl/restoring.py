"""An export's files into a store: the missing ones byte for byte, the others merged."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from strata.acts.draft import Draft
from strata.core.format.document import MAX_FILE
from strata.core.model.entry import DEAD_STATUSES, RECORD_FOLDERS, Entry, Record, Unreadable, key_of, link_targets
from strata.core.model.errors import StrataError
from strata.core.readers.harvest import Notice
from strata.core.text.display import command
from strata.features.exporting.jsonl_lines import File
from strata.features.exporting.jsonl_settings import Settings
from strata.features.importing.jsonl.arrivals import Arrival, arrival
from strata.features.importing.jsonl.merging import is_same_entry, merge
from strata.features.importing.jsonl.parsing import Line

# No line is skipped for these: the whole import is refused.
_FATAL = ("credential", "newer-format")


class Restoring:
    """`counts` are of entries, by what became of them. `others` are the records and unreadable files added."""

    def __init__(self, draft: Draft, settings: Settings, origin: str) -> None:
        self.draft, self.settings, self.origin = draft, settings, origin
        self.counts: Counter[str] = Counter()
        self.others: Counter[str] = Counter()
        self.notices: list[Notice] = []
        self._met: set[str] = set()

    def carry_out(self, lines: Sequence[Line]) -> None:
        draft = self.draft
        draft.before.entries()  # One read of the index, in place of one for each line.
        arrivals = self._without_strangers(self._distinct(list(self._arrivals(lines))))
        incoming = [line.file for line in arrivals if isinstance(line.file, Record)]
        # A verdict takes its proposal out of the inbox, on whichever side it was given.
        judged = {str(each.fields.get("proposal")) for each in (*draft.snapshot.index.records(), *incoming)}
        held = []
        for line in arrivals:
            if line.file.path.startswith("inbox/") and line.file.id in judged:
                self._note("kept", line.number, f"{line.file.path} has had its verdict, and does not wait again")
            elif self._is_first_act(line):
                self.draft.restore(line.file, line.data)
                self.counts["updated"] += 1
            elif (mine := self._counterpart(line.file)) or os.path.lexists(draft.snapshot.root / line.file.path):
                held.append((line, mine))
            else:
                self._add(line)
        # After the new files, to which a merged entry's links may lead.
        for line, mine in held:
            self._meet(line, mine)
        answered = {str(each.fields.get("proposal")) for each in incoming if each.path.startswith("journal/")}
        for record in draft.snapshot.index.records():
            if record.path.startswith("inbox/") and record.id in answered:
                draft.remove(record)
                self.others["closed"] += 1

    def _arrivals(self, lines: Sequence[Line]) -> Iterator[Arrival]:
        for line in sorted(lines, key=lambda line: line.fields["type"] != "settings"):
            try:
                if line.fields["type"] == "settings":
                    for message in self.settings.take(line.fields):
                        self._note("skipped", line.number, message)
                else:
                    yield arrival(self.draft, self.settings, line)
            except StrataError as error:
                if error.code in _FATAL:
                    raise error.at(f"{self.origin}:{line.number}") from None
                self._note("skipped", line.number, str(error))

    def _distinct(self, arrivals: list[Arrival]) -> list[Arrival]:
        """Exports may have been put end to end. Of two lines for one file, the one that knows more counts."""
        best: dict[str, Arrival] = {}
        for line in sorted(arrivals, key=lambda line: (-len(getattr(line.exported, "history", ())), -line.number)):
            first = best.setdefault(line.file.path, line)
            if first.data != line.data:
                self._note("skipped", line.number, f"line {first.number} is another version of {line.file.path}")
        folders = {path[:end] for path in best for end, each in enumerate(path) if each == "/"}
        for path in sorted(folders & best.keys()):
            self._note("skipped", best.pop(path).number, f"{path} is a folder in another line")
        return sorted(best.values(), key=lambda line: line.number)

    def _counterpart(self, file: File) -> Entry | Unreadable | None:
        if file.path.partition("/")[0] in RECORD_FOLDERS:
            return None
        found = self.draft.snapshot.catalog.get(key_of(file.id))
        return None if found is None or found.mount else found

    def _is_first_act(self, line: Arrival) -> bool:
        """Whether it brings acts on an entry that is followed here and has no file yet. It then becomes that file."""
        mine, snapshot = self._counterpart(line.file), self.draft.snapshot
        if not (isinstance(mine, Entry) and isinstance(line.file, Entry)) or snapshot.has_file(mine):
            return False
        return bool(line.file.history) and not os.path.lexists(snapshot.root / line.file.path)

    def _without_strangers(self, arrivals: list[Arrival]) -> list[Arrival]:
        """Where an ID means another fact here, a line that names it would end, or rest on, the wrong entry."""
        tied: dict[str, list[str]] = defaultdict(list)
        causes: dict[str, str] = {}
        for line in arrivals:
            file, key, mine = line.file, key_of(line.file.id), self._counterpart(line.file)
            if _is_stranger(mine, line.exported) and _is_stranger(mine, file) and not self._is_held(line):
                causes[key] = file.id
            for name in _ties(file):
                tied[key_of(name)].append(key)
            # Without its successor, what an entry replaced could come in as live.
            tied[key] += map(key_of, file.supersedes) if isinstance(file, Entry) else ()
        queue = list(causes)
        for key in queue:
            for other in tied[key]:
                if other not in causes:
                    causes[other] = causes[key]
                    queue.append(other)
        for line in arrivals:
            if cause := causes.get(key_of(line.file.id)):
                what = cause if cause == line.file.id else f"{line.file.id} is tied to {cause}, which"
                self._note("skipped", line.number, f"{what} is the ID of another fact here; rename one of the two")
        return [line for line in arrivals if key_of(line.file.id) not in causes]

    def _is_held(self, line: Arrival) -> bool:
        try:
            # Of an oversized file, Strata reads only enough to tell that it is.
            return self.draft.snapshot.read(line.file.path) == line.data[: MAX_FILE + 1]
        except StrataError:
            return False

    def _add(self, line: Arrival) -> None:
        self.draft.restore(line.file, line.data)
        if isinstance(line.file, Entry):
            self.counts["added"] += 1
            return
        self.others[type(line.file).__name__.lower()] += 1
        if isinstance(line.file, Unreadable):
            message = f"{line.file.path} is copied as it is, and cannot be read: {line.file.message}"
            self._note("guessed", line.number, message, command("check"))

    def _meet(self, line: Arrival, mine: Entry | Unreadable | None) -> None:
        file, outcome = line.file, "unchanged"
        if self._is_held(line):
            pass
        elif not (isinstance(mine, Entry) and isinstance(line.exported, Entry)):
            self._note("kept", line.number, f"{(mine or file).path} is otherwise in the store, and stays so")
        elif mine.reworded or mine.twin or mine.key in self._met:
            why = "was reworded by hand; run `strata commit`" if mine.reworded else "is the ID of two files"
            self._note("kept", line.number, f"{mine.id} {why}", command("check"), mine.id)
        else:
            self._met.add(mine.key)
            outcome, kept = merge(self.draft, mine, line, self.origin)
            if kept:
                self._explain(line, mine, kept)
        self.counts[outcome] += isinstance(file, Entry)

    def _explain(self, line: Arrival, mine: Entry, kept: list[str]) -> None:
        message, offer = f"has another {', '.join(kept)} than {mine.id}, which stays", command("why", mine.id)
        theirs = line.file
        if isinstance(theirs, Entry) and theirs.status in DEAD_STATUSES and mine.status not in DEAD_STATUSES:
            message += f"; the export has it {theirs.status}"
            if theirs.status != "superseded":
                offer = command("bury", mine.id, "--as", theirs.status, "--reason", theirs.reason or self.origin)
        self._note("kept", line.number, message, offer, mine.id)

    def _note(self, kind: str, number: int, message: str, offer: str | None = None, name: str | None = None) -> None:
        self.notices.append(Notice(kind, self.origin, message, number, offer, name))


def _is_stranger(mine: File | None, theirs: File) -> bool:
    return isinstance(mine, Entry) and isinstance(theirs, Entry) and not is_same_entry(mine, theirs)


def _ties(file: File) -> list[str]:
    if not isinstance(file, Entry):
        return list(file.about if isinstance(file, Record) else file.supersedes)
    disputed = file.related if file.category == "contradiction" else ()
    links = (*file.supersedes, *file.superseded_by, *file.depends_on, *disputed)
    return [*link_targets(links), *link_targets(file.merged_into)]
