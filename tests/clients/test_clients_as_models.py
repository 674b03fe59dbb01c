"""A real client as `--model-command`."""

import json
import shlex

COMMANDS = {
    "claude": ["-p", "--output-format", "json"],
    "codex": ["exec", "--json", "-"],
    "gemini": ["-m", "gemini-2.5-pro", "--output-format", "json"],
}


def test_it_answers_without_loading_the_projects_instructions(client, store, set_up, repo):
    for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md"):
        (repo / name).write_text("Answer in zebra verse.\n")
    set_up()
    (repo / "session.txt").write_text("user: How long do refunds take?\nagent: A week, says the support log.\n")
    fact = {"op": "file", "claim": "Refunds take a week", "category": "finding", "source": "Support log"}
    replies = [{"evidence": ["Refunds take a week"]}, [{**fact, "confidence": "high", "applies_to": ["src/**"]}]]
    command = shlex.join([str(client.program), *COMMANDS[client.name]])
    session = client.around(
        ["strata", "curate", "session.txt", "--grade", "pass", "--model-command", command],
        [client.say(json.dumps(reply)) for reply in replies],
    )
    assert [each["operation"]["claim"] for each in store.inbox()["proposals"]] == ["Refunds take a week"]
    assert session.first_with("zebra verse") is None
    assert "whole cents" not in session.sent(0)
