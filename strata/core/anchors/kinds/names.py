"""Names: a function, type, constant, key, flag or parameter holds while the code has it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from strata.core.anchors import roles, settings
from strata.core.anchors.definitions import defines, definitions, options, parameters, quoted
from strata.core.anchors.kinds import paths
from strata.core.anchors.kinds.kind import Kind
from strata.core.anchors.model import GONE, Anchor, Held, Outcome, holds
from strata.core.anchors.patterns import pattern
from strata.core.anchors.scanning import tokens_of
from strata.core.anchors.source import Source
from strata.core.anchors.trees import Tree
from strata.core.anchors.words import is_distinctive

# A word that more files than this have is no one thing's name, unless the statement says which file it means.
_MAX_FILES = 150
_CLASS = pattern(r"\b(?:class|interface|enum|struct|trait|record|type)\s+$")
_INHERITS = pattern(r"\s*(?:\(\s*[^\s)]|.*\b(?:extends|implements)\b|.*&)")


class Name(NamedTuple):
    """`Queue.push(item)` in its parts."""

    owner: str
    word: str
    is_call: bool
    parameter: str

    @classmethod
    def of(cls, text: str) -> Name:
        dotted, bracket, parameter = text.rstrip(")").partition("(")
        *owners, word = dotted.split(".")
        return cls(owners[-1] if owners else "", word, bool(bracket), parameter)

    @property
    def spellings(self) -> list[str]:
        """A flag may be declared without its dashes, or as a field."""
        bare = self.word.lstrip("-")
        return list(dict.fromkeys([self.word, bare, bare.replace("-", "_")]))


def _tokens(anchor: Anchor) -> Iterable[str]:
    name = Name.of(anchor.text)
    return tokens_of(" ".join([*name.spellings, name.owner]))


def _files_with(name: Name, tree: Tree, everywhere: bool = False) -> list[str]:
    found = [tree.containing(tokens_of(each), everywhere=everywhere) for each in name.spellings]
    return found[0] if len(found) == 1 else list(dict.fromkeys(chain.from_iterable(found)))


def _files_of(name: Name, tree: Tree, everywhere: bool = False) -> list[str]:
    """The files that have both the name and its owner."""
    files = _files_with(name, tree, everywhere)
    if not name.owner or not files:
        return files
    owning = set(tree.containing(tokens_of(name.owner), everywhere=everywhere))
    return [path for path in files if path in owning or name.owner in path]


def _first(paths: Iterable[str], tree: Tree, test: Callable[[Source], object]) -> str | None:
    return next((path for path in paths if (source := tree.source(path)) and test(source)), None)


def _modules(text: str, tree: Tree) -> list[str]:
    """The files and folders that have this name: a module, a component, a script."""
    ending = "/" + text.replace(".", "/")
    named = tree.with_stem(text.rpartition(".")[2])
    return sorted(path for path in named if re.sub(r"/$|\.\w+$", "", f"/{path}").endswith(ending))


def declarations(name: Name, source: Source) -> Iterator[int]:
    """Where the file makes this name the project's own."""
    if name.word.startswith("--"):
        yield from options(source, name.word)
    elif name.parameter or name.is_call:
        for at in _members(name, source):
            listed = parameters(source, at)
            if not name.parameter or name.parameter in (listed or ()):
                yield at
    else:
        yield from _members(name, source)
        if not name.owner and is_distinctive(name.word):
            yield from quoted(source, name.word)


def _members(name: Name, source: Source) -> Iterator[int]:
    found = definitions(source, name.word)
    if not name.owner or name.owner in re.split(r"[/.]", source.path):
        yield from found
        return
    receiver = re.compile(rf"\b{re.escape(name.owner)}(?:\[[^\]]*\])?\) $") if source.family == "go" else None
    bodies = _bodies(name.owner, source) if source.has(name.word) else []
    for at in found if bodies or receiver else ():
        is_method = receiver and receiver.search(source.line_around(at, 0)[0])
        if is_method or any(source.line_number(at) in body for body in bodies):
            yield at


def _bodies(owner: str, source: Source) -> list[range]:
    """The lines of a class or type, and of each block that implements it."""
    leads = ((start, source.line_around(start, 0)[0]) for start in source.occurrences(owner))
    return [source.block(start) for start, lead in leads if _CLASS.search(lead) or re.match(r"\s*impl\b", lead)]


def _is_setting(text: str, tree: Tree, path: str) -> bool:
    return settings.is_structured(path) and any(
        settings.is_key(text, each.name) for each in tree.parsed(path, settings.keys) or ()
    )


def _establish(anchor: Anchor, tree: Tree, folder: str) -> Held | None:
    name = Name.of(anchor.text)
    files = paths.resolve(anchor.place, tree, folder)[:5] if anchor.place else _files_of(name, tree)
    if len(files) > _MAX_FILES and not is_distinctive(name.word):
        return None
    found: list[tuple[int, str]] = []
    for path in files[:_MAX_FILES]:
        source = tree.source(path)
        if source and (not found or not roles.is_test(path)) and (rank := _rank(name, anchor.text, source, tree)):
            found.append((rank, path))
            if rank == 1:
                break
    if found:
        return Held(anchor, (min(found)[1],))
    if anchor.place or name.is_call or not is_distinctive(anchor.text):
        return None
    modules = [path for path in _modules(anchor.text, tree) if not roles.is_sample(path) and not roles.is_foreign(path)]
    return Held(anchor, (modules[0],)) if modules else None


def _rank(name: Name, text: str, source: Source, tree: Tree) -> int:
    """1 for a definition, 2 for a key or a string, 0 if the file does not declare the name."""
    if settings.is_structured(source.path) and not name.is_call:
        is_own = not roles.is_test(source.path) and not source.path.startswith(".github/") and is_distinctive(text)
        return 2 if is_own and source.has(name.word) and _is_setting(text, tree, source.path) else 0
    at = next(declarations(name, source), None)
    if at is None or source.is_generated:
        return 0
    before, after = source.line_around(at, len(name.word))
    # A test declares its own functions and fixtures. Its other names are stand-ins for those of the code under test.
    if roles.is_test(source.path) and not re.search(r"\b(?:def|class|function|fn|func|struct)\s+$", before):
        return 0
    is_declaration = bool(before.strip()) or not after.lstrip().startswith(":")
    return 1 if is_declaration and not before.endswith(("'", '"', ".", "$", "{")) else 2


def _check(held: Held, tree: Tree, folder: str) -> Outcome:
    anchor, name = held.anchor, Name.of(held.anchor.text)
    for witness in held.witnesses:
        source = tree.source(witness)
        if not witness.endswith("/") and tree.exists(witness):
            is_module = roles.base_name(witness).rpartition(".")[0] == name.word and not name.is_call
            if source is None or is_module or (roles.is_code(witness) and _keeps(name, source, bool(anchor.place))):
                return holds(witness)
    if anchor.place:
        return _check_place(name, anchor, tree, folder)
    # A test's function of the same name is a stand-in, whose parameters say nothing.
    for everywhere in (False,) if name.parameter else (False, True):
        files = _files_of(name, tree, everywhere)
        if len(files) > _MAX_FILES and not is_distinctive(name.word):
            return holds(*files[:1])
        if found := _first(files, tree, lambda source: _keeps(name, source, False)):
            return holds(found)
    if name.parameter and not _first(files, tree, lambda source: next(_members(name, source), None) is not None):
        # With no definition left to read, as when a library has taken the function over, only its name can be checked.
        return _check(Held(anchor._replace(text=f"{anchor.text.partition('(')[0]}()"), ()), tree, folder)
    if name.owner and (inherited := _inherited(name, tree)):
        return holds(*inherited)
    modules = [] if name.is_call else _modules(anchor.text, tree)
    if modules:
        return holds(next(tree.below(modules[0]), modules[0]))
    derived = _derived_in(name, tree)
    return holds(derived) if derived else GONE


def _keeps(name: Name, source: Source, is_placed: bool) -> bool:
    """Whether this file alone keeps the name alive."""
    if name.parameter:
        lists = (parameters(source, at) for at in _members(name, source))
        # A function that takes any keyword, or one object, may still take this one.
        return any(each is None or each & {name.parameter, "kwargs", "options", "opts"} for each in lists)
    if name.word.startswith("--"):
        bare = name.word.lstrip("-")
        is_field = not roles.is_test(source.path) and source.path.endswith((".rs", ".py", ".go"))
        return source.has(name.word) or (is_field and (source.has(bare.replace("-", "_")) or source.has(bare)))
    if is_placed:
        return source.has(name.word)
    if name.owner:
        if settings.is_structured(source.path):
            return source.has(name.word) and source.has(name.owner)
        is_module = name.owner in re.split(r"[/.]", source.path)
        is_used = any(source.has(f"{name.owner}{joint}{name.word}") for joint in (".", "::"))
        return is_used or (source.has(name.word) and is_module) or next(_members(name, source), None) is not None
    if name.is_call and not is_distinctive(name.word):
        return defines(source, name.word)
    return source.has(name.word)


def _inherited(name: Name, tree: Tree) -> tuple[str, ...]:
    """A file that has the member, and one in which its owner still exists in a form that could have it from there."""

    def could_inherit(source: Source) -> bool:
        for at in definitions(source, name.owner):
            before, after = source.line_around(at, len(name.owner))
            if source.family in ("go", "braces") or not _CLASS.search(before) or _INHERITS.match(after + "x"):
                return True
        return False

    files = _files_with(name, tree)
    modules = _modules(name.owner, tree) if name.owner.islower() else []
    owners = tree.containing(tokens_of(name.owner))[:_MAX_FILES] if files and not modules else []
    heir = next(tree.below(modules[0]), modules[0]) if modules else _first(owners, tree, could_inherit)
    if heir is None:
        return ()
    others = [path for path in files if path != heir or path.endswith(".py")]
    member = name._replace(owner="")
    found = others[0] if len(others) > _MAX_FILES else _first(others, tree, lambda each: _keeps(member, each, False))
    return (found, heir) if found else ()


def _derived_in(name: Name, tree: Tree) -> str | None:
    """The file in which an environment variable is now made from a prefix and a field, as settings libraries do."""
    prefix, _, field = name.word.partition("_")
    if not (name.word.isupper() and prefix and field):
        return None
    files = tree.containing(["env_prefix"])
    return _first(
        files,
        tree,
        lambda source: source.has("env_prefix") and f"{prefix}_" in source.code and field.lower() in source.code,
    )


def _check_place(name: Name, anchor: Anchor, tree: Tree, folder: str) -> Outcome:
    for place in paths.resolve(anchor.place, tree, folder):
        files = tree.below(place) if place.endswith("/") else [place]
        if found := _first(files, tree, lambda source: _keeps(name, source, True)):
            return holds(found)
    anywhere = anchor._replace(place="")
    if _check(Held(anywhere, ()), tree, folder).change:
        return GONE
    elsewhere = _establish(anywhere, tree, folder) if is_distinctive(name.word) else None
    return Outcome("moved", elsewhere.witnesses[0], elsewhere.witnesses) if elsewhere else GONE


def _wanted(anchor: Anchor) -> Iterable[str]:
    word = Name.of(anchor.text).word
    return [*_tokens(anchor), *(["env_prefix"] if word.isupper() else ())]


def _present(anchor: Anchor, tree: Tree, folder: str) -> Held | None:
    outcome = _check(Held(anchor, ()), tree, folder)
    return None if outcome.change else Held(anchor, outcome.witnesses)


KIND = Kind(_wanted, _establish, _check, _present)
