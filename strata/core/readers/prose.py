"""From Markdown to the one plain line that a claim is."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from markdown_it import MarkdownIt

from strata.core.model.entry import MAX_CLAIM

_INLINE = MarkdownIt("commonmark")
_STAR = "\ue000"
# Paths such as src/**/*.ts read as emphasis to a Markdown parser.
_GLOB = re.compile(r"(?<=/)\*+(?=[/.])|\*+(?=/\*)|(?<![\w*)`])\*(?=\.\w)")
_STYLING = re.compile(r"<!--.*|</?(?:a|b|br|code|div|em|i|img|kbd|p|span|strong|sub|sup|u)(?:\s[^>]*)?/?>", re.I | re.S)
_SHORTCODE = re.compile(r"""\{\{[<%]\s*(?:rel)?ref\s+["']?([^"'>%\s]+)["']?\s*[>%]\}\}|\{%\s*link\s+(\S+)\s*%\}""")
WIKILINK = re.compile(r"\[\[([^\[\]|\n]+?)(?:\\?\|([^\[\]\n]*))?\]\]")
CODE_SPAN = re.compile(r"(`+)[^`]+\1")
_BREAK = re.compile(r"(`+)[^`]+\1|[()]|[.!?][\"'”’]?\s+(?=\S)|[。！？](?=.)")
_ABBREVIATED = re.compile(r"(?:\b(?:e\.?g|i\.?e|vs|cf|etc|approx|incl|no|fig|resp|dr|mr|ms)|\.)$", re.I)
_COUNTER = re.compile(r"(?:^|[\"'`“#:]\s?|\b(?:in|see|option|by|of) )\d{1,3}$", re.I)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


SMALL_WORDS = word_set("""
    a all an and any are as at be by can do for from has have how if in into is it its of on or our should so
    than that the their then there these this to up us use used uses using via was we when will with you your
""")


def unwrap_shortcodes(text: str) -> str:
    """Hugo's and Jekyll's link syntax, as the plain path that it stands for."""
    return _SHORTCODE.sub(lambda found: found[1] or found[2], text) if "{" in text else text


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """One line of text. Code keeps its backticks, a link leaves its label, and emphasis goes."""
    text = re.sub(r"\{\{<[^{}]*>\}\}", "", unwrap_shortcodes(markdown))
    if re.search(r"[*_\[<\\&]", text):
        text = _GLOB.sub(lambda found: _STAR * len(found[0]), text)
        tokens = _INLINE.parseInline(text)[0].children or []
        parts = []
        for index, token in enumerate(tokens):
            if token.type == "code_inline":
                pad = " " if "`" in token.content else ""
                parts.append(f"{token.markup}{pad}{token.content}{pad}{token.markup}")
            elif token.type == "html_inline":
                parts.append(" " if _STYLING.fullmatch(token.content) else token.content)
            elif token.type == "text":
                # __init__ is a name, though Markdown reads it as bold.
                dunder = tokens[index - 1].markup == "__" and tokens[index - 1].nesting > 0
                label = WIKILINK.sub(lambda found: found[2] or found[1], token.content)
                parts.append(f"__{label}__" if dunder and re.fullmatch("[a-z_]+", label) else label)
            elif token.type.endswith("break"):
                parts.append(" ")
        text = "".join(parts).replace(_STAR, "*")
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(c for c in text if unicodedata.category(c) != "Cc")


def sentences(text: str) -> list[str]:
    """The sentences of plain text. Full stops in code, brackets, abbreviations and numbering end none."""
    found, start, depth = [], 0, 0
    for mark in _BREAK.finditer(text):
        if mark[1]:
            continue
        before = text[max(start, mark.start() - 12) : mark.start()]
        if mark[0] in "()":
            depth = int(mark[0] == "(" and ")" in text[mark.end() : mark.end() + 200])
        elif not (depth or (mark[0][0] == "." and (_ABBREVIATED.search(before) or _COUNTER.search(before)))):
            found.append(text[start : mark.end()].strip())
            start = mark.end()
    return [sentence for sentence in (*found, text[start:].strip()) if sentence]


def clip(text: str, limit: int = MAX_CLAIM) -> str:
    """At most `limit` characters, cut at the largest joint that there is, with an ellipsis for what went."""
    if len(text) <= limit:
        return text
    head = text[: limit - 2]
    spans = [span for span in CODE_SPAN.finditer(text) if span.start() < limit]
    masked = head
    for span in spans:
        masked = masked[: span.start()] + "x" * len(span[0]) + masked[span.end() :]
    for joints, least in (((". ", "! ", "? ", "。"), 0.45), (("; ", " — "), 0.6), ((", ",), 0.75), ((" ",), 0.4)):
        cut = max(masked.rfind(joint, 0, len(head)) for joint in joints)
        if cut >= limit * least:
            return head[: cut + 1].rstrip(" ,;") + " …"
    return head + "…"


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold())


def telling(text: str) -> set[str]:
    """The words that carry meaning, roughly stemmed."""
    return {word[:6].removesuffix("s") for word in words(text) if word not in SMALL_WORDS}


def slug(text: str, most: int = 4) -> str:
    """A few words of the text, joined by hyphens."""
    every = words(text.replace("'", "").replace("’", ""))
    return "-".join(([word for word in every if word not in SMALL_WORDS] or every)[:most])[:48].strip("-")


def joined(parts: list[str]) -> str:
    """The items of a list as running text."""
    text = ""
    for part in filter(None, parts):
        text += (" " if text[-1] in ".!?:;,。：" else "; ") + part if text else part
    return text
