"""Taking the store's knowledge away."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot, When
from strata.core.text.display import counted, one_line
from strata.interface.verbs import Base, StrPath

if TYPE_CHECKING:
    from strata.features.exporting.results import BlockExport, Drawing, Export, LinesExport
    from strata.features.exporting.standing import Standings


def _result(form: str, path: StrPath, entries: int, warnings: list[str], dry_run: bool) -> Export:
    return {
        "format": form,
        "path": os.fspath(path),
        "written": [],
        "removed": [],
        "entries": entries,
        "dry_run": dry_run,
        "warnings": warnings,
    }


class ExportVerbs(Base):
    """An export changes nothing in the store, makes no commit, and replaces only what an export made.

    It returns `format`, `path`, `entries` (how many), the files `written` and `removed`, `warnings` and `dry_run`.
    """

    def export_jsonl(self, path: StrPath, *, dry_run: bool = False) -> LinesExport:
        """Exports every file of the store without loss, a JSON object a line. For `-`, they are returned as `text`."""
        from strata.core.storage.outside_files import save_all
        from strata.features.exporting.destination import place
        from strata.features.exporting.jsonl import earlier_export, lines

        file = None if path == "-" else earlier_export(place(path))
        made = self._read(lines)
        result = cast("LinesExport", _result("jsonl", path, made.counts["entry"], made.warnings, dry_run))
        result["records"], result["unreadable"] = made.counts["record"], made.counts["unreadable"]
        if file is None:
            return {**result, "text": made.text}
        data = made.text.encode()
        if not dry_run:
            save_all([(file, data)])
        return {**result, "written": [file.path.name] if data != file.data else []}

    def export_okf(self, path: StrPath, *, as_of: When = None, known_at: When = None, dry_run: bool = False) -> Export:
        """Exports a bundle in the Open Knowledge Format, in which only what is live and not open is `stable`."""
        from strata.features.exporting.okf import okf

        return self._export_folder("okf", path, okf, as_of, known_at, dry_run)

    def export_wiki(self, path: StrPath, *, as_of: When = None, known_at: When = None, dry_run: bool = False) -> Export:
        """Exports `index.md`, `log.md` and a page for each entry."""
        from strata.features.exporting.wiki import wiki

        dated = bool(as_of or known_at)
        return self._export_folder("wiki", path, lambda each: wiki(each, dated=dated), as_of, known_at, dry_run)

    def _export_folder(
        self,
        form: str,
        path: StrPath,
        render: Callable[[Standings], dict[str, str]],
        as_of: When,
        known_at: When,
        dry_run: bool,
    ) -> Export:
        from strata.features.exporting.destination import place, save_folder
        from strata.features.exporting.standing import Standings

        def rendered(snapshot: Snapshot, view: View) -> tuple[dict[str, str], int, list[str]]:
            standings = Standings(view)
            return render(standings), len(standings.entries), _damage(snapshot)

        folder = place(path)
        pages, entries, warnings = self._read(rendered, as_of, known_at)
        saved = save_folder(folder, form, pages, dry_run=dry_run)
        return {**_result(form, path, entries, warnings, dry_run), "written": saved.written, "removed": saved.removed}

    def export_agents(
        self, path: StrPath, *, check: bool = False, as_of: When = None, known_at: When = None, dry_run: bool = False
    ) -> BlockExport:
        """Keeps the core and its headstones as a block in an agent's file. With `check`, nothing is written.

        The result's `state` says how the block was found: `fresh`, `stale` or `missing`.
        """
        from strata.core.storage.outside_files import save_all
        from strata.features.exporting.agents import block, update
        from strata.features.exporting.destination import place

        target = place(path)
        made, warnings = self._read(lambda snapshot, view: (block(view), _damage(snapshot)), as_of, known_at)
        found = update(target, made.text)
        if not made.core:
            warnings.append("No current entry is core. Mark one with `core: true`, or file it with --core.")
        is_written = found.state != "fresh" and not check
        if is_written and not dry_run:
            save_all([(found.file, found.data)])
        return {
            **_result("agents", path, len(made.core) + len(made.headstones), [*warnings, *found.warnings], dry_run),
            "written": [target.name] * is_written,
            "state": found.state,
            "core": made.core,
            "headstones": made.headstones,
        }

    def graph(
        self, id: str | None = None, *, format: str = "mermaid", as_of: When = None, known_at: When = None
    ) -> Drawing:
        """Draws supersessions and premises, of the store or around one entry. `text` is in `mermaid` or `dot`."""
        from strata.features.exporting.graph import graph
        from strata.features.exporting.notations import MERMAID_CHARACTERS, MERMAID_EDGES, NOTATIONS

        if format not in NOTATIONS:
            raise StrataError("unknown-format", f"There is no format {format[:40]!r}.", "Use mermaid or dot.")
        drawn = self._read(lambda _, view: graph(view, id), as_of, known_at)
        text = NOTATIONS[format](drawn)
        arrows = sum(len(edge.targets) + (len(edge.targets) > 1) for edge in drawn.edges)
        is_too_large = format == "mermaid" and (arrows > MERMAID_EDGES or len(text) > MERMAID_CHARACTERS)
        return {
            "format": format,
            "text": text,
            "nodes": [{"id": node.id, "claim": node.claim, "standing": node.standing} for node in drawn.nodes],
            "edges": [{"kind": edge.kind, "from": edge.source, "to": list(edge.targets)} for edge in drawn.edges],
            "warnings": ["Mermaid draws nothing this large by default. Name an entry, or use --format dot."]
            * is_too_large,
        }


def _damage(snapshot: Snapshot) -> list[str]:
    paths = [one_line(file.path) for file in snapshot.catalog.unreadable() if not file.mount]
    files = counted(len(paths), "file")
    return [f"Left out: {files} that cannot be read ({', '.join(paths)}). See `strata check`."] if paths else []
