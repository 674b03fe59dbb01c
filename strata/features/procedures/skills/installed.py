"""The skills on disk that Strata compiled: where they are, and what each says of its source."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from strata.core.format.document import MAX_FILE
from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.decoding import read_text
from strata.features.procedures.lookup import Procedure

KIND = "skill"
FILE = "SKILL.md"
# The first two reach Claude Code, Codex, Cursor and Gemini CLI between them.
FOLDERS = (".claude/skills", ".agents/skills", ".cursor/skills", ".codex/skills", ".gemini/skills", "skills")
_SEAL = re.compile(r"^ +strata-seal: *\W?(\w+).*\n", re.MULTILINE)


class Skill(NamedTuple):
    """`facts` gives the standing that each fact in it had. `edited` says that the text is no longer Strata's."""

    path: Path
    source: str
    store: str
    version: str
    facts: dict[str, str]
    line: int
    edited: bool


def _digest(text: str) -> str:
    return sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def source_version(procedure: Procedure) -> str:
    return _digest(f"{procedure.entry.claim} {procedure.version} {procedure.parsed.prose}")


def sealed(head: str, body: str) -> str:
    """The file, with a hash of the rest of it as the last line of its metadata."""
    seal = _digest(f"---\n{head}\n---\n{body}")
    return f'---\n{head}\n  strata-seal: "{seal}"\n---\n{body}\n'


def read_skill(path: Path) -> Skill | None:
    """None unless the file is a skill that Strata compiled."""
    try:
        text = read_text(path) if os.path.isfile(path) and os.path.getsize(path) <= 4 * MAX_FILE else ""
    except (StrataError, OSError):
        return None
    lines = text.partition("\n---")[0].split("\n")
    found = {m[1]: (n, m[2]) for n, line in enumerate(lines, 1) if (m := re.match(r" +strata-(\w+): *(.*)", line))}
    if "source" not in found:
        return None
    source, store, version, facts = (_value(found.get(k, (0, ""))[1]) for k in ("source", "store", "version", "facts"))
    seal = _SEAL.search(text)
    edited = not seal or seal[1] != _digest(_SEAL.sub("", text, count=1))
    standings = dict(re.findall(r"\s*(.+?)=(live|doubt|upcoming|dead)(?:,|$)", facts))
    return Skill(path, source, store, version, standings, found["source"][0], edited)


def _value(text: str) -> str:
    import yaml

    try:
        return str(next(token.value for token in yaml.scan(text) if isinstance(token, yaml.ScalarToken)))
    except (yaml.YAMLError, StopIteration):
        return text.strip()


def store_place(snapshot: Snapshot) -> str:
    return Path(os.path.relpath(snapshot.root, snapshot.top)).as_posix()


def is_inside(top: Path, path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(top))


def recorded_paths(view: View) -> set[str]:
    """Where skills were compiled to, relative to the repository."""
    values = (record.fields.get("paths") or () for record in view.records(KIND))
    return {str(path) for value in values for path in ([value] if isinstance(value, str) else value)}


def installed(snapshot: Snapshot, view: View) -> Iterator[Skill]:
    """This store's skills in the agents' folders and wherever the journal says, but never outside the repository."""
    top = snapshot.top
    paths = [path for folder in FOLDERS for path in sorted((top / folder).glob(f"*/{FILE}"))]
    paths += [top / path for path in sorted(recorded_paths(view)) if "\0" not in path]
    seen = set()
    for path in paths:
        real = os.path.realpath(path)
        if real not in seen and is_inside(top, path) and (skill := read_skill(path)):
            seen.add(real)
            if skill.store == store_place(snapshot) or not os.path.isfile(top / skill.store / "strata.toml"):
                yield skill
