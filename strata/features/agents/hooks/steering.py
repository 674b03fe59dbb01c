"""Telling a prompt's subject from what a program put there, and from words that only steer, such as "keep going"."""

from __future__ import annotations

import re

from strata.core.text.wordlists import STOP
from strata.services.search.query import clip

# Each of these stands in many entries, and a search for nothing else would find them.
_STEERING = frozenset(STOP) | frozenset(
    """
    agree agreed ahead almost alright anyway approve approved awesome back bad better bit broke broken carry change
    changed changes check clear continue cool correct excellent exactly explain fail failed failing fails fine finish
    first fix fixed get give go going good got great happened help hmm hold idea instead keep last leave lgtm like
    longer look looks make makes mean mind never nevermind next nice nope nothing oh one oops option perfect proceed
    ready really redo rest resume retry right run say second see seems sense shorter show simpler skip sorry sounds
    start step steps still stop summarise summarize sure take tell thing things think third thx tried try undo use
    wait way well went work worked working works wrong yeah yep yup
    """.split()  # noqa: SIM905
)
# To ask for one of these once more brings up nothing new.
_CHORES = frozenset(("test", "suite", "build", "lint", "linter", "ci", "check", "command", "script", "rerun", "re"))
_AGAIN = frozenset(("again", "rerun", "re", "retry"))
_SENTENCE_END = re.compile(r"(?<=[.?!\n])(?=\s)")
_WORD = re.compile(r"\w+(?:'\w+)?")

# The first and last line of the request at the end of a turn, which some agents send on as a prompt.
REQUEST_START = "Strata asks once, before you finish."
REQUEST_END = "Then end your turn as you meant to. End of Strata's request."
# Agents wrap what they add in a tag of their own. Those of HTML and XML that a person pastes have no such names.
_TAGS = (
    r"hook[_-]\w+|task-notification|system[-_]\w+|session_context|environment_context|user_instructions|ide_\w+"
    r"|local-command-\w+|command-(?:name|message)|bash-(?:input|stdout|stderr)|teammate-message|subagent_notification"
    r"|turn_aborted|user-prompt-submit-hook"
)
_MACHINE_TEXT = (
    rf"(?s)<({_TAGS})\b[^>]*>.*?(?:</\1>|\Z)"
    r"|# Strata briefing\n.*?(?:End of Strata briefing\.|\Z)"
    rf"|{re.escape(REQUEST_START)}.*?(?:{re.escape(REQUEST_END)}|\Z)"
)


def typed_part(prompt: str) -> str:
    """What a person wrote. A notification is a program's throughout, also outside its tag."""
    if prompt.lstrip().startswith(("<task-notification", "This session is being continued from a previous")):
        return ""
    return (re.sub(_MACHINE_TEXT, "", prompt) if "<" in prompt or "Strata" in prompt else prompt).strip()


def subject_of(prompt: str) -> str:
    """The prompt without the sentences that only steer. Empty if it has no others."""
    return "".join(each for each in _SENTENCE_END.split(clip(prompt)) if not _only_steers(each)).strip()


def _only_steers(sentence: str) -> bool:
    words = _WORD.findall(sentence.lower().replace("\u2019", "'"))
    if _AGAIN.intersection(words):
        words = [word for word in words if word.removesuffix("s") not in _CHORES]
    return all(word.removesuffix("'s") in _STEERING or (len(word) == 1 and word.isdigit()) for word in words)
