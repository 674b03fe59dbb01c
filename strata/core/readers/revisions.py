"""The past versions of a source file, from the Git repository that holds it."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from strata.core.model.errors import StrataError
from strata.core.readers.folders import harmless
from strata.core.readers.prose import clip
from strata.core.text.decoding import decode, plain_lines

_TRAILER = re.compile(r"^(?:[A-Z][a-z]+(?:-[A-Za-z]+)+|Fixes|Closes|Refs): .*$|^.*Generated with \[?Claude.*$", re.M)
# A stranger's repository must not get to name programs, nor a person's settings to change the output.
_SETTINGS = ("-c", "core.quotePath=false", "-c", "log.showSignature=false", "-c", "core.fsmonitor=false")


class Revision(NamedTuple):
    """One commit of the main line that changed the file. `path` is the file's name at the time."""

    commit: str
    day: str
    path: str
    message: str
    merge: bool


class Repository:
    def __init__(self, top: Path) -> None:
        try:
            import git
        except ImportError:
            raise StrataError("no-git", "--history needs Git.", "Install Git, or leave --history out.") from None
        self._git = git.Git(top)
        self._failure = git.GitError

    def _run(self, *arguments: str) -> bytes | None:
        command = ["git", "--literal-pathspecs", *_SETTINGS, *arguments]
        try:
            output = self._git.execute(command, stdout_as_string=False, strip_newline_in_stdout=False)
        except self._failure:
            return None
        return bytes(output)

    def _text(self, *arguments: str) -> str:
        return (self._run(*arguments) or b"").decode("utf-8", "replace")

    @cached_property
    def is_shallow(self) -> bool:
        return self._text("rev-parse", "--is-shallow-repository").strip() == "true"

    def revisions(self, path: str) -> list[Revision]:
        """Oldest first, along first parents: what a branch tried and dropped was never the team's rule."""
        form = "--format=%x01%H%x02%P%x02%ad%x02%B%x02"
        log = self._text(
            "log", "--follow", "--first-parent", "-m", "--name-only", "-z", "--date=short", form, "--", path
        )
        found = []
        for record in log.split("\x01")[1:]:
            if record.count("\x02") < 4:
                continue
            commit, parents, day, *message, names = record.split("\x02")
            name = names.strip("\0\n").split("\0")[0] or path
            found.append(Revision(commit, day, name, "".join(message), " " in parents))
        return found[::-1]

    def first_days(self, folder: str) -> dict[str, str]:
        """The day on which each file under a folder was added, by its present name."""
        log = self._text("log", "--reverse", "-M", "--name-status", "--date=short", "--format=%x01%ad", "--", folder)
        days: dict[str, str] = {}
        for record in log.split("\x01")[1:]:
            day, *changes = filter(None, record.split("\n"))
            for names in (change.split("\t")[1:] for change in changes if "\t" in change):
                days.setdefault(names[-1], days.get(names[0], day))
        return days

    def content(self, revision: Revision) -> str | None:
        """None where the commit deleted the file, or left something that is not text."""
        data = self._run("cat-file", "blob", f"{revision.commit}:{revision.path}")
        try:
            return None if data is None else harmless(plain_lines(decode(data).text))
        except StrataError:
            return None

    def reason(self, revision: Revision) -> str:
        """The commit's message. For a merge, the messages of the merged commits that touched the file."""
        messages = [revision.message]
        if revision.merge:
            span = f"{revision.commit}^1..{revision.commit}"
            merged = self._text("log", "--no-merges", "-3", "--format=%B%x01", span, "--", revision.path)
            messages = [message for message in merged.split("\x01")[::-1] if message.strip()] or messages
        parts = [
            " ".join(part.split()) for m in messages for part in _TRAILER.sub("", harmless(m)).strip().split("\n\n")[:2]
        ]
        said = [part for part in parts if part]
        text = " ".join(part if part[-1] in ".!?:" or part is said[-1] else f"{part}." for part in said)
        return clip(text) or f"Changed in commit {revision.commit[:8]}, which has no message"

    def added_elsewhere(self, revision: Revision) -> dict[str, str]:
        """The lines that the commit added to other Markdown files, by file."""
        patch = self._text(
            "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix", "--no-renames", "-U0",
            f"{revision.commit}^1", revision.commit,
        )  # fmt: skip
        added = {}
        for part in patch.split("\n+++ ")[1:]:
            name, _, rest = part.partition("\n")
            if (name := name.strip()) != revision.path and name.lower().endswith((".md", ".mdc", "rules")):
                added[name] = "\n".join(line[1:] for line in rest.split("\n") if line.startswith("+"))
        return added
