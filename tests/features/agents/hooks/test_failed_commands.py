"""`hook tool` after a command that failed, and `hook stop` after a fight or a correction."""

import json

import pytest

from tests.features.agents.hooks.conftest import ids

RECORDS = {
    "XDIST": "---\ncommand: pytest -n auto\n---\n# Parallel tests share one database\n",
    "PORT": "---\ncommand: npm\nerror: 'listen EADDRINUSE: address already in use :::3000'\n---\n# The port is taken\n",
    "YAML": "# The tools fail with \"No module named 'yaml'\" outside the virtual environment\n",
    "PSYCOPG": "# pip install psycopg2 fails without libpq\n",
    "DOCS": "# `make docs` hangs offline; use `make html` instead\n",
    "LOCKED": "# Two writers at once give database is locked\n",
    "OLD": "---\nstatus: retired\nreason: Fixed\n---\n# `cargo bench` crashes\n",
}
CASES = [
    ("cd api && CI=1 .venv/bin/pytest -q -n auto tests/", "3 failed", ["XDIST"]),
    ("uv run pytest -n auto", "", ["XDIST"]),
    ("pytest tests/", "3 failed", []),
    ("node server.js", "Error: listen EADDRINUSE: address already in use :::8080", ["PORT"]),
    ("npm test", "1 failing", []),
    ("python tool.py", "ModuleNotFoundError: No module named 'yaml'", ["YAML"]),
    ("python tool.py", "ModuleNotFoundError: No module named 'requests'", []),
    ("python -m pip install psycopg2", "error: subprocess-exited-with-error", ["PSYCOPG"]),
    ("pip install lxml", "error: subprocess-exited-with-error", []),
    ("make docs", "Terminated", ["DOCS"]),
    ("make html", "Error 2", []),
    ("make lint", "make: *** [lint] Error 1", []),
    ("./migrate", "sqlite3.OperationalError: database is locked", ["LOCKED"]),
    ("cargo bench", "signal 11", []),
    ("ls nowhere", "ls: cannot access 'nowhere': No such file or directory", []),
]


@pytest.fixture
def failures(store, write):
    for name, text in RECORDS.items():
        write(f"negative-knowledge/{name}.md", text)
    return store


def test_a_failed_command_brings_the_record_of_that_command_or_error_and_no_other(failures, claude):
    found = [ids(claude.failed(line, output, session_id=f"s{n}")) for n, (line, output, _) in enumerate(CASES)]
    assert found == [expected for _, _, expected in CASES]


def test_a_command_that_passed_brings_nothing_unless_a_pipe_hides_a_recorded_error(failures, claude):
    error = "listen EADDRINUSE: address already in use :::3000"
    assert claude.ran("pytest -n auto") == claude.ran("grep -r EADDRINUSE log | head", error) == ""
    assert ids(claude.ran("npm start 2>&1 | tail", error)) == ["PORT"]


def test_it_is_told_at_the_failure_though_a_prompt_brought_it_but_only_once(failures, claude, hook):
    assert ids(hook("prompt", prompt="Do parallel tests share one database?")) == ["XDIST"]
    assert ids(claude.failed("pytest -n auto")) == ["XDIST"]
    assert claude.failed("pytest -n auto") == ""


def test_each_agent_says_in_its_own_way_that_a_command_failed(failures, hook, tmp_path):
    def told(status):
        transcript = tmp_path / "rollout.jsonl"
        transcript.write_text(json.dumps({"payload": {"item": {"id": "call_1", "exit_code": status}}}) + "\n")
        codex = {"turn_id": "t", "tool_use_id": "call_1", "transcript_path": str(transcript), "tool_response": "boom"}
        gemini = {"tool_response": {"llmContent": "Output: boom\n" + f"Exit Code: {status}\n" * status + "PGID: 1"}}
        cursor = {"hook_event_name": "postToolUse", "tool_output": json.dumps({"exitCode": status, "stdout": "boom"})}
        calls = {"Bash": codex, "run_shell_command": gemini, "Shell": cursor}
        given = {"command": "make docs"}
        return [ids(hook("tool", tool_name=n, tool_input=given, session_id=n, **more)) for n, more in calls.items()]

    assert told(0) == [[], [], []]
    assert told(1) == [["DOCS"]] * 3


def fight(claude, times=3):
    for _ in range(times):
        claude.failed("npm run build", "out of memory")
    claude.ran("NODE_OPTIONS=--max-old-space-size=8192 npm run build --silent")


def test_a_fight_is_asked_about_once(store, claude, hook):
    hook("prompt", prompt="Build it")
    fight(claude, 2)
    assert claude.stop() == ""
    fight(claude)
    assert claude.stop(stop_hook_active=True) == claude.stop(background_tasks=[{"type": "subagent"}]) == ""
    request = claude.stop()
    assert "`npm run build` failed 3 times, and then passed" in request
    assert "strata failure add --tried" in request
    assert claude.stop() == ""
    fight(claude)
    assert claude.stop() == ""


def test_no_lesson_is_asked_for_that_is_recorded_or_not_yet_learnt(store, write, claude):
    fight(claude)
    store.file("`npm run lint` runs out of memory", "negative-knowledge", "Tried")
    assert claude.stop() == ""
    for line in ("npm run lint", "make all", "grep x y") * 3:
        claude.failed(line)
    for line in ("npm run lint", "make all | tail", "make clean", "grep x y"):
        claude.ran(line)
    assert claude.stop() == ""


def test_each_agent_is_asked_in_the_form_that_makes_it_go_on(store, claude, cli):
    def reply(agent, **fields):
        fight(claude)
        ran = cli("hook", "stop", "--agent", agent, stdin=json.dumps({"session_id": "s1", **fields}))
        (store.root / ".strata/hooks.sqlite").unlink()
        return ran.json

    assert list(reply("claude")["hookSpecificOutput"]) == ["hookEventName", "additionalContext"]
    assert reply("codex")["decision"] == reply("gemini")["decision"] == "block"
    assert list(reply("cursor", status="completed", loop_count=0)) == ["followup_message"]
    assert reply("cursor", status="aborted") == reply("cursor", loop_count=1) == {}


def test_a_correction_is_asked_about_but_not_a_first_prompt_or_a_bare_no(store, claude, hook):
    for prompt in ("No, we use pnpm here, not npm", "No, try again", "Never mind the logo file for now", "Add a logo"):
        hook("prompt", prompt=prompt)
        assert claude.stop() == "", prompt
    hook("prompt", prompt="No, we use pnpm here, not npm")
    assert "The user corrected you" in claude.stop()


def test_the_request_can_be_turned_off(store, write, claude):
    write("strata.toml", "[hooks]\nstop = false\n")
    fight(claude)
    assert claude.stop() == ""


def test_text_that_no_person_wrote_is_not_searched(store, write, claude, hook):
    write("finding/FIN-A.md", "# Webhooks retry three times\n")
    write("convention/CNV-B.md", "# Record every lesson and failure\n")
    fight(claude)
    for prompt in (
        "<task-notification>\n<result>Webhooks retry three times</result></task-notification>\nRead the output file",
        "<hook_context>Webhooks retry three times</hook_context>\n\nRename the logo",
        claude.stop(),
    ):
        assert hook("prompt", prompt=prompt) == ""
    assert ids(hook("prompt", prompt="<hook_context>x</hook_context>\n\nDo <em>webhooks</em> retry?")) == ["FIN-A"]
