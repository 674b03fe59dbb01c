import pytest

from strata import StrataError


@pytest.fixture
def limits(store, clock):
    clock("2026-01-10T09:00:00Z")
    store.file("100", "finding", "Docs", id="A", valid_from="2026-01-01")
    clock("2026-03-10T09:00:00Z")
    store.supersede("A", "200", "Docs", id="B", valid_from="2026-03-01", reason="Raised")
    clock("2026-04-10T09:00:00Z")
    store.supersede("A", "150", "Audit", id="C", disproven=True)
    clock("2026-06-01T09:00:00Z")
    return store


def test_the_table_of_the_two_clocks(limits):
    table = [
        ("2026-02-01", "2026-01-09", []),
        ("2026-02-01", "2026-03-15", ["100"]),
        ("2026-02-01", "2026-04-10", ["150"]),
        ("2026-03-05", "2026-03-05", ["100"]),
        ("2026-03-05", "2026-03-10", ["200"]),
        ("2026-03-01", "2026-04-10", ["200"]),
        ("2026-02-28", None, ["150"]),
        (None, "2026-03-10T08:59:59Z", ["100"]),
    ]
    for as_of, known_at, claims in table:
        assert [fact.claim for fact in limits.list(as_of=as_of, known_at=known_at, standing="live")] == claims


def test_a_correction_takes_over_the_period_the_successors_and_the_reason(limits):
    fact = limits.show("C")
    assert (fact.valid_from, fact.valid_until, fact.superseded_by, fact.reason) == (
        "2026-01-01",
        "2026-03-01",
        ("B",),
        "Raised",
    )
    assert limits.show("A").reason == "Corrected by C"
    assert limits.check() == []


@pytest.mark.parametrize(
    "command", [["brief", "100"], ["search", "100"], ["list"], ["show", "A"], ["why", "A"], ["log"]]
)
def test_reading_commands_ignore_what_was_recorded_later(limits, cli, command):
    ran = cli(*command, "--known-at", "1 Feb 2026", "--as-of", "2026-03-15")
    assert ran.status == 0
    assert "100" in ran.out
    assert "DEAD" not in ran.out
    assert "Raised" not in ran.out


def test_a_scheduled_change_ends_nothing_yet(store):
    store.file("The fee is 2%", "decision", "Board", id="NOW", status="settled")
    store.file("Fees are shown", "decision", "Board", id="DEP", depends_on="NOW")
    assert store.supersede("NOW", "The fee is 3%", "Board", id="NEXT", valid_from="2026-09-01").doubted == ()
    assert [fact.standing for fact in store.list()] == ["live", "upcoming", "live"]
    assert "current until 2026-09-01, then NEXT" in store.brief("fee").text
    assert [fact.standing for fact in store.list(as_of="2026-09-01")] == ["doubt", "live", "dead"]


def test_no_act_lengthens_a_period_or_ends_one_before_its_start(store):
    store.file("Promo runs", "context", "Sales", id="P", valid_from="2026-01-01", valid_until="2026-02-01")
    with pytest.raises(StrataError, match="cannot lengthen"):
        store.bury("P", "Over", status="retired", valid_until="2026-03-01")
    with pytest.raises(StrataError, match="before it starts"):
        store.bury("P", "Over", status="retired", valid_until="2025-03-01")
    assert store.supersede("P", "New promo runs", "Sales", id="Q").entries[1].valid_until == "2026-02-01"
    earlier = store.supersede("Q", "An older promo runs", "Sales", valid_from="2026-03-01")
    assert earlier.entries[1].valid_until == earlier.entries[1].valid_from == "2026-06-01"
    assert "period is now empty" in earlier.warnings[0]


def test_stamps_increase_even_when_the_clock_stands_or_goes_back(store, clock):
    store.file("It holds", "finding", "Me", id="A")
    store.bury("A", "No")
    clock("2026-05-01T00:00:00Z")
    store.revive("A", "Yes")
    assert [event["at"] for event in store.show("A").history] == ["2026-06-01T12:00:01Z", "2026-06-01T12:00:02Z"]


def test_a_fact_filed_now_is_current_in_every_time_zone(store, monkeypatch, clock):
    import time

    if not hasattr(time, "tzset"):
        pytest.skip("this system cannot change its time zone")
    zones = ("AAA-14", "BBB+12", "UTC")
    try:
        for now in ("2026-06-01T01:00:00Z", "2026-06-02T23:00:00Z"):
            clock(now)
            for writer in zones:
                monkeypatch.setenv("TZ", writer)
                time.tzset()
                name = store.file(f"Filed at {now} in {writer}", "finding", "Me", commit=False).entries[0].id
                for reader in zones:
                    monkeypatch.setenv("TZ", reader)
                    time.tzset()
                    assert store.show(name).standing == "live"
    finally:
        monkeypatch.setenv("TZ", "UTC")
        time.tzset()
