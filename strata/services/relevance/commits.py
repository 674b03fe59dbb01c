"""The latest commits, as ties between the files that each changed and the records that it cited or changed."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator

from strata.core.model.errors import StrataError
from strata.core.storage.git.runner import OFFLINE
from strata.core.storage.repository import Repository
from strata.services.relevance.names import citations
from strata.services.relevance.ties import LABEL, Ties

DEPTH = 1000
# A commit that changes more files than this is a move or a reformatting, and ties none of them to anything.
_MOST_FILES = 100
# That a record was changed along with a file says less than that the commit cites it.
_CHANGED = 0.3
_HALF_LIFE = 200
_SECONDS = 10


def update_commits(ties: Ties, repository: Repository | None) -> None:
    """Reads only the commits that are new. Where Git cannot answer, history ties nothing."""
    try:
        latest = _latest(repository) if repository else []
        known = {name for (name,) in ties.rows("SELECT id FROM commits")}
        new = [name for name in latest if name not in known]
        found = list(_read(repository, new)) if repository and new else []
    except StrataError:
        return
    for table in ("commits", "changes") if known - set(latest) else ():
        ties.rows(f"DELETE FROM {table} WHERE id NOT IN (SELECT value FROM json_each(?))", json.dumps(latest))
    rows = ((name, json.dumps(names), len(paths)) for name, names, paths in found)
    ties.many("INSERT OR REPLACE INTO commits VALUES (?, 0, ?, ?)", rows)
    changes = ((path, name) for name, names, paths in found if names and len(paths) <= _MOST_FILES for path in paths)
    ties.many("INSERT OR IGNORE INTO changes VALUES (?, ?)", changes)
    ties.many("UPDATE commits SET age = ? WHERE id = ?", enumerate(latest))


def _latest(repository: Repository) -> list[str]:
    arguments = ("rev-list", "--no-merges", f"-n{DEPTH}", "--ignore-missing", "HEAD", "--")
    return repository.run(*arguments, env=OFFLINE, seconds=_SECONDS).decode().split()


def _read(repository: Repository, names: list[str]) -> Iterator[tuple[str, dict[str, float], list[str]]]:
    arguments = ("log", "--no-walk", "--stdin", "--no-renames", "--name-only", "--format=%x00%H%x00%B%x00")
    output = repository.run(*arguments, given="\n".join(names).encode() + b"\n", env=OFFLINE, seconds=_SECONDS)
    parts = output.decode(errors="replace").split("\0")[1:]
    for name, message, listed in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        paths = [path for path in listed.split("\n") if path]
        # Strata's own commits name entries and change no code.
        is_act = "\nStrata-Act: " in message
        changed = [path for path in paths if path.lower().endswith((".md", ".rst", ".adoc")) and len(paths) > 1]
        labels = {f"file:{path}": _CHANGED for path in changed[:_MOST_FILES]}
        yield name, {} if is_act else labels | dict.fromkeys(citations(message[:20_000]), 1.0), paths


def activity(ties: Ties) -> dict[str, float]:
    """By key, from 0 to 1: how much the latest commits cite an entry. Work tends to go on where it has been."""
    commits = [(age, json.loads(names)) for age, names in ties.rows("SELECT age, names FROM commits ORDER BY age")]
    cited = [(age, [label for label, weight in names.items() if weight == 1]) for age, names in commits]
    holders: dict[str, set[str]] = {}
    for tie in ties.named(LABEL, (label for _, labels in cited for label in labels)):
        holders.setdefault(tie.name, set()).add(tie.key)
    total: dict[str, float] = defaultdict(float)
    for age, labels in cited:
        keys = {key for label in labels for key in holders.get(label, ())}
        for key in keys:
            total[key] += 0.5 ** (age / _HALF_LIFE) / len(keys)
    return {key: round(value / (value + 2), 3) for key, value in total.items()}
