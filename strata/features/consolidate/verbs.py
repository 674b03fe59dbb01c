"""The review queue, and the search for dead claims in other texts."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, overload

from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot, When
from strata.interface.verbs import Base, StrPath

if TYPE_CHECKING:
    from strata.core.model.results import WriteResult
    from strata.features.consolidate.results import Queue, Scan


class ConsolidateVerbs(Base):
    @overload
    def consolidate(self, *, apply: Literal[False] = False, as_of: When = None, known_at: When = None) -> Queue: ...

    @overload
    def consolidate(
        self, *, apply: Literal[True], dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult: ...

    def consolidate(
        self,
        *,
        apply: bool = False,
        as_of: When = None,
        known_at: When = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> Queue | WriteResult:
        """The review queue, the most pressing first: `proposals` and `groups` of `{kind, ids, why, command, ...}`.

        `apply` does what loses nothing, as one act. The result's `details` hold `applied` and the `proposals` left.
        """
        from dataclasses import replace

        from strata.features.consolidate.queue import apply_safe_part

        if not apply:
            return self._read(_queue, as_of, known_at)
        if as_of or known_at:
            message = "The safe part of the queue can be applied only to the present."
            raise StrataError("past-is-read-only", message, "Leave out --as-of and --known-at, or --apply.")
        result = self._write(apply_safe_part, dry_run, commit)
        left = self._read(_queue)
        details = {**result.details, "proposals": [each for each in left["proposals"] if not each["safe"]]}
        return replace(result, details=details, warnings=(*result.warnings, *left["warnings"]))

    def scan(
        self, *files: StrPath | Iterable[StrPath], text: str | None = None, as_of: When = None, known_at: When = None
    ) -> Scan:
        """The lines of files, or of `text`, that restate a dead claim. The file `-` is standard input.

        Returns `{"matches": [{path, line, text, id, headstone, entry}]}`.
        """
        from strata.core.text.decoding import read_input
        from strata.features.consolidate.scan import scan

        paths = [os.fspath(p) for each in files for p in ([each] if isinstance(each, str | os.PathLike) else each)]
        texts = [(path, read_input(path)) for path in dict.fromkeys(paths)] + ([] if text is None else [("-", text)])
        if not texts:
            raise StrataError("nothing-to-scan", "There is nothing to scan.", "Name a file, or give `text`.")
        return {"matches": self._read(lambda _, view: scan(view, texts), as_of, known_at)}


def _queue(snapshot: Snapshot, view: View) -> Queue:
    from strata.core.text.tokens import estimate
    from strata.features.briefing.cards import card
    from strata.features.consolidate.groups import grouped
    from strata.features.consolidate.queue import queue

    proposals = queue(snapshot, view, lambda entry: estimate(card(view, entry, 0).text))
    return {
        "proposals": [each.to_item(view) for each in proposals],
        "groups": [each.to_item(view) for each in grouped(snapshot, view, proposals)],
        "warnings": list(snapshot.notices),
    }
