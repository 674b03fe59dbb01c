"""Users' text made safe to show: it cannot start a line, hide itself or talk to a terminal."""

from __future__ import annotations

import re
import unicodedata

# Joiners are left out: Persian, Indic scripts and emoji need them between letters.
_HIDDEN = (
    "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\u3164\ud800-\udfff\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e007f\U000e0100-\U000e01ef"
)
_HIDING = f"[{_HIDDEN}]|(?<![^\x00-\x7f])[\u200c\u200d]"


def first_hidden(text: str) -> tuple[str, int] | None:
    """The name and line of the first invisible, direction-changing or control character."""
    found = re.search(_HIDING, text)
    if not found:
        return None
    name = unicodedata.name(found.group(), "control character").lower()
    return f"U+{ord(found.group()):04X} ({name})", text.count("\n", 0, found.start()) + 1


def visible(text: str) -> str:
    """The text without hidden characters. Lines are kept."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    text = re.sub(r"\x1b\[[0-9;]{0,20}m", "", text)  # A colour code goes whole, or its tail would be left as noise.
    return re.sub(_HIDING, "", re.sub("\r\n?|[\u2028\u2029\x85\x0b\x0c]", "\n", text))


def one_line(text: str, limit: int | None = None) -> str:
    """The text on one line, cut at a word with `…` if it is longer than `limit` characters."""
    start = text if limit is None else text[: limit * 8]
    line = " ".join((start if start.isascii() and start.isprintable() else visible(start)).split())
    if limit is not None and len(line) <= limit < len(text) / 8:
        line = " ".join(visible(text).split())  # The start was mostly white space, and the rest must not just vanish.
    if limit is None or len(line) <= limit:
        return line
    head = line[: limit - 1]
    space = head.rfind(" ")
    return (head[:space] if space > limit * 0.6 else head).rstrip(" ,;:") + "…"


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def command(*words: str) -> str:
    """A `strata` command that can be pasted into a shell, whatever the words hold."""
    import shlex

    return shlex.join(("strata", *(one_line(word) for word in words)))
