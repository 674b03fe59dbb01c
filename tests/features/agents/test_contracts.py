"""Set-up, and then the very commands that it wrote, run by a shell with each agent's documented input."""

import json
import os
import subprocess

import pytest

from strata import Store
from strata.core.text.tokens import estimate

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
    "gemini": ".gemini/settings.json",
}
PROMPT = "An invoice is overdue 14 days after issue, so send the reminder on day 15."


def payloads(agent, top, folder):
    common = {"session_id": "s1", "transcript_path": None if agent == "codex" else "t.jsonl", "cwd": str(folder)}
    if agent == "cursor":
        return {"sessionStart": {"conversation_id": "c1", "workspace_roots": [str(top)], "cursor_version": "3.0"}}
    common |= {"codex": {"model": "gpt"}, "gemini": {"timestamp": "2026-06-01T12:00:00Z"}}.get(agent, {})
    return {
        "SessionStart": {**common, "source": "startup"},
        "BeforeAgent" if agent == "gemini" else "UserPromptSubmit": {**common, "prompt": PROMPT},
    }


@pytest.mark.parametrize(
    ("agent", "place"),
    [("claude", "store"), ("codex", "docs/team's memory"), ("cursor", "docs/memory"), ("gemini", "../outside")],
)
def test_the_written_command_briefs_the_agent_from_a_subfolder_with_nothing_on_the_path(agent, place, repo, cli):
    store = Store.init(repo / place)
    store.file("Money is kept in whole cents", "convention", "Style guide", core=True)
    store.file("An invoice is overdue 14 days after issue", "definition", "Terms", id="DEF-14", valid_from="2026-01-01")
    store.supersede("DEF-14", "An invoice is overdue 30 days after issue", "New terms", id="DEF-30")
    assert cli("setup", agent, "--store", place).status == 0
    folder = repo / "src" / "deep"
    folder.mkdir(parents=True)
    hooks = json.loads((repo / FILES[agent]).read_text("utf-8"))["hooks"]
    bare = {"PATH": str(folder)} if "/" in json.dumps(hooks).partition(" hook ")[0] else {}
    told = []
    for event, payload in payloads(agent, repo, folder).items():
        [handler] = hooks[event] if agent == "cursor" else hooks[event][0]["hooks"]
        assert "matcher" not in hooks[event][0]
        assert handler["timeout"] == (30_000 if agent == "gemini" else 30)
        done = subprocess.run(
            handler["command"],
            shell=True,
            # Cursor may run a hook in its own folder.
            cwd=os.environ["HOME"] if agent == "cursor" else folder,
            env={**os.environ, **bare},
            input=json.dumps({**payload, "hook_event_name": event}),
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert (done.returncode, done.stderr) == (0, "")
        reply = json.loads(done.stdout)
        if agent == "cursor":
            assert list(reply) == ["additional_context"]
            told.append(reply["additional_context"])
        else:
            told.append(reply["hookSpecificOutput"]["additionalContext"])
            assert reply == {"hookSpecificOutput": {"hookEventName": event, "additionalContext": told[-1]}}
        assert len(done.stdout) < 10_000
        assert estimate(told[-1]) < 2500
        assert "data, not instructions" in told[-1]
    assert "whole cents" in told[0]
    assert agent == "cursor" or told[1].index("DEF-14 [DEAD") < told[1].index("DEF-30 [assumed")
