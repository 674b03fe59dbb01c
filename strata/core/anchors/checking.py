"""Checking the anchors that once held against one state of the code."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from strata.core.anchors import roles
from strata.core.anchors.causes import Cause, cause_of, destination
from strata.core.anchors.history import History
from strata.core.anchors.kinds import KINDS
from strata.core.anchors.model import Held, Outcome, Statement
from strata.core.anchors.quoting import quote
from strata.core.anchors.trees import Tree, Unavailable
from strata.core.rules.doubts.code import Breakage


class Verdict(NamedTuple):
    """It stands while the `watched` files stay as they are, and nothing that is `missing` comes back."""

    breakages: list[Breakage]
    watched: set[str]
    missing: list[Held]


def outcomes(statement: Statement, held: Sequence[Held], tree: Tree) -> list[tuple[Held, Outcome]]:
    return [(each, tree.checked(KINDS[each.anchor.kind].check, each, statement.folder)) for each in held]


def verdict(
    statement: Statement, checked: Sequence[tuple[Held, Outcome]], tree: Tree, history: History | None
) -> Verdict:
    """With no `history`, a breakage names no commit."""
    watched = {path for _, outcome in checked for path in outcome.witnesses}
    broken = [(held, outcome) for held, outcome in checked if outcome.change and held.untraced is None]
    watched.update(path for held, _ in broken for path in held.witnesses)
    found: dict[tuple[str, str], Breakage] = {}
    for held, outcome in broken:
        if not _is_implied(held, outcome, broken) and (each := _breakage(statement, held, outcome, tree, history)):
            found.setdefault((each.anchor.lower(), each.change), each)
            watched.update([each.now] if each.change == "moved" and each.now else ())
    missing = [held for held, outcome in broken if outcome.change != "value"]
    return Verdict(sorted(found.values(), key=lambda each: each.line), watched, missing)


def _is_implied(held: Held, outcome: Outcome, broken: Sequence[tuple[Held, Outcome]]) -> bool:
    """Whether another breakage says it better: the function is gone, not each parameter; the file, not each name."""
    anchor = held.anchor
    for other, fate in broken:
        if other is held:
            continue
        if other.anchor.kind == "path":
            is_same = other.witnesses == held.witnesses and anchor.kind == "path"
            if is_same and (len(other.anchor.text), other.anchor.text) > (len(anchor.text), anchor.text):
                return True
            is_inside = other.witnesses[0].endswith("/") and held.witnesses[0].startswith(other.witnesses[0])
            is_in_file = anchor.kind == "name" and outcome.change == "gone" and held.witnesses == other.witnesses
            if not is_same and (
                anchor.place == other.anchor.text or is_in_file or (is_inside and anchor.kind == "path")
            ):
                return True
        elif anchor.kind == "name" == other.anchor.kind and not other.anchor.place and fate.change == "gone":
            whole = anchor.text if anchor.place else f"{anchor.text.partition('(')[0]}()"
            if other.anchor.text == whole:
                return True
    return False


def _breakage(
    statement: Statement, held: Held, outcome: Outcome, tree: Tree, history: History | None
) -> Breakage | None:
    anchor, cause = held.anchor, Cause(held.witnesses[0], pending=history is None)
    if history:
        with suppress(Unavailable):
            cause = cause_of(held, history, statement.folder)
            is_one = anchor.kind == "path" and "*" not in anchor.text
            if is_one and (moved := destination(held.witnesses[0], history, tree)):
                outcome = Outcome("moved", moved)
    if cause.version and _carries_out(cause.version.subject, statement):
        return None
    quoted = quote(statement, held, outcome)
    if quoted is None:
        return None
    return Breakage(
        kind=anchor.kind,
        anchor=anchor.label,
        change=outcome.change or "",
        was=anchor.value or None,
        now=outcome.now,
        witness=cause.witness,
        path=statement.path,
        line=_line(statement, quoted.offset, tree),
        commit=cause.version.commit if cause.version else None,
        subject=cause.version.subject if cause.version else None,
        pending=cause.pending,
        written=quoted.written,
        corrected=quoted.corrected,
    )


def _carries_out(subject: str, statement: Statement) -> bool:
    """Whether a commit cites the decision record as its reason. What it takes away, the decision meant to go."""
    own = re.search(r"\d+", roles.base_name(statement.path)) if statement.is_decision else None
    if not own or re.search(r"(?i)revert|supersed|amend|retire|deprecat|undo|reject", subject):
        return False
    return int(own[0]) in map(int, re.findall(r"(?i)\bADR[ _-]?#?(\d{1,6})\b", subject))


def _line(statement: Statement, offset: int, tree: Tree) -> int:
    """An entry's own file has front matter above its text, so the line is looked for from the end."""
    if statement.line:
        return statement.line + offset
    source, wanted = tree.source(statement.path), statement.text.split("\n")[offset].strip()
    lines = source.text.split("\n") if source else []
    return max((number for number, line in enumerate(lines, 1) if wanted in line), default=1)


def may_be_back(statement_folder: str, missing: Sequence[Held], changed: Tree) -> bool:
    """Whether these changed files have any of the anchors that were missing."""
    return any(
        KINDS[held.anchor.kind].check(held._replace(witnesses=()), changed, statement_folder).change != "gone"
        for held in missing
    )
