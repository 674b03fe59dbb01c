"""Values: a constant, a default, a setting or a version holds while the code gives that value."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from strata.core.anchors import roles, settings
from strata.core.anchors.kinds import dependencies, paths
from strata.core.anchors.kinds.kind import Kind
from strata.core.anchors.literals import canonical, gives, is_number, same, spellings
from strata.core.anchors.manifests import listed, normal
from strata.core.anchors.model import Anchor, Held, Outcome, holds
from strata.core.anchors.phrases import GAP, is_telling, numbers_in, phrases
from strata.core.anchors.scanning import setting_token, tokens_of
from strata.core.anchors.trees import Tree
from strata.core.anchors.words import is_distinctive, stems

# A value that more files than this give to a name is a habit, and no one setting.
_MAX_WITNESSES = 3
_MAX_FILES = 150
# Where more files than this have a plain word, one of them gives it any value by chance.
_MAX_FILES_OF_A_WORD = 30
_MAX_DESCRIBED = 12
_VERSION = " version"
# Words of a setting's name that a sentence about it need not have.
_FILLERS = frozenset(stems("default max min maximum minimum num count size limit value threshold ms sec seconds total"))


def _word(text: str) -> str:
    return text.rpartition(".")[2]


def _is_name(text: str) -> bool:
    return not text.endswith(_VERSION) and GAP not in text


def _numbers(anchor: Anchor) -> list[str]:
    return [each for each in spellings(anchor.value) if is_number(each)]


def _tokens(anchor: Anchor) -> Iterable[str]:
    if anchor.words:
        return [setting_token(canonical(number), word) for number in _numbers(anchor) for word in anchor.words]
    if not _is_name(anchor.text):
        return ()
    is_spelled_alike = not _numbers(anchor) and canonical(anchor.value) not in ("true", "false", "null")
    return tokens_of(f"{_word(anchor.text)} {canonical(anchor.value) if is_spelled_alike else ''}")


def _given(text: str, path: str, tree: Tree) -> list[str | None]:
    """The values that one file gives to a name. None stands for one that cannot be told."""
    if text.endswith(_VERSION):
        found = tree.parsed(path, listed)
        return [None] if found is None else list(found.get(normal(text.removesuffix(_VERSION)), ()))
    source = tree.source(path)
    if source and GAP in text:
        return list(numbers_in(source, text))
    if source is None or not settings.is_structured(path):
        return settings.assigned(source, _word(text)) if source else [None]
    keys = tree.parsed(path, settings.keys)
    return [None] if keys is None else [each.value for each in keys if settings.is_key(text, each.name)]


def _agrees(text: str, stated: str, value: str) -> bool:
    """Version 18 is any 18.x."""
    if text.endswith(_VERSION):
        return f"{value}.0.0.".startswith(f"{stated}.")
    return same(stated, value)


def _is_product(path: str) -> bool:
    return not roles.is_test(path) and not roles.is_sample(path)


def _establish(anchor: Anchor, tree: Tree, folder: str) -> Held | None:
    places = paths.resolve(anchor.place, tree, folder)[:5] if anchor.place else []
    if anchor.words:
        hits = Counter(path for token in _tokens(anchor) for path in tree.containing([token]) if _is_product(path))
        files = list(dict.fromkeys([*places, *(path for path, _ in hits.most_common(_MAX_DESCRIBED))]))
        return _establish_described(anchor, tree, files, places) or _establish_phrase(anchor, tree, files)
    if anchor.text.endswith(_VERSION):
        files = tree.kept(dependencies.listings).get(normal(anchor.text.removesuffix(_VERSION)), [])
        found = [path for path in files if _has(anchor, path, tree)]
        return Held(anchor._replace(place=""), tuple(found[:_MAX_WITNESSES])) if found else None
    if GAP in anchor.text:
        return _establish_named(anchor, tree, list(tree.files))
    if not (held := _establish_named(anchor, tree, places)):
        files = list(filter(_is_product, tree.containing(_tokens(anchor))))
        most = _MAX_FILES if is_distinctive(anchor.text) else _MAX_FILES_OF_A_WORD
        held = _establish_named(anchor, tree, files) if len(files) <= most else None
    return held


def _has(anchor: Anchor, path: str, tree: Tree) -> bool:
    return any(value and _agrees(anchor.text, anchor.value, value) for value in _given(anchor.text, path, tree))


def _settled(text: str, values: list[str | None]) -> list[str | None]:
    """A plain word to which one file gives several values is a key that recurs, and no setting."""
    return values if is_distinctive(text) or len(set(values) - {None}) < 2 else []


def _establish_named(anchor: Anchor, tree: Tree, files: list[str]) -> Held | None:
    found = {
        path: value
        for path in files
        for value in _settled(anchor.text, _given(anchor.text, path, tree))
        if value is not None and gives(anchor.value, value)
    }
    if not 0 < len(found) <= _MAX_WITNESSES:
        return None
    value = next(iter(found.values()))
    return Held(Anchor("value", anchor.text, value), tuple(path for path in found if found[path] == value))


def _establish_described(anchor: Anchor, tree: Tree, files: list[str], places: list[str]) -> Held | None:
    """The one setting that has this number, and whose name is made of the words around it."""
    scored: dict[tuple[str, str], list[str]] = {}
    best = 1
    for path in files:
        for name in tree.parsed(path, settings.numbered) or ():
            score = _fit(anchor, name, path in places)
            values = set(_given(name, path, tree)) - {None} if score >= best else set()
            for value in values if len(values) == 1 else ():
                if value and gives(anchor.value, value):
                    best, scored = score, scored if score == best else {}
                    scored.setdefault((name, value), []).append(path)
    if len(scored) != 1:
        return None
    (name, value), witnesses = scored.popitem()
    witnesses = list(dict.fromkeys(witnesses))
    return Held(Anchor("value", name, value), tuple(witnesses)) if len(witnesses) <= _MAX_WITNESSES else None


def _establish_phrase(anchor: Anchor, tree: Tree, files: list[str]) -> Held | None:
    """The line that has this number among the most of the same words."""
    number = re.sub(r"[^\d.]", "", anchor.value)
    best, found = 1, None
    for path in files if is_telling(number) else ():
        source = tree.source(path)
        for phrase in phrases(source, number) if source else ():
            shared = len(set(stems(phrase)).intersection(anchor.words) - _FILLERS)
            if shared > best and source and not source.is_generated:
                best, found = shared, Held(Anchor("value", phrase, canonical(number)), (path,))
    return found


def _fit(anchor: Anchor, name: str, is_placed: bool) -> int:
    own = set(stems(_word(name)))
    shared = own.intersection(anchor.words)
    telling, unsaid = shared - _FILLERS, own - shared - _FILLERS
    is_rare = len(re.sub(r"\D", "", anchor.value).strip("0")) > 1 and "." in anchor.value
    if not telling or not (is_placed or is_distinctive(_word(name))):
        return 0
    if is_placed or (len(shared) > 1 and len(unsaid) < len(telling)) or (not unsaid and (is_rare or name.isupper())):
        return len(shared) + 10 * is_placed
    return 0


def _check(held: Held, tree: Tree, folder: str) -> Outcome:
    """A setting that has left its file is a matter for the anchor of its name, unless it has only moved."""
    anchor = held.anchor
    given = {path: _given(anchor.text, path, tree) for path in held.witnesses if tree.exists(path)}
    decided = held.witnesses
    if not any(given.values()) and is_distinctive(_word(anchor.text)) and _is_name(anchor.text):
        files = list(filter(_is_product, tree.containing(tokens_of(_word(anchor.text)))))[:_MAX_FILES]
        given, decided = {path: _given(anchor.text, path, tree) for path in files}, (*decided, *files)
    values = [value for found in given.values() for value in found]
    known = [value for value in values if value is not None]
    if not known or len(known) < len(values) or any(_agrees(anchor.text, anchor.value, value) for value in known):
        return holds(*decided)
    if decided != held.witnesses and len(known) > 1:
        return holds(*decided)
    now = ".".join(known[0].split(".")[: anchor.value.count(".") + 1]) if anchor.text.endswith(_VERSION) else known[0]
    return Outcome("value", now, decided)


KIND = Kind(_tokens, _establish, _check, _establish)
