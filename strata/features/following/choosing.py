"""Turn the paths that were given, or none, into sources to follow or to stop following."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path

from strata.core.checkout import checkout_around, is_checkout, relative_path
from strata.core.followed.sources import KINDS, Source
from strata.core.model.entry import RECORD_FOLDERS
from strata.core.model.errors import StrataError, nearest
from strata.core.readers.discovery import find_sources, is_rule_file, kind_of
from strata.core.storage.config import NAME, Config
from strata.core.storage.git.runner import names_in
from strata.core.storage.repository import Repository
from strata.core.text.display import command


def chosen(root: Path, top: Path, config: Config, paths: Sequence[str], kind: str | None) -> list[Source]:
    """The whole repository, unless it is given a kind, stands for what is found in it."""
    kind = kind.strip().lower() if kind is not None else None
    if kind is not None and kind not in KINDS:
        hint = f"{nearest(kind, KINDS)}The kinds are {', '.join(KINDS)}."
        raise StrataError("unknown-kind", f"{kind[:40]!r} is no kind of source.", hint)
    if not paths:
        return [source for source in found(root, top, config) if kind in (None, source.kind)]
    sources = []
    for path in paths:
        inside = _inside(root, top, config, path, kind)
        is_all = inside == "." and not kind
        sources += found(root, top, config) if is_all else [Source(inside, kind or kind_of(top / inside))]
    return list(dict.fromkeys(sources))


def found(root: Path, top: Path, config: Config) -> list[Source]:
    """A rule file in an agent's rule folder stands for the folder, so that new files there are read too."""
    sources = []
    for each in find_sources(top, _listed_by_git(top)):
        path = relative_path(top, top / each.path)
        if path and os.path.exists(top / path) and not _is_the_stores(root, top / path, config):
            sources.append(Source(_rule_folder(path) if each.kind == "agents" else path, each.kind))
    return list(dict.fromkeys(sources))


def _listed_by_git(top: Path) -> list[str] | None:
    """What is tracked or may be: an ignored file is somebody's own, or a build's."""
    try:
        listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return names_in(Repository(top, top).run(*listing)) if is_checkout(top) else None
    except StrataError:
        return None


def _rule_folder(path: str) -> str:
    while (folder := posixpath.dirname(path)) and is_rule_file(f"{folder}/any.md"):
        path = folder
    return path


def _is_the_stores(root: Path, path: Path, config: Config) -> bool:
    first = path.relative_to(root).parts[:1] if path.is_relative_to(root) else ()
    return bool(first) and first[0].lower().replace("_", "-") in (*config.categories, *RECORD_FOLDERS, ".strata")


def _inside(root: Path, top: Path, config: Config, given: str, kind: str | None) -> str:
    path = os.path.expanduser(given)
    if not given or not os.path.exists(path):
        raise StrataError("no-such-path", f"There is no file or folder {given}.", "Check the path.")
    inside = relative_path(top, path)
    copy = f"`{command('import', kind or kind_of(Path(path).absolute()), given)}` copies it into the store."
    if inside is None or ".git" in inside.split("/"):
        raise StrataError("outside-repository", f"{given} is not among the files of the store's repository.", copy)
    if checkout_around(top / inside) not in (top, None):
        message = f"{given} belongs to another repository inside this one, which a clone may lack."
        raise StrataError("outside-repository", message, copy)
    if _is_the_stores(root, top / inside, config) or (inside != "." and os.path.exists(top / inside / NAME)):
        hint = "A store's entries are read already. `strata mount add` reads another store."
        raise StrataError("follow-store", f"{given} is a Strata store, or part of one.", hint)
    return inside


def to_remove(top: Path, followed: Sequence[Source], paths: Sequence[str]) -> list[Source]:
    """A path may be named as `strata.toml` has it, since it need no longer exist. A folder takes all that is in it."""
    listed = ", ".join(source.path for source in followed[:10]) or "nothing"
    if not paths:
        raise StrataError("no-path", "--remove needs the path to stop following.", f"The store follows {listed}.")
    removed = []
    for given in paths:
        names = [relative_path(top, os.path.expanduser(given)), posixpath.normpath(given.replace("\\", "/"))]
        within = ([each for each in followed if Source(name).covers(each.path)] for name in names if name and given)
        if not (some := next(filter(None, within), None)):
            raise StrataError("not-followed", f"{given} is not followed by that name.", f"The store follows {listed}.")
        removed += [each for each in some if each.path in names] or some
    return list(dict.fromkeys(removed))
