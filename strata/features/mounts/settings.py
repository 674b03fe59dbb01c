"""`mount add`, `allow` and `remove`: edits of `strata.toml` and of the user's configuration."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from strata.acts.perform import with_outcome
from strata.core.model.change import Change
from strata.core.model.entry import link_targets
from strata.core.model.errors import FormatError, StrataError, nearest
from strata.core.model.results import WriteResult
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage import config, transaction
from strata.core.storage.git.locks import locked
from strata.core.storage.mounts import Mount, allowed_places, is_mount_name, mounts_of, resolved
from strata.core.storage.outside_files import opened, save_all
from strata.core.storage.repository import Repository
from strata.core.storage.tomltext import with_value
from strata.core.storage.user import user_config_path, user_settings
from strata.core.text.display import command, counted, one_line


class Edit(NamedTuple):
    """A value of None removes the key."""

    personal: bool
    keys: tuple[str, ...]
    value: Any


class Plan(NamedTuple):
    summary: str
    edits: tuple[Edit, ...] = ()
    warnings: tuple[str, ...] = ()


def _top(root: Path) -> Path:
    return repository.top if (repository := Repository.around(root)) else root


def _mounts(root: Path) -> dict[str, Mount]:
    return {mount.name: mount for mount in mounts_of(root, _top(root), config.load(root))}


def _named(root: Path, name: str) -> Mount:
    mounts = _mounts(root)
    if name.lower() not in mounts:
        hint = f"{nearest(name, mounts)}`strata mount list` shows them."
        raise StrataError("unknown-mount", f"There is no mount {name[:60]!r}.", hint)
    return mounts[name.lower()]


def listing(snapshot: Snapshot) -> list[dict[str, Any]]:
    rows = []
    for name, mount in _mounts(snapshot.root).items():
        problem = next((each for each in snapshot.problems if each.name == name), None)
        index = snapshot.indexes.get(name)
        rows.append(
            {
                "name": name,
                "path": str(mount.path) if mount.path else None,
                "named_by": "user" if mount.personal else "store",
                "entries": index.size if index else None,
                "problem": problem.reported().to_dict() if problem else None,
            }
        )
    return rows


def add(root: Path, name: str, place: Path, *, personal: bool) -> Plan:
    """Whoever names a folder has allowed it, for themselves."""
    name, path = name.lower(), resolved(str(place), Path.cwd())
    if not is_mount_name(name):
        raise StrataError("bad-mount", f"{name[:60]!r} cannot name a mount.", "Use one short word, such as team.")
    target = config.store_at(path)
    config.load(target)
    if target == root and not personal:
        raise StrataError("bad-mount", "A store cannot mount itself.", "Give the folder of another store.")
    mounts = _mounts(root)
    if (taken := mounts.get(name)) and taken.personal == personal and taken.root != target and taken.path != path:
        hint = f"Choose another name, or run `{command('mount', 'remove', name)}` first."
        raise StrataError("mount-taken", f"The mount `{name}` leads to {taken.path} already.", hint)
    if twin := next((mount for mount in mounts.values() if mount.root == target and mount.name != name), None):
        raise StrataError("mount-taken", f"{target} is mounted as `{twin.name}` already.", "Use that name.")
    is_there = taken is not None and taken.personal == personal
    # A relative path holds for everyone who clones the two side by side.
    is_relative = not personal and path.drive == root.drive
    written = Path(os.path.relpath(path, root) if is_relative else path).as_posix()
    edits = [] if is_there else [Edit(personal, ("mounts", name), written)]
    if not personal and not target.is_relative_to(_top(root)):
        edits += _allowing(path, revoke=False)
    return Plan(f"mount {name}" if edits else f"{name} is mounted already; nothing changed", tuple(edits))


def allow(root: Path, name: str, *, revoke: bool) -> Plan:
    mount = _named(root, name)
    if mount.path is None:
        assert mount.problem
        raise StrataError(mount.problem.code, mount.problem.message, mount.problem.hint)
    if mount.personal or (mount.root and mount.root.is_relative_to(_top(root))):
        return Plan(f"{mount.name} needs no allowing; nothing changed")
    # For a mount that leads out of the repository through a link, what is allowed is where the link leads today.
    if mount.path.is_relative_to(_top(root)) and not (mount.path / "store").is_symlink():
        return Plan(f"{mount.name} needs no allowing; nothing changed", warnings=_missing(mount.path))
    edits = _allowing(mount.path, revoke=revoke)
    if not edits:
        return Plan(f"{mount.name} is {'not allowed' if revoke else 'allowed already'}; nothing changed")
    summary = f"{'stop allowing' if revoke else 'allow'} {mount.name}: {mount.path}"
    return Plan(summary, tuple(edits), () if revoke else _missing(mount.path))


def _missing(path: Path) -> tuple[str, ...]:
    try:
        config.store_at(path)
    except StrataError:
        return (f"There is no store at {path} yet. Clone it there.",)
    return ()


def _allowing(path: Path, *, revoke: bool) -> list[Edit]:
    places, home = allowed_places(user_settings()), user_config_path().parent
    names = {path, path / "store", *([path.parent] if path.name == "store" else ())}
    others = [place for place in places if resolved(place, home) not in names]
    if (others == places) == revoke:
        return []
    return [Edit(True, ("allowed-mounts",), (others or None) if revoke else [*places, path.as_posix()])]


def remove(root: Path, name: str, resting: int) -> Plan:
    """The allowance stays, since another store may use it."""
    try:
        mount = _named(root, name)
    except StrataError:
        # One of the user's mounts is not listed in the store that it leads to.
        if name.lower() not in map(str.lower, user_settings().get("mounts", {})):
            raise
        mount = Mount(name.lower(), None, None, personal=True)
    warning = f"{counted(resting, 'entry', 'entries')} here rested on it. `strata sweep` shows what is in doubt."
    return Plan(
        f"unmount {mount.name}", (Edit(mount.personal, ("mounts", mount.name), None),), (warning,) * bool(resting)
    )


def resting_on(view: View, name: str) -> int:
    prefix = f"{name.lower()}:"
    living = (entry for entry in view.entries() if not entry.mount and view.phase(entry) != "dead")
    return sum(any(link.lower().startswith(prefix) for link in link_targets(entry.depends_on)) for entry in living)


def carry_out(root: Path, plan: Callable[[], Plan], *, dry_run: bool, commit: bool | None) -> WriteResult:
    """Only `strata.toml` is committed: the user's configuration is no part of any store."""
    with nullcontext() if dry_run else locked(root):
        summary, edits, warnings = plan()
        paths = {edit.personal: user_config_path() if edit.personal else root / config.NAME for edit in edits}
        files = {personal: opened(path) for personal, path in paths.items()}
        texts = {personal: file.text for personal, file in files.items()}
        for personal, keys, value in edits:
            try:
                texts[personal] = with_value(texts[personal], _as_spelled(texts[personal], keys), value)
            except FormatError as error:
                raise error.at(str(paths[personal])) from None
        if not dry_run:
            save_all((file, file.encoded(texts[personal])) for personal, file in files.items())
    result = WriteResult(
        summary=one_line(summary),
        warnings=warnings,
        paths=(config.NAME,) if False in files else (),
        dry_run=dry_run,
        details={"user_config": str(paths[True]) if True in paths else None},
    )
    if dry_run or not result.paths:
        return result
    return with_outcome(result, transaction.record_settings(root, Change("mount", summary), commit))


def _as_spelled(text: str, keys: tuple[str, ...]) -> list[str]:
    """Strata reads `Allowed_Mounts` as `allowed-mounts`, so an edit must not add the second beside the first."""
    try:
        table: Any = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        table = {}
    spelled = []
    for key in keys:
        names = table if isinstance(table, Mapping) else {}
        spelled.append(next((each for each in names if _plain(each) == _plain(key)), key))
        table = names.get(spelled[-1])
    return spelled


def _plain(key: str) -> str:
    return key.lower().replace("_", "-")
