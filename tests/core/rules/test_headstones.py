"""One wording of standing, period, reason and replacement."""

import pytest

from strata.core.rules import headstones


def entry(claim, **keys):
    front = {"category": "finding", "status": "settled", "valid-from": "2026-01-05"}
    front |= {key.replace("_", "-"): value for key, value in keys.items()}
    return "---\n" + "".join(f"{key}: {value}\n" for key, value in front.items()) + f"---\n# {claim}\n"


@pytest.fixture
def words(store):
    def ask(function, name="OLD"):
        return store._read(lambda _, view: function(view, view.entry(name)), None, None)

    return ask


def replaced_by(view, dead):
    return headstones.replaced_by(headstones.replacement(view, dead))


@pytest.mark.parametrize(
    ("successor", "expected"),
    [
        ({}, "NEW"),
        ({"status": "open"}, "nothing yet; NEW was proposed"),
        ({"status": "rejected"}, "nothing yet; NEW was proposed"),
        ({"status": "disproven"}, "NEW, itself dead; nothing current replaces it"),
        ({"status": "superseded", "superseded_by": "[LAST]"}, "LAST (by way of NEW)"),
        (None, "NEW, which is missing or cannot be read"),
    ],
)
def test_only_a_successor_in_force_is_called_a_replacement(write, words, successor, expected):
    write("finding/OLD.md", entry("Old", status="superseded", superseded_by="[NEW]"))
    write("finding/LAST.md", entry("Last", valid_from="2026-04-01"))
    if successor is not None:
        write("finding/NEW.md", entry("New", valid_from="2026-03-01", **successor))
    assert words(replaced_by) == expected


@pytest.mark.parametrize(
    ("keys", "label", "period"),
    [
        ({}, "settled", "since 2026-01-05"),
        ({"valid_from": "2027-01-01"}, "NOT YET, settled", "from 2027-01-01"),
        ({"status": "retired", "valid_until": "2027-01-01"}, "later retired", "from 2026-01-05 until 2027-01-01"),
        ({"valid_until": "2026-02-01"}, "DEAD, expired", "held from 2026-01-05 until 2026-02-01"),
        ({"status": "disproven"}, "DEAD, disproven", "never true; believed from 2026-01-05"),
        ({"status": "retired", "dropped": "true"}, "DEAD, dropped", "held from 2026-01-05"),
        ({"depends_on": "[GONE]"}, "IN DOUBT, settled", "since 2026-01-05"),
    ],
)
def test_label_and_period(write, words, keys, label, period):
    write("finding/OLD.md", entry("Old", **keys))
    assert (words(headstones.label), words(headstones.period)) == (label, period)


def test_a_dropped_entry_has_no_headstone(write, words):
    write("finding/OLD.md", entry("Old", status="retired"))
    write("finding/NOISE.md", entry("Noise", status="retired", dropped="true"))
    assert [words(headstones.has_headstone, name) for name in ("OLD", "NOISE")] == [True, False]


def test_an_epitaph_names_a_proposal_and_keeps_a_quotation_whole(write, words):
    reason = """'ADR-2 says: "It was slow."'"""
    write("finding/OLD.md", entry("Old", status="superseded", superseded_by="[NEW]", reason=reason))
    write("finding/NEW.md", entry("New", status="open"))
    assert words(headstones.epitaph) == (
        'OLD (superseded): "Old". Why it died: ADR-2 says: "It was slow." Replaced by nothing yet; NEW was proposed.'
    )
