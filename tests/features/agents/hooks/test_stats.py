from strata.core.text.tokens import estimate


def test_before_any_hook_it_says_so_and_makes_no_ledger(store, cli):
    assert "No hook has run" in cli("stats").out
    assert store.stats() == {"since": None, "tokens": 0, "hooks": [], "served": [], "never": []}
    assert not (store.root / ".strata/hooks.sqlite").exists()


def test_it_counts_runs_answers_entries_and_tokens(store, write, hook, claude, cli):
    write("finding/FIN-A.md", "# Webhooks retry three times\n")
    write("finding/FIN-B.md", "# Invoices are rounded down\n")
    write("finding/FIN-C.md", "---\nstatus: retired\nreason: Over\n---\n# Logs are kept on tape\n")
    told = [hook("prompt", prompt="How often do webhooks retry?", session_id=name) for name in "aba"]
    claude.read("nothing.py")
    found = cli("stats", "--json").json
    assert found["tokens"] == sum(map(estimate, told[:2]))
    assert [(each["hook"], each["runs"], each["answers"]) for each in found["hooks"]] == [
        ("prompt", 3, 2),
        ("tool", 1, 0),
    ]
    (served,) = found["served"]
    assert (served["id"], served["times"], found["never"]) == ("FIN-A", 2, ["FIN-B"])
    assert 0 < served["tokens"] < found["tokens"]
    (store.root / "finding/FIN-A.md").unlink()
    assert "fin-a  (not in this store now)" in cli("stats").out
