"""Paths: a file, a folder or a glob holds while it exists."""

from __future__ import annotations

import posixpath
import re

from strata.core.anchors import roles
from strata.core.anchors.kinds.kind import Kind
from strata.core.anchors.model import GONE, Anchor, Held, Outcome, holds
from strata.core.anchors.trees import OPAQUE, Tree

# A name that more files than this have means a kind of file, such as `__init__.py`, and no one of them.
_MAX_NAMESAKES = 3


def _spelled_out(text: str, folder: str) -> list[str]:
    """The paths that the text gives in full: from the statement's own folder, and from the top."""
    paths = (posixpath.normpath(posixpath.join(start, text.lstrip("/"))) for start in (folder, ""))
    return [path for path in dict.fromkeys(paths) if path != "." and not path.startswith("../")]


def _exact(text: str, tree: Tree, folder: str) -> list[str]:
    found = []
    for path in _spelled_out(text, folder):
        if path in tree.files:
            found.append(path)
        elif tree.has(f"{path}/"):
            found.append(f"{path}/")
    return found


def _by_ending(text: str, tree: Tree) -> list[str]:
    ending = "/" + re.sub(r"^(?:\.{0,2}/)+", "", text).rstrip("/")
    name = roles.base_name(ending)
    named = [*tree.named(f"{name}/"), *(() if text.endswith("/") else tree.named(name))]
    return sorted(path for path in named if f"/{path}".rstrip("/").endswith(ending))


def _by_glob(text: str, tree: Tree) -> list[str]:
    pattern = re.escape(re.sub(r"^(?:\.{0,2}/)+", "", text).rstrip("/"))
    pattern = re.sub(r"(?:\\\*){2,}/?", ".*", pattern, count=2).replace(r"\*", "[^/]*")
    if pattern.count("*") > 4:
        return []
    fixed = max(text.strip("./").split("*"), key=len)
    matches = re.compile(f"(?:^|/){pattern}(?:/|$)").search
    return sorted(path for path in tree.files if fixed in path and matches(path))[:1]


def resolve(text: str, tree: Tree, folder: str) -> list[str]:
    """What a path as people write it may mean. A folder ends in a slash."""
    return _by_glob(text, tree) if "*" in text else _exact(text, tree, folder) or _by_ending(text, tree)


def _establish(anchor: Anchor, tree: Tree, folder: str) -> Held | None:
    exact = _spelled_out(anchor.text, folder)
    # The top of a drawn tree is the checkout or one of its folders. Under any other, it shows some other project.
    is_drawn = bool(anchor.place.strip("./"))
    found = resolve(f"{anchor.place}/{anchor.text}", tree, folder) if is_drawn else []
    found = found or (_exact if is_drawn else resolve)(anchor.text, tree, folder)
    found = [path for path in found if path.rstrip("/") in exact or not _is_imitation(path, anchor.text, folder)]
    if "*" in anchor.text and "/" not in anchor.text.partition("*")[0]:
        return None  # `*.test.ts` is a naming rule, which needs no file to be true.
    return Held(anchor._replace(place=""), tuple(found)) if 0 < len(found) <= _MAX_NAMESAKES else None


def _is_imitation(path: str, text: str, folder: str) -> bool:
    """Whether the file is a fixture or a vendored one that happens to have this name."""
    unsaid = path.removeprefix(f"{folder}/").rstrip("/")[: -len(text.strip("./")) or None]
    return roles.is_sample(unsaid) or roles.is_foreign(unsaid)


def _check(held: Held, tree: Tree, folder: str) -> Outcome:
    text = held.anchor.text
    for witness in held.witnesses:
        if not witness.endswith("/") and tree.exists(witness):
            return holds(witness)
    was_exact = "/" in text.rstrip("/") and any(
        each.rstrip("/") in _spelled_out(text, folder) for each in held.witnesses
    )
    found = _exact(text, tree, folder) if was_exact else resolve(text, tree, folder)
    if found:
        return holds(next(tree.below(found[0])) if found[0].endswith("/") else found[0])
    if any(_is_out_of_sight(witness, tree) for witness in held.witnesses):
        return holds(".gitignore")
    return GONE


def _is_out_of_sight(path: str, tree: Tree) -> bool:
    """Ignored now, as build output is, or behind a link or in a submodule."""
    parts = path.rstrip("/").split("/")
    above = ("/".join(parts[:count]) for count in range(1, len(parts) + 1))
    return any(tree.files.get(each) == OPAQUE for each in above) or tree.ignores(path)


def _present(anchor: Anchor, tree: Tree, folder: str) -> Held | None:
    """A path that is only the end of a longer one may have been whole before a move, which history must tell."""
    is_partial = "/" in anchor.text.rstrip("/") and "*" not in anchor.text
    found = _exact(anchor.text, tree, folder) if is_partial else resolve(anchor.text, tree, folder)
    return Held(anchor._replace(place=""), (found[0],)) if found else None


KIND = Kind(lambda _: (), _establish, _check, _present)
