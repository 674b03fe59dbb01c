"""The commit that broke an anchor, and where a file went."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from strata.core.anchors import roles
from strata.core.anchors.history import History, Version
from strata.core.anchors.kinds import KINDS
from strata.core.anchors.model import Held
from strata.core.anchors.trees import OPAQUE, Excerpt, Tree

_MAX_HOPS = 5
_MAX_VERSIONS = 400
_MAX_CANDIDATES = 100
# The share of their lines that two files must have in common for one to be the other, moved.
_SIMILAR = 0.5


class Cause(NamedTuple):
    """`version` is None if the change is `pending`, or older than history. `witness` is the last file that had it."""

    witness: str
    version: Version | None = None
    pending: bool = False


def cause_of(held: Held, history: History, folder: str) -> Cause:
    """A name that went to another file before it vanished is followed there."""
    cause = Cause(held.witnesses[0])
    for _ in range(_MAX_HOPS):
        held = held._replace(witnesses=(cause.witness,))
        found = _leaving(held, history, folder)
        if found.version is None:
            return found if found.pending or cause.version is None else cause
        cause = found
        heir = _heir(held, found.version, history, folder) if held.anchor.kind != "path" else None
        if heir is None:
            break
        cause = cause._replace(witness=heir)
    return cause


def _stands(held: Held, tree: Tree, folder: str) -> str | None:
    kind = KINDS[held.anchor.kind]
    if held.anchor.kind == "value":
        found = kind.establish(held.anchor, tree, folder)
        return found.witnesses[0] if found else None
    outcome = kind.check(held, tree, folder)
    return None if outcome.change or not outcome.witnesses else outcome.witnesses[0]


def _leaving(held: Held, history: History, folder: str) -> Cause:
    """The last commit at which the anchor left its witness."""
    code, witness = history.code, held.witnesses[0]
    is_file = not witness.endswith("/")
    if code.git.read(f"{history.head}:{witness}", 1 << 24) is not None:
        at_head = Excerpt(code, {witness: f"{history.head}:{witness}"})
        if not is_file or _stands(held, at_head, folder):
            return Cause(witness, pending=True)
    versions = history.versions(witness)[:_MAX_VERSIONS]
    if not is_file:
        return Cause(witness, versions[0] if versions else None)
    for newer, version in pairwise(versions):
        if version.content and _stands(held, Excerpt(code, {witness: version.content}), folder):
            return Cause(witness, newer)
    # With all of history at hand, what no commit ever had came and went in the working tree.
    return Cause(witness, pending=not code.git.repository.is_shallow and not versions)


def _heir(held: Held, version: Version, history: History, folder: str) -> str | None:
    if version.parent is None or held.anchor.place:
        return None
    code = history.code
    changed = code.revision(version.commit).files.items() - code.revision(version.parent).files.items()
    found = _stands(held._replace(witnesses=()), Excerpt(code, dict(sorted(changed))), folder)
    return found if found != held.witnesses[0] and not roles.is_test(found or "") else None


def destination(path: str, history: History, now: Tree) -> str | None:
    """Where a file or folder that is gone is now, through any number of moves."""
    code = history.code
    for _ in range(_MAX_HOPS):
        head = code.revision(history.head)
        if head.has(path):
            before, after = head, now
        elif (versions := history.versions(path)) and versions[0].parent:
            before, after = code.revision(versions[0].parent), code.revision(versions[0].commit)
        else:
            return None
        moved = _moved_folder(path, before, after) if path.endswith("/") else _moved_file(path, before, after)
        moved = moved or _split_into(path, before, after)
        if moved is None or now.has(moved):
            return moved
        path = moved
    return None


def _moved_file(path: str, before: Tree, after: Tree) -> str | None:
    """As Git finds a rename, but also to a file that is not tracked yet."""
    added = sorted(after.files.keys() - before.files.keys())
    added.sort(key=lambda each: roles.base_name(each) != roles.base_name(path))
    content = before.files.get(path, OPAQUE)
    if content != OPAQUE and (same := [each for each in added if after.files[each] == content]):
        is_empty = not (source := before.source(path)) or not source.text.strip()
        return None if is_empty and roles.base_name(same[0]) != roles.base_name(path) else same[0]
    old = _lines(path, before)
    best, found = _SIMILAR, None
    stem = roles.base_name(path).partition(".")[0]
    alike = [e for e in added if roles.extension(e) == roles.extension(path) or roles.base_name(e).startswith(stem)]
    for each in alike[:_MAX_CANDIDATES] if old else ():
        new = _lines(each, after)
        if (share := len(old & new) / max(len(old), len(new))) > best:
            best, found = share, each
    return found


def _split_into(path: str, before: Tree, after: Tree) -> str | None:
    """A module that grew into a package of the same name."""
    folder = f"{path.rpartition('.')[0]}/"
    return folder if roles.extension(path) and after.has(folder) and not before.has(folder) else None


def _lines(path: str, tree: Tree) -> set[str]:
    source = tree.source(path)
    return {line.strip() for line in source.text.split("\n") if line.strip()} if source else set()


def _moved_folder(folder: str, before: Tree, after: Tree) -> str | None:
    """The folder that most of its files went to, under their old names."""
    inside = [path.removeprefix(folder) for path in before.below(folder)]
    votes = Counter(
        path.removesuffix(name)
        for name in inside
        for path in after.named(roles.base_name(name))
        if path.endswith(f"/{name}") and path not in before.files
    )
    own = f"/{roles.base_name(folder.rstrip('/'))}/"
    best = min(votes, key=lambda each: (-votes[each], not f"/{each}".endswith(own), each), default=None)
    return best if best and 2 * votes[best] > len(inside) else None
