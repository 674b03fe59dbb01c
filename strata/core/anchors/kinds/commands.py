"""Commands: a target, recipe or script, or a subcommand or flag of the project's own program."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from strata.core.anchors import roles
from strata.core.anchors.definitions import defines, options, quoted, subcommands
from strata.core.anchors.kinds import dependencies, names
from strata.core.anchors.kinds.kind import Kind
from strata.core.anchors.model import GONE, Anchor, Held, Outcome, holds
from strata.core.anchors.recipes import programs, recipes, runner_named, runner_of
from strata.core.anchors.scanning import tokens_of
from strata.core.anchors.source import Source
from strata.core.anchors.trees import Tree

_CARGO_FOLDERS = {"--bin": "src/bin", "--example": "examples", "--test": "tests", "--bench": "benches"}
_MAX_FILES = 300


def parts(text: str) -> tuple[str | None, str]:
    """The runner, or None for the project's own program; and the name of what it is to run."""
    words = text.split()
    runner = runner_named(words[0])
    return runner, " ".join(words[-2:]) if runner == "cargo" and len(words) > 2 else words[-1]


def _runner_files(tree: Tree) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in tree.where(runner_of):
        if not roles.is_foreign(path):
            found.setdefault(runner_of(path) or "", []).append(path)
    return found


def _own_programs(tree: Tree) -> set[str]:
    files = tree.kept(_runner_files)
    manifests = [path for runner in ("npm", "poe", "cargo") for path in files.get(runner, ())]
    own = {name for path in manifests if not roles.is_sample(path) for name in tree.parsed(path, programs) or ()}
    own |= {roles.base_name(roles.folder_of(path)) for path in tree.named("main.go")}
    if "main.go" in tree.files and (module := tree.source("go.mod")):
        own |= set(re.findall(r"(?m)^module \S*?([\w-]+)(?:/v\d+)?$", module.text))
    return own


def _is_own(program: str, tree: Tree) -> bool:
    return program in tree.kept(_own_programs) or any(each in tree.files for each in (program, f"bin/{program}"))


def _spellings(word: str) -> list[str]:
    return list(dict.fromkeys([word, word.replace("-", "_"), word.title().replace("-", "")]))


def _tokens(anchor: Anchor) -> Iterable[str]:
    runner, target = parts(anchor.text)
    return () if runner else tokens_of(" ".join(_spellings(target.lstrip("-"))))


def _files_with(word: str, tree: Tree) -> list[str]:
    found = (path for spelling in _spellings(word.lstrip("-")) for path in tree.containing(tokens_of(spelling)))
    return [path for path in dict.fromkeys(found) if not roles.is_test(path)]


def _establish(anchor: Anchor, tree: Tree, folder: str) -> Held | None:
    runner, target = parts(anchor.text)
    if runner:
        files = [path for path in tree.kept(_runner_files).get(runner, ()) if not roles.is_sample(path)]
        files.sort(key=lambda path: not folder or roles.folder_of(path) != folder)
        found = next((path for path in files if target in (tree.parsed(path, recipes) or ())), None)
        found = found or _cargo_target(target, tree)
        return Held(anchor, (found,)) if found else None
    if not _is_own(anchor.text.split()[0], tree):
        return None
    declared = options if target.startswith("--") else subcommands
    for path in _files_with(target, tree)[:_MAX_FILES]:
        source = tree.source(path)
        if source and not roles.is_sample(path) and next(declared(source, target), None) is not None:
            return Held(anchor, (path,))
    return None


def _cargo_target(target: str, tree: Tree) -> str | None:
    """The file of a target that Cargo finds by itself."""
    option, _, name = target.partition(" ")
    if option not in _CARGO_FOLDERS:
        return None
    for manifest in tree.kept(_runner_files).get("cargo", ()):
        crate = manifest.removesuffix("Cargo.toml")
        files = [f"{crate}{_CARGO_FOLDERS[option]}/{name}{ending}" for ending in (".rs", "/main.rs")]
        if option == "--bin" and f"-p {name}" in (tree.parsed(manifest, recipes) or ()):
            files.append(f"{crate}src/main.rs")
        if found := next((path for path in files if path in tree.files), None):
            return found
    return None


def _has(target: str, path: str, tree: Tree) -> bool:
    """A file that cannot be parsed may have anything, and so may one that makes targets from a pattern."""
    if not runner_of(path) or not tree.exists(path):
        return False
    found = tree.parsed(path, recipes)
    if found is None or target in found:
        return True
    patterns = (re.sub(r"%|\$[({][^)}]*[)}]", "*", name) for name in found if "%" in name or "$" in name)
    return runner_of(path) == "make" and any(fnmatchcase(target, each) for each in patterns if each.strip("*"))


def _check(held: Held, tree: Tree, folder: str) -> Outcome:
    runner, target = parts(held.anchor.text)
    if runner is None:
        return _check_own(held, target, tree, folder)
    for path in held.witnesses:
        if _has(target, path, tree):
            return holds(path)
    for path in tree.kept(_runner_files).get(runner, ()):
        if not roles.is_sample(path) and _has(target, path, tree):
            return holds(path)
    if runner == "cargo" and (found := _cargo_target(target, tree)):
        return holds(found)
    if runner == "npm" and not held.anchor.text.startswith("npm "):
        # The other runners fall back on a dependency's program of that name.
        listing = dependencies.KIND.establish(Anchor("dependency", target), tree, folder)
        return holds(*listing.witnesses) if listing else GONE
    return GONE


def _check_own(held: Held, word: str, tree: Tree, folder: str) -> Outcome:
    if word.startswith("--"):
        return names.KIND.check(Held(Anchor("name", word), held.witnesses), tree, folder)

    def keeps(source: Source) -> bool:
        if next(subcommands(source, word), None) is not None:
            return True
        is_function = not source.path.endswith(".rs") and defines(source, word.replace("-", "_"))
        return ("-" in word and next(quoted(source, word), None) is not None) or (
            is_function and "command" in source.code
        )

    for path in held.witnesses:
        if tree.exists(path) and ((source := tree.source(path)) is None or keeps(source)):
            return holds(path)
    found = next((path for path in _files_with(word, tree) if (source := tree.source(path)) and keeps(source)), None)
    return holds(found) if found else GONE


KIND = Kind(_tokens, _establish, _check, _establish)
