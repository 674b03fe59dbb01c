"""The many ways in which a record says, or only seems to say, that it or another one is dead."""

import pytest

from strata.core.readers.adr import read_adrs
from strata.core.readers.markdown import read_markdown
from strata.core.readers.succession import settle

TITLES = {1: "Nightly exports", 2: "Signed cookies", 3: "One region", 7: "Read only mirrors", 8: "Partial refunds"}


@pytest.fixture
def read(source):
    """Record 5 with the given text, among accepted ones: the dead records, each with its successors."""

    def read(text, others=None):
        files = {f"000{n}-r.md": f"# {n}. {title}\n\nStatus: Accepted\n" for n, title in TITLES.items()}
        harvest = read_adrs(source(files | {"0005-r.md": f"# 5. Batch mail\n\n{text}\n"} | (others or {})))
        settle(harvest)
        dead = (item for item in harvest.items if item.status in ("superseded", "retired", "rejected"))
        return {int(item.key[:4]): [int(key[:4]) for key in item.links["superseded-by"]] for item in dead}

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Status: Accepted (supersedes ADR-0001 retention period)",
        "Status: Accepted\nSupersedes: ADR-0001 Stage 3",
        "## Status\n\nAccepted. Supersedes [ADR-0001](0001-r.md) in\npart.",
        "- Status: Accepted\n- Supersedes: ADR-0001\n  for paying tenants",
        "## Status\n\nAccepted. Neither extends nor replaces ADR-0001.",
        "## Status\n\nAccepted. ADR-0002 supersedes ADR-0001.",
        "## Status\n\nAccepted; no longer superseded by ADR-0007",
        "## Status\n\nSuperseded by ADR-0007 (the limits below remain in force)",
        "## Context\n\nThe schedule in this ADR has been superseded by ADR-0007.",
        "## Context\n\nIf the trial works out, this decision will replace ADR-0001.",
        "## Decision\n\n### Bounces\n\nSuperseded by ADR-0007.",
        "## Decision\n\n- ~~Send at noon~~ Superseded by ADR-0007.",
        "## Links\n\n- ADR-0001, on exports\n  - Superseded by ADR-0007",
        "Status: draft|accepted|rejected|replaced\nSuperseded by: [ADR-XXXX](xxxx-title.md)",
        "Superseded by: N/A",
        "Status: Accepted\nSupersedes: `0001-r.md`'s file format",
        "## Consequences\n\nThis ADR is obsolete on the day when the vendor ships batching.",
        "Status: Accepted\nRelated: ADR-0001 (superseded), ADR-0007",
        "Status: Accepted\nRelated: ADR-0001 - superseded by ADR-0007",
        "Status: Accepted, extends ADR-0001 (now deprecated)",
        "Status: Accepted\nSupersedes: ADR-0001 2.3",
        "Deprecated: `send_all` goes away in the spring.",
        "> Superseded in part by ADR-0007.",
        "> Superseded by ADR-0007 for large tenants.",
    ],
)
def test_words_that_end_no_record(read, text):
    assert read(text) == {}


@pytest.mark.parametrize(
    ("text", "ended"),
    [
        ("Status: Accepted\nSupersedes: ADRs 0001-0003", [1, 2, 3]),
        ("## Status\n\nAccepted. Supersedes ADR-0001 and ADR-0002, and the failover part of ADR-0003.", [1, 2]),
        ("Status: Accepted\nSupersedes: ADR-0001 (in part) and ADR-0002", [2]),
        ("**Status:** Accepted\n**Supersedes:**\n- [Exports](0001-r.md)\n- ADR-0002", [1, 2]),
        ("Status: Accepted\nSupersedes: ADR-0002 Signed cookies", [2]),
        ("Status: Accepted\nSupersedes: ADR-0002 because keys leaked", [2]),
        ("Status: Accepted\nSupersedes: ADR-0002 entirely, with all its sections", [2]),
        ("## Decision\n\nADR-0001 is superseded by this decision.", [1]),
        ("## Decision\n\nThis ADR extends ADR-0002 and supersedes ADR-0001.", [1]),
        ("## Decision\n\nOnce accepted, this ADR will supersede ADR-0001.", [1]),
        ("## Status\n\nAkzeptiert\n\nErsetzt ADR-0001", [1]),
    ],
)
def test_words_that_end_other_records(read, text, ended):
    assert read(text) == {number: [5] for number in ended}


@pytest.mark.parametrize(
    ("text", "successors"),
    [
        ("Status: Superseded by ADR-0007 (left here for reference only)", [7]),
        ("Status: Superseded by ADR-0007 for cost reasons", [7]),
        ("Status: Superseded by ADR-0007: Read only mirrors", [7]),
        ("Status: Superseded by ADR-0008 - Partial refunds", [8]),
        ("## Status\n\nDeprecated\n\nSuperseded by:\n\n- ADR-0007\n- ADR-0008", [7, 8]),
        ("Status: Superseded by ADR-0007 for reads and by ADR-0008 for writes", [7, 8]),
        ("## Status\n\nRemplacé par ADR-0007", [7]),
        ("## Status\n\nAccepted, then deprecated in 2022", []),
        ("**Status**\nDeprecated", []),
        ("**Status:**\n\nRejected", []),
        ("**Status** Dead", []),
        ("Status: Accepted\n\n## Notes\n\nThis ADR is superseded by events.", []),
        ("Status - Withdrawn", []),
        ("🔖 Status: Rejected", []),
        ("Date: 2023-04-01 Status: Obsolete", []),
        ("> **Superseded.** Mail now goes out one by one.", []),
        ("> This decision is deprecated.\n\n## Status\n\nAccepted", []),
    ],
)
def test_words_that_end_the_record_itself(read, text, successors):
    assert read(text) == {5: successors}


def test_a_record_that_admits_its_end_outweighs_a_hint_but_not_a_stated_limit(read):
    admits = {"0001-r.md": "# 1. Nightly exports\n\nStatus: Superseded by ADR-0005\n"}
    assert read("Status: Accepted\nSupersedes: the cron design of ADR-0001", admits) == {1: [5]}
    assert read("Status: Accepted\nSupersedes: section 2 of ADR-0001", admits) == {}


def test_a_title_or_a_folder_can_mark_a_record_as_dead(source):
    accepted = "\n\nStatus: Accepted\n"
    files = {
        "0001-a.md": f"# 1. [DEPRECATED] Fax orders{accepted}",
        "0002-b.md": f"# 2. Drop deprecated ciphers{accepted}",
        "rejected/0003-c.md": f"# 3. Own data centre{accepted}",
        "archive/0004-d.md": "# 4. Tape backups\n",
        "archive/0005-e.md": f"# 5. Paper files{accepted}",
    }
    harvest = read_adrs(source(files))
    statuses = {item.origin[-4]: item.status for item in harvest.items}
    assert statuses == {"a": "retired", "b": "settled", "c": "rejected", "d": "retired", "e": "settled"}
    assert sorted(notice.origin[-4] for notice in harvest.notices if notice.kind == "guessed") == ["a", "c", "e"]


def test_everyday_verbs_in_a_note_end_nothing(source):
    files = {
        "Kettle.md": "Bought in March.\n\nReplacement: [[Filter]]\n\nReplaced with [[Filter]] twice.\n",
        "Filter.md": "Lasts a month.\n\n- Overrides [[Kettle]]\n",
        "Urn.md": "Superseded by [[Kettle]].\n",
    }
    harvest = read_markdown(source(files))
    settle(harvest)
    assert [item.origin for item in harvest.items if item.status != "assumed"] == ["Urn.md"]


def test_proposals_in_mediawiki_and_with_their_status_beside_them(source):
    files = {
        "bip-0004.mediawiki": "<pre>\n BIP: 4\n Title: Fees\n Status: Withdrawn\n</pre>\n==Abstract==\nFees are flat.",
        "12-pods/README.md": "# Pods\n\nPods get names.\n",
        "12-pods/kep.yaml": "title: Named pods\nstatus: rejected\n",
    }
    harvest = read_markdown(source(files))
    assert [(item.claim, item.status) for item in harvest.items] == [
        ("Fees are flat.", "rejected"),
        ("Named pods: Pods get names.", "rejected"),
    ]


def test_words_that_go_on_about_a_related_record_end_only_that_one(read):
    text = "## Status\n\nAccepted\n\nExtended by ADR-0007, which adds mirrors. Superseded by ADR-0008."
    later = "# 8. Partial refunds\n\nStatus: Accepted\nSupersedes: "
    assert read(text, {"0008-r.md": f"{later}ADR-0007"}) == {7: [8]}
    assert read(text, {"0008-r.md": f"{later}ADR-0005, ADR-0007"}) == {5: [8], 7: [8]}
    assert read(text, {"0008-r.md": f"{later}nothing"}) == {5: [8]}
