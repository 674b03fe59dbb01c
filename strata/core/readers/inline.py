"""Inline Markdown as one plain line, made of the source's own characters.

A Markdown renderer reads `**/drafts/**` as bold and `<div>` as layout. Here only what is plainly markup is taken out.
"""

from __future__ import annotations

import html
import re
import unicodedata
from functools import lru_cache

WIKILINK = re.compile(r"\[\[([^\[\]|\n]+?)(?:\\?\|([^\[\]\n]*))?\]\]")
CODE_SPAN = re.compile(r"(`+)[^`]+\1")
_SHORTCODE = re.compile(r"""\{\{[<%]\s*(?:rel)?ref\s+["']?([^"'>%\s]+)["']?\s*[>%]\}\}|\{%\s*link\s+(\S+)\s*%\}""")
# Code, an escaped mark, a name such as `__init__`, a Windows path, a glob and an address are
# set aside while the rest is searched for markup.
_LITERAL = re.compile(
    r"\\(?P<escaped>[*_\[\]<>#|~`]|(?<=\d\\)\.)|(?<!`)(?P<ticks>`+)(?!`).{1,2000}?(?<!`)(?P=ticks)(?!`)"
    r"|(?<!\w)__[a-z]+(?:_[a-z]+)*__(?!\w)|\b[A-Z]:\\(?!\\)\S*[^\s*_]"
    r"|(?<![\w*])\*\*/[^\s*]*/\*\*|/\*\*/|<(?P<address>(?:https?://|mailto:)[^\s<>]+|[\w.+-]+@[\w.-]+)>"
)
_HELD = re.compile("\0(\\d+)\0")
_LINK = re.compile(r"(?<![a-zA-Z\d\]])!?\[((?:[^\[\]]|\[[^\[\]]*\]){0,500})\]\((?:[^()]|\([^()]*\)){0,2000}\)")
_STYLED = re.compile(
    r"<(a|b|code|em|font|i|kbd|mark|small|strong|sub|sup|u|(?:div|p|span)(?= (?:style|align)=))(?:\s[^<>]*)?>"
    r"(.{0,1000}?)</\1>",
    re.I,
)
_WRAPPED = re.compile(r"^<(div|p|span)(?:\s[^<>]*)?>(.*)</\1>$", re.I)
# A line break, unless the sentence is about the tag; a picture; a comment.
_LAYOUT = re.compile(r"(?<![a-z] )<br ?/?>|<br ?/?>(?! [a-z]|[,.;]|$)|<img\s[^<>]*src=[^<>]*>|<!--.*?-->")
# A star beside a slash or before a file's ending is part of a glob, and one inside a word is an operator.
_STARS = re.compile(
    r"(?<![a-zA-Z\d/*])(\*{1,3})(?![\s*]|\.\w+(?:[\s,;)]|$)|/\*)(.{0,1000}?[^\s*]\*{0,2}?)\1(?!\*|/\*|(?<!\*\*)[a-zA-Z\d])"
)
_UNDERSCORES = re.compile(r"(?<![\w/.])(_{1,3})(?![\s_])(.{0,1000}?[^\s_])\1(?![\w/]|\.\w)")
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});")


def unwrap_shortcodes(text: str) -> str:
    """Hugo's and Jekyll's link syntax, as the plain path that it stands for."""
    return _SHORTCODE.sub(lambda found: found[1] or found[2], text) if "{" in text else text


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """One line of text. Code keeps its backticks, a link leaves its label, and emphasis goes."""
    text = " ".join(re.sub(r"\{\{<[^{}]*>\}\}|\\(?=\n)", "", unwrap_shortcodes(markdown)).split())
    if not text.isprintable():
        text = "".join(character for character in text if unicodedata.category(character) != "Cc")
    if not re.search(r"[*_\[<\\&]", text):
        return text
    held: list[str] = []

    def hold(found: re.Match[str]) -> str:
        held.append(found["escaped"] or found["address"] or found[0])
        return f"\0{len(held) - 1}\0"

    text = _without_markup(_LITERAL.sub(hold, text))
    return " ".join(_HELD.sub(lambda found: held[int(found[1])], text).split())


def _without_markup(text: str) -> str:
    if "[" in text:
        text = WIKILINK.sub(lambda found: found[2] or found[1], text)
        # Twice, for a picture inside a link.
        text = _LINK.sub(r"\1", _LINK.sub(r"\1", text))
    if "<" in text:
        text = _LAYOUT.sub(" ", _WRAPPED.sub(r"\2", text))
        text = _STYLED.sub(_without_tags, _STYLED.sub(_without_tags, text))
    for _ in range(2):
        text = _STARS.sub(_without_stars, text) if "*" in text else text
        text = _UNDERSCORES.sub(_without_underscores, text) if "_" in text else text
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)


def _without_tags(found: re.Match[str]) -> str:
    """In "open with <b> and close with </b>", the tags are words of the sentence."""
    are_words = re.search(r"[a-z] $", found.string[: found.start()]) and re.fullmatch(r",? [a-z].* ", found[2])
    return found[0] if are_words else found[2]


def _without_stars(found: re.Match[str]) -> str:
    marks, inside = found.groups()
    is_glob = (inside[0] == "/" and inside[-1] == "/") or (marks == "*" and bool({inside[0], inside[-1]} & set("/_-")))
    return found[0] if is_glob else inside


def _without_underscores(found: re.Match[str]) -> str:
    """`__init__` and `_on_load_` are names, though Markdown reads them as emphasis."""
    is_name = re.fullmatch("[a-z_]+|[A-Z_]+", found[2]) and (found[1] == "__" or "_" in found[2])
    return found[0] if is_name else found[2]
