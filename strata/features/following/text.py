"""What `strata follow` prints: what is followed, what the code has made out of date, and the next step."""

from __future__ import annotations

import os
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from strata.core.checkout import checkout_around
from strata.core.model.results import WriteResult
from strata.core.text.display import counted, one_line
from strata.features.following.report import SourceNotice, SourceReport
from strata.services.out_of_date import out_of_date_lines

_NOUNS = {"adr": "decision", "agents": "rule", "markdown": "page"}
_IN_A_SENTENCE = 3
_MOST_SOURCES = 12
_MOST_NOTICES = 5
_NOTHING_CHANGED = "No statement names code that has changed."
_SHALLOW = "This clone is shallow, so earlier changes to the code are not seen. `git fetch --unshallow` brings them."
# For each agent that `setup` knows: the file that holds its hooks, and what shows that a project uses it.
_AGENTS = {
    "claude": (".claude/settings.json", ("CLAUDE.md", ".claude")),
    "cursor": (".cursor/hooks.json", (".cursor", ".cursorrules")),
    "gemini": (".gemini/settings.json", ("GEMINI.md", ".gemini")),
    "codex": (".codex/hooks.json", (".codex", "AGENTS.md")),
}


def follow_lines(result: WriteResult, root: Path) -> Iterator[str]:
    details = result.details
    if details["removed"]:
        verb = "Would stop following" if result.dry_run else "No longer following"
        yield f"{verb} {_joined([one_line(path) for path in details['removed']])}."
    yield from _sources(details["sources"], "Would follow" if result.dry_run and result.paths else "Following")
    yield from _written(result, root)
    if details["removed"]:
        return
    yield from _notices(details["notices"])
    if details["code_history"]:
        yield ""
        yield from out_of_date_lines(details["code"]) if details["code"] else [_NOTHING_CHANGED]
        yield from [_SHALLOW] if details["code_history"] == "shallow" else ()
    yield from ["", *details["advice"]] if details["advice"] else ()
    if not result.dry_run:
        yield from ("", f"Next: {next_step(checkout_around(root) or root)}")


def _sources(sources: Sequence[SourceReport], verb: str) -> Iterator[str]:
    if 0 < len(sources) <= _IN_A_SENTENCE:
        told = [f"{one_line(each['path'])} ({_counts([each])})" for each in sources]
        yield f"{verb} {_joined(told)}."
    elif sources:
        kinds = ([each for each in sources if each["kind"] == kind] for kind in _NOUNS)
        yield f"{verb} {len(sources):,} sources ({'; '.join(_counts(some) for some in kinds if some)}):"
        largest = sorted(sources, key=lambda each: (not each["new"], -each["entries"]))[:_MOST_SOURCES]
        shown = [each for each in sources if each in largest]
        width = max(len(one_line(each["path"])) for each in shown)
        yield from (f"  {one_line(each['path']):{width}}  {_counts([each])}" for each in shown)
        if len(sources) > len(shown):
            yield f"  ... and {len(sources) - len(shown):,} more, which strata.toml lists"


def _counts(sources: Sequence[SourceReport]) -> str:
    entries, replaced, ended = (sum(each[key] for each in sources) for key in ("entries", "replaced", "ended"))
    if not (noun := _NOUNS.get(sources[0]["kind"])) or not entries:
        return f"no {noun or 'entrie'}s of its own"
    parts = [counted(entries, noun), f"{replaced:,} replaced" * bool(replaced), f"{ended:,} ended" * bool(ended)]
    return ", ".join(filter(None, parts))


def _written(result: WriteResult, root: Path) -> Iterator[str]:
    settings = one_line(_from_here(root / "strata.toml"))
    if result.dry_run and result.paths:
        yield f"It would {'make' if result.details['made_store'] else 'change'} {settings}, and no other file."
    elif result.paths:
        state = (
            f"commit {result.commit[:7]}"
            if result.commit
            else "staged"
            if "staged" in result.details
            else "not committed"
        )
        yield f"{'Made' if result.details['made_store'] else 'Changed'} {settings} ({state}). Nothing is copied."
    else:
        yield "Nothing new to follow; nothing changed."


def _from_here(path: Path) -> str:
    with suppress(ValueError):
        return Path(os.path.relpath(path)).as_posix()
    return str(path)


def _notices(notices: Sequence[SourceNotice]) -> Iterator[str]:
    for kinds, heading in ((("unread",), "Not read"), (("guessed", "masked"), "Worth a look")):
        found = [notice for notice in notices if notice["kind"] in kinds]
        yield from ("", f"{heading} ({len(found):,}):") if found else ()
        for notice in found[:_MOST_NOTICES]:
            place = notice["path"] + f":{notice['line']}" * bool(notice["line"])
            yield f"  {one_line(place)}: {one_line(notice['message'], 300)}"
        if len(found) > _MOST_NOTICES:
            yield f"  ... and {len(found) - _MOST_NOTICES:,} more, which `strata follow --json` lists"
    counts = Counter(notice["kind"] for notice in notices)
    rest = [
        f"{counted(counts['skipped'], 'file or passage', 'files or passages')} left out" * bool(counts["skipped"]),
        f"{counted(counts['unresolved'], 'link')} not resolved" * bool(counts["unresolved"]),
    ]
    if any(rest):
        yield f"{', '.join(filter(None, rest))}: `strata follow --json` says which, and why."


def next_step(top: Path) -> str:
    """Setting up the agent that the project uses, unless one is set up."""
    for hooks, _ in _AGENTS.values():
        with suppress(OSError):
            if b"strata" in (top / hooks).read_bytes():
                return "strata brief"
    used = [name for name, (_, signs) in _AGENTS.items() if any((top / sign).exists() for sign in signs)]
    installed = [name for name in (*used, *_AGENTS) if shutil.which(name)]
    # Every agent reads AGENTS.md, so that file alone does not say which one is used.
    return f"strata setup {next(iter(installed if used in ([], ['codex']) else used), 'claude')}"


def _joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
