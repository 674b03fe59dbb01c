"""Other stores, read beside this one under a name: `team:DEC-X`."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from strata.core.model.entry import LINK_KEYS, Entry, Record, Unreadable, alternatives, key_of
from strata.core.model.errors import StrataError
from strata.core.rules.catalog import Catalog
from strata.core.rules.history import with_values
from strata.core.storage.config import NAME, Config, store_at
from strata.core.storage.user import user_config_path, user_settings
from strata.core.text.display import command

if TYPE_CHECKING:
    from strata.core.model.results import Problem


class MountProblem(NamedTuple):
    """Why the mount `name` is not read."""

    name: str
    code: str
    message: str
    hint: str

    def reported(self) -> Problem:
        from strata.core.model.results import Problem

        return Problem(self.code, "error", NAME, 1, self.message, self.hint)


class Mount(NamedTuple):
    """`root` is None, and `problem` says why, if the mount cannot be read. `path` is where it points."""

    name: str
    path: Path | None
    root: Path | None
    problem: MountProblem | None = None
    # Whether the user's configuration names it, and not the store's.
    personal: bool = False


def mount_problem(name: str, code: str, message: str, hint: str) -> MountProblem:
    return MountProblem(name, code, f"The mount `{name}` is not read: {message}", hint)


def is_mount_name(name: str) -> bool:
    return re.fullmatch(r"[a-z0-9][\w-]{0,39}", name) is not None


def allowed_places(settings: Mapping[str, Any]) -> list[str]:
    """`allowed-mounts`, as the user wrote it."""
    allowed = settings.get("allowed-mounts", [])
    return [place for place in (allowed if isinstance(allowed, list) else [allowed]) if isinstance(place, str)]


def resolved(place: str, base: Path) -> Path:
    """A path that was typed on Windows leads to the same folder elsewhere."""
    return Path(os.path.realpath(base / os.path.expanduser(place.replace("\\", "/").replace("\0", ""))))


def mounts_of(root: Path, top: Path, config: Config) -> list[Mount]:
    """The mounts that the store and the user name. The user's own entry for a name wins, and needs no allowing."""
    settings, home = user_settings(), user_config_path().parent
    own = settings.get("mounts", {})
    if not isinstance(own, dict):
        raise StrataError(
            "bad-config", f"{user_config_path()}: mounts must be a table.", 'Write [mounts], then name = "path".'
        )
    shared = config.tables.get("mounts", {}) if config.table("mounts") else {}
    given = {name.lower(): (value, False) for name, value in shared.items()}
    given |= {name.lower(): (value, True) for name, value in own.items()}
    # Never relative to the store: a stranger's store could then stand where the allowance leads to anything.
    allowed = {resolved(place, home) for place in allowed_places(settings)}
    mounts: list[Mount] = []
    for name, (value, personal) in sorted(given.items(), key=lambda item: (item[1][1], item[0])):
        place = value.get("path") if isinstance(value, dict) else value
        if not isinstance(place, str) or "\0" in place or not is_mount_name(name):
            hint = 'Under [mounts], write a one-word name and a folder, such as team = "../team-memory".'
            mount = Mount(name, None, None, mount_problem(name, "bad-mount", "its name or path is not valid.", hint))
        else:
            path = resolved(place, home if personal else root)
            mount = _opened(name, path, top, allowed | {path} if personal else allowed)
        # The user's mounts go with every store, also with that very one, or one that mounts it already.
        is_twice = (
            personal and name not in map(str.lower, shared) and any(mount.root == m.root for m in mounts if m.root)
        )
        if mount.root != root and not is_twice:
            mounts.append(mount._replace(personal=personal))
    return sorted(mounts, key=lambda mount: mount.name)


def _opened(name: str, path: Path, top: Path, allowed: Set[Path]) -> Mount:
    hint = f"If you trust it, run `{command('mount', 'allow', name)}`."
    refused = Mount(
        name, path, None, mount_problem(name, "mount-not-allowed", f"{path} is outside the repository.", hint)
    )
    # A clone and the `store/` in it are two names of one store.
    is_allowed = bool({path, path / "store", *([path.parent] if path.name in ("store", NAME) else ())} & allowed)
    if not is_allowed and not path.is_relative_to(top):
        return refused
    try:
        root = store_at(path)
    except StrataError:
        hint = "Clone it there, or correct the path under [mounts]."
        return Mount(name, path, None, mount_problem(name, "missing-mount", f"there is no store at {path}.", hint))
    return Mount(name, path, root) if is_allowed or root.is_relative_to(top) else refused


class MountedCatalog:
    """This store and its mounts as one. A mount's IDs, links and paths carry its name."""

    def __init__(self, own: Catalog, mounted: Mapping[str, Catalog]) -> None:
        self._own = own
        self._mounted = mounted

    def _owner(self, key: str) -> tuple[str, Catalog | None, str]:
        name, colon, rest = key.partition(":")
        return name, self._mounted.get(name) if colon else None, rest

    def get(self, key: str) -> Entry | Unreadable | None:
        name, catalog, rest = self._owner(key)
        if catalog is None:
            return self._own.get(key)
        found = catalog.get(rest)
        return _entry(name, found) if isinstance(found, Entry) else _unreadable(name, found) if found else None

    def backlinks(self, key: str, link: str) -> Sequence[str]:
        holders = list(self._own.backlinks(key, link))
        owner, _, rest = self._owner(key)
        for name, catalog in self._mounted.items():
            if link in (*LINK_KEYS, "aliases"):
                found = catalog.backlinks(rest if name == owner else key, link) if ":" in key else ()
            else:
                found = catalog.backlinks(key, link)
            holders += [f"{name}:{holder}" for holder in found]
        return holders

    def entries(self) -> Sequence[Entry]:
        mounted = (_entry(name, entry) for name, catalog in self._mounted.items() for entry in catalog.entries())
        return sorted((*self._own.entries(), *mounted), key=lambda entry: entry.key)

    def unreadable(self) -> Sequence[Unreadable]:
        mounted = (_unreadable(name, each) for name, catalog in self._mounted.items() for each in catalog.unreadable())
        return [*self._own.unreadable(), *mounted]

    def records(self, kind: str | None = None, about: str | None = None) -> Sequence[Record]:
        """A mount's journal is consulted only about its own entries: its notes and inbox are not ours."""
        _, catalog, rest = self._owner(about or "")
        return catalog.records(kind, rest) if catalog else self._own.records(kind, about)


def _linked(name: str, values: Mapping[str, Any]) -> dict[str, Any]:
    def named(item: str) -> str:
        return " or ".join(each if ":" in each else f"{name}:{each}" for each in alternatives(item))

    linking = {key: value for key, value in values.items() if value and key in (*LINK_KEYS, "aliases")}
    return {**values, **{key: named(v) if isinstance(v, str) else tuple(map(named, v)) for key, v in linking.items()}}


def _entry(name: str, entry: Entry) -> Entry:
    history = tuple(e._replace(was=_linked(name, e.was), set=_linked(name, e.set)) for e in entry.history)
    entry = with_values(entry, _linked(name, {key: entry.field(key) for key in (*LINK_KEYS, "aliases")}))
    # What a mount follows lies in its own repository, where a path of this one would not lead.
    return entry._replace(
        id=f"{name}:{entry.id}", path=f"{name}:{entry.path}", history=history, mount=name, followed=None
    )


def _unreadable(name: str, file: Unreadable) -> Unreadable:
    supersedes = tuple(f"{name}:{key_of(each)}" for each in file.supersedes)
    return file._replace(id=f"{name}:{file.id}", path=f"{name}:{file.path}", supersedes=supersedes, mount=name)
