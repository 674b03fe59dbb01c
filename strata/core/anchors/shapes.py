"""What a piece of text looks like: a path, a name, a call or a literal."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata.core.anchors import roles
from strata.core.anchors.model import Anchor
from strata.core.anchors.patterns import pattern
from strata.core.anchors.words import word_set

_EXTENSIONS = word_set("""
    py pyi js jsx mjs cjs ts tsx mts cts vue svelte astro go rs java kt kts scala c h cc cpp hpp cs rb php swift lua
    ex exs dart zig sh bash zsh ps1 bat mk just toml yaml yml json jsonc json5 jsonl ini cfg conf xml gradle
    properties md mdx mdc rst txt adoc html css scss less sql proto graphql prisma tf lock mod sum csv ipynb svg png
    j2 tmpl tpl nix example pkl snap
""")
_BARE_FILES = word_set("""
    makefile justfile dockerfile containerfile procfile gemfile pipfile
""")
_PATH = pattern(r"[\w@.*/+\[\]-]+")
_PLACEHOLDER = pattern(r"(?:^|[/_.-])(?:foo|bar|baz|xxx+|N{3,}|X{3,}|YYYY|your|my)(?:$|[/_.-])|path/to|\.\.\.")
IDENTIFIER = r"[^\W\d][\w$]*"
_NAME = pattern(rf"[@$]?\.?(?P<name>{IDENTIFIER}(?:(?:\.|::|#|->){IDENTIFIER})*)!?(?:<[^()]*>|\[[^()]*\])?")
_CALL = pattern(
    rf"(?:await |async |def |fn |func |new )*{_NAME.pattern}\((?P<arguments>.*)\)(?:\s*(?:->|:).*|;)?", re.S
)
_DECORATED = pattern(r"^<(\w+)\s*/?>$|^(?:class|def|fn|func|type|struct|enum) (\w+)$")
_KEBAB = pattern(r"[a-z][a-z0-9]*(?:[-:][a-z0-9_]+)+")
_FLAG = pattern(r"--[a-z][a-z0-9]*(?:-[a-z0-9]+)*(?=[= ]|$)")
_PACKAGE = pattern(r"(?:@[\w.-]+/)?[A-Za-z][\w.-]*|[a-z]+\.[a-z]+/[\w./-]+")
_KEYWORDS = word_set("""
    true false null none nil self this any str int bool string async await const
""")


def path_anchor(text: str, *, exact: bool = False) -> Anchor | None:
    """With `exact`, as in a command or a link, a bare file name means the file in this very folder."""
    text = re.sub(r"(?::\d+(?:[-:]\d+)?|#L\d+(?:-L?\d+)?)$", "", text).replace("\\", "/").removeprefix("@")
    text = re.sub(r"(?<=/)(?:\.\.\.|\*\*?|\*\*/\*)$", "", text)
    if not _PATH.fullmatch(text) or _PLACEHOLDER.search(text) or "//" in text or text.startswith(("-", "*")):
        return None
    name = roles.base_name(text)
    is_file = name.lower() in _BARE_FILES or (roles.extension(name) in _EXTENSIONS and name.rfind(".") > 0)
    is_dotfile = re.fullmatch(r"\.[a-z][\w.-]{2,}", name) and name[1:] not in _EXTENSIONS
    if not re.search(r"[^\W\d_]", text) or not (is_file or is_dotfile or "/" in text.lstrip("/")):
        return None
    return Anchor("path", f"./{text}" if exact and "/" not in text else text)


def name_anchors(text: str, place: str = "") -> Iterator[Anchor]:
    """A name, or a call and each parameter that it spells out."""
    if flag := _FLAG.match(text):
        yield Anchor("name", flag[0], place=place)
    elif call := _CALL.fullmatch(text):
        name = _dotted(call["name"])
        yield Anchor("name", f"{name}()", place=place)
        listed = re.sub(r"\([^()]*\)|\[[^\[\]]*\]|\"[^\"]*\"|'[^']*'", "", call["arguments"])
        for argument in listed.split(","):
            found = re.fullmatch(rf"\s*\**({IDENTIFIER})\??\s*(?:[=:].*)?", argument, re.S)
            if found and found[1].lower() not in _KEYWORDS:
                yield Anchor("name", f"{name}({found[1]})")
    elif _KEBAB.fullmatch(text):
        yield Anchor("name", text, place=place)
    else:
        found = _NAME.fullmatch(_DECORATED.sub(r"\1\2", text))
        if (
            found
            and len(found["name"]) > 2
            and found["name"].lower() not in _KEYWORDS
            and not _PLACEHOLDER.search(text)
        ):
            yield Anchor("name", _dotted(found["name"]), place=place)


def _dotted(name: str) -> str:
    return re.sub(r"^(?:self|this|crate|cls)\.", "", re.sub(r"::|#|->", ".", name))


def is_package_name(text: str) -> bool:
    return len(text) > 1 and _PACKAGE.fullmatch(text) is not None
