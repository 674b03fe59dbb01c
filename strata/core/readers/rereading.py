"""Whether an entry that older readers made and an item come from the same, unchanged text."""

from __future__ import annotations

import re

from strata.core.readers.harvest import CONTEXT, Item
from strata.core.readers.inline import plain
from strata.core.readers.prose import word_set, words
from strata.core.text.english.sentences import sentences

# Words that readers put into claims and bodies, and that the source need not have.
_ADDED = word_set("""
    before chose context decision done example in index is no option outcome recorded see the this
""")
# What older readers took for markup, or cut off.
_TAG = re.compile(r"</?\w[^<>]*>")
_NOT_THE_SOURCE_S = re.compile(r"\(\d+\) |\w*…")
_CUT_EXAMPLE = re.compile(r"(example, `[^`]*?)\w*`")


def same_source(claim: str, body: str, item: Item) -> bool:
    """True if the source still has every word of the entry's claim, and the item's claim adds none to the entry.

    An older reader may have lost a record's text altogether, or have held a whole list as one entry. The item then
    matches if it is made of the entry's words, or if the entry is a bare title that the source still has. It may also
    have picked another sentence of a record, or cut the same one shorter.
    """
    old = set(words(_NOT_THE_SOURCE_S.sub(" ", _CUT_EXAMPLE.sub(r"\1", claim)))) - _ADDED
    new = set(words(_TAG.sub(" ", _NOT_THE_SOURCE_S.sub(" ", item.claim)))) - _ADDED
    if not old <= set(words(f"{item.origin}\n{item.passage}")):
        return False
    if new <= {*words(f"{item.origin}\n{claim}\n{body}")}:
        return True
    if item.category != "decision":
        return False
    lost_text = not body and old <= set(words(item.fields.get(CONTEXT, "")))
    was_cut = claim.endswith("…") and item.claim.startswith(claim[:-1])
    return lost_text or was_cut or _still_says(claim, item)


def _still_says(claim: str, item: Item) -> bool:
    """Whether the record still has, whole, the sentences that an older reader took for its decision."""
    paragraphs = (sentences(plain(paragraph)) for paragraph in item.passage.split("\n\n"))
    runs = (" ".join(said[n : n + count]) for said in paragraphs for n in range(len(said)) for count in (1, 2, 3))
    return any(claim.endswith(f": {run}") for run in runs)
