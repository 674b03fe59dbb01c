"""Which statements a change touched: it rewrote what they name, or took their own words out of the code.

This is a guess about behaviour, so it is ranked, cut short, and never a doubt.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from strata.core.anchors import roles
from strata.core.anchors.definitions import subcommands
from strata.core.anchors.edits import Edit, is_rewritten, pairs, terms
from strata.core.anchors.establishing import held_at, want
from strata.core.anchors.extraction import mentions
from strata.core.anchors.kinds import commands, names
from strata.core.anchors.model import Held, Mention, Statement, Touch
from strata.core.anchors.passages import CODE_SPAN, Passage, passages
from strata.core.anchors.patterns import pattern
from strata.core.anchors.recipes import recipes
from strata.core.anchors.source import Source
from strata.core.anchors.trees import Excerpt, Tree
from strata.core.anchors.words import is_distinctive, is_everyday

MOST = 5
_MAX_FILES = 400
_MAX_LINES = 200
_THRESHOLD = 1.5
# How often a change must take a plain word out of the code, leaving none, for it to be the name of something.
_OFTEN = 4
# A path or a compound name, a word with a capital letter, a decimal, or a number of three digits or more.
_NOTABLE = pattern(r"(?<![\w/-])(?<!\w\.)(?:\w+(?:[-_./]\w+)+|[a-z]*[A-Z]\w{2,}|\d{3,})")
_PIECE = pattern(r"(?:--)?\w[\w-]+\w")


def touches(statements: Sequence[Statement], before: Tree, after: Tree, changed: Collection[str]) -> list[Touch]:
    own = {statement.path for statement in statements}
    paths = sorted(set(changed) - own, key=lambda path: (roles.is_test(path), not roles.is_code(path), path))
    readable = [path for path in paths if roles.is_code(path) or roles.is_prose(path)][:_MAX_FILES]
    edits = {path: Edit(before.source(path), after.source(path)) for path in readable}
    edits = {path: edit for path, edit in edits.items() if edit.removed or edit.added}
    if not edits:
        return []
    change = _Change(statements, before, after, edits)
    strong = ([touch for touch in change.touches(each) if touch.score >= _THRESHOLD] for each in statements)
    return sorted(map(_best, filter(None, strong)), key=lambda touch: (-touch.score, touch.key))[:MOST]


def _best(found: list[Touch]) -> Touch:
    """A reason that names something says more than a likeness of words, even a stronger one."""
    best = max(found, key=lambda touch: (bool(touch.anchor), touch.score))
    return best._replace(score=max(touch.score for touch in found))


class _Change:
    def __init__(self, statements: Sequence[Statement], before: Tree, after: Tree, edits: dict[str, Edit]) -> None:
        self.before, self.after, self.edits = before, after, edits
        self.excerpt = Excerpt(before.code, {path: before.files[path] for path in edits if path in before.files})
        self.mentions = {each.key: mentions(each) for each in statements}
        want(self.excerpt, (mention for found in self.mentions.values() for mention in found))
        self.counts = Counter(term for each in statements for term in set(terms(each.text)))
        self.total = len(statements)
        self.product = {path: edit for path, edit in edits.items() if roles.is_code(path) and not roles.is_test(path)}
        self.lost_pairs = self._lost_pairs()
        self.removed_terms = {term for edit in self.product.values() for line in edit.removed_terms for term in line}
        self.removed_paths = _removed_paths(edits, after)

    @cached_property
    def _text_after(self) -> str:
        return "\n".join(edit.after.code for edit in self.product.values() if edit.after).lower()

    def _lost_pairs(self) -> dict[tuple[str, str], str]:
        """Neighbouring words that the change took out of the product's code and did not put back, with a file."""
        product = self.product
        kept = {
            pair for edit in product.values() for pair in pairs([word for line in edit.added_terms for word in line])
        }
        lost: dict[tuple[str, str], str] = {}
        for path, edit in product.items():
            for line in edit.removed_terms:
                lost |= {pair: path for pair in pairs(line) - kept - lost.keys() if edit.lost.intersection(pair)}
        return lost

    def _weight(self, term: str) -> float:
        """From about 1 for a word that one statement has, to 0 for one that they all have."""
        return math.log((self.total + 20) / (self.counts[term] + 1)) / math.log(self.total + 20)

    def _evidence(self, shared: Collection[str]) -> float:
        weights = sorted(map(self._weight, shared), reverse=True)
        return sum(weight / rank**0.5 for rank, weight in enumerate(weights[:6], 1))

    def touches(self, statement: Statement) -> Iterator[Touch]:
        phrases = {}
        for passage in passages(statement.text, statement.line):
            if shared := sorted(pairs(terms(passage.text)) & self.lost_pairs.keys()):
                score = self._evidence({word for pair in shared for word in pair})
                phrases[passage.text] = score
                file = Counter(self.lost_pairs[pair] for pair in shared).most_common(1)[0][0]
                why = f"{file} has lost words that it uses"
                yield Touch(statement.key, "", file, why, score, statement.path, max(passage.line, 1))
            if alike := self._alike(passage):
                file, score = alike
                why = f"{file} has changed a line with its words"
                yield Touch(statement.key, "", file, why, score, statement.path, max(passage.line, 1))
            for name, file, score in self._dropped(passage):
                score += phrases.get(passage.text, 0) / 2
                why = f"`{name}` was taken out of {file}"
                yield Touch(statement.key, name, file, why, score, statement.path, max(passage.line, 1))
            for name in self.removed_paths.keys() & _quoted(passage):
                file, score = self.removed_paths[name], 2.5 * max(map(self._weight, terms(name)), default=0)
                yield Touch(statement.key, name, file, f"{file} is gone", score, statement.path, max(passage.line, 1))
        for mention in self.mentions[statement.key]:
            tree = self.excerpt if mention.anchor.kind in ("name", "value") else self.before
            held = held_at(tree, statement, mention)
            if held and (found := self._anchored(held, mention)):
                file, why, score = found
                score = (score + phrases.get(mention.sentence, 0) / 2) * (1 if mention.asserted else 0.7)
                yield Touch(statement.key, held.anchor.label, file, why, score, statement.path, max(mention.line, 1))

    @cached_property
    def _changed_lines(self) -> dict[str, list[tuple[str, frozenset[str]]]]:
        """For each word of a statement that an edit put in or took out, the file and words of each such line."""
        found = defaultdict(list)
        for path, edit in self.product.items():
            for lines, changed in ((edit.removed_terms, edit.lost), (edit.added_terms, edit.gained)):
                for line in set(map(frozenset, lines)) if edit.removed and edit.changes_code else ():
                    for term in line & changed & self.counts.keys():
                        found[term].append((path, line))
        return found

    def _alike(self, passage: Passage) -> tuple[str, float] | None:
        """The file with the changed line that reads most like the passage: a message, a prompt or a comment."""
        said = set(terms(passage.text))
        lines = {each for term in said for each in self._changed_lines.get(term, ())[:_MAX_LINES]}
        scores = [
            (self._evidence(shared) * (len(shared) / len(line)) ** 0.25, path)
            for path, line in lines
            if len(shared := said & line) > 2
        ]
        score, path = max(scores, default=(0, ""))
        return (path, score) if path else None

    def _dropped(self, passage: Passage) -> Iterator[tuple[str, str, float]]:
        """The passage's names and numbers that the change took out of the product's code, whether or not anchors."""
        said, quoted = set(terms(passage.text)), _quoted(passage)
        for name in dict.fromkeys([*_NOTABLE.findall(passage.text), *quoted]):
            own = set(terms(name))
            if not own or not own <= self.removed_terms or (is_everyday(name) and name not in quoted):
                continue
            drops = {path: edit.drops(name) for path, edit in self.product.items()}
            file = max(drops, key=drops.__getitem__)
            is_gone = name.lower() not in self._text_after
            is_plain = name.isalpha() and not is_distinctive(name)
            if sum(drops.values()) < (_OFTEN if is_plain else 1):
                continue
            # A plain word that stays in the code must have left most of its places, and be no everyday one.
            if is_plain and not is_gone and (is_everyday(name) or self._text_after.count(name.lower()) > drops[file]):
                continue
            edit = self.product[file]
            lines = (
                found
                for line, found in zip(edit.removed, edit.removed_terms, strict=True)
                if name.lower() in line.lower()
            )
            beside = max((self._evidence(said.intersection(found) - own) for found in lines), default=0)
            yield name, file, max(map(self._weight, own)) * (1 + is_gone + min(drops[file], 5) / 5) + beside

    def _anchored(self, held: Held, mention: Mention) -> tuple[str, str, float] | None:
        anchor = held.anchor
        said = set(terms(mention.sentence)) - set(terms(anchor.text))
        path = next((each for each in held.witnesses if each in self.edits), None)
        if path is None and anchor.kind == "command" and not commands.parts(anchor.text)[0]:
            # A program may declare a command twice, as a wrapper does.
            path = next((each for each, e in self.product.items() if _definition(held, e.before, self.before)), None)
        if path is None:
            return None
        edit = self.edits[path]
        if anchor.kind == "path":
            if edit.before is None or not (roles.is_prose(path) or edit.changes_code):
                return None
            share = len(edit.removed) / (len(edit.before.lines) + 1)
            return path, f"{path} was changed", 0.5 + 2 * share + self._evidence(said & edit.lost)
        if anchor.kind == "dependency":
            is_changed = any(anchor.text.lower() in line.lower() for line in edit.removed)
            return (path, f"`{anchor.label}` was changed in {path}", 1.0) if is_changed else None
        old, new = _definition(held, edit.before, self.before), _definition(held, edit.after, self.after)
        if not old or not is_rewritten(old, new):
            return None
        lost, gained = Counter(terms(old)) - Counter(terms(new)), set(terms(new)) - set(terms(old))
        share = (sum(lost.values()) + len(gained)) / (len(terms(old)) + len(gained) + 1)
        base = 2.0 if anchor.kind in ("command", "value") or old.count("\n") < 40 else 1.2
        why = f"`{anchor.label}` was {'rewritten in' if new else 'taken out of'} {path}"
        return path, why, base + share + self._evidence(said & lost.keys())


def _quoted(passage: Passage) -> list[str]:
    """The words, flags and parts of paths that are written as code."""
    if passage.language is not None:
        return _PIECE.findall(passage.text.partition(" # ")[0])
    return [piece for span in CODE_SPAN.finditer(passage.text) for piece in _PIECE.findall(span[2])]


def _removed_paths(edits: dict[str, Edit], after: Tree) -> dict[str, str]:
    """The names of the modules and folders that the change left none of, each with a file that it deleted."""
    found: dict[str, str] = {}
    for path in (path for path in edits if path not in after.files and not roles.is_test(path)):
        *folders, name = path.split("/")
        for stem in (*folders, name.partition(".")[0]):
            if stem not in found and not is_everyday(stem) and not after.with_stem(stem):
                found[stem] = path
    return found


def _definition(held: Held, source: Source | None, tree: Tree) -> str:
    """The text of the definition, recipe or setting."""
    if source is None:
        return ""
    anchor = held.anchor
    if anchor.kind == "command":
        runner, target = commands.parts(anchor.text)
        if runner:
            return (tree.parsed(source.path, recipes) or {}).get(target, "")
        places = source.occurrences(target) if target.startswith("--") else subcommands(source, target)
    elif anchor.kind == "value":
        places = source.occurrences(anchor.text.rpartition(".")[2])
    else:
        places = names.declarations(names.Name.of(anchor.text)._replace(parameter=""), source)
    return "\n".join(source.block_text(at) for at, _ in zip(places, range(5), strict=False))
