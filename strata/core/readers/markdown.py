"""Folders of Markdown with front matter: proposals, an Obsidian vault, an LLM wiki."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from strata.core.model.entry import ATTRIBUTES, CATEGORIES, DEAD_STATUSES, MAX_CLAIM
from strata.core.readers.blocks import descend
from strata.core.readers.documents import INDEX_NAMES, Document, documents
from strata.core.readers.folders import name_folder
from strata.core.readers.harvest import CONTEXT, Harvest, Item
from strata.core.readers.headers import list_of, normal, text_of
from strata.core.readers.inline import CODE_SPAN, plain
from strata.core.readers.lifecycle import is_banner, stated_status
from strata.core.readers.markup import SUFFIXES
from strata.core.readers.prose import clip, joined, slug, telling, words
from strata.core.readers.reasons import reason_in
from strata.core.readers.references import Catalogue, definitions_in, number_of, own_number, references_in
from strata.core.readers.relations import relate
from strata.core.readers.vocabulary import day_of
from strata.core.text.english.sentences import sentences

_FROM = ("valid-from", "created", "date", "creation-date", "date-created", "created-at", "start-date", "published")
_REASON = ("reason", "withdrawal-reason", "rejection-reason", "deprecation-reason", "status-reason")
# Keys whose meaning here is their meaning there, so that nothing is left to keep.
_TAKEN_OVER = frozenset({"title", "topics", "aliases", "alias", "applies-to", "valid-from", "valid-until", "reason"})
# A foreign key under one of these names would be read as Strata's own; `probes` would even name commands.
_RESERVED = frozenset({*ATTRIBUTES, "id", "body", "origin-hash", CONTEXT, "dropped"})
_VAULT_TEMPLATES = ".obsidian/templates.json"
# An opening that leaves its subject to the title: "Listens on port 70.", "This adds...", "A cache for pages."
_NO_SUBJECT = re.compile(
    r"(?:it|its|they|this|these|here|an?|how|see|we|i)\b"
    r"|\w+[^\Ws]s (?:a|an|the|on|to|in|for|with|from|at|by|all|one|two|three|new|when|how|support|`)",
    re.I,
)
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")


def read_markdown(path: Path, store: Path | None = None, name: str | None = None) -> Harvest:
    path = path.resolve()
    harvest = Harvest(name_folder(path if path.is_dir() else path.parent, store, name))
    found = documents(harvest, path, comments=True)
    harvest.watched.add(harvest.folder.root / _VAULT_TEMPLATES)
    templates, origins = _template_folders(harvest.folder.root), {document.origin.lower() for document in found}
    pages = []
    for document in found:
        if path.is_dir() and (why := _no_page(document, templates, origins)):
            harvest.note("skipped", document.origin, why)
        else:
            pages.append((document, page_item(harvest, document)))
    harvest.items = [item for _, item in pages]
    catalogue = Catalogue(document for document, _ in pages)
    relate(harvest, pages, catalogue)
    for document, item in pages:
        link_mentions(harvest, document, item, catalogue)
    return harvest


def _template_folders(root: Path) -> set[str]:
    folders = {"templates", "_templates"}
    # It may be no vault, or one without that setting.
    with suppress(OSError, ValueError, KeyError, TypeError):
        folders.add(str(json.loads((root / _VAULT_TEMPLATES).read_bytes())["folder"]).strip("/").lower())
    return folders


def _no_page(document: Document, templates: set[str], origins: set[str]) -> str | None:
    path = PurePosixPath(document.origin.lower())
    if any(path.is_relative_to(folder) for folder in templates if folder) or (
        re.fullmatch(r"(\w+-|0+-)?template", path.stem)
        and not own_number(document)
        and re.search(r"[<{\[]|title", document.title or "<", re.I)
    ):
        return "a template"
    if "excalidraw-plugin" in document.header:
        return "a drawing"
    if document.find("status"):
        return None
    if path.stem == "log" and str(path.with_name("index.md")) in origins:
        return "a wiki's log of changes"
    lines = [line for line in document.lines if line.strip() and not line.startswith("#")]
    if path.stem in ("index", "_index") and 2 * sum(bool(re.search(r"\]\(|\[\[", line)) for line in lines) >= len(
        lines
    ):
        return "a listing of other pages"
    return None


def page_item(harvest: Harvest, document: Document, strict: bool = False) -> Item:
    """What a page says of itself; its links come later. With `strict`, only a field can give its status."""
    if _is_first_section(document):
        document.title, document.heading = "", None
    title = clip(document.title or document.stem.replace("_", " "), 160)
    opening = plain(document.text("description", "summary", "abstract")) or _opening(document)
    claim, context = _claim(title, opening)
    status, wording, stated = stated_status(harvest, document, strict)
    if not status:
        flags = (("deprecated", "retired"), ("archived", "retired"), ("draft", "open"))
        status = next((to for key, to in flags if document.text(key).lower() in ("true", "yes")), "assumed")
    item = Item(
        key=document.origin,
        origin=document.origin,
        id=_id(document),
        claim=claim,
        category=_category(document),
        source=harvest.folder.prefix + document.origin,
        status=status,
        body=document.body(),
        line=document.span[0],
        end_line=document.span[1],
        passage=document.passage,
        valid_from=day_of(harvest, document, *_FROM),
        valid_until=day_of(harvest, document, "valid-until"),
        topics=_topics(document),
        fields=foreign_keys(document.header),
        essence=f"{title}\n{opening}",
    )
    if context:
        item.fields[CONTEXT] = context
    if status in DEAD_STATUSES:
        item.reason = clip(plain(document.text(*_REASON))) or (reason_in(stated, wording) if stated else None)
    elif reason := document.text("reason"):
        item.fields["original-reason"] = reason
    for key, names in (("aliases", ("aliases", "alias")), ("applies-to", ("applies-to",))):
        if found := document.find(*names):
            item.fields[key] = list_of(found.value)
    return item


def _is_first_section(document: Document) -> bool:
    """Whether the heading that was taken for a note's title is a word such as "Setup", and its subject is its name."""
    heading = document.heading
    if not heading or document.text("title", "status") or own_number(document) or len(words(document.title)) > 2:
        return False
    has_equals = any(section.heading.level == heading.level for section in document.sections)
    is_top = heading.level == 1 and (heading is document.blocks[0] or not has_equals)
    is_named = document.stem.lower() not in INDEX_NAMES
    return not is_top and is_named and not telling(document.title) & telling(document.stem)


def foreign_keys(header: dict[str, Any]) -> dict[str, Any]:
    """The front matter to keep. A key that Strata has a use for is kept as `original-KEY`."""
    kept = {}
    for key, value in header.items():
        name = "-".join(words(key))
        if name and name not in _TAKEN_OVER and text_of(value):
            kept[f"original-{name}" if name in _RESERVED else name] = value
    return kept


def _claim(title: str, opening: str) -> tuple[str, str]:
    """The claim and its context. The title stays in front of an opening that is no sentence without it."""
    if not opening or telling(opening) <= telling(title):
        return title, ""
    if set(words(title)) <= set(words(opening[: len(title) + 30])):
        return clip(opening), ""
    if opening[-1] in ".。!" and len(opening) > 20 and not _NO_SUBJECT.match(opening):
        return clip(opening), title
    return f"{title}{'' if title[-1] in '.?!:' else ':'} {clip(opening, MAX_CLAIM - len(title) - 2)}", ""


def _opening(document: Document) -> str:
    """The first sentences of the summary, or of the page."""
    section = document.section(r"(simple-)?summary|tl-dr", "abstract")
    blocks = [b for b in (section.blocks if section and section.blocks else document.blocks) if b.kind != "heading"]
    for index, block in enumerate(blocks[:8]):
        paragraphs = [b for b in descend([block]) if b.kind == "paragraph" and b.start not in document.field_lines]
        if any(is_banner(b.text) for b in paragraphs[:1]):
            continue
        parts = [plain(re.sub(r"!\[\[.*?\]\]|%%.*?%%|^\[!\w+\][+-]?|\s\^[\w-]+$", "", b.text)) for b in paragraphs]
        text = joined(parts)
        if len(words(_TAG.sub("", text))) < 3 and text.isascii():
            continue
        if text.endswith(":") and blocks[index + 1 : index + 2] and blocks[index + 1].kind in ("list", "steps"):
            text += " " + joined([plain(b.text) for b in descend([blocks[index + 1]]) if b.kind == "paragraph"])
        first, *rest = sentences(re.sub(r"(\s+#[^\W\d][\w/-]*)+$", "", text))
        return (f"{first} {rest[0]}" if rest and len(first) < 25 else first).rstrip(":")
    return ""


def _id(document: Document) -> str:
    """The file's name, which is what links and people already call the page."""
    numbered = number_of(document.stem)
    name = "-".join(words(document.stem)[:6])[:60].strip("-")
    if name.isdigit() and (own := own_number(document)) and numbered:
        series = next((key for key in ("eip", "pep", "rfc", "bip") if document.text(key)), "DOC")
        name = f"{own[0] or series}-{name}"
    return name.upper()


def _category(document: Document) -> str:
    folder = PurePosixPath(document.origin).parent.name
    for name in map(normal, (document.text("category"), document.text("type"), document.text("kind"), folder)):
        for form in (name, name.removesuffix("s"), name.removesuffix("es") + "is"):
            if form in CATEGORIES:
                return form
        if name in ("concept", "concepts", "glossary", "term"):
            return "definition"
    return "decision" if own_number(document) and document.find("status") else "context"


def _topics(document: Document) -> list[str]:
    found = []
    for key in ("topics", "topic", "tags", "tag", "keywords", "categories", "category"):
        if field := document.find(key):
            for name in list_of(field.value):
                found += name.split() if name.startswith("#") else [name]
    for block in descend(document.blocks):
        if block.kind == "paragraph" and "#" in block.text:
            found += _TAG.findall(CODE_SPAN.sub("", block.text))
    found += [part for part in PurePosixPath(document.origin).parent.parts if part != document.stem]
    names = (slug(plain(name), 5) for name in found)
    return list(dict.fromkeys(name for name in names if name and not name.isdigit()))[:20]


def link_mentions(harvest: Harvest, document: Document, item: Item, catalogue: Catalogue) -> None:
    """Wikilinks, and ordinary links to other pages, become `related`."""
    definitions = definitions_in(document)
    texts: list[tuple[int | None, str]] = [(None, text_of(value)) for value in document.header.values()]
    texts += [
        (b.start + 1, " ".join([b.text, *map(" ".join, b.rows)])) for b in descend(document.blocks) if b.kind != "code"
    ]
    missed = set()
    for line, text in ((line, CODE_SPAN.sub("", text)) for line, text in texts if "[" in text):
        for reference in references_in(text, definitions):
            name = reference.target.split("#")[0]
            wiki = text.startswith("[[", reference.start)
            attachment = re.search(r"\.[a-z]\w{1,5}$", name, re.I) and not name.lower().endswith(SUFFIXES)
            if not name or (":" in name.split("/")[0] and not wiki) or text[reference.start] != "[":
                continue
            other = catalogue.by_path(name, document) or (catalogue.by_name(name, document) if wiki else None)
            if other:
                item.link("related", other.origin)
            elif not attachment and name not in missed and (wiki or name.lower().endswith(SUFFIXES)):
                missed.add(name)
                harvest.note("unresolved", item.origin, f"link: no one page answers to '{name[:100]}'", line)
