import pytest

PROBE = {"file": "terms.py", "matches": "NET_DAYS = 30"}


@pytest.fixture
def terms(store, repo):
    store.file(
        "Invoices are due in 30 days", category="definition", source="terms.py", id="NET", fields={"probes": [PROBE]}
    )
    store.file("Reminders go out on day 31", category="decision", source="Billing", id="REMIND", depends_on="NET")
    file = repo / "terms.py"
    file.write_text("NET_DAYS = 30\n")
    return file


def standings(store):
    return [store.show(name).standing for name in ("NET", "REMIND")]


def receipts(store):
    return len(list(store.root.glob("journal/*receipt*")))


def test_drift_is_doubt_and_only_a_new_outcome_gets_a_receipt(store, terms, cli):
    assert [cli("verify").status, cli("verify").status, receipts(store)] == [0, 0, 1]
    terms.write_text("NET_DAYS = 45\n")
    assert [cli("verify", "--dry-run").status, receipts(store)] == [1, 1]
    ran = cli("verify")
    assert ran.status == 1
    assert 'MISMATCH: NET: terms.py matches "NET_DAYS = 30"\n  observed: not found; line 1: NET_DAYS = 45' in ran.out
    assert standings(store) == ["doubt", "doubt"]
    again = cli("verify", "net", "--json")
    assert (again.status, again.json["commit"], again.json["mismatches"], receipts(store)) == (1, None, 1, 2)
    terms.write_text("NET_DAYS = 30\n")
    # The clock stands still, so only `follows` can put the three receipts in order.
    assert [cli("verify").status, receipts(store), *standings(store)] == [0, 3, "live", "live"]


def test_a_probe_that_could_not_run_changes_nothing(store, terms, cli):
    terms.write_text("")
    store.verify()
    terms.unlink()
    terms.mkdir()
    ran = cli("verify")
    assert (ran.status, cli("verify", "--strict").status) == (0, 1)
    assert "could not run: NET" in ran.out
    assert [receipts(store), *standings(store)] == [1, "doubt", "doubt"]


def test_after_a_merge_the_mismatch_wins_until_it_is_verified_again(store, terms, git, clock):
    git("checkout", "-qb", "other")
    terms.write_text("")
    store.verify()
    git("checkout", "-q", "main")
    terms.write_text("NET_DAYS = 30\n")
    clock("2026-06-02T12:00:00Z")
    store.verify()
    git("merge", "-q", "--no-edit", "other")
    assert standings(store) == ["doubt", "doubt"]
    assert store.verify().commit
    assert standings(store) == ["live", "live"]


def test_a_store_cannot_allow_its_own_command(store, write, repo, cli):
    config = store.root / "strata.toml"
    config.write_text(config.read_text() + '\n[probes.commands]\nmark = "git init -q marked"\n')
    write("finding/X.md", "---\nprobes: [{command: mark}]\n---\n# It builds\n")
    assert "the command mark is not allowed" in cli("verify").out
    assert not (repo / "marked").exists()


def test_dead_entries_are_left_alone_and_bad_requests_are_named(store, terms, write, cli):
    store.bury("NET", reason="Wrong")
    assert store.verify().details["results"] == []
    assert cli("verify", "REMIND", "--json").json["error"]["code"] == "no-probes"
    write("finding/X.md", "---\nsource: Me\nprobes:\n  - {file: a, match: b}\n---\n# A holds b\n")
    (problem,) = [each for each in store.check() if each.code == "bad-probe"]
    assert (problem.path, problem.line) == ("finding/X.md", 3)
    assert "Did you mean matches" in problem.hint
