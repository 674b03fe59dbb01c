"""A batch as people and programs save it files the same entries."""

import json
import unicodedata

import pytest

from strata import StrataError

ITEMS = [
    {"id": "A", "claim": "Café invoices are due in 30 days", "category": "finding", "source": "PR #12"},
    {"id": "B", "claim": "Reminders go out weekly", "category": "decision", "source": "Board", "depends-on": ["A"]},
]
ITEMS[1] |= {"status": "settled", "valid-from": "2026-03-04"}
CLEAN = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in ITEMS)
TYPED = {'"status": "settled"': '"Status": " Settled. "', '"valid-from": "2026-03-04"': '"validFrom": "4 March 2026"'}
SAVED = {
    "clean": CLEAN.encode(),
    "bom, crlf and blank lines": ("\n" + CLEAN).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "two files joined": b"".join(line.encode("utf-8-sig") for line in CLEAN.splitlines(True)),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed": unicodedata.normalize("NFD", CLEAN).encode(),
    "a list": json.dumps(ITEMS, indent=2).encode(),
    "indented objects": "\n".join(json.dumps(item, indent=2) for item in ITEMS).encode(),
    "fenced": f"```json\n{CLEAN}```\n".encode(),
    "a bare link": CLEAN.replace('["A"]', '"[[a]]"').encode(),
    **{new: CLEAN.replace(old, new).encode() for old, new in TYPED.items()},
}


@pytest.mark.parametrize("name", SAVED)
def test_as_saved(store, repo, name):
    (repo / "batch").write_bytes(SAVED[name])
    first, second = store.file_batch("batch", dry_run=True).entries
    assert (first.claim, first.source) == ("Café invoices are due in 30 days", "PR #12")
    assert (second.status, second.valid_from, second.depends_on) == ("settled", "2026-03-04", ("A",))


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("2026-03-04", "03/04/2026", "ambiguous-date"),
        ('"id": "B"', '"id": "B", "status": "open"', "duplicate-key"),
        ('"id": "B"', '"id": "B", "Status": "open"', "duplicate-key"),
        ('"2026-03-04"}', '"2026-03', "bad-json"),
        ("weekly", "weekly " * 50, "claim-too-long"),
        ('["A"]', "[" * 5000 + "]" * 5000, "too-deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_and_nothing_is_filed(store, repo, old, new, code):
    (repo / "batch").write_text(CLEAN.replace(old, new), "utf-8")
    with pytest.raises(StrataError, match="batch:2") as caught:
        store.file_batch("batch")
    assert (caught.value.code, store.list()) == (code, [])
