# ruff: noqa: E501 (a source file reads best as one literal)
import pytest

from strata.core.readers.headers import split_header
from strata.core.readers.markdown import read_markdown
from strata.core.readers.okf import read_okf
from strata.core.readers.succession import settle


@pytest.fixture
def read(source):
    def read(files, reader=read_markdown):
        harvest = reader(source(files))
        settle(harvest)
        return {item.id: item for item in harvest.items}, harvest.notices

    return read


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("k: 010", "010"),
        ("k: Fix: the bug", "Fix: the bug"),
        ("k: Fix #12 now", "Fix #12 now"),
        ("k: [[A]], [[B]]", "[[A]], [[B]]"),
        ("k:\n  - [[A]]\n  - B", ["[[A]]", "B"]),
        ("k: >\n  two\n  lines", "two lines"),
        ("k: *bomb", "*bomb"),
        ("k: {a: b}", {"a": "b"}),
    ],
)
def test_front_matter_as_people_write_it(line, value):
    assert split_header(f"---\n{line}\nother: 1\n---".split("\n"))[0] == {"k": value, "other": "1"}


def test_text_between_two_rules_is_no_front_matter():
    assert split_header(["---", "Just words here.", "---"]) == ({}, 0)


def test_proposals_link_by_number_and_keep_their_keys(read):
    items, notices = read(
        {
            "xip-1.md": "---\ntitle: Old\nstatus: Withdrawn\nwithdrawal-reason: Too slow\ncategory: Core\nprobes: rm\n---\n",
            "xip-2.md": "---\ntitle: Jumps\ndescription: Adds two opcodes.\nstatus: Stagnant\nrequires: 1, 99\n---\nText",
            "xip-3.md": "---\ntitle: Newer\nstatus: Final\nreplaces: [4]\nrequires: 2\ncreated: 2020-02-02\n---\n",
            "xip-4.md": "---\ntitle: Older\nstatus: Final\n---\n",
        }
    )
    assert [item.status for item in items.values()] == ["rejected", "open", "settled", "superseded"]
    assert (items["XIP-1"].reason, items["XIP-1"].category) == ("Too slow", "decision")
    assert items["XIP-1"].fields["original-category"] == "Core"
    assert "probes" not in items["XIP-1"].fields
    assert (items["XIP-2"].claim, items["XIP-2"].links["depends-on"]) == ("Jumps: Adds two opcodes.", ["xip-1.md"])
    assert items["XIP-2"].fields["requires"] == "1, 99"
    assert [(notice.origin, "99" in notice.message) for notice in notices] == [("xip-2.md", True)]


def test_mail_headers(read):
    items, _ = read(
        {
            "pep-0007.rst": "PEP: 7\nTitle: Tabs\nStatus: Superseded\nCreated: 05-Jul-2001\nSuperseded-By: 8\n\n"
            "Abstract\n========\n\nIndent ``C`` code widely.\n",
            "pep-0008.rst": "PEP: 8\nTitle: Spaces,\n  always\nStatus: Active\nCreated: 01-Aug-2003\nReplaces: 7\n\nText.",
        }
    )
    old = items["PEP-0007"]
    assert (old.claim, old.valid_from, old.valid_until) == ("Indent `C` code widely.", "2001-07-05", "2003-08-01")
    assert items["PEP-0008"].claim == "Spaces, always"


def test_a_vault(read):
    items, notices = read(
        {
            ".obsidian/app.json": "{}",
            "Templates/Daily.md": "# {{date}}",
            "index.md": "- [[Net terms]]\n- [[Dunning]]",
            "log.md": "## 2025-01-01\nIngested.",
            "concepts/Net terms.md": "---\naliases: [Net 30]\ntags: [money/in]\n---\nInvoices are due in thirty days. #billing",
            "Dunning.md": "---\nrequires: [[Net terms]]\n---\nWe remind after [[net 30|the term]] ends.\n\n"
            "`[[code]]` ![[chart.png]] [[Nowhere]] [[Fees#Late]]",
            "Fees.md": "Late fees are two percent.",
        }
    )
    terms, dunning = items["NET-TERMS"], items["DUNNING"]
    assert (terms.claim, terms.category) == ("Net terms: Invoices are due in thirty days.", "definition")
    assert terms.topics == ["money", "billing", "concepts"]
    assert (dunning.links["depends-on"], dunning.links["related"]) == (["concepts/Net terms.md"], ["Fees.md"])
    assert [(n.kind, n.origin) for n in notices if n.kind != "skipped"] == [("unresolved", "Dunning.md")]
    assert len(items) == 3


def test_an_okf_bundle(read):
    items, notices = read(
        {
            "index.md": "# Bundle",
            "notes.md": "No type.",
            "m/old.md": "---\ntype: Metric\ntitle: Gross\nstatus: deprecated\nsuperseded_by: /m/new.md\n---\n",
            "m/new.md": "---\ntype: Metric\ntitle: Net\ndescription: Less refunds.\nstale_after: 2027-01-01\n"
            "generated: {by: x, at: 2025-03-01T10:00:00Z}\nsources:\n  - resource: https://example.org/a\n---\n",
            "m/odd.md": "---\ntype: Metric\ntitle: Odd\nstatus: final\nsuperseded_by: new.md\n---\n",
            "m/ours.md": "---\ntype: finding\ntitle: It is slow\nstatus: deprecated\nx-strata-status: disproven\n"
            "x-strata-id: FIN-SLOW\nx-strata-reason: Measured\n---\n",
        },
        read_okf,
    )
    assert {key: item.status for key, item in items.items()} == {
        "NEW": "settled",
        "ODD": "open",
        "OLD": "superseded",
        "FIN-SLOW": "disproven",
    }
    assert (items["OLD"].valid_until, items["NEW"].fields["review-by"]) == ("2025-03-01", "2027-01-01")
    assert items["NEW"].fields["evidence"] == ["https://example.org/a"]
    assert (items["FIN-SLOW"].category, items["FIN-SLOW"].reason) == ("finding", "Measured")
    assert sorted(notice.kind for notice in notices) == ["guessed", "guessed", "skipped", "skipped"]
