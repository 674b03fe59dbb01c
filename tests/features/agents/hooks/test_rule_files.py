"""An agent loads its own rule files, so hooks speak only of what is wrong in them."""

import pytest

from tests.features.agents.hooks.conftest import ids

RULES = "# Rules\n\n- Invoices are numbered without gaps.\n- Webhooks are signed with the tenant key.\n"
ASKED = "How are webhooks signed?"


@pytest.mark.parametrize(
    ("files", "loading"),
    [
        ({"AGENTS.md": RULES}, {"claude", "codex", "cursor"}),
        ({"AGENTS.md": RULES, "CLAUDE.md": "Hello\n"}, {"codex", "cursor"}),
        ({"docs/rules.md": RULES, "CLAUDE.md": "@docs/rules.md\n"}, {"claude"}),
        ({"pkg/AGENTS.md": RULES}, {"claude", "cursor"}),
        ({"AGENTS.md": RULES, ".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md"]}}'}, None),
        ({".cursor/rules/a.mdc": f"---\nalwaysApply: true\n---\n{RULES}"}, {"cursor"}),
    ],
)
def test_a_live_rule_is_told_only_to_an_agent_that_does_not_load_it(files, loading, store, code, hook):
    code(files)
    store.follow(next(iter(files)), kind="agents")
    for agent in ("claude", "codex", "cursor", "gemini"):
        text = hook("session-start", "--agent", agent, session_id=agent)
        text += hook("prompt", "--agent", agent, prompt=ASKED, session_id=agent)
        text += hook("tool", "--agent", agent, session_id=agent)
        assert ("tenant key" not in text) == (loading is None or agent in loading), agent


def test_a_dead_rule_is_named_once_with_its_file_and_line(store, code, hook, claude):
    code({"AGENTS.md": RULES})
    store.follow("AGENTS.md")
    hook("session-start")
    [rule] = [fact for fact in store.list() if "Webhooks" in fact.claim]
    store.supersede(rule.id, "Webhooks are signed with the account key", "Review", reason="Tenants merged")
    text = hook("prompt", prompt="Rename the logo")
    assert "AGENTS.md:4 is out of date" in text
    assert "account key" in text
    assert hook("prompt", prompt="Rename the logo") == claude.read("AGENTS.md") == ""
    assert "AGENTS.md:4 is out of date" in hook("session-start", session_id="s2")
    assert "AGENTS.md:4 is out of date" in claude.read("AGENTS.md", session_id="s3")


@pytest.mark.parametrize("harm", ["unlink", "garble"])
def test_an_entry_that_was_told_and_is_now_gone_or_unreadable_is_reported_once(harm, store, write, hook):
    file = write("finding/FIN-A.md", "---\ncore: true\n---\n# Webhooks retry 3 times\n")
    assert ids(hook("session-start")) == ["FIN-A"]
    file.unlink() if harm == "unlink" else file.write_text("---\nstatus: deprecated\n---\n# Webhooks retry 3 times\n")
    expected = "no longer in the store" if harm == "unlink" else "finding/FIN-A.md cannot be read"
    assert expected in hook("prompt", prompt="go on")
    assert hook("prompt", prompt="go on") == ""
