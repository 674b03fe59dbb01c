"""Bundles in the Open Knowledge Format."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from strata.core.model.entry import CATEGORIES, DEAD_STATUSES, LIVE_STATUSES
from strata.core.readers.documents import Document, Field, documents
from strata.core.readers.folders import name_folder
from strata.core.readers.harvest import ALTERNATIVE, CONTEXT, LINKS, Harvest, Item
from strata.core.readers.headers import list_of, normal, text_of
from strata.core.readers.markdown import link_mentions, page_item
from strata.core.readers.prose import clip, words
from strata.core.readers.references import Catalogue, Reference
from strata.core.readers.vocabulary import day_of

_STATUSES = {"": "settled", "stable": "settled", "draft": "open", "deprecated": "retired"}
# What each OKF status may stand for, in a bundle that Strata wrote and that others may have edited since.
_FINER = {"settled": LIVE_STATUSES, "open": LIVE_STATUSES, "retired": DEAD_STATUSES}
_OURS = "x-strata"
# What Strata's own export works out for OKF's readers, from keys that it also writes as they are.
_DERIVED = ("type", "description", "generated", "verified", "sources", "stale-after")


def read_okf(path: Path, store: Path | None = None, name: str | None = None) -> Harvest:
    path = path.resolve()
    harvest = Harvest(name_folder(path if path.is_dir() else path.parent, store, name))
    concepts = []
    for document in documents(harvest, path, comments=True):
        if PurePosixPath(document.origin).name in ("index.md", "log.md"):
            harvest.note("skipped", document.origin, "a reserved name in OKF, not a concept")
        elif not text_of(document.header.get("type")):
            harvest.note("skipped", document.origin, "no `type` in its front matter; `import markdown` takes it")
        else:
            concepts.append((document, _concept(harvest, document)))
    harvest.items = [item for _, item in concepts]
    catalogue = Catalogue(document for document, _ in concepts)
    for document, item in concepts:
        _link(harvest, document, item, catalogue)
        link_mentions(harvest, document, item, catalogue)
    return harvest


def _extensions(document: Document) -> dict[str, Any]:
    """Strata's own keys, written as `x-strata-KEY` or under `x-strata`."""
    found: dict[str, Any] = {}
    for key, value in document.header.items():
        if normal(key) == _OURS and isinstance(value, Mapping):
            found.update({normal(inner): item for inner, item in value.items()})
        elif normal(key).startswith(f"{_OURS}-"):
            found[normal(key).removeprefix(f"{_OURS}-")] = value
    return found


def _concept(harvest: Harvest, document: Document) -> Item:
    header, ours = document.header, _extensions(document)
    stated = text_of(header.get("status")).lower()
    checks = [text_of(check.get("at")) for check in _mappings(header.get("verified"))]
    made = [text_of(event.get("at")) for event in _mappings(header.get("generated"))]
    days = {"verified": max(checks, default=""), "generated": max(made, default="")}
    days |= {key: text_of(ours.get(key)) for key in ("valid-from", "valid-until")}
    document.fields += [Field(f"{key}-day", value, None) for key, value in days.items()]

    item = page_item(harvest, document, strict=True)
    item.fields = {key: value for key, value in item.fields.items() if not key.startswith(_OURS)}
    for key in _DERIVED if ours else ():
        item.fields.pop(key, None)
    item.status = _STATUSES.get(stated, "open")
    if stated not in _STATUSES:
        harvest.note("guessed", item.origin, f"OKF has no status '{stated[:40]}'; the concept is imported as open")
    elif item.status == "open" and text_of(ours.get("unsettled")).lower() == "true":
        doubts = "; ".join(list_of(ours.get("doubts")))
        harvest.note(
            "guessed", item.origin, f"imported as open, since its doubt cannot be carried over: {doubts[:200]}"
        )
    elif text_of(ours.get("status")) in _FINER[item.status]:
        item.status = text_of(ours["status"])
    if text_of(ours.get("category")) in CATEGORIES:
        item.category = text_of(ours["category"])
    if ours:
        item.claim = clip(" ".join((text_of(ours.get("claim") or header.get("title")) or item.claim).split()))
        item.topics = list_of(header.get("tags"))
        item.fields.pop(CONTEXT, None)
        for key in (CONTEXT, "dropped"):
            item.fields.pop(f"original-{key}", None)
            item.fields |= {key: value} if (value := text_of(ours.get(key) or header.get(key))) else {}
    item.id = text_of(ours.get("id")) or item.id or "-".join(words(item.origin)).upper()
    item.source = text_of(ours.get("source")) or item.source
    item.valid_from = (
        day_of(harvest, document, "valid-from-day", *(() if ours else ("generated-day",))) or item.valid_from
    )
    item.valid_until = day_of(harvest, document, "valid-until-day") or item.valid_until
    dead = item.status in DEAD_STATUSES
    item.reason = (text_of(ours.get("reason")) or item.reason) if dead else None
    cited = [text_of(source.get("resource") or source.get("title")) for source in _mappings(header.get("sources"))]
    known = {
        "evidence": [place for place in (text_of(header.get("resource")), *cited) if place and place != item.source],
        "verified-at": day_of(harvest, document, "verified-day"),
        "review-by": day_of(harvest, document, f"{_OURS}-review-by" if ours else "stale-after"),
        "confidence": text_of(ours.get("confidence")),
        "applies-to": list_of(ours.get("applies-to")),
        "core": text_of(ours.get("core")).lower() == "true" and not dead,
    }
    item.fields |= {key: value for key, value in known.items() if value}
    return item


def _mappings(value: Any) -> list[Mapping[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, Mapping)]


def _link(harvest: Harvest, document: Document, item: Item, catalogue: Catalogue) -> None:
    ours = _extensions(document)
    named = {kind: list_of(ours.get(kind)) for kind in LINKS}
    if successor := document.text("superseded-by"):
        if item.status in DEAD_STATUSES:
            named["superseded-by"].insert(0, successor)
            item.reason = None if item.status == "retired" and not ours.get("reason") else item.reason
        else:
            harvest.note("guessed", item.origin, "superseded_by is ignored: it counts only with status deprecated")
    for kind, names in named.items():
        for name in names:
            choices = re.split(r" or ", name) if kind == "depends-on" else [name]
            found = [catalogue.resolve(Reference("", choice), document) for choice in choices]
            if keys := [other.origin for other in found if other]:
                item.link(kind, ALTERNATIVE.join(keys))
            if not all(found):
                harvest.note("unresolved", item.origin, f"{kind}: no one concept answers to '{name[:100]}'")
    if item.status in DEAD_STATUSES and not item.links["superseded-by"]:
        item.reason = item.reason or "Its concept is marked deprecated"
