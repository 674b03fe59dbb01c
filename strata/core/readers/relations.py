"""The links between a set's records, and what follows for their statuses."""

from __future__ import annotations

import re
from collections import Counter

from strata.core.model.entry import DEAD_STATUSES
from strata.core.readers.documents import Document
from strata.core.readers.extent import Limit, narrowed_after
from strata.core.readers.harvest import Harvest, Item
from strata.core.readers.inline import plain
from strata.core.readers.reasons import objection
from strata.core.readers.references import Catalogue
from strata.core.readers.statements import statements
from strata.core.readers.vocabulary import is_placeholder

_TICKET = re.compile(r"^(?:(?:issue|pr|pull request) ?#?|#)\d+$|/(?:issues|pull|merge_requests)/\d+", re.I)


def relate(harvest: Harvest, records: list[tuple[Document, Item]], catalogue: Catalogue) -> None:
    """Link the items as their documents say. A partial supersession, stated on either side, is only `related`."""
    items = {item.key: item for _, item in records}
    whole: dict[tuple[str, str], None] = {}
    partial: set[tuple[str, str]] = set()
    hinted: set[tuple[str, str]] = set()
    divided: set[tuple[str, str]] = set()
    admitted: set[tuple[str, str]] = set()
    asides: set[tuple[str, str]] = set()
    # Each pair with the record that calls the supersession whole, or partial.
    sides: set[tuple[tuple[str, str], str, bool]] = set()
    replaced_elsewhere: dict[str, str] = {}
    for document, item in records:
        for kind, limit, reference, line, firm, tail, is_aside in statements(document):
            other = catalogue.resolve(reference, document)
            limit = max(limit, narrowed_after(kind, tail, other.title if other else ""))
            if not other:
                is_ticket = kind != "superseded-by" and _TICKET.search(str(reference))
                if firm and not is_ticket and catalogue.by_path(reference.target, document) is not document:
                    message = f"{kind}: no one record answers to '{plain(str(reference))[:100]}'"
                    harvest.note("unresolved", item.origin, message, line)
                    named = reference.explicit and not is_placeholder(str(reference))
                    if kind == "superseded-by" and named and not limit:
                        replaced_elsewhere[item.key] = plain(reference.label or reference.target)
                continue
            if firm and reference.target.partition("#")[0] and not catalogue.by_path(reference.target, document):
                message = f"the link to {reference.target} leads to no file here; taken to mean {other.origin}"
                harvest.note("guessed", item.origin, message, line)
            if kind in ("depends-on", "related"):
                item.link(kind, other.origin)
                continue
            pair = (other.origin, item.key) if kind == "supersedes" else (item.key, other.origin)
            if is_aside and not limit:
                asides.add(pair)
                continue
            sides.add((pair, item.key, not limit))
            if limit:
                (partial if limit is Limit.STATED else hinted).add(pair)
                if firm and kind == "superseded-by":
                    divided.add(pair)
            else:
                whole[pair] = None
                if kind == "superseded-by":
                    item.link("superseded-by", other.origin)
                if firm and kind == "superseded-by":
                    admitted.add(pair)
    # An aside is about the other record if the successor replaces one that is named here, and does not name this one.
    for old, new in sorted(asides - whole.keys()):
        if any((other, new) in whole for other in items[old].links["related"]):
            partial.add((old, new))
        else:
            whole[old, new] = None
            items[old].link("superseded-by", new)
    # "Supersedes the cache of ADR-4" is about all of ADR-4 if that record's own status says so.
    partial |= hinted - admitted
    partial -= {pair for pair in partial if items[pair[0]].status == "superseded" and _agreed_whole(pair, sides)}
    # A record that calls itself superseded, by one for this and by another for that, has nothing left.
    shares = Counter(old for old, _ in partial & divided)
    for old, new in sorted(partial & divided):
        if shares[old] > 1 and items[old].status == "superseded":
            partial.remove((old, new))
            whole[old, new] = None
            items[old].link("superseded-by", new)
    for old, new in sorted(partial):
        items[old].link("related", new)
        items[new].link("related", old)
        if new in items[old].links["superseded-by"]:
            items[old].links["superseded-by"].remove(new)
    for old, new in whole:
        if (old, new) not in partial:
            items[new].link("supersedes", old)
    for old in {old for old, _ in partial} - {old for old, new in whole if (old, new) not in partial}:
        if items[old].status == "superseded" and old not in replaced_elsewhere:
            items[old].status, items[old].reason, items[old].valid_until = "settled", None, None
            harvest.note("guessed", items[old].origin, "is taken to be superseded only in part, and stays live")
    for key, name in replaced_elsewhere.items():
        if items[key].status not in DEAD_STATUSES:
            items[key].status = "superseded"
        # No link can name that successor.
        items[key].reason = items[key].reason or f"Superseded by {name}"
    documents = {item.key: document for document, item in records}
    for document, item in records:
        replaced = item.links["supersedes"]
        for old in (key for key in replaced if not items[key].objection):
            items[old].objection = objection(document, documents[old], catalogue, only=len(replaced) == 1)


def _agreed_whole(pair: tuple[str, str], sides: set[tuple[tuple[str, str], str, bool]]) -> bool:
    """Both records say that it is whole, and only a further remark of the successor names a part."""
    old, new = pair
    return {(pair, old, True), (pair, new, True)} <= sides and (pair, old, False) not in sides
