"""Which of a statement's anchors once held: by its `anchors:` key, or else by Git history."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

from strata.core.anchors.baselines import Baselines
from strata.core.anchors.extraction import mentions, span_anchors
from strata.core.anchors.history import History
from strata.core.anchors.kinds import KINDS
from strata.core.anchors.model import Basis, Held, Mention, Statement
from strata.core.anchors.recorded import by_hand
from strata.core.anchors.trees import Tree, Unavailable

Progress = Callable[[int, int], None]


def asserted(statement: Statement) -> list[Mention]:
    """What history must be asked about: without a key the whole text, and with one its lines written by hand."""
    if statement.recorded is None:
        return [mention for mention in mentions(statement) if mention.asserted]
    lines = by_hand(statement.recorded)
    return [Mention(anchor, line, statement.line, True) for line in lines for anchor in span_anchors(line)]


def want(tree: Tree, found: Iterable[Mention]) -> None:
    tree.code.scanner.want(token for each in found for token in KINDS[each.anchor.kind].tokens(each.anchor))


def held_at(tree: Tree, statement: Statement, mention: Mention) -> Held | None:
    held = KINDS[mention.anchor.kind].establish(mention.anchor, tree, statement.folder)
    if held and held.witnesses == (statement.path,):
        return None
    return held._replace(offset=mention.line - statement.line) if held else None


def by_history(
    statements: Sequence[Statement], history: History, known: Mapping[str, Basis], progress: Progress | None = None
) -> dict[str, Basis]:
    """`known` has earlier answers for these same texts, which stand if the commits are the same."""
    named = {each.key: found for each in statements if (found := asserted(each))}
    by_file = defaultdict(list)
    for statement in statements:
        if statement.key in named:
            by_file[statement.path, statement.confirmed].append(statement)
    history.expect(path for path, _ in by_file)
    baselines = Baselines(history)
    bases: dict[str, Basis] = {}
    work: dict[str, list[tuple[Statement, Mention]]] = defaultdict(list)
    for done, ((path, stamp), group) in enumerate(by_file.items()):
        if progress:
            progress(done, 4 * len(by_file))
        written = baselines.of(path, {mention.sentence for each in group for mention in named[each.key]}, stamp)
        for statement in group:
            commits = [written.get(mention.sentence, history.head) for mention in named[statement.key]]
            provisional = any(mention.sentence not in written for mention in named[statement.key])
            earlier = known.get(statement.key)
            if earlier and earlier.commits == commits:
                bases[statement.key] = earlier._replace(provisional=provisional)
                continue
            bases[statement.key] = Basis([], commits, provisional)
            for commit, mention in zip(commits, named[statement.key], strict=True):
                work[commit].append((statement, mention))
    want(history.code.working, (mention for pairs in work.values() for _, mention in pairs))
    for done, (commit, pairs) in enumerate(work.items()):
        if progress:
            progress(len(work) + 3 * done, 4 * len(work))
        tree = history.code.revision(commit)
        with suppress(Unavailable):
            for statement, mention in pairs:
                if held := held_at(tree, statement, mention):
                    bases[statement.key].held.append(held._replace(offset=0) if statement.recorded else held)
    for basis in bases.values():
        basis.held.sort(key=lambda held: (held.offset, held.anchor))
    return bases
