"""Whether a briefing holds the evidence. This reads its text, as an agent does, so it tests a store's template too."""

from __future__ import annotations

import re

from strata.features.selftest.conditions import Memory
from strata.features.selftest.gaps import folded
from strata.features.selftest.grading import position
from strata.features.selftest.question import Need, Question

_MARKS = {
    "dead": r"\b(dead|headstones?|buried|(?<!later )(superseded|retired)|disproven|rejected|expired)\b",
    "doubt": r"\bdoubt",
    "upcoming": r"\b(not yet|upcoming)\b",
}


def _passages(text: str, need: Need) -> list[tuple[str, str]]:
    """Wherever the claim stands: its label (the heading above, and the rest of its line), and its whole text.

    Two entries may share a claim, so a line with the ID goes first.
    """
    lines, claim = text.split("\n"), " ".join(need.claim.split())
    holding = [number for number, line in enumerate(lines) if claim in line]
    named = [n for n in holding if re.search(rf"(?<![\w-]){re.escape(need.id)}(?![\w-])", lines[n])]
    unnamed = [n for n in holding if not re.match(r"- \S+ \[|\s", lines[n])]
    passages = []
    for number in named or unnamed:
        heading = next((line for line in reversed(lines[:number]) if line.startswith("#")), "")
        below = next((n for n in range(number + 1, len(lines)) if not lines[n][:1].isspace()), len(lines))
        label = lines[number].replace(claim, " ").replace(need.id, " ")
        passages.append((folded(f"{heading} {label}"), folded(" ".join(lines[number:below]))))
    return passages


def _lack(text: str, need: Need) -> str | None:
    if not need.id:
        absent = [word for word in need.words if position(word, folded(text)) is None]
        return f"the briefing lacks {absent[0]!r}" if absent else None
    passages = _passages(text, need)
    if not passages:
        return None if need.optional else f"{need.id} is not in the briefing"
    mark = _MARKS.get(need.standing)
    marked = [passage for label, passage in passages if not mark or re.search(mark, label)]
    if not marked:
        return f"{need.id} is shown, but not as {'in doubt' if need.standing == 'doubt' else need.standing}"
    absent = [word for word in need.words if not any(folded(word) in passage for passage in marked)]
    return f"{need.id} is shown without {absent[0]!r}" if absent else None


def missing(question: Question, memory: Memory) -> str | None:
    """What the briefing lacks, in words; None if it holds all the evidence."""
    if question.needs:
        return next(filter(None, (_lack(memory.text, need) for need in question.needs)), None)
    if not question.expected:
        return f"the briefing offers {', '.join(memory.matched[:3])} as a match" if memory.matched else None
    text = folded(memory.text)
    absent = [group for group in question.expected if all(position(each, text) is None for each in group)]
    return f"the briefing lacks {absent[0][0]!r}" if absent else None
