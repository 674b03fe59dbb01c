"""Noticing that something was learnt: a command that passed after a fight, or a correction from the user."""

from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING

from strata.features.agents.hooks.ledger import Session

if TYPE_CHECKING:
    from strata.features.agents.hooks.tool_calls import ToolCall

# Twice is an ordinary round of test and fix.
FIGHT = 3
_MOST_FAILING = 30
_CORRECTION = r"""(?imx)
    ^\W*(?:no|nope|wrong|stop)\s*[,.!:;—–-]
    | ^\W*(?:actually,?\s+we|we\s+(?:never|do\s+not|don't|no\s+longer)\s+use|(?:never|always)\s+(?!mind)\w)
    | \b(?:that|this)(?:'s|\s+is|\s+was)\s+(?:wrong|incorrect|outdated|not\s+(?:right|correct|true|how))
    | \bI\s+(?:already\s+|just\s+)?(?:told|asked)\s+you\b
    | \byou\s+(?:should\s+not|shouldn't)\s+have\b
    | \bfrom\s+now\s+on\b
    | ^\W*(?:don't|do\s+not)\s+use\b[^\n]*\buse\b
"""


def note_outcome(session: Session, call: ToolCall, call_id: str, *, is_on_record: bool) -> None:
    """`is_on_record` says that a failure record matched the command, so that its lesson is filed already."""
    working = [each for each in call.working if each.words[0] != "strata"]
    if not working or call.has_failed is None or (call_id and call_id in session.last_calls):
        return
    session.last_calls = [*session.last_calls[-9:], call_id]
    # Flags and variables are left out: changing them is often how the fight is won.
    words = [word for word in working[-1].words if not word.startswith("-")][:6]
    name = " ".join(words)[:200]
    if call.has_failed:
        times, _, line, was_on_record = session.failing.pop(name, (0, 0, call.line[:200], False))
        session.failing[name] = (times + 1, time.time_ns(), line, was_on_record or is_on_record)
        session.failing = dict(list(session.failing.items())[-_MOST_FAILING:])
    elif "|" not in call.line.replace("||", ""):  # A pipe hides the status of what feeds it.
        passed = set(name.split())
        for other in [each for each in session.failing if passed <= set(each.split()) or passed >= set(each.split())]:
            times, last, line, was_on_record = session.failing.pop(other)
            if times >= FIGHT and not was_on_record:
                session.lessons.append((f"fight {other}", last, f"`{line}` failed {times} times, and then passed."))


def note_prompt(session: Session, prompt: str, subject: str) -> None:
    """A correction follows some work, and has a subject: "no, try again" teaches nothing."""
    if session.has_worked and len(subject.split()) > 2 and re.search(_CORRECTION, prompt[:600].replace("’", "'")):
        session.lessons.append((f"correction {subject[:200]}", time.time_ns(), "The user corrected you in this turn."))
