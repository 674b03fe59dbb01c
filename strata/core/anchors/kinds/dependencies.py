"""Dependencies: a package holds while a manifest or a lock file lists it."""

from __future__ import annotations

import re

from strata.core.anchors import roles
from strata.core.anchors.kinds.kind import Kind
from strata.core.anchors.manifests import RUNTIMES, listed, normal
from strata.core.anchors.model import GONE, Anchor, Held, Outcome, holds
from strata.core.anchors.recipes import runner_of
from strata.core.anchors.trees import Tree


def manifests(tree: Tree) -> list[str]:
    return [path for path in tree.where(roles.is_manifest) if not roles.is_sample(path)]


def listings(tree: Tree) -> dict[str, list[str]]:
    """For each package, the manifests that list it."""
    found: dict[str, list[str]] = {}
    for path in tree.kept(manifests):
        for name in tree.parsed(path, listed) or ():
            found.setdefault(name, []).append(path)
    return found


def _establish(anchor: Anchor, tree: Tree, folder: str) -> Held | None:
    name = normal(anchor.text)
    found = [] if name in RUNTIMES else tree.kept(listings).get(name, [])
    return Held(anchor, (found[0],)) if found else None


def _lists(name: str, path: str, tree: Tree) -> bool:
    """A package that was split, scoped or forked, as `@scope/name` or `name-core`, is still that package."""
    found = tree.parsed(path, listed)
    return found is None or any(f"-{name}-" in f"-{re.sub('[@/]', '-', each)}-" for each in found)


def _check(held: Held, tree: Tree, folder: str) -> Outcome:
    name = normal(held.anchor.text)
    plain = re.sub("[@/]", "-", name)
    for path in held.witnesses:
        if tree.exists(path) and _lists(plain, path, tree):
            return holds(path)
    for path in tree.kept(manifests):
        if _lists(plain, path, tree):
            return holds(path)
    # A tool can be run without being listed: from a recipe, or in CI.
    spelled = re.compile(rf"{re.escape(name).replace(re.escape('-'), '[-_.]')}(?![\w-])")
    for path in tree.where(_is_other_list):
        source = tree.source(path)
        text = "" if source is None else (source.text if roles.is_lock(path) else source.code).lower()
        if any(not re.match(r"[\w-]", text[found.start() - 1 : found.start()]) for found in spelled.finditer(text)):
            return holds(path)
    return GONE


def _is_other_list(path: str) -> bool:
    runs_tools = runner_of(path) in ("make", "just", "task", "npm") or path.startswith(".github/workflows/")
    return (runs_tools or roles.is_lock(path)) and not roles.is_sample(path) and not roles.is_foreign(path)


KIND = Kind(lambda _: (), _establish, _check, _establish)
