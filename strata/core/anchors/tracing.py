"""Which of a statement's anchors once held, where no `anchors:` key says it.

What the present code has needs no history. The rest is looked for at the commit at which its sentence was written.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from strata.core.anchors.baselines import Baselines
from strata.core.anchors.establishing import asserted, held_at, want
from strata.core.anchors.history import History
from strata.core.anchors.kinds import KINDS
from strata.core.anchors.model import Basis, Statement
from strata.core.anchors.trees import Tree, Unavailable

Item = TypeVar("Item")
# Among the commits of a basis, for a mention that history is still to be asked about.
_UNASKED = "?"
_STAGES = 3


class Tracing:
    """`known` has earlier answers for these same texts. If time runs out, a later run goes on from its answers."""

    def __init__(
        self,
        statements: Sequence[Statement],
        history: History,
        known: Mapping[str, Basis],
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self._history, self._progress = history, progress
        self._named = {each.key: found for each in statements if (found := asserted(each))}
        self._statements = [each for each in statements if each.key in self._named]
        self._bases = {key: _resumed(known.get(key), len(found)) for key, found in self._named.items()}

    def run(self, tree: Tree) -> dict[str, Basis]:
        want(tree, (self._named[key][n] for key, basis in self._bases.items() for n in _open(basis)))
        for statement in self._stage(0, [each for each in self._statements if _unseen(self._bases[each.key])]):
            self._find_present(statement, tree)
        work = self._date()
        want(tree, (self._named[statement.key][n] for pairs in work.values() for statement, n in pairs))
        for commit in self._stage(2, work):
            self._find_at(commit, work[commit])
        return {key: _finished(basis) for key, basis in self._bases.items()}

    def _stage(self, number: int, items: Collection[Item]) -> Iterator[Item]:
        """The items that there is time for, and at least one, so that every run gets further."""
        for done, item in enumerate(items):
            if done and self._history.code.is_late():
                return
            if self._progress:
                self._progress(number * len(items) + done, _STAGES * len(items))
            yield item

    def _find_present(self, statement: Statement, tree: Tree) -> None:
        basis = self._bases[statement.key]
        for number in _unseen(basis):
            mention, held = self._named[statement.key][number], None
            with suppress(Unavailable):
                held = KINDS[mention.anchor.kind].present(mention.anchor, tree, statement.folder)
            if held:
                basis.held.append(held._replace(offset=mention.line - statement.line, untraced=number))
            else:
                basis.commits[number] = _UNASKED

    def _date(self) -> dict[str, list[tuple[Statement, int]]]:
        """By commit, the mentions to look for there."""
        by_file = defaultdict(list)
        for statement in self._statements:
            if any(self._bases[statement.key].commits):
                by_file[statement.path, statement.confirmed].append(statement)
        self._history.expect(path for path, _ in by_file)
        baselines, work = Baselines(self._history), defaultdict(list)
        undated = set(by_file)
        for path, stamp in self._stage(1, by_file):
            undated.remove((path, stamp))
            group = [(each, self._sentences(each)) for each in by_file[path, stamp]]
            written = baselines.of(path, {text for _, sentences in group for text in sentences.values()}, stamp)
            for statement, sentences in group:
                dated = {number: written.get(text, self._history.head) for number, text in sentences.items()}
                basis = _redated(self._bases[statement.key], dated)
                self._bases[statement.key] = basis._replace(provisional=not written.keys() >= {*sentences.values()})
                for number, commit in dated.items():
                    if basis.commits[number] == _UNASKED:
                        work[commit].append((statement, number))
        for key in (statement.key for file in undated for statement in by_file[file]):
            self._bases[key] = self._bases[key]._replace(unfinished=True)
        return work

    def _sentences(self, statement: Statement) -> dict[int, str]:
        """Those of the mentions that are history's to answer, by number."""
        commits = self._bases[statement.key].commits
        return {
            number: mention.sentence for number, mention in enumerate(self._named[statement.key]) if commits[number]
        }

    def _find_at(self, commit: str, pairs: list[tuple[Statement, int]]) -> None:
        tree = self._history.code.revision(commit)
        for statement, number in pairs:
            self._bases[statement.key].commits[number] = commit
        with suppress(Unavailable):
            for statement, number in pairs:
                if held := held_at(tree, statement, self._named[statement.key][number]):
                    self._bases[statement.key].held.append(held)


def _resumed(earlier: Basis | None, mentions: int) -> Basis:
    if earlier and len(earlier.commits) == mentions:
        return Basis([*earlier.held], [*earlier.commits])
    return Basis([], [""] * mentions)


def _unseen(basis: Basis) -> list[int]:
    """The numbers of the mentions that are neither found in the present code nor left to history."""
    present = {each.untraced for each in basis.held}
    return [number for number, commit in enumerate(basis.commits) if not commit and number not in present]


def _open(basis: Basis) -> list[int]:
    return [*_unseen(basis), *(number for number, commit in enumerate(basis.commits) if commit == _UNASKED)]


def _redated(basis: Basis, dated: Mapping[int, str]) -> Basis:
    """If a sentence has another commit than it had, as after a rebase, what history said is asked again."""
    if all(basis.commits[number] in (commit, _UNASKED) for number, commit in dated.items()):
        return basis
    held = [each for each in basis.held if each.untraced is not None]
    return Basis(held, [_UNASKED if commit else "" for commit in basis.commits])


def _finished(basis: Basis) -> Basis:
    held = sorted(basis.held, key=lambda each: (each.offset, each.anchor))
    return basis._replace(held=held, unfinished=basis.unfinished or bool(_open(basis)))
