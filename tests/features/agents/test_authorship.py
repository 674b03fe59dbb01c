import pytest


def unreviewed(cli):
    return [entry["id"] for entry in cli("list", "--by", "agent", "--unreviewed", "--json").json["entries"]]


@pytest.mark.parametrize(
    ("variable", "author"),
    [("CLAUDECODE", "claude-code"), ("CODEX_THREAD_ID", "codex"), ("GEMINI_CLI", "gemini"), ("CURSOR_AGENT", "cursor")],
)
def test_what_is_filed_from_an_agents_shell_is_the_agents(variable, author, store, cli, monkeypatch):
    monkeypatch.setenv(variable, "1")
    cli("failure", "add", "--tried", "A", "--because", "B", "--instead", "C", "--id", "NEG-A")
    assert f"recorded-by: agent:{author}\n" in (store.root / "negative-knowledge/NEG-A.md").read_text()


def test_only_a_person_reviews_it_by_confirming_or_dropping(store, cli, monkeypatch, clock):
    store.file("Invoices are due in 30 days", "finding", "Terms", id="FIN-OWN")
    with monkeypatch.context() as shell:
        shell.setenv("CLAUDECODE", "1")
        cli("supersede", "FIN-OWN", "Invoices are due in 45 days", "-s", "Terms", "--id", "FIN-NEW")
        cli("file", "The logo is blue", "-c", "finding", "-s", "Seen", "--id", "FIN-NOISE")
        cli("confirm", "FIN-NEW")
    assert unreviewed(cli) == ["FIN-NEW", "FIN-NOISE"]
    clock("2026-06-02T12:00:00Z")
    cli("confirm", "FIN-NEW")
    cli("drop", "FIN-NOISE", "--reason", "Noise")
    assert unreviewed(cli) == []
