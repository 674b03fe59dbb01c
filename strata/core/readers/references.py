"""How one record names another (path, wikilink, number or title), and which record that is."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from strata.core.readers.documents import INDEX_NAMES, Document
from strata.core.readers.headers import list_of
from strata.core.readers.inline import plain
from strata.core.readers.markup import SUFFIXES
from strata.core.readers.prose import telling, words

_REFERENCE = re.compile(
    r"\[\[(?P<wiki>[^\[\]|\n]+?)(?:\\?\|[^\[\]\n]*)?\]\]"
    r"|\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\])*)\]\(\s*<?(?P<href>(?:[^()<>\"]|\([^()]*\))*?)>?(?:\s+\"[^\"]*\")?\s*\)"
    r"|\[(?P<named>[^\[\]]+)\](?:\[(?P<definition>[^\[\]]*)\])?"
    r"|(?P<url>https?://[^\s<>)]+)"
    r"|(?<![\w./-])(?P<file>[\w./-]+\.(?:md|markdown|mdx|rst|adoc))\b"
    r"|(?<![\w.-])(?P<number>(?:(?:[A-Za-z]+[-_])+|(?:[A-Z]{2,}|(?i:adrs?|decisions?|records?))\s?)?#?\d+(?:-[^\W\d][\w-]*)?)"
    r"(?![\w/-]|\.\d)"
)
_NUMBERED = re.compile(r"\W*((?:[^\W\d_]+[-_ ]?){0,4}?)#?(\d+)(?![^\W_]|\.\d)")
_DATED = re.compile(r"(?:19|20)\d\d-\d\d-\d\d")
_ANY_RECORD = frozenset({"adr", "adrs", "madr", "decision", "decisions", "record", "records", "no", "number"})


class Reference(NamedTuple):
    """`target` is a path or a wikilink's name; `label` is what the reader sees."""

    label: str
    target: str = ""
    start: int = 0
    end: int = 0

    @property
    def explicit(self) -> bool:
        """Whether it is plainly meant as a record, which a bare number in prose is not."""
        return bool(self.target or re.match(r"\W*[^\W\d].*\d|0\d\d", self.label))

    def __str__(self) -> str:
        return self.target or self.label


def references_in(text: str, definitions: dict[str, str] | None = None) -> list[Reference]:
    found = []
    for match in _REFERENCE.finditer(text):
        label = match["wiki"] or match["label"] or match["named"] or match["number"] or ""
        target = match["wiki"] or match["href"] or match["url"] or match["file"] or ""
        if match["named"]:
            target = (definitions or {}).get((match["definition"] or label).casefold(), "")
        found.append(Reference(label, target.strip(), match.start(), match.end()))
    return found


def definitions_in(document: Document) -> dict[str, str]:
    """The targets of reference-style links."""
    found = (re.match(r" {0,3}\[([^\]]+)\]:\s*<?([^\s>]+)", line) for line in document.lines)
    return {match[1].casefold(): match[2] for match in found if match}


def number_of(name: str) -> tuple[str, int, str] | None:
    """`ADR-Ops-0007-use-x` as its series, its number and the rest."""
    found = None if _DATED.match(name) else _NUMBERED.match(name)
    if not found or len(found[2]) > 14:
        return None
    series = "-".join(word for word in words(found[1]) if word not in _ANY_RECORD)
    return series, int(found[2]), name[found.end() :]


def _squeezed(name: str) -> str:
    return "".join(words(name))


def _without_suffix(path: str) -> str:
    stem, suffix = posixpath.splitext(path)
    return stem if suffix.lower() in (*SUFFIXES, ".html") else path


class Catalogue:
    """The records of one set, by every name that another may call them."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._paths: dict[str, Document] = {}
        self._names: dict[str, list[Document]] = defaultdict(list)
        self._titles: dict[str, list[Document]] = defaultdict(list)
        self._numbers: dict[int, list[tuple[str, Document]]] = defaultdict(list)
        for document in documents:
            self._add(document)

    def _add(self, document: Document) -> None:
        path = _without_suffix(document.origin).casefold()
        self._paths[path] = document
        if posixpath.basename(path) in INDEX_NAMES:
            self._paths.setdefault(posixpath.dirname(path), document)
        self._names[document.stem.casefold()].append(document)
        aliases = document.find("aliases", "alias")
        titles = [document.stem, document.title, document.text("id"), document.text("slug"), document.text("name")]
        titles += list_of(aliases.value) if aliases else []
        numbered = [found for found in map(number_of, titles[:2]) if found]
        for name in {_squeezed(title) for title in (*titles, *(rest for _, _, rest in numbered))} - {""}:
            self._titles[name].append(document)
        own = own_number(document)
        if own:
            self._numbers[own[1]].append((own[0], document))

    def by_path(self, target: str, source: Document) -> Document | None:
        """The record that a link leads to as it is written."""
        path = _without_suffix(re.split(r"[#?^]", unquote(target).replace("\\", "/"))[0].strip().rstrip("/")).casefold()
        if not path or "://" in path:
            return None
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(source.origin).casefold(), path))
        if found := self._paths.get(beside) or self._paths.get(posixpath.normpath(path).lstrip("/")):
            return found
        named = self._names.get(posixpath.basename(path), [])
        within = [other for other in named if _without_suffix(other.origin).casefold().endswith(f"/{path}")]
        return _only(within or named, source)

    def by_name(self, name: str, source: Document) -> Document | None:
        """By title or alias."""
        return _only(self._titles.get(_squeezed(name), []), source)

    def resolve(self, reference: Reference, source: Document) -> Document | None:
        """By path; else by name, since files are renumbered more often than retitled; else by number."""
        found = self.by_path(reference.target, source)
        if found and found is not source:
            return found
        file = _without_suffix(posixpath.basename(re.split(r"[#?^]", unquote(reference.target))[0].rstrip("/")))
        if "://" in reference.target:
            # A page elsewhere is one of these records only if it bears the record's whole name.
            named = self._names.get(file.casefold(), []) if not file.isdigit() else []
            return _only(named, source)
        names = [name for name in ("" if found else file, plain(reference.label)) if name]
        numbered = [number for number in map(number_of, names) if number]
        for name in (*names, *(rest for _, _, rest in numbered)):
            named = [other for other in self._titles.get(_squeezed(name), []) if other is not source]
            same = [other for other in named if (own := own_number(other)) and own[1] in [n for _, n, _ in numbered]]
            if found := _only(same or named, source):
                return found
        for series, number, rest in numbered:
            found = self._by_number(series, number, rest, source)
            # A file in another folder may have a record's number, and be something else.
            elsewhere = file.endswith(rest) and telling(rest) and "/" in reference.target.removeprefix("./")
            if found and not (elsewhere and not telling(rest) & telling(f"{found.title} {found.stem}")):
                return found
        return None

    def _by_number(self, series: str, number: int, rest: str, source: Document) -> Document | None:
        wanted = set(words(series))
        fitting = [
            document
            for own, document in self._numbers.get(number, [])
            # `RFC 7` is not record 7 of a folder of ADRs.
            if document is not source and (wanted <= set(words(f"{own} {document.origin} {document.title[:12]}")))
        ]
        if hint := telling(rest):
            shared = [len(hint & telling(f"{other.title} {other.stem}")) for other in fitting]
            fitting = [other for other, count in zip(fitting, shared, strict=True) if count == max(shared)]
        return _only(fitting, source)


def own_number(document: Document) -> tuple[str, int] | None:
    """A record's series and number, from its file's name, else its front matter or its title."""
    if found := number_of(document.stem):
        return found[:2]
    for key in ("adr", "eip", "pep", "rfc", "bip", "kep-number", "number", "id"):
        if found := number_of(document.text(key)):
            return found[0] or (key if len(key) == 3 and key != "adr" else ""), found[1]
    found = number_of(document.title)
    return found[:2] if found and not found[0] else None


def _only(candidates: list[Document], source: Document) -> Document | None:
    """The one candidate, or the one in the source's own folder. Never a guess between two."""
    if len(candidates) > 1:
        folder = posixpath.dirname(source.origin)
        candidates = [other for other in candidates if posixpath.dirname(other.origin) == folder]
    return candidates[0] if len(candidates) == 1 else None
