"""Read one followed source with the reader that `import` uses, into a form that the index can keep."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from strata.core.followed.sources import Source
from strata.core.model.errors import StrataError
from strata.core.readers.harvest import Folder, Harvest, Item, Notice
from strata.core.storage.config import Config
from strata.core.text.display import command

_RESTORE = "Put the file right: until then, nothing that it says is known."


@dataclass
class Reading:
    """What a source says. It holds no path of this machine.

    `folder` leads from the repository to where the items' origins start, and names their set. `values` are the items'
    front matter by item key. `files` were read in full; they, `watched` and the paths of `problems` are relative to
    the repository. A problem is a path, a code, a message and a hint.
    """

    source: Source
    kind: str = ""
    folder: str = "."
    many: bool = False
    items: list[Item] = field(default_factory=list)
    values: dict[str, dict[str, Any]] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    problems: list[tuple[str, str, str, str]] = field(default_factory=list)
    watched: list[str] = field(default_factory=list)

    @property
    def prefix(self) -> str:
        return "" if self.folder == "." else f"{self.folder}/"

    def to_json(self) -> str:
        kept = {name: value for name, value in vars(self).items() if name not in ("source", "watched")}
        return json.dumps(kept, separators=(",", ":"), default=_plain)

    @classmethod
    def from_json(cls, source: Source, text: str) -> Reading:
        reading = cls(source, **json.loads(text))
        fields: Any = vars(reading)
        reading.items = [Item(**item) for item in fields["items"]]
        reading.notices = [Notice(**notice) for notice in fields["notices"]]
        for values in reading.values.values():
            values.update({key: tuple(value) for key, value in values.items() if isinstance(value, list)})
        return reading


def _plain(value: Any) -> Any:
    return vars(value) if isinstance(value, Item | Notice) else str(value)


def read(top: Path, source: Source, config: Config) -> Reading:
    """Never raises: what goes wrong is one of the reading's problems."""
    path = top / source.path
    real = Path(os.path.realpath(path))
    reading = Reading(source, source.kind, watched=[source.path])
    stop = f"`{command('follow', '--remove', source.path)}` stops following it."
    if not real.is_relative_to(top) or ".git" in real.relative_to(top).parts:
        message = "This followed source leads out of the repository's files, so it is not read."
        reading.problems.append((source.path, "source-outside", message, stop))
        return reading
    reading.watched.append(real.relative_to(top).as_posix())
    if not os.path.exists(real):
        hint = f"If it has moved, follow it where it is now. {stop}"
        reading.problems.append((source.path, "missing-source", "This followed source does not exist.", hint))
        return reading
    try:
        _fill(reading, top, path, config)
    except Exception as error:  # Every command reads the sources, so not even a reader's own fault may stop one.
        why = error.message if isinstance(error, StrataError) else f"{type(error).__name__}: {error}"
        reading.items, reading.files = [], []
        reading.problems.append((source.path, "unreadable-source", f"This followed source is not read: {why}", stop))
        reading.watched += [each.relative_to(top).as_posix() for each in real.rglob("*")]
    return reading


def _fill(reading: Reading, top: Path, path: Path, config: Config) -> None:
    from strata.core.followed.values import prepare
    from strata.core.readers.discovery import kind_of
    from strata.core.readers.succession import settle

    reading.kind = reading.kind or kind_of(path)
    harvest = _harvest(reading.kind, path, top)
    root = harvest.folder.root
    reading.folder, reading.many = root.relative_to(top).as_posix(), harvest.many
    settle(harvest)
    reading.values = prepare(harvest, config)
    reading.items, reading.notices = harvest.items, harvest.notices
    reading.files = sorted(reading.prefix + origin for origin in harvest.read)
    for origin, why in sorted(harvest.unreadable.items()):
        message = f"This followed file is not read ({why.rstrip('.')})."
        reading.problems.append((reading.prefix + origin, "unreadable-source", message, _RESTORE))
    both = {each for one in harvest.watched for each in (one, Path(os.path.realpath(one)))}
    reading.watched += [each.relative_to(top).as_posix() for each in both if each.is_relative_to(top)]


def _harvest(kind: str, path: Path, top: Path) -> Harvest:
    if kind == "agents":
        from strata.core.readers.agents import read_agents

        return next(iter(read_agents([path], top)), Harvest(Folder(top, "."), many=True))
    if kind == "adr":
        from strata.core.readers.adr import read_adrs

        return read_adrs(path, top)
    from strata.core.readers.markdown import read_markdown

    return read_markdown(path, top)
