"""What a statement asserts, and whether one tree has it."""

from __future__ import annotations

from collections.abc import Iterable

from strata.core.anchors.extraction import mentions, span_anchors
from strata.core.anchors.kinds import KINDS
from strata.core.anchors.model import Held, Mention, Statement
from strata.core.anchors.recorded import by_hand
from strata.core.anchors.trees import Tree


def asserted(statement: Statement) -> list[Mention]:
    """What history must be asked about: without a key the whole text, and with one its lines written by hand."""
    if statement.recorded is None:
        return mentions(statement, only_asserted=True)
    lines = by_hand(statement.recorded)
    return [Mention(anchor, line, statement.line, True) for line in lines for anchor in span_anchors(line)]


def want(tree: Tree, found: Iterable[Mention]) -> None:
    tree.code.scanner.want(token for each in found for token in KINDS[each.anchor.kind].tokens(each.anchor))


def held_at(tree: Tree, statement: Statement, mention: Mention) -> Held | None:
    held = KINDS[mention.anchor.kind].establish(mention.anchor, tree, statement.folder)
    if held and held.witnesses == (statement.path,):
        return None
    return held._replace(offset=mention.line - statement.line) if held else None
