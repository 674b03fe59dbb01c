from strata.services.llm.command import INSIDE_CALL


def test_an_agent_that_strata_started_as_a_model_is_not_briefed(store, cli, monkeypatch):
    store.file("Money is kept in minor units", "convention", "Handbook", core=True)
    assert "minor units" in cli("hook", "session-start", stdin="{}").out
    monkeypatch.setenv(INSIDE_CALL, "1")
    assert cli("hook", "session-start", stdin="{}")[:2] == (0, "")
