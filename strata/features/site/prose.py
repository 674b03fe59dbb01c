"""An entry's body as HTML. Raw HTML stays text, nothing is loaded, and a link leads to the web or to an entry."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from strata.core.text.display import visible
from strata.features.site.cards import Card

_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
_WIKILINK = re.compile(r"\[\[([^\[\]|#\n]{1,200})(?:#[^\[\]|\n]{0,200})?(?:\|([^\[\]\n]{1,200}))?\]\]")
# What looks like an ID or a file's name, and not like a word: it has a hyphen, or is in capitals.
_ID = re.compile(r"(?<![\w/-])(?:\w++(?:-\w++)++(?:\.md\b)?|[A-Z][A-Z\d_]++\b)")
_FILE = re.compile(r"(?:[^:?#]*/)?([^/:?#]+)\.md(?:#.*)?", re.IGNORECASE)


class Prose:
    """`find` gives the entry with an ID, an alias or a file's name, if it has a page."""

    def __init__(self, find: Callable[[str], Card | None]) -> None:
        self._find = find
        self._markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
        self._markdown.inline.ruler.before("link", "wikilink", self._wikilink)

    def html(self, body: str) -> Markup:
        tokens = self._markdown.parse(visible(body))
        top = min((int(token.tag[1]) for token in tokens if token.type == "heading_open"), default=2)
        anchors: set[str] = set()
        for number, token in enumerate(tokens):
            if token.type in ("heading_open", "heading_close"):
                # The claim is the page's first heading.
                token.tag = f"h{min(6, int(token.tag[1]) - top + 2)}"
            if token.type == "heading_open" and (anchor := _anchor(tokens[number + 1].content)) not in anchors:
                anchors.add(anchor)
                token.attrs["id"] = anchor
            # The Content-Security-Policy allows no style attribute.
            if style := token.attrs.pop("style", None):
                token.attrs["class"] = str(style).removeprefix("text-align:")
            if token.children:
                token.children = list(self._confined(token.children))
        return Markup(self._markdown.renderer.render(tokens, self._markdown.options, {}))

    def linked(self, text: str, root: str) -> Markup:
        """Plain text, such as a reason, in which the IDs are links."""
        tokens = list(self._with_ids_linked(visible(text), root))
        return Markup(self._markdown.renderer.render(tokens, self._markdown.options, {}))

    def _confined(self, tokens: Sequence[Token]) -> Iterator[Token]:
        opened: list[Token] = []
        for token in tokens:
            if token.type == "image":
                words = Token("text", "", 0, content=f"[image: {token.content}]" if token.content else "[image]")
                source = str(token.attrs.get("src", ""))
                if _WEB.match(source) and not opened:
                    yield from (self._link(source), words, Token("link_close", "a", -1))
                else:
                    yield words
            elif token.type == "link_open":
                link = token if token.meta else self._link(str(token.attrs.get("href", "")))
                opened.append(link)
                yield link
            elif token.type == "link_close":
                yield from _closed(opened.pop())
            elif token.type == "text" and not opened:
                yield from self._with_ids_linked(token.content)
            else:
                yield token

    def _with_ids_linked(self, text: str, root: str = "../") -> Iterator[Token]:
        done = 0
        for found in _ID.finditer(text):
            if card := self._find(found[0].removesuffix(".md")):
                link = _to_entry(card, root)
                yield Token("text", "", 0, content=text[done : found.start()])
                yield from (link, Token("text", "", 0, content=found[0]), *_closed(link))
                done = found.end()
        yield Token("text", "", 0, content=text[done:])

    def _link(self, target: str) -> Token:
        if _WEB.match(target):
            return Token("link_open", "a", 1, {"href": target, "rel": "nofollow noopener noreferrer"})
        if target.startswith("#"):
            return Token("link_open", "a", 1, {"href": f"#{_anchor(unquote(target[1:]))}"})
        file = _FILE.fullmatch(target)
        if card := self._find(unquote(file[1] if file else target)):
            return _to_entry(card)
        return Token("link_open", "span", 1, {"class": "unlinked", "title": visible(unquote(target))})

    def _wikilink(self, state: StateInline, silent: bool) -> bool:
        found = _WIKILINK.match(state.src, state.pos, state.posMax)
        card = self._find(found[1].strip()) if found and not state.linkLevel else None
        if not found or not card:
            return False
        if not silent:
            link = state.push("link_open", "a", 1)
            made = _to_entry(card)
            link.attrs, link.meta = made.attrs, made.meta
            state.push("text", "", 0).content = found[2] or found[1]
            state.push("link_close", "a", -1)
        state.pos = found.end()
        return True


def _to_entry(card: Card, root: str = "../") -> Token:
    return Token("link_open", "a", 1, {"href": f"{root}{card.page}"}, meta={"card": card})


def _closed(link: Token) -> Iterator[Token]:
    """A body was written while what it names was believed, so a link says when that is no longer so."""
    yield Token("link_close", link.tag, -1)
    if (card := link.meta.get("card")) and card.tone != "live":
        yield Token("html_inline", "", 0, content=f' <span class="badge {card.classes}">{card.label}</span>')


def with_code(claim: str) -> Markup:
    """A claim is plain text but for its code spans, since `*` and `_` in one are more often names than emphasis."""
    pieces = re.split(r"`([^`]+)`", visible(claim))
    return Markup("").join(Markup("<code>%s</code>") % each if n % 2 else each for n, each in enumerate(pieces))


def is_web_address(text: str) -> bool:
    return re.fullmatch(r"https?://[!-~]+", text) is not None


def _anchor(heading: str) -> str:
    """With a prefix, so that a heading cannot take the name of a part of the page."""
    return "body-" + re.sub(r"[^\w-]", "", heading.strip().lower().replace(" ", "-"))
