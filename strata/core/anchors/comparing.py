"""Two states of the code: what the change between them broke, and what it touched."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from strata.core.anchors.checking import outcomes, verdict
from strata.core.anchors.history import History
from strata.core.anchors.inspecting import bases, verdicts
from strata.core.anchors.model import Statement, Touch
from strata.core.anchors.statements import statements_of
from strata.core.anchors.touching import touches
from strata.core.anchors.trees import Code, Tree, Unavailable
from strata.core.model.entry import Entry
from strata.core.rules.doubts.code import Breakage


class Comparison(NamedTuple):
    """`broken` has, by key, the anchors that held before and do not after. `touched` is best first."""

    broken: dict[str, list[Breakage]]
    touched: list[Touch]


class _State(NamedTuple):
    tree: Tree
    history: History | None
    statements: list[Statement]


def _state(code: Code, entries: Sequence[Entry], revision: str | None) -> _State:
    commit = code.git.commit(revision or "HEAD")
    history, prefix = History(code, commit) if commit else None, code.git.repository.prefix
    if revision is None:
        return _State(code.working, history, statements_of(entries, prefix, code.working.read))
    if commit is None:
        raise Unavailable
    statements = statements_of(entries, prefix, lambda path: code.git.read(f"{commit}:{path}"))
    return _State(code.revision(commit), history, statements)


def broken_at(code: Code, entries: Sequence[Entry], revision: str | None) -> dict[str, list[Breakage]]:
    try:
        tree, history, statements = _state(code, entries, revision)
    except Unavailable:
        return {}
    found = verdicts(statements, bases(statements, tree, history, {}), tree, history)
    return {key: each.breakages for key, each in found.items() if each.breakages}


def compare(
    code: Code,
    entries: Sequence[Entry],
    before: str,
    after: str | None,
    paths: Collection[str] | None,
    known: Mapping[str, Sequence[Breakage]] | None,
) -> Comparison:
    """`known` is what is broken after the change, if that has been looked at already."""
    try:
        tree, history, statements = _state(code, entries, after)
        earlier = _state(code, (), before).tree
        changed = {path for path, _ in earlier.files.items() ^ tree.files.items()}
        # A statement whose anchor was broken by this change has its last witness among the changed files.
        suspects = [
            statement
            for statement in statements
            if known is None or any(_is_among(each.witness, changed) for each in known.get(statement.key, ()))
        ]
        held, broken = bases(suspects, tree, history, {}), {}
        for statement in suspects:
            failing = [pair for pair in outcomes(statement, held[statement.key].held, tree) if pair[1].change]
            was = outcomes(statement, [each for each, _ in failing], earlier)
            new = [pair for pair, (_, old) in zip(failing, was, strict=True) if old[:2] != pair[1][:2]]
            if found := verdict(statement, new, tree, history).breakages:
                broken[statement.key] = found
        unbroken = [each for each in statements if each.key not in broken]
        return Comparison(broken, touches(unbroken, earlier, tree, changed if paths is None else changed & {*paths}))
    except Unavailable:
        return Comparison({}, [])


def _is_among(witness: str, changed: set[str]) -> bool:
    return witness in changed or (witness.endswith("/") and any(path.startswith(witness) for path in changed))
