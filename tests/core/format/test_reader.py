"""Files as people save and type them read like clean ones, and what cannot be read is refused by name."""

import codecs
import subprocess
import sys
import unicodedata

import pytest

from strata.core.format.reader import read_file
from strata.core.model.entry import Entry, Record, Unreadable

CLEAN = """\
---
category: definition
status: superseded
source: Café terms, PR #12
valid-from: 2026-03-04
topics: [billing, légal]
superseded-by: [DEF-B, DEF-C]
history:
  - {at: 2026-03-04T10:12:00Z, act: supersede, was: {status: settled}, set: {status: superseded}}
---
# A café invoice is overdue after 14 days

First line.

Second line.
"""


def read(text, path="definition/DEF-A.md"):
    return read_file(path, text if isinstance(text, bytes) else text.encode())


def with_keys(keys):
    return read(f"---\n{keys}\n---\n# A claim\n")


def test_the_clean_file():
    entry = read(CLEAN)
    assert (entry.id, entry.status, entry.source) == ("DEF-A", "superseded", "Café terms, PR #12")
    assert (entry.claim, entry.body) == ("A café invoice is overdue after 14 days", "First line.\n\nSecond line.")
    assert (entry.topics, entry.superseded_by) == (("billing", "légal"), ("DEF-B", "DEF-C"))
    assert (entry.history[0].was, entry.history[0].set) == ({"status": "settled"}, {"status": "superseded"})


SAVED = {
    "bom": codecs.BOM_UTF8 + CLEAN.encode(),
    "two boms": codecs.BOM_UTF8 * 2 + CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed ends": CLEAN.replace("\n", "\r\n", 4),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "windows-1252": CLEAN.encode("cp1252"),
    "blank first lines": "\n \n" + CLEAN,
    "no last line end": CLEAN.rstrip(),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "spaces after fences": CLEAN.replace("---\n", "---  \n"),
    "longer fences": CLEAN.replace("---\n", "-----\n"),
    "dots close": CLEAN.replace("---\n#", "...\n#"),
    "indented front matter": "".join(f"  {line}" if n < 10 else line for n, line in enumerate(CLEAN.splitlines(True))),
    "tabs": CLEAN.replace("status: superseded\n", "status:\tsuperseded\t\n").replace("  - ", "\t-\t"),
    "no-break spaces": CLEAN.replace("status: superseded\n", "status\xa0:\xa0superseded\n"),
    "blank before heading": CLEAN.replace("---\n#", "---\n\n\n#"),
    "closed heading": CLEAN.replace("days\n", "days ##\n"),
    "underlined heading": CLEAN.replace("# A café", "A café").replace("days\n", "days\n=====\n"),
    "wrapped underlined heading": CLEAN.replace("# A café invoice ", "A café invoice\n").replace(
        "days\n", "days\n===\n"
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_as_saved(name):
    assert read(SAVED[name]) == read(CLEAN)


@pytest.mark.parametrize(
    ("keys", "key", "value"),
    [
        ("Status: Settled", "status", "settled"),
        *(
            (f"status:{word}", "status", "retired")
            for word in ("retired", " Retired.", " **Retired**", " ｒｅｔｉｒｅｄ")
        ),
        ("status：disproven", "status", "disproven"),
        ('"status": "disproven"', "status", "disproven"),
        ("status: “Disproven”", "status", "disproven"),
        ("status:\n  - disproven", "status", "disproven"),
        ("status:\n  disproven", "status", "disproven"),
        ("status: #disproven", "status", "disproven"),
        ("status: !!str disproven", "status", "disproven"),
        ("status: retired #since March", "status", "retired"),
        ("status\u200b: disproven", "status", "disproven"),
        ("\ufeffstatus: disproven", "status", "disproven"),
        *(
            (f"source: {above}\n  status: disproven", "status", "disproven")
            for above in ("x", "#12", '"x" # why', "[draft] x", "> said so", "!important", "'it''s'")
        ),
        ("source: x\n  status:disproven", "status", "disproven"),
        ("source: x\n  valid until: 2026-03-04", "valid-until", "2026-03-04"),
        *(
            (f"{key}: 2026-03-04", "valid-until", "2026-03-04")
            for key in ("Valid_Until", "valid until", "validUntil", "valid–until", "valid - until")
        ),
        *(
            (f"valid-from: {day}", "valid-from", "2026-03-04")
            for day in (
                *("4 March 2026", "March 4th, 2026", "Wed, 4 Mar 2026", "04-Mar-2026", "2026/03/04", "2026.3.4"),
                *("20260304", "2026년 3월 4일", "2026年3月4日", "2026–03–04", "'2026-03-04'", "2026-03-04 00:00:00"),
            )
        ),
        ("valid-from: 13/04/2026", "valid-from", "2026-04-13"),
        ("valid-from: 04/13/2026", "valid-from", "2026-04-13"),
        *((f"valid-until: {empty}", "valid-until", None) for empty in ("", "null", "~", "None", "n/a", '""', "# no")),
        *(
            (f"recorded-at: {instant}", "recorded-at", "2026-03-04T10:12:00Z")
            for instant in ("2026-03-04 10:12", "2026-03-04T19:12:00+09:00", "2026-03-04T10:12:00.250Z")
        ),
        *(
            (f"source: {text}", "source", text)
            for text in (
                *("PR #12", "PR # 12", "#12", "Slack #billing", '"Fix it" #12', "[acme/api] #12", "Fix: the bug"),
                *("NO", "0123", "1.10", "12:30", "https://example.com/a#b", "[[Payment terms]]", "[Terms](terms.md)"),
                *("[draft] notes [1]", "@dana", "`terms.py`", "*really*", '"Net 30" in the terms', "{{date}}", "100%"),
            )
        ),
        ("source: PR #12  # merged late", "source", "PR #12"),
        ('source: "a # b" #why', "source", "a # b"),
        ('source: "C:\\Users\\dana"', "source", "C:\\Users\\dana"),
        ('source: "\\ud83d\\ude00"', "source", "😀"),
        ("source: see PR\n  #12 for more", "source", "see PR #12 for more"),
        ("source: see PR #12\n  and PR #13\n  # a comment", "source", "see PR #12 and PR #13"),
        ("source: one\n\n  two", "source", "one\ntwo"),
        ('source: "see PR\n  # twelve"', "source", "see PR # twelve"),
        ("source: 'say ''hi''\n  status: retired'", "source", "say 'hi' status: retired"),
        ("reason: |\n  # one\n  \ttwo\n  status: retired\n  # end", "reason", "# one\n\ttwo\nstatus: retired\n# end"),
        ("reason: >-\n  one\n  two", "reason", "one two"),
        *(
            (f"supersedes:{links}", "supersedes", ("A", "B"))
            for links in (
                *(
                    " A, B",
                    " A; B",
                    " [A, B,]",
                    " [[A]], [[B]]",
                    " [[A]] [[B]]",
                    ' ["[[A]]", "[[B]]"]',
                    " [[[A]], [[B]]]",
                ),
                *(
                    "\n- A\n- B",
                    "\n  - [[A]]\n  - '[[x/B|b]]' # why",
                    "\n  - A\n   - B",
                    "\n  * A.md\n  * [b](../x/B.md)",
                ),
                *(" [\n  A, # why\n  B\n]", "\n  - A\n\n  # - C\n# - D\n  - B", " A,\n  B", " [A, a, B]"),
            )
        ),
        *((f"superseded-by: {empty}", "superseded-by", ()) for empty in ("[]", "none", "N/A", "-")),
        ("Superceded_By: B", "superseded-by", ("B",)),
        ("merged-into: none", "merged-into", None),
        ("depends-on: A, [[B]] OR [[C]]", "depends-on", ("A", "B or C")),
        ("topics: #billing #tax", "topics", ("billing", "tax")),
        ("applies-to: *.{ts,tsx}, src/**", "applies-to", ("*.{ts,tsx}", "src/**")),
        ("evidence: [PR #12, PR #13]", "evidence", ("PR #12", "PR #13")),
        (
            "evidence:\n  - PR #12\n  - Note: a long\n    line on PR #13",
            "evidence",
            ("PR #12", "Note: a long line on PR #13"),
        ),
        ("evidence:\n  - |\n    - one\n    # two\n  - PR #12", "evidence", ("- one\n# two", "PR #12")),
        ("core: Yes", "core", True),
        ("probes:\n  - file: a.py\n    contains: PR #12 # why", "probes", ({"file": "a.py", "contains": "PR #12"},)),
        ("jira:\n  status: rejected\n  refs:\n  - PR #12", "jira", {"status": "rejected", "refs": ["PR #12"]}),
        ("jira:\n  status: rejected", "status", "assumed"),
        ("tags:\n  - #billing", "tags", ["#billing"]),
        ("og:title: One\nog:type: Two", "og:type", "Two"),
        ("owner's note: fine\n📅: today", "📅", "today"),
    ],
)
def test_as_typed(keys, key, value):
    assert with_keys(keys).field(key) == value


@pytest.mark.parametrize(
    ("keys", "code", "line", "said"),
    [
        ("source: x\nvalid-from: 03/04/2026", "ambiguous-date", 3, "2026-04-03 or 2026-03-04"),
        ("valid-until: 2026-02-30", "bad-date", 2, "no such day"),
        ("valid-until: last spring", "bad-date", 2, "YYYY-MM-DD"),
        ("status: settled\nsource: x\nStatus: retired", "duplicate-key", 4, "also on line 2"),
        ("probes:\n  - {file: a, file: b}", "duplicate-key", 3, "`file`"),
        ("status: superceded", "unknown-status", 2, "Did you mean superseded?"),
        ("status: settled\n  disproven", "unknown-status", 2, "not a status"),
        ("topics: [a]\nstatus = disproven", "bad-front-matter", 3, "key: value"),
        ("source: x\n- status: disproven", "bad-front-matter", 3, "key: value"),
        ("source: x\n  - status: disproven", "bad-yaml", 3, "`source`"),
        ("source:\n  status: disproven", "bad-value", 2, "indentation"),
        ('source: "x\n  status: disproven', "bad-yaml", 3, "`source`"),
        ("topics: [a,\n  status: disproven", "bad-yaml", 3, "`topics`"),
        ("topics:\n  - a\n  status: disproven", "bad-yaml", 4, "`topics`"),
        ("topics:\n  - a\n    status: disproven", "bad-yaml", 3, "`topics`"),
        ("tags:\n  - a\n  status: disproven", "bad-yaml", 4, "`tags`"),
        ("topics: [a, b", "bad-yaml", 2, "never closed"),
        ("<<: {status: disproven}", "yaml-alias", 2, "<<"),
        ("history:\n  - {act: bury}", "bad-history", 2, "`at`"),
        ("core: maybe", "bad-value", 2, "true or false"),
        ("<<<<<<< HEAD\nstatus: settled\n=======\nstatus: retired\n>>>>>>> other", "conflict", 2, "strata resolve"),
    ],
)
def test_refused_with_the_cause(keys, code, line, said):
    broken = with_keys(keys)
    assert isinstance(broken, Unreadable)
    assert (broken.code, broken.line) == (code, line)
    assert said in f"{broken.message} {broken.hint}"


@pytest.mark.parametrize(
    "text",
    [
        "status: disproven\n---\n# Claim\n",
        "# Claim\n\n---\nstatus: disproven\n---\n",
        "<!-- note -->\n---\nstatus: disproven\n---\n# Claim\n",
        "—\nsource: x\nvalid-until: 2020-01-01\n—\n# Claim\n",
        '+++\nstatus = "disproven"\n+++\n# Claim\n',
        '{\n  "status": "disproven"\n}\n# Claim\n',
        "```yaml\nstatus: disproven\n```\n# Claim\n",
        "```markdown\n---\nstatus: disproven\n---\n# Claim\n```\n",
        "---\nstatus: settled\n---\nstatus: disproven\n# Claim\n",
        "---\nstatus: settled\n---\nvalid-until: 2020-01-01\n---\n# Claim\n",
        "---\ntags: [a]\n---\n---\nstatus: disproven\n---\n# Claim\n",
        "---\nsource: x\n---\n# Claim\n\nStatus: Retired\n",
        "# Claim\n\n**Status:** Superseded by DEF-B\n",
        "# Claim\n\n- **Status**: _rejected_\n",
        "# Claim\n\n| Status | Retired |\n",
        "# Claim\n\n## Status\n\nSuperseded\n",
        "# Claim\n\nstatus:: disproven\n",
        "# Claim\n" + "\nText.\n" * 50 + "\nSuperseded by: DEF-B\n",
    ],
)
def test_a_burial_outside_the_front_matter_never_reads_as_live(text):
    assert read(text).code == "misplaced-front-matter"


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("# Claim", "Claim"),
        ("Claim\n\nDetail\n", "Claim"),
        ("#Claim\n", "Claim"),
        ("# Use C#\n", "Use C#"),
        ("---\ntitle: 'Fix: PR #12'\n---\nDetail\n", "Fix: PR #12"),
        ("```sh\n# no heading\n```\n<!--\n# nor this\n-->\n## Claim\n", "Claim"),
        ("# Claim\n\n```yaml\nstatus: rejected\n```\n", "Claim"),
        ("# Claim\n\nStatus: rejected payments are retried\n", "Claim"),
        ("# Status: rejected means that the bank said no\n", "Status: rejected means that the bank said no"),
        ("---\nstatus: assumed\n---\n\n# Status: rejected\n\nStatus: rejected\n", "Status: rejected"),
        ("# Claim\n\n```\n<<<<<<< ours\n=======\n>>>>>>> theirs\n```\n", "Claim"),
    ],
)
def test_the_claim_of_a_live_file(text, claim):
    entry = read(text)
    assert isinstance(entry, Entry), entry
    assert (entry.claim, entry.status, entry.category) == (claim, "assumed", "definition")


@pytest.mark.parametrize(
    ("data", "code"),
    [(b"", "no-claim"), (b"---\nstatus: retired\n# Claim\n", "unclosed-front-matter"), (b"\x89PNG\0\0\1", "encoding")],
)
def test_what_is_no_entry(data, code):
    assert read(data).code == code


@pytest.mark.parametrize("links", [" [A, B]", "\n  - A\n  - B", " [\n  A,\n  B\n]", ' "[[A]]",\n  B.md'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_broken_file_still_tells_what_it_replaces(links, encoding):
    assert read(f"---\nSupersedes:{links}\nstatus: odd\n---\n# Claim\n".encode(encoding)).supersedes == ("A", "B")


@pytest.mark.parametrize("name", ["A.sync-conflict-20260304-101200-ABCDEFG", "A (Dana's conflicted copy 2026-03-04)"])
def test_the_copy_of_a_syncing_program_is_no_second_fact(name):
    assert read("# Claim\n", f"finding/{name}.md").code == "sync-conflict"


@pytest.mark.parametrize("folder", ["inbox", "Inbox"])
def test_a_proposal_is_never_an_entry(folder):
    record = read("---\nkind: Proposal\nrecorded_at: 4 March 2026\nabout: A\n---\nstatus: retired\n", f"{folder}/p.md")
    assert isinstance(record, Record)
    assert (record.kind, record.recorded_at, record.about) == ("proposal", "2026-03-04T00:00:00Z", ("A",))


def test_a_file_without_nested_values_is_read_without_yaml():
    flat = (
        CLEAN.partition("history")[0] + 'claim-hash: "5d1c09ab"\nevidence:\n  - "PR #12"\nowner: Dana\n---\n# Claim\n'
    )
    script = (
        f"import sys, strata.core.format.reader as r; r.read_entry('a/A.md', {flat.encode()!r}); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "strata.core.format.reader" in loaded
    assert "yaml" not in loaded
