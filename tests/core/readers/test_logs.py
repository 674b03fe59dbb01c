import pytest

from strata.core.readers.adr import read_adrs
from strata.core.readers.succession import settle

FIRST, SECOND = "Orders are kept in Postgres", "Receipts are printed by CUPS"
LOGS = {
    "dated": "## 2025-01-02 — Orders\n\nDecision: {0}\n\n## Receipts (2025-03-04)\n\nDecision: {1}",
    "topical": "## Orders\n\n### Decision\n\n{0}\n\n## Receipts\n\n### Decision\n\n{1}",
    "plainly numbered": "## 1. Orders\n\n- **Verdict**: {0}\n- **Why**: Joins\n\n## 2. Receipts\n\n- **Verdict**: {1}",
    "grouped": "## Back office\n\n### Orders\n\n{0}.\n\n## Till\n\n### Receipts\n\n{1}.",
    "repeated": "## Context\n\nA.\n\n## Decision\n\n{0}\n\n## Context\n\nB.\n\n## Decision\n\n{1}",
    "table": "| Date | Choice | Why |\n|-|-|-|\n| 2025-01-02 | {0} | Joins |\n| 2025-03-04 | {1} | It is there |",
    "points": "- 2025-01-02: {0}\n- [2025-03-04 10:00] - {1}",
    "table with other words": "| No | What we decided |\n|-|-|\n| 1 | {0} |\n| 2 | {1} |",
    "lines": "[2025-01-02 09:30:00] - {0}\n[2025-03-04 10:00:00] - {1}",
    "labels of its own": "## D1: Orders\n\n**Why**: We need SQL joins\n**Way**: {0}\n\n## D2: Receipts\n\n**Way**: {1}",
    "no headings": "---\n\nDate: 2025-01-02\nDecision: {0}\n\n---\n\n**Decision:** {1}\n\nDate: 2025-03-04",
    "points under topics": "## Orders\n\n- {0}\n\n## Receipts\n\n- {1}",
}


def read(source, text, name="DECISIONS.md"):
    harvest = read_adrs(source({name: text}) / name)
    settle(harvest)
    return harvest


@pytest.mark.parametrize("layout", LOGS)
def test_a_log_gives_a_record_for_each_decision(source, layout):
    text = "# Shop\n\nNewest last.\n\n" + LOGS[layout].format(FIRST, SECOND)
    harvest = read(source, text)
    assert [item.claim.rstrip(".") for item in harvest.items] == [FIRST, SECOND]
    for item in harvest.items:
        assert item.claim in "\n".join(text.split("\n")[item.line - 1 : item.end_line])
    assert len({item.id for item in harvest.items}) == 2
    assert [(notice.kind, notice.line) for notice in harvest.notices] == [("skipped", 3)]
    if "2025" in text:
        assert [item.valid_from for item in harvest.items] == ["2025-01-02", "2025-03-04"]


def test_a_record_keeps_its_origin_when_another_is_put_above_it(source):
    text = LOGS["dated"].format(FIRST, SECOND)
    before = [item.origin for item in read(source, text).items]
    after = [item.origin for item in read(source, f"## 2025-06-01: Tips\n\nDecision: None taken\n\n{text}").items]
    assert after[1:] == before == ["DECISIONS.md#2025-01-02-orders", "DECISIONS.md#2025-03-04-receipts"]


def test_each_row_has_its_own_status(source):
    rows = f"| 1 | {FIRST} | Superseded by 3 |\n| 2 | {SECOND} | Declined |\n| 3 | Orders go to Kafka | Accepted |"
    items = read(source, f"| # | Decision | Status |\n|-|-|-|\n{rows}", "choices.md").items
    assert [(item.origin, item.status) for item in items] == [
        ("choices.md#1", "superseded"),
        ("choices.md#2", "rejected"),
        ("choices.md#3", "settled"),
    ]


def test_a_heading_above_records_may_give_their_status(source):
    items = read(source, f"## Accepted\n\n- {FIRST}\n\n## Rejected\n\n- {SECOND}").items
    assert [item.status for item in items] == ["settled", "rejected"]


def test_one_record_with_a_verdict_on_each_option_is_no_log(source):
    options = "## Redis\n\nVerdict: too volatile\n\n## Postgres\n\nVerdict: fits"
    (item,) = read(source, f"# Orders\n\nStatus: Accepted\n\n{options}\n\n## Decision\n\n{FIRST}.", "orders.md").items
    assert (item.origin, item.claim) == ("orders.md", f"{FIRST}.")


def decisions_in(source, text):
    harvest = read_adrs(source({"DECISIONS.md": text}) / "DECISIONS.md")
    return [(item.origin.partition("#")[2], item.status, item.claim) for item in harvest.items]


def test_numbered_records_at_several_levels_with_the_status_in_the_heading(source):
    text = (
        "# Log\n\n## Scope\n\n### D-1 — Every tide table is kept for ever · LOCKED\nDisks were dear once.\n\n"
        "### D-2 — Maps [Rejected]\nWe will draw maps by hand.\n\n"
        "## D-3 — Alerts\nWe will send alerts by radio.\n\n### D-3 in detail\nOn channel 16.\n"
    )
    assert decisions_in(source, text) == [
        ("D-1", "settled", "Every tide table is kept for ever"),
        ("D-2", "rejected", "We will draw maps by hand."),
        ("D-3", "assumed", "We will send alerts by radio."),
    ]


def test_records_that_open_in_bold(source):
    text = (
        "# Log\n\n**2025-02-03 · Tide tables are kept in\nParquet files.**\nSo:\n1. Columns\n2. Speed\n\n"
        "**Note.** Still the first.\n\n**2025-01-02 · Storm alerts go out by radio.** Phones fail at sea.\n"
    )
    assert decisions_in(source, text) == [
        ("2025-02-03-tide-tables-kept-parquet", "assumed", "Tide tables are kept in Parquet files"),
        ("2025-01-02-storm-alerts-go-out", "assumed", "Storm alerts go out by radio"),
    ]


@pytest.mark.parametrize(
    "layout",
    [
        "- {0}\n- ~~{1}~~",
        "| Date | Decision |\n|-|-|\n| 2025-01-02 | {0} |\n| 2025-01-03 | ~~{1}~~ |",
        "Decision: {0}\n\nDecision: {1}\nStatus: Deprecated",
    ],
)
def test_the_end_of_one_record_is_not_that_of_another(source, layout):
    found = decisions_in(source, layout.format(FIRST, SECOND))
    assert [record[1:] for record in found] == [("assumed", FIRST), ("retired", SECOND)]


def test_an_index_of_records_without_numbers_is_no_log(source):
    record = f"# Orders\n\nStatus: Deprecated\n\n## Decision\n\n{FIRST}."
    index = (
        "# Decision Log\n\n- [2025-01-02](2025-01-02-orders.md) - Orders in Postgres\n- [Tips](tips.md) - None taken"
    )
    harvest = read_adrs(source({"index.md": index, "2025-01-02-orders.md": record}))
    assert [item.origin for item in harvest.items] == ["2025-01-02-orders.md"]
