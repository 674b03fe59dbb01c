"""The ties of one entry, as rows of the cache. A weight of 1 means that the tie alone is reason to show the entry."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from strata.core.model.entry import Entry
from strata.core.storage.fulltext import detail_of
from strata.core.text.terms import terms
from strata.services.relevance import failed_commands
from strata.services.relevance.names import paths_in, record_label
from strata.services.relevance.ties import FAILURE, LABEL, MENTION, SCOPE, SOURCE, WORD

# Kind, name, detail and weight.
Row = tuple[str, str, str, float]
_IN_CLAIM, _IN_DETAIL = 1.0, 0.7
_FOLDER = 0.5
_MOST_TEXT = 4000
_FAILURE_KEYS = ("attempted-route", "observation", "rationale", "synthesised-diagnosis", "ruled-out-routes")


def ties_of(entry: Entry, store_folder: str) -> Iterator[Row]:
    """`store_folder` leads from the repository to the store."""
    for glob in entry.applies_to:
        yield SCOPE, "" if glob.startswith("!") else _start_of(glob), "\n".join(entry.applies_to), 1.0
    yield from _mentions(entry)
    yield from ((LABEL, label, "", 1.0) for label in _labels(entry, store_folder))
    yield from ((WORD, term, "", 1.0) for term in set(terms(" ".join((entry.claim, entry.context, *entry.topics)))))
    if entry.followed:
        yield SOURCE, entry.followed.path, "", 1.0
    if failure := failure_of(entry):
        yield from ((FAILURE, word, "", 1.0) for word in set(failed_commands.words(" ".join(failure))))


def failure_of(entry: Entry) -> tuple[str, str, str] | None:
    """Of negative knowledge: its command, its error and its description. What to do instead is left out."""
    if entry.category != "negative-knowledge":
        return None
    command, error, *parts = (_text(entry.extra.get(key)) for key in ("command", "error", *_FAILURE_KEYS))
    return command, error, "\n".join((entry.claim, *parts, entry.body))[:_MOST_TEXT]


def _text(value: object) -> str:
    return "\n".join(map(_text, value)) if isinstance(value, list | tuple) else value if isinstance(value, str) else ""


def _start_of(glob: str) -> str:
    """The folders before the first wildcard. A glob without a slash applies anywhere."""
    parts = [part for part in glob.replace("\\", "/").split("/") if part not in ("", ".")]
    if "/" not in glob.replace("\\", "/").rstrip("/"):
        return ""
    plain = next((at for at, part in enumerate(parts) if re.search(r"[*?\[{]", part)), len(parts))
    return "/".join(parts[:plain])


def _mentions(entry: Entry) -> Iterator[Row]:
    """A text that names many files says little about each."""
    claimed = paths_in(entry.claim)
    own = [] if entry.origin else [entry.source or "", *entry.evidence]
    probed = [value for probe in entry.probes for key in ("file", "path") if isinstance(value := probe.get(key), str)]
    others = [path for path in paths_in(" ".join((detail_of(entry), *own, *probed))) if path not in claimed]
    for paths, weight in ((claimed, _IN_CLAIM), (others, _IN_DETAIL / max(len(others), 1) ** 0.5)):
        for path in paths:
            name = path.rstrip("/").rpartition("/")[2]
            yield MENTION, name, path, weight * (_FOLDER if path.endswith("/") else 1)


def _labels(entry: Entry, store_folder: str) -> set[str]:
    # A word such as `overdue-invoices` is in many texts that do not mean the entry.
    labels = {name.lower() for name in (entry.id, *entry.aliases) if re.match(r"[A-Z]{2,10}-\w", name)}
    if entry.mount:
        return labels
    if not entry.origin:
        return labels | {f"file:{store_folder}{entry.path}"}
    if "#" in entry.origin or entry.category == "convention":
        return labels  # One of many in its file.
    path = PurePosixPath(entry.followed.path if entry.followed else f"{entry.origin_set or '.'}/{entry.origin}")
    labels.add(f"file:{path}")
    name = path.parent.name if path.stem.lower() in ("readme", "index") else path.stem
    if numbered := re.match(r"([a-z]*)[-_ ]?(\d{1,5})(?!\d|-\d\d-\d\d)", name.lower()):
        series = {numbered[1] or path.parent.name.lower(), *(["adr"] if entry.category == "decision" else ())}
        labels |= {record_label(each.removesuffix("s"), numbered[2]) for each in series if each.isalpha()}
    elif name == path.stem and re.search(r"[-_]", name):
        labels.add(path.name.lower())
    return labels
