import pytest

from strata import StrataError

PLAN = "# Plan\n\nSince invoices are overdue two weeks\nafter issue, remind on day 15.\n"


@pytest.fixture(autouse=True)
def terms(store):
    claim = "An invoice is overdue {} days after issue"
    store.file(claim.format(14), category="definition", source="terms", id="DUE-14", valid_from="2026-01-01")
    store.supersede("DUE-14", claim.format(30), source="terms", id="DUE-30", valid_from="2026-03-01", reason="Net 30")


def found(store, text, **clocks):
    return [(match["id"], match["line"]) for match in store.scan(text=text, **clocks)["matches"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_that_assumes_a_dead_claim_fails(repo, cli, encoding):
    (repo / "plan.md").write_bytes(PLAN.replace("\n", "\r\n").encode(encoding))
    ran = cli("scan", "plan.md")
    assert ran.status == 1
    assert ran.out.startswith("plan.md:3: Since invoices are overdue two weeks after issue")
    assert "Why it died: Net 30. Now DUE-30" in ran.out


def test_standard_input_and_json(cli):
    (match,) = cli("scan", "-", "--json", stdin=PLAN).json["matches"]
    assert (match["path"], match["line"], match["entry"]["superseded_by"]) == ("-", 3, ["DUE-30"])
    assert cli("scan", "-", stdin="An invoice is overdue 30 days after issue.")[:2] == (0, "No dead claims found.\n")


def test_the_claim_was_not_dead_then(store):
    assert found(store, PLAN, as_of="2026-02-01") == []


def test_a_claim_that_a_live_entry_states_passes(store):
    store.file("Invoices are overdue 14 days after issue", category="definition", source="new terms", despite="DUE-14")
    assert found(store, PLAN) == []


def test_a_narrower_live_claim_passes_only_itself(store):
    store.file("In Spain an invoice is overdue 14 days after issue", category="definition", source="law")
    text = "Mind that in Spain an invoice is overdue 14 days after issue.\n\nAn invoice is overdue 14 days after issue."
    assert found(store, text) == [("DUE-14", 3)]


def test_headstones_pass(store, cli):
    for text in (store.brief("invoice").text, cli("list").out, cli("scan", "-", stdin=PLAN).out.split("\n")[1]):
        assert "overdue 14 days" in text
        assert found(store, text) == []


def test_a_briefing_from_before_the_death_is_flagged(store):
    assert [name for name, _ in found(store, store.brief("invoice", as_of="2026-02-01").text)] == ["DUE-14"]


def test_a_managed_block_passes_only_if_it_is_closed(store):
    block = "<!-- strata:begin -->\n\nAn invoice is overdue 14 days after issue.\n\n"
    assert found(store, f"{block}<!-- strata:end -->\n\n{PLAN}") == [("DUE-14", 9)]
    assert found(store, block) == [("DUE-14", 3)]


def test_a_file_that_cannot_be_read_is_named(store, repo):
    with pytest.raises(StrataError, match="Cannot read gone"):
        store.scan(["gone.md"])
    with pytest.raises(StrataError, match="nothing to scan"):
        store.scan()
