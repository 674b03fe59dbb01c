"""The anchors that hold in the working tree: to record them in an entry, and to tie entries to files."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from strata.core.anchors.extraction import mentions
from strata.core.anchors.model import Tie
from strata.core.anchors.recorded import NONE_HELD, by_hand, held_in, line_of
from strata.core.anchors.statements import recorded_lines, statements_of
from strata.core.anchors.trees import Code, Unavailable
from strata.core.model.entry import Entry
from strata.core.rules.doubts.code import Breakage

# An entry's front matter stays short enough to read.
_MAX_LINES = 40
# A batch brings new words with each entry, and each round reads the whole tree.
_MAX_ROUNDS = 3


def names_code(entry: Entry, code: Code) -> bool:
    statements = statements_of([entry], code.git.repository.prefix, code.working.read)
    return any(each.recorded is not None or mentions(each, only_asserted=True) for each in statements)


def lines_for(entry: Entry, code: Code) -> list[str] | None:
    for statement in statements_of([entry], code.git.repository.prefix, code.working.read):
        named = mentions(statement, only_asserted=True)
        if not named and statement.recorded is None:
            return None
        from strata.core.anchors.establishing import held_at, want

        if code.scanner.round >= _MAX_ROUNDS:
            code.scanner.want_all()
        want(code.working, named)
        with suppress(Unavailable):
            held = (held_at(code.working, statement, mention) for mention in named)
            lines = list(dict.fromkeys(line_of(each) for each in held if each))
            lines = [line for line in lines if line.isprintable() and held_in(line)][:_MAX_LINES]
            if lines or statement.recorded is not None or (named and entry.verified_at):
                return [*by_hand(statement.recorded or ()), *lines] or [NONE_HELD]
    return None


def ties(entries: Iterable[Entry], code: Code, broken: Mapping[str, Sequence[Breakage]]) -> dict[str, list[Tie]]:
    from strata.core.anchors.establishing import held_at, want

    entries = list(entries)
    found: dict[str, list[Tie]] = {}
    for entry in entries:
        held = filter(None, map(held_in, recorded_lines(entry) or ()))
        found[entry.key] = [Tie(e.anchor.kind, e.anchor.label, path, True) for e in held for path in e.witnesses]
        for each in broken.get(entry.key, ()):
            paths = [each.witness, *([each.now] if each.change == "moved" and each.now else ())]
            found[entry.key] += [Tie(each.kind, each.anchor, path, True) for path in paths]
    named = []
    for statement in statements_of(entries, code.git.repository.prefix, code.working.read):
        known = {tie.anchor for tie in found[statement.key]}
        named += [(statement, mention) for mention in mentions(statement) if mention.anchor.label not in known]
    want(code.working, (mention for _, mention in named))
    with suppress(Unavailable):
        for statement, mention in named:
            if present := held_at(code.working, statement, mention):
                kind, label = present.anchor.kind, present.anchor.label
                found[statement.key] += [Tie(kind, label, path, mention.asserted) for path in present.witnesses]
    return {key: list(dict.fromkeys(each)) for key, each in found.items() if each}
