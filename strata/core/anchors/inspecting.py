"""From statements to verdicts: what once held, and whether it holds in one state of the code."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from strata.core.anchors.checking import Verdict, outcomes, verdict
from strata.core.anchors.history import History
from strata.core.anchors.kinds import KINDS
from strata.core.anchors.model import Basis, Held, Outcome, Statement
from strata.core.anchors.recorded import by_hand, held_in
from strata.core.anchors.trees import Tree, Unavailable

if TYPE_CHECKING:
    Progress = Callable[[int, int], None]


def bases(
    statements: Sequence[Statement],
    tree: Tree,
    history: History | None,
    known: Mapping[str, Basis],
    progress: Progress | None = None,
) -> dict[str, Basis]:
    """What once held, for each statement. Text is read, and history asked, only where no key says it."""
    recorded = {each.key: [held_in(line) for line in each.recorded or ()] for each in statements}
    unrecorded = [each for each in statements if each.recorded is None or by_hand(each.recorded)]
    found: dict[str, Basis] = {}
    if unrecorded and history:
        from strata.core.anchors.tracing import Tracing

        found = Tracing(unrecorded, history, known, progress).run(tree)
    elif unrecorded:
        found = {each.key: Basis([], [], provisional=True) for each in unrecorded}
    for key, lines in recorded.items():
        basis = found.get(key, Basis([], []))
        found[key] = basis._replace(held=list(dict.fromkeys([*filter(None, lines), *basis.held])))
    return found


def without_lapsed(statement: Statement, basis: Basis, tree: Tree) -> Basis:
    """Leaves out what was taken from the present code and has gone from it, so that history is asked about that."""
    with suppress(Unavailable):
        untraced = [each for each in basis.held if each.untraced is not None]
        lapsed = [each for each, outcome in outcomes(statement, untraced, tree) if outcome.change]
        return basis._replace(held=[each for each in basis.held if each not in lapsed]) if lapsed else basis
    return basis


def want_held(tree: Tree, bases: Iterable[Basis]) -> None:
    anchors = (each.anchor for basis in bases for each in basis.held)
    tree.code.scanner.want(token for anchor in anchors for token in KINDS[anchor.kind].tokens(anchor))


def verdicts(
    statements: Sequence[Statement], held: Mapping[str, Basis], tree: Tree, history: History | None
) -> dict[str, Verdict]:
    want_held(tree, held.values())
    checked: dict[str, list[tuple[Held, Outcome]]] = {}
    for statement in statements:
        checked[statement.key] = []
        with suppress(Unavailable):
            checked[statement.key] = outcomes(statement, held[statement.key].held, tree)
    if history:
        history.expect(each.witnesses[0] for pairs in checked.values() for each, outcome in pairs if outcome.change)
    return {each.key: verdict(each, checked[each.key], tree, history) for each in statements}
