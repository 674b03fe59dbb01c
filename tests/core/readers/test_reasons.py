"""Which records are dead, and what their headstones say."""

import pytest

from strata.core.readers.adr import read_adrs
from strata.core.readers.succession import settle
from strata.core.readers.vocabulary import status_of


def record(title, status="Accepted", context="It is time.", decision="We will do it.", more=""):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\n{context}\n\n## Decision\n\n{decision}\n\n{more}"


@pytest.fixture
def read(source):
    def read(*texts):
        harvest = read_adrs(source({f"{n:03}-r.md": text for n, text in enumerate(texts, 1)}))
        settle(harvest)
        return harvest.items

    return read


@pytest.mark.parametrize(
    ("remark", "statuses"),
    [
        ("**Superseded wording (see ADR-001):** the flag has another name.", ["settled", "settled"]),
        ("Superseded figures. ADR-001 has the new ones.", ["settled", "settled"]),
        ("- Superseded ADR: [ADR-001](001-r.md)", ["superseded", "settled"]),
        ("Superseded, see ADR-001.", ["settled", "superseded"]),
        ("Superseded entirely by ADR-001.", ["settled", "superseded"]),
    ],
)
def test_superseded_before_a_noun_describes_that_noun(read, remark, statuses):
    assert [item.status for item in read(record("A"), record("B", more=f"## Links\n\n{remark}"))] == statuses


def test_a_remark_on_a_part_does_not_undo_what_both_records_say(read):
    new = record("B", "Accepted\n\nSupersedes ADR-001", more="## Notes\n\nSupersedes ADR-001 for new code.")
    assert read(record("A", "Superseded by ADR-002"), new)[0].status == "superseded"
    assert read(record("A"), new)[0].status == "settled"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Pick one of these.\n{Deprecated|Proposed|Accepted}", "open"),
        ("proposed | rejected | accepted\nAccepted", "settled"),
    ],
)
def test_a_template_s_list_of_statuses_states_none(text, status):
    assert status_of(text)[0] == status


@pytest.mark.parametrize("decision", ["Do not bundle a broker.", "We will not ship one.", "Reject the broker."])
def test_the_refusal_in_a_rejected_record_is_the_reason_and_is_not_called_dead(read, decision):
    (item,) = read(record("Embedded broker", "Rejected", decision=f"{decision} Hosts have their own."))
    assert (item.claim, item.reason) == ("Embedded broker", f'ADR-001 says: "{decision} Hosts have their own."')


def test_a_rejected_ban_stays_the_claim(read):
    (item,) = read(record("No semicolons", "Rejected", decision="Do not end lines with semicolons."))
    assert (item.claim, item.reason) == ("Do not end lines with semicolons.", None)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (record("A", "Superseded by ADR-002 (Timers For Every Job)"), None),
        (
            record("A", "Superseded by ADR-002\n\nThe host that ran the jobs is\nswitched off."),
            "The host that ran the jobs is switched off.",
        ),
        (record("A", "Rejected", more="## Why it was rejected\n\nToo dear."), 'ADR-001 says: "Too dear."'),
        (
            "# A\n\nStatus: Deprecated\n\n> **Deprecated 2025-07:** The tool is gone.\n\n## Decision\n\nUse the tool.",
            'ADR-001 says: "Deprecated 2025-07: The tool is gone."',
        ),
        (record("A", "Deprecated", more="## Alternatives\n\nRejected because it is slow."), None),
    ],
)
def test_a_record_s_own_reason(read, text, reason):
    assert read(text, record("B"))[0].reason == reason


@pytest.mark.parametrize(
    "parts",
    [
        {"more": "## Options considered\n\n- Bring back plugins: flexible, but as complex as before ADR-001."},
        {"context": "ADR-001 gave each issue its own folder."},
        {"context": "ADR-001 added `retry_failed`."},
        {"context": "ADR-001 rejected tags because they need a verifier."},
    ],
)
def test_what_is_no_complaint_about_the_old_record_is_not_quoted(read, parts):
    assert read(record("A"), record("B", "Accepted\n\nSupersedes ADR-001", **parts))[0].reason is None


def test_a_file_in_another_folder_is_not_the_record_of_its_number(read):
    status = "Accepted\n\nSupersedes [the plan](../plans/001-launch-party.md)"
    assert [item.status for item in read(record("Cron"), record("B", status))] == ["settled", "settled"]
