"""Users' text as one line of Markdown that reads as the text that it is."""

from __future__ import annotations

import re

from strata.core.text import secrets
from strata.core.text.display import one_line

_PIECE = re.compile(r"(?P<span>(?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`))|`+|[^`]+")
_ACTIVE = re.compile(r"[\[\]*~]|\\(?=\W|_|$)|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|<(?=[^\s\d=])|<$|`")
_ENTITIES = {"&": "&amp;", "<": "&lt;", "`": "&#96;"}
# Claude Code and Gemini CLI read the file that `@path` names, unless it stands in a code span.
_MENTION = re.compile(r"([\w.+-]*@(?:[^\s`<>]*[^\s`<>.,;:!?)])?)")


def shown(text: str, limit: int | None = None) -> str:
    """On one line, with nothing hidden in it. A hand-written file may hold a credential, which goes no further."""
    return one_line(secrets.mask(text, likely=False), limit)


def inline(text: str, limit: int | None = None) -> str:
    """Code spans stay code. Nothing else can open a tag, a comment, a link or an import, or affect what follows."""
    pieces: list[str] = []
    for found in _PIECE.finditer(shown(text, limit)):
        # Simple readers look for comments without regard to code spans.
        is_code = found["span"] and "<!--" not in found[0] and "-->" not in found[0]
        for piece in filter(None, [found[0]] if is_code else _prose(found[0])):
            # Two spans that touched would run together, and leave the second one's text outside.
            pieces.append(f" {piece}" if pieces and pieces[-1][-1] == piece[0] == "`" else piece)
    return "".join(pieces)


def _prose(text: str) -> list[str]:
    return [
        f"`{part}`" if number % 2 else _ACTIVE.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), part)
        for number, part in enumerate(_MENTION.split(text))
    ]
