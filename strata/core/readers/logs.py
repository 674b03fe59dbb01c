"""A decision log: one file, such as DECISIONS.md, with a numbered heading for each record."""

from __future__ import annotations

import re
from collections import Counter

from strata.core.readers.documents import Document, read_document
from strata.core.readers.prose import plain
from strata.core.readers.references import number_of

_HEADING = re.compile(r"\W*((?:[A-Z]{1,5}[-_ ]?|Decision #?)\d{1,5}|0\d{2,4})(?![\w-]|\.\d)")


def records_in(document: Document, filed: set[int]) -> list[Document]:
    """The records of a log, each with the origin `FILE#NUMBER`; none if the document is no log.

    `filed` has the numbers of the records with a file of their own: a page that sums those up is an index.
    """
    if number_of(document.stem):
        return []
    headings = [block for block in document.blocks if block.kind == "heading"]
    numbered = [(block, found[1]) for block in headings if (found := _HEADING.match(plain(block.text)))]
    level = min((block.level for block, _ in numbered), default=0)
    numbered = [(block, name) for block, name in numbered if block.level == level]
    if len(numbered) < 2 or all((number := number_of(name)) and number[1] in filed for _, name in numbered):
        return []
    starts = {block.start for block, _ in numbered}
    # Some logs give `## Status` the level of the record's own heading, so only a higher one ends a record early.
    ends = [block.start for block in headings if block.start in starts or block.level < level]
    seen: Counter[str] = Counter()
    records = []
    for block, name in numbered:
        name = re.sub(r"[ #]+", "-", name)
        seen[name] += 1
        end = next((start for start in ends if start > block.start), len(document.lines))
        text = "\n" * block.start + "\n".join(document.lines[block.start : end]).rstrip("\n-")
        records.append(read_document(f"{document.origin}#{name}" + f"-{seen[name]}" * (seen[name] > 1), text))
    decides = (record.find("status", "decision") or record.section("decision.*") for record in records)
    return records if 2 * sum(map(bool, decides)) >= len(records) else []
