"""Write an act's commit message. Users' text in it is no trailer, and no order to a forge, CI or release tool."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from strata.core.model.change import Change
from strata.core.storage.git.settings import GitSettings
from strata.core.text.display import one_line

CONVENTIONAL_TYPES = "build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test"
_MAX_LISTED = 50
_ISSUE = r"(?:[\w./-]*#\d+|GH-\d+|https?://\S+/(?:issues|pull|work_items)/\d+|(?-i:[A-Z][A-Z\d_]+-\d+)(?![\w-]))"
_CLOSING = r"clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?|reopen(?:s|ed)?"
_DIRECTIVES = (
    # `[skip ci]`, `[ci skip]`, `[no ci]` and the same for other services.
    (r"\[((?:skip|no)[ _-][^\[\]]{1,30}|[^\[\]]{1,30}[ _-]skip)\]", r"(\1)"),
    (r"\*{3}(NO_CI)\*{3}", r"(\1)"),
    (rf"\b({_CLOSING})(:? +(?:issues? +)?|:)({_ISSUE})", r"\1\2(\3)"),
    # Release tools take these words, at the start of a line, for a new major version.
    (r"\b(breaking)[ -](changes?)\b", r"\1_\2"),
)
# A line that would pass for a trailer (`Co-authored-by:`) or for a Conventional Commit of its own.
_LABELLED = rf"(?i)(?:\w+(?:-\w+)+|{CONVENTIONAL_TYPES})(?:\(.*\))?!?:"
_TRAILER = r"(?m)^Strata-(Act|Entry|At): (.*)$\n?"


class Message(NamedTuple):
    """A commit's message, read back. A squash can hold the trailers of several acts."""

    subject: str
    body: str
    acts: list[str]
    entries: list[str]
    at: str | None


def message_of(change: Change, settings: GitSettings | None = None) -> str:
    settings = settings or GitSettings()
    act = _defused(one_line(change.subject, 200))
    details = [_detail(line) for line in change.details[:_MAX_LISTED]]
    if len(change.details) > _MAX_LISTED:
        details.append(f"... and {len(change.details) - _MAX_LISTED:,} more")
    subject = settings.subject.replace("{act}", act)
    if width := settings.line_length:
        if len(subject) > width:
            details.insert(0, act)
            subject = settings.subject.replace("{act}", _shortened(act, len(act) - (len(subject) - width)))
        details = [part for line in details for part in _wrapped(line, width)]
    trailers = [f"Strata-Act: {change.act}", *(f"Strata-Entry: {one_line(name)}" for name in change.entries)]
    trailers += [f"Strata-At: {change.at}"] if change.at else []
    return "\n\n".join(filter(None, (subject, "\n".join(details), "\n".join(trailers)))) + "\n"


def joined(messages: Sequence[str]) -> str:
    """One message for acts that have to share a commit: the last one's subject, and every act's trailers."""
    if len(messages) == 1:
        return messages[0]
    parts = [message.rstrip("\n").rpartition("\n\n") for message in messages]
    texts = [text for text, _, _ in parts]
    return "\n\n".join((texts[-1], "With:", *texts[:-1], "\n".join(trailers for _, _, trailers in parts))) + "\n"


def read_message(text: str) -> Message:
    subject, _, body = text.strip().partition("\n")
    found = re.findall(_TRAILER, body)
    acts, entries, stamps = ([value for key, value in found if key == name] for name in ("Act", "Entry", "At"))
    stamps = [stamp for stamp in stamps if re.fullmatch(r"\d{4}-[\d:T-]{14}Z", stamp)]
    body = re.sub(r"(?m)^Signed-off-by: .*$\n?", "", re.sub(_TRAILER, "", body))
    return Message(subject, body.strip(), acts, entries, stamps[-1] if stamps else None)


def _defused(text: str) -> str:
    for directive, harmless in _DIRECTIVES:
        text = re.sub(directive, harmless, text, flags=re.IGNORECASE)
    return text


def _detail(text: str) -> str:
    line = _defused(one_line(text, 500))
    if line.lower().startswith(("---", "#", "strata-", "diff ")):
        return f" {line}"
    return f"> {line}" if re.match(_LABELLED, line) else line


def _shortened(act: str, room: int) -> str:
    """Whole words where they fit. No dots at the end, which message linters refuse."""
    cut = act[: max(room, 1) + 1]
    words = cut.rpartition(" ")[0]
    return (words if " " in words else cut[:-1]).rstrip(" .,;:->") or act[:1]


def _wrapped(line: str, width: int) -> Iterator[str]:
    from textwrap import wrap

    for part in wrap(line, width - 2, subsequent_indent="  ", break_on_hyphens=False):
        yield f"  > {part.lstrip()}" if re.match(_LABELLED, part.lstrip()) and part.startswith("  ") else part
