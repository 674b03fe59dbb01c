"""The reader's short ways give what its general ones do."""

import random
import re

from strata.core.format import document, fields, reader

FILE = """\
---
category: finding
status: superseded
source: Terms of sale
topics: [billing, terms]
depends-on: [E-1, E-2]
superseded-by: [E-3]
claim-hash: "715d1f66"
anchors:
  - path src/terms.py
history:
  - {at: 2025-05-01T10:00:00Z, act: supersede, was: {status: assumed}, set: {status: superseded}}
---
# Invoices are due in 30 days
"""
SLIPS = [
    *" \t\n\r#:[]{}\"',-*|>~;/_é\xa0",
    "null",
    " or ",
    "none",
    "\n  - ",
    "---\n",
    ": ",
    ":\n",
    "\nstatus:\n",
    ".md",
]


def test_on_files_with_slips_of_the_hand(monkeypatch):
    chance, texts = random.Random(0), []
    for _ in range(1500):
        at = chance.randrange(len(FILE))
        texts.append(FILE[:at] + chance.choice(SLIPS) + FILE[at + chance.choice((0, 0, 1, 6)) :])

    def read():
        return [reader.read_file("finding/E.md", text.encode()) for text in texts]

    assert document._plain_document(document.split_lines(FILE))
    short = read()
    monkeypatch.setattr(document, "_plain_document", lambda lines: None)
    monkeypatch.setattr(reader, "_FLAT_KEYS", ())
    monkeypatch.setattr(fields, "_BARE_ID", re.compile("(?!)"))
    assert read() == short
