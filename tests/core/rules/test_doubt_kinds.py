"""Doubt is worked out in Python, found in SQL and drawn in JavaScript. All three must agree, for every kind."""

import json

import pytest

from strata.core.rules.doubts import KINDS
from strata.core.rules.receipts import probe_hash
from strata.services.doubted import in_doubt

PROBE = {"file": "VERSION", "contains": "2"}
RECORDED = "recorded-at: 2026-05-27T00:00:00Z"


def entry(claim, *lines):
    return "\n".join(("---", RECORDED, *lines, "---", f"# {claim}", ""))


# For each kind, files that put X in such doubt. Paths are relative to the store.
CASES = {
    "premise": {
        "finding/X.md": entry("Reminders start on day 15", "depends-on: [OLD]"),
        "finding/OLD.md": entry("Terms are net 14", "status: disproven"),
    },
    "fork": {
        "finding/OLD.md": entry("Terms are net 14", "status: superseded", "superseded-by: [X, Y]"),
        "finding/X.md": entry("Terms are net 30"),
        "finding/Y.md": entry("Terms are net 45"),
    },
    "contradiction": {
        "finding/X.md": entry("Terms are net 30"),
        "contradiction/CON.md": entry("The contract disagrees", "status: open", "related: [X]"),
    },
    "damage": {"finding/X.md": entry("Terms are net 30"), "risk/X.md": entry("Terms may change")},
    "dead-claim": {
        "finding/X.md": entry("Terms are net 14"),
        "finding/OLD.md": entry("Terms are net 14", "status: disproven"),
    },
    "marked": {"finding/X.md": entry("Terms are net 14", "deprecated: true")},
    "code": {
        "finding/X.md": entry("`NET_DAYS` is 30", "anchors: [value NET_DAYS = 30 in terms.py]"),
        "../terms.py": "NET_DAYS = 45\n",
    },
    "probe": {
        "finding/X.md": entry("The version is 2", f"probes: [{json.dumps(PROBE)}]"),
        "journal/r.md": entry(
            "Receipt", "kind: receipt", "about: [X]", f'probe: "{probe_hash(PROBE)}"', "outcome: mismatch"
        ),
    },
}


def written_over(store, write):
    store.file("Terms are net 14", "finding", "Contract", id="X")
    store.bury("X", "Never agreed")
    write("finding/X.md", "# Terms are net 14")
    return "dead-claim"


# A second way into a kind, which takes acts.
STORIES = {"overwritten": written_over}


@pytest.fixture(params=[*KINDS, *STORIES])
def doubted(request, store, write):
    """The IDs that Python has in doubt, in a store with one kind of it and an entry that rests on that."""
    story = STORIES.get(request.param)
    kind, files = (story(store, write), {}) if story else (request.param, CASES[request.param])
    files = {**files, "decision/ABOVE.md": entry("Dunning is weekly", "depends-on: [X]")}
    for path, text in {**files, "finding/SOUND.md": entry("Money is held in cents")}.items():
        write(path, text)
    assert kind in {doubt.kind for doubt in store.show("X").doubts}
    found = {each.id for each in store.list(standing="doubt")}
    assert {"X", "ABOVE"} <= found
    assert "SOUND" not in found
    return found


def test_every_kind_has_words_and_a_remedy(store, doubted):
    swept = store.sweep()
    assert {each.id for each in swept} == doubted
    assert all(each.details["why"] and each.details["command"].startswith("strata ") for each in swept)


def test_the_index_reaches_every_entry_in_doubt(store, doubted):
    assert store._read(lambda snapshot, view: {each.id for each in in_doubt(snapshot, view)}) == doubted


@pytest.mark.parametrize("seed", range(4))
def test_the_index_reaches_every_entry_in_doubt_in_a_tangle(tangle, seed):
    store = tangle(seed)
    reached = store._read(lambda snapshot, view: {each.id for each in in_doubt(snapshot, view)})
    assert reached == {each.id for each in store.list(standing="doubt")}


def test_the_site_draws_the_same_entries_in_doubt(page, built, store, doubted):
    page.goto(f"{built(store)}/layers.html")
    drawn = page.evaluate("() => [...document.querySelectorAll('.layer[data-standing=doubt]')].map(r => r.dataset.id)")
    assert set(drawn) == doubted
