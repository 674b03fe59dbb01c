# ruff: noqa: E501 (a source file reads best as one literal)
import pytest

from strata.core.format.dates import day_in
from strata.core.model.errors import StrataError
from strata.core.readers.adr import read_adrs
from strata.core.readers.succession import settle
from strata.core.readers.vocabulary import status_of


def record(title, status="Accepted", day="2024-01-10", decision="We will do it.", more=""):
    return f"# {title}\n\nDate: {day}\n\n## Status\n\n{status}\n\n## Context\n\nIt hurts.\n\n## Decision\n\n{decision}\n{more}"


@pytest.fixture
def read(source):
    def read(files):
        harvest = read_adrs(source(files))
        settle(harvest)
        return {item.origin: item for item in harvest.items}, harvest.notices

    return read


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Accepted (by vote) & shipped", "settled"),
        ("{ accepted }", "settled"),
        ("✅ **Approved** on 2024-02-01", "settled"),
        ("Accepted\nDeprecated", "retired"),
        ("Accepted, later superseded by ADR-9", "superseded"),
        ("Accepted\nReplaced the old cache last May", "settled"),
        ("Accepted; the old queue was removed", "settled"),
        ("~~Accepted~~ Rejected", "rejected"),
        ("Proposed -> Accepted", "settled"),
        ("[ ] Accepted\n[x] Proposed\n[ ] Rejected", "open"),
        ("2021-03-01 proposed\n2021-04-01 accepted", "settled"),
        ("Partially superseded by ADR-4", "settled"),
        ("Superseded in part by ADR-4", "settled"),
        ("Not accepted", "rejected"),
        ("Not implemented", "open"),
        ("Proposed, not implemented yet", "open"),
        ("proposed | accepted | rejected | deprecated", "open"),
        ("![status](https://img.shields.io/badge/status-accepted-green)", "settled"),
        ("Withdrawn", "rejected"),
        ("Stagnant", "open"),
        ("Marinating", "open"),
        ("Akzeptiert", "settled"),
        ("N/A", None),
        ("", None),
    ],
)
def test_status_words(text, status):
    assert status_of(text)[0] == status


@pytest.mark.parametrize(
    "text",
    ["2024-3-14", "Mar 14th, 2024", "14-March-2024", "14/03/2024", "03/14/2024", "2024年3月14日", "{2024-03-14}"],
)
def test_days(text):
    assert day_in(text) == "2024-03-14"


def test_an_ambiguous_day_is_reported_and_not_guessed(read):
    with pytest.raises(StrataError):
        day_in("03/04/2024")
    items, notices = read({"0001-a.md": record("1. Queues", day="03/04/2024")})
    assert items["0001-a.md"].valid_from is None
    assert [(n.kind, n.line) for n in notices] == [("unresolved", 3)]


STYLES = {
    "madr2": "# Queue\n\n* Status: rejected\n* Date: 2024-01-10\n\n## Decision Outcome\n\nChosen option: \"Redis\", because it is there.\n",
    "madr4": "---\n# optional\nstatus: { rejected }\ndate: 2024-01-10\n---\n# Queue\n## Decision Outcome\nChosen option: \"Redis\", because it is there.",
    "table": "# ADR-0001: Queue\n\n| | |\n|-|-|\n| **Status:** | Rejected |\n| Date | Jan 10, 2024 |\n| Superseded by | N/A |\n\n## Decision\nChosen option: \"Redis\", because it is there.",
    "wide table": "# Queue\n\n| Status | Date | Who |\n|-|-|-|\n| Rejected | 2024-01-10 | us |\n\n## Decision\nChosen option: \"Redis\", because it is there.",
    "bold lines": "# ADR 1 - Queue\n**Status:** Rejected  \n**Date**: 2024-01-10\n## 3. Decision\nChosen option: \"Redis\", because it is there.",
    "in heading": "Queue\n=====\n## Status: Rejected\n## Date\n2024-01-10\n## Decision\nChosen option: \"Redis\", because it is there.",
    "no-break spaces": "#\xa0Queue\n-\xa0Status: Rejected\n-\xa0Date: 2024-01-10\n##\xa0Decision\nChosen option: \"Redis\", because it is there.",
    "toml": "+++\ntitle = \"1. Queue\"\nstatus = \"rejected\"\ndate = 2024-01-10\n+++\n## Decision\nChosen option: \"Redis\", because it is there.",
}  # fmt: skip


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_style_reads_the_same(read, style, encoding):
    items, notices = read({"0001-queue.md": STYLES[style].replace("\n", "\r\n").encode(encoding)})
    item = items["0001-queue.md"]
    assert (item.id, item.status, item.valid_from) == ("DEC-0001-QUEUE", "rejected", "2024-01-10")
    assert item.claim == 'Queue: chose "Redis"'
    assert notices == []


def test_asciidoc_and_restructured_text(read):
    items, _ = read(
        {
            "0001-a.adoc": "= 1. Cron\n\n== Status\n\nSuperseded by link:0002-b.rst[2. Timers]\n\n== Decision\n\nUse cron jobs.",
            "0002-b.rst": "Timers\n======\n\nStatus\n------\n\nAccepted\n\nDecision\n--------\n\nWe will use ``systemd``.",
        }
    )
    assert items["0001-a.adoc"].links["superseded-by"] == ["0002-b.rst"]
    assert items["0002-b.rst"].claim == "We will use `systemd`."


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Superseded by [2. New](0002-new.md)", "Accepted"),
        ("Accepted\n\nSuperceded by [2. New](./0002-new.md#top)", "Accepted"),
        ("Overridden by ADR-0002", "Accepted"),
        ("Superseded by 2", "Accepted"),
        ("Superseded by\n[the new one](0002-new.md)", "Accepted"),
        ("Superseded on 2024-06-01 by ADR 2, see also ADR 3", "Accepted"),
        ('superseded by [x]({{< ref "0002-new.md" >}})', "Accepted"),
        ("Deprecated in favour of [[0002-new]]", "Accepted"),
        ("Superseded by [ADR-2][next]\n\n[next]: 0002-new.md", "Accepted"),
        ("Superseded by [3. New](0003-new.md)", "Accepted"),
        ("Superseded by [2](https://example.org/blob/main/adr/0002-new.md)", "Accepted"),
        ("Accepted", "Accepted\n\nSupersedes [1. Old](0001-old.md)"),
        ("Accepted", "Accepted (supersedes ADR-001)"),
        ("Accepted", "Replaces ADR-1"),
        ("Accepted", "Accepted\n\nThis supersedes the earlier decision in ADR-1. Amends ADR-3."),
        ("Accepted and later superseded by ADR-2", "Accepted"),
        ("Accepted", "Accepted\n\n**Supersedes:** ADR-1. Amends ADR-3"),
        ("Accepted", "Accepted\n\n## Links\n\n* Supersedes [ADR-0001](0001-old.md)\n* Relates to ADR-3"),
        ("Accepted", "Accepted\n\n## Notes\n\nTimes change. This decision supersedes ADR-0001."),
        ("Accepted\n\n## Notes\n\n> **Note:** Superseded by [ADR-2](0002-new.md)", "Accepted"),
    ],
)
def test_a_supersession_on_either_side(read, old, new):
    items, _ = read(
        {
            "0001-old.md": record("1. Old", old),
            "0002-new.md": record("2. New", new, "2024-06-01"),
            "0003-other.md": record("3. Other"),
        }
    )
    first, second, third = items.values()
    assert (first.status, first.valid_until, first.links["superseded-by"]) == ("superseded", "2024-06-01", [second.key])
    assert second.links["supersedes"] == [first.key]
    assert second.status in ("settled", "assumed")
    assert (third.status, third.links["supersedes"]) == ("settled", [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Partially superseded by ADR-2", "Accepted"),
        ("Superseded by ADR-2 (in part)", "Accepted"),
        ("Accepted\n\nAmended by [2. New](0002-new.md)", "Accepted"),
        ("Superseded by [2. New](0002-new.md)", "Accepted\n\nPartly supersedes [1. Old](0001-old.md)"),
        ("Accepted", "Accepted. Supersedes the caching section of ADR-1"),
        ("Accepted; the retry policy is superseded by ADR-2", "Accepted"),
        ("Accepted", "Accepted\n\nSupersedes: the timeout of [ADR 1](0001-old.md); the rest stands"),
        ("Accepted", "Accepted. Supersedes [ADR-1](0001-old.md) **Rule 2**"),
        ("Accepted", "Accepted. Supersedes ADR-1 for batch jobs only"),
        ("Accepted", "Accepted\n\n## Consequences\n\n* Replaces the cache that ADR-1 brought"),
    ],
)
def test_a_partial_supersession_kills_nothing(read, old, new):
    items, _ = read({"0001-old.md": record("1. Old", old), "0002-new.md": record("2. New", new)})
    first, second = items.values()
    assert (first.status, first.links["superseded-by"], second.links["supersedes"]) == ("settled", [], [])
    assert first.links["related"] or second.links["related"]


@pytest.mark.parametrize(
    "more",
    [
        "\n```\nSupersedes ADR-1\n```",
        "\n<!-- Supersedes ADR-1 -->",
        "\nThis decision does not supersede ADR-1.",
        "\n* [Another record](0009-x.md) covers more and\n  supersedes ADR 0001.",
        "\nReplaces 1 server with three.",
        "\nSupersedes RFC 1.",
        "\n## Considered options\n\nSupersedes ADR-1 if chosen.",
    ],
)
def test_a_mention_is_no_supersession(read, more):
    items, _ = read({"0001-old.md": record("1. Old"), "0002-new.md": record("2. New", more=more)})
    assert items["0001-old.md"].status == "settled"
    assert items["0002-new.md"].links["supersedes"] == []


def test_a_proposal_ends_nothing(read):
    items, notices = read({"1-a.md": record("A"), "2-b.md": record("B", "Proposed\n\nSupersedes ADR-1")})
    assert (items["1-a.md"].status, items["2-b.md"].links["supersedes"]) == ("settled", ["1-a.md"])
    assert "stays live" in notices[0].message


def test_two_successors_are_a_split(read):
    items, _ = read(
        {"1-a.md": record("A", "Superseded by ADR-2 and ADR-3"), "2-b.md": record("B"), "3-c.md": record("C")}
    )
    assert items["1-a.md"].fields == {"split": True}
    assert items["1-a.md"].links["superseded-by"] == ["2-b.md", "3-c.md"]


def test_in_a_cycle_the_later_record_wins(read):
    items, notices = read(
        {"1-a.md": record("A", "Accepted\n\nSupersedes ADR-2"), "2-b.md": record("B", "Accepted\n\nSupersedes ADR-1")}
    )
    assert [item.status for item in items.values()] == ["superseded", "settled"]
    assert "cycle" in notices[0].message


def test_a_repeated_number_is_resolved_in_its_folder_or_not_at_all(read):
    items, notices = read(
        {
            "api/0001-a.md": record("A", "Superseded by ADR-2"),
            "api/0002-b.md": record("B"),
            "web/0001-c.md": record("C", "Superseded by ADR-2"),
            "web/0002-d.md": record("D"),
            "web/0002-e.md": record("E"),
        }
    )
    assert items["api/0001-a.md"].links["superseded-by"] == ["api/0002-b.md"]
    assert items["api/0001-a.md"].topics == ["api"]
    assert (items["web/0001-c.md"].status, items["web/0001-c.md"].links["superseded-by"]) == ("superseded", [])
    assert [(n.kind, n.origin) for n in notices] == [("unresolved", "web/0001-c.md")]


def test_every_file_is_a_record_or_reported(read):
    items, notices = read(
        {
            "0000-template.md": record("Title"),
            "adr-template.md": "# {short title}\n\n## Decision\n",
            "0009-email-template.md": record("9. Email template"),
            "0010-cache/README.md": record("10. Cache"),
            "README.md": "# Records\n\n* one",
            "guide.md": "# How we source\n\nWell.",
            "picture.png": b"\x89PNG\0",
            "0011-binary.md": b"\x89PNG\0\0\1",
            "0012-empty.md": "",
        }
    )
    assert sorted(items) == ["0009-email-template.md", "0010-cache/README.md"]
    assert len({notice.origin for notice in notices if notice.kind == "skipped"}) == 7


@pytest.mark.parametrize(
    ("decision", "claim"),
    [
        ("We talked for long. We decided to store files in S3.", "We decided to store files in S3."),
        ("**Files go to a bucket in each region. A job copies them there.**", "Files go to a bucket in each region."),
        ("It goes to a bucket in each region.", "File storage: It goes to a bucket in each region."),
        ('Chosen option: "Use one bucket a tenant", because it is safe.', "Use one bucket a tenant"),
        (
            "Chosen option: Option 2, because it is cheap.",
            "File storage: chose Option 2 (A bucket)",
        ),
        (
            'Chosen option: "A bucket", because\n\n* cheap\n* safe',
            'File storage: chose "A bucket"',
        ),
        ('Chosen option: "{title of option 1}", because {justification}', "File storage: no outcome is recorded"),
        ("```\nbucket = 1\n```", "File storage"),
        ("We decide for options 4 and 5.", "File storage: We decide for options 4 and 5."),
        ("![A diagram of the file storage](a.png)\n\nEach tenant has a bucket.", "Each tenant has a bucket."),
        ("We will remove the disks. Instead, files go to S3.", "We will remove the disks. Instead, files go to S3."),
        ("Chosen: Option 2", "File storage: chose Option 2 (A bucket)"),
        ('Proposed option: "A bucket", because it is cheap.', 'File storage: chose "A bucket"'),
        ("Chosen **Option B**: one bucket.", "File storage: chose Option B: one bucket"),
        (
            "Chosen [Shared Disks](#disks).\n\nWhy:\n\n- We will save on file storage",
            "File storage: chose Shared Disks",
        ),
        ("Chosen option: Cold storage (option 2).", "File storage: chose Cold storage (option 2)"),
        ("Buckets will be in the following layout:", "File storage: Buckets will be in the following layout"),
    ],
)
def test_the_claim_tells_what_was_decided(read, decision, claim):
    more = "\n## Considered Options\n\n* A disk\n* A bucket\n"
    items, _ = read({"0004-x.md": record("4. File storage", decision=decision, more=more)})
    assert items["0004-x.md"].claim == claim
    assert items["0004-x.md"].body == f"{decision}\n\n**Context, before this decision:**\n\nIt hurts."


def test_a_long_decision_is_cut_and_kept(read):
    decision = "We will use " + "very " * 200 + "long names."
    items, _ = read({"0001-x.md": record("1. Naming", decision=decision)})
    assert len(items["0001-x.md"].claim) <= 300
    assert items["0001-x.md"].claim.endswith("…")
    assert decision in items["0001-x.md"].body


@pytest.mark.parametrize(
    ("context", "quoted"),
    [
        ("ADR-1 chose cron. That was simple, but nobody saw a missed run.", "ADR-1 chose cron. That was simple, but nobody saw a missed run."),
        ("We have forty jobs. Runs overlap, which is hard to debug.", "Runs overlap, which is hard to debug."),
        ("We have forty jobs.\n\n## Options\n\n- Keep ADR-1. Downside: no retries.", "Downside: no retries."),
        ("We have forty jobs.\n\n## Options\n\n- A queue, but it is costly.", None),
        ("This ADR lists the problems of schedulers.", None),
    ],
)  # fmt: skip
def test_a_reason_is_the_successor_s_own_sentence_or_there_is_none(read, context, quoted):
    new = record("Timers", "Supersedes ADR-1").replace("It hurts.", context)
    items, _ = read({"1-a.md": record("Cron", "Superseded"), "2-b.md": new})
    assert items["1-a.md"].reason == (quoted and f'ADR-2 says: "{quoted}"')


def test_a_headstone_quotes_the_successor_s_complaint(read):
    why = "We will use timers. Cron jobs fail silently at night."
    items, _ = read({"1-a.md": record("Cron jobs"), "2-b.md": record("Timers", "Supersedes ADR-1", decision=why)})
    assert items["1-a.md"].reason == 'ADR-2 says: "Cron jobs fail silently at night."'


@pytest.mark.parametrize(
    ("decision", "claim"),
    [
        (
            "We will use these ranges:\n\n| Site | Range |\n|-|-|\n| Test | 10.2/16 |",
            "We will use these ranges: Test = 10.2/16",
        ),
        (
            "Files travel through a bucket.\n\n### Example\n\nWe will use Staging here.",
            "Files travel through a bucket.",
        ),
        ("We will call the script _net_help_ on each host.", "We will call the script _net_help_ on each host."),
    ],
)
def test_the_claim_takes_a_table_that_it_introduces_and_never_an_example(read, decision, claim):
    assert read({"1-a.md": record("Network", decision=decision)})[0]["1-a.md"].claim == claim


def test_a_word_that_begins_like_a_month_is_none():
    assert (day_in("Decided 2024"), day_in("Sept. 2024")) == (None, "2024-09-01")


@pytest.mark.parametrize(
    ("decision", "claim"),
    [
        (
            "Native fetch was ruled out as an HTTP client.\n\n**Decision:** Requests go through Undici.",
            "Requests go through Undici.",
        ),
        (
            "We will stop testing nightly.\n\nWe will test each merge.",
            "We will stop testing nightly. We will test each merge.",
        ),
        (
            "Use the bundler resolution mode:\n\n```\nmode\n```\n\nWhy: all is bundled.",
            "Use the bundler resolution mode",
        ),
        (
            "Chosen option: HTTP client, because sockets cannot pass the proxy.",
            "Chose HTTP client, because sockets cannot pass the proxy.",
        ),
    ],
)
def test_the_claim_is_the_whole_outcome(read, decision, claim):
    assert read({"1-a.md": record("HTTP client", decision=decision)})[0]["1-a.md"].claim == claim


def test_a_record_that_is_superseded_in_part_says_so_beside_its_claim(read):
    item = read({"1-a.md": record("Bundles", "Accepted (Partially Superseded)", decision="Ship one CommonJS file.")})[
        0
    ]["1-a.md"]
    assert (item.status, item.fields["origin-context"]) == ("settled", "Bundles (superseded in part)")


def test_a_name_keeps_its_dot_an_option_loses_its_number_and_an_appendix_amends_nothing(read):
    text = record("1. .NET hosting", decision="Chosen option: 3. Thin facade", more="\n## Addendum 1: Types\n\nA list.")
    items, notices = read({"1-a.md": text})
    assert (items["1-a.md"].claim, notices) == (".NET hosting: chose Thin facade", [])


@pytest.mark.parametrize(
    ("conclusion", "claim"),
    [("The design is clean and simple.", "Files go to one bucket."), ("We decided to rent disks.",) * 2],
)
def test_a_conclusion_beside_a_proposal_counts_only_if_it_decides(read, conclusion, claim):
    text = f"# 1. Files\n\n## Solution proposal\n\nFiles go to one bucket.\n\n## Conclusion\n\n{conclusion}"
    assert read({"1-a.md": text})[0]["1-a.md"].claim == claim


def test_a_named_link_in_restructured_text_is_no_code(read):
    items, _ = read({"1-a.rst": "Names\n=====\n\nDecision\n--------\n\nWe will use ``snake_case``, as in `PEP 8`_."})
    assert items["1-a.rst"].claim == "We will use `snake_case`, as in PEP 8."


@pytest.mark.parametrize(
    ("section", "claim"),
    [
        ("Decision outcome: Shared buckets\n\nDisks are dear these days.", "Photo storage: chose Shared buckets"),
        ("Decision: Photos go to one bucket\n\nDisks are dear these days.", "Photos go to one bucket"),
        ("Decision: Shared buckets\n\nWe will rent a bucket.", "We will rent a bucket."),
        ("Decision: Storage\n\nPhotos go to one bucket.", "Photos go to one bucket."),
        ("Decision: Log buckets\n\nWe will rent a bucket.", "We will rent a bucket."),
        ("Decision\n\nPhotos go to one bucket.\n\nWe initially decided to use disks.", "Photos go to one bucket."),
        ("Context\n\nWe initially decided to use disks.", "Photo storage"),
    ],
)
def test_a_choice_in_the_heading_and_one_that_was_given_up(read, section, claim):
    assert read({"1-a.md": f"# 1. Photo storage\n\n## {section}"})[0]["1-a.md"].claim == claim


def test_a_list_of_related_records_is_no_reason(read):
    old = record("Cron", "Deprecated by ADR-2\n\nRelates to ADR-3")
    assert read({"1-a.md": old, "2-b.md": record("Timers"), "3-c.md": record("Logs")})[0]["1-a.md"].reason is None
