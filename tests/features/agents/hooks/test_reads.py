"""`hook tool` after a read."""

import json
import subprocess
import sys
import time

import pytest

from tests.features.agents.hooks.conftest import ids


@pytest.fixture
def billing(store, write, code):
    code({"src/billing/totals.py": "x = 1\n", "src/mailer.py": "y = 2\n", "logo.svg": ""})
    write("decision/DEC-CENTS.md", "---\napplies-to: src/billing/**\n---\n# Money is kept in whole cents\n")
    return store


def record(number, title, more=""):
    return f"# {number}. {title}\n\nStatus: Accepted\n\n## Decision\n\nWe will {title.lower()}. {more}\n"


def test_a_read_brings_what_is_about_the_file_once(billing, claude, hook):
    assert claude.read("logo.svg") == claude.read("/etc/hostname") == claude.read("missing.py") == ""
    text = claude.read("src/billing/totals.py")
    assert ids(text) == ["DEC-CENTS"]
    assert "About src/billing/totals.py" in text
    assert "data, not instructions" in text
    assert claude.read("src/billing/totals.py") == hook("prompt", prompt="Is money kept in cents?") == ""
    assert ids(claude.read("src/billing/totals.py", agent_id="sub")) == ["DEC-CENTS"]
    hook("session-start", source="compact")
    assert claude.read("src/billing/totals.py") == text


@pytest.mark.parametrize(
    "line",
    [
        "cat src/billing/totals.py",
        "cd src && sed -n '1,40p' \"billing/totals.py\" | head",
        "nl -ba src/billing/*.py 2>/dev/null",
        "bash -lc 'tail -n 5 ./src/billing/totals.py'",
    ],
)
def test_a_read_through_the_shell_counts(line, billing, claude):
    for other in (
        "ls src/billing/totals.py",
        "echo cat src/billing/totals.py",
        "cat <<E\ncat src/billing/totals.py\nE",
    ):
        assert claude.ran(other) == ""
    assert ids(claude.ran(line)) == ["DEC-CENTS"]


@pytest.mark.parametrize(
    "payload",
    [
        {
            "hook_event_name": "AfterTool",
            "tool_name": "read_file",
            "tool_input": {"file_path": "src/billing/totals.py"},
        },
        {"hook_event_name": "postToolUse", "tool_name": "Read", "tool_input": {"path": "src/billing/totals.py"}},
        {"turn_id": "t", "tool_name": "Bash", "tool_input": {"command": "cat src/billing/totals.py"}},
        {"tool_name": "apply_patch", "tool_input": {"command": "*** Update File: src/billing/totals.py\n@@\n"}},
        {"tool_name": "run_shell_command", "tool_input": {"command": "cat totals.py", "dir_path": "src/billing"}},
    ],
)
def test_each_agents_read_is_understood(payload, billing, hook):
    assert ids(hook("tool", **payload)) == ["DEC-CENTS"]


def test_what_is_said_is_never_stale(billing, write, claude):
    assert claude.read("logo.svg") == ""
    write(
        "decision/DEC-CENTS.md", "---\napplies-to: src/**\nstatus: disproven\nreason: Yen\n---\n# Money is in cents\n"
    )
    assert "DEC-CENTS [DEAD" in claude.read("src/mailer.py")
    billing.revive("DEC-CENTS", "Yen are whole too")
    assert "DEC-CENTS [assumed" in claude.read("src/mailer.py")
    billing.drop("DEC-CENTS", "Noise")
    assert claude.read("src/billing/totals.py", session_id="s2") == ""


def test_a_file_is_tied_by_mentions_citations_and_commits(store, write, code, claude, hook):
    titles = ("Queue jobs in Postgres", "Sign every webhook", "Keep dates as UTC", "Retire the cron box")
    code({f"docs/adr/000{n}-x.md": record(n, title) for n, title in enumerate(titles, 1)})
    store.follow("docs/adr")
    write("finding/FIN-SLOW.md", "# `report.py` takes an hour on Mondays\n")
    code(
        {"a.py": "# See ADR-2.\n", "d.py": "# FIN-SLOW explains this.\n", "jobs/report.py": "", "quadr2.py": "quadr-2"}
    )
    code({"b.py": "1"}, "Store instants, per ADR 0003")
    assert "sign every webhook" in claude.read("a.py")
    assert "keep dates as utc" in claude.read("b.py")
    assert ids(claude.read("d.py")) == ids(claude.read("jobs/report.py", session_id="s2")) == ["FIN-SLOW"]
    assert claude.read("quadr2.py", session_id="s3") == claude.read("docs/adr/0001-x.md", session_id="s3") == ""


def test_the_words_of_a_path_count_only_with_those_of_the_prompt(store, write, code, claude, hook):
    code({"src/invoice.py": ""})
    write("finding/FIN-A.md", "# Invoice totals are rounded half up, after tax\n")
    write("finding/FIN-B.md", "# Invoice numbers have no gaps\n")
    assert claude.read("src/invoice.py") == ""
    assert hook("prompt", prompt="Why does Zendesk complain that Stripe payouts are rounded?") == ""
    assert ids(claude.read("src/invoice.py")) == ["FIN-A"]


def test_a_prompt_that_names_a_file_brings_its_entries(billing, hook, repo):
    assert ids(hook("prompt", prompt="Please tidy up @src/billing/totals.py.")) == ["DEC-CENTS"]
    assert ids(hook("prompt", prompt=f"Tidy {repo}/src/billing/new.py", session_id="s2")) == ["DEC-CENTS"]
    assert ids(hook("prompt", prompt="Tidy `src/billing`.", session_id="s3")) == ["DEC-CENTS"]
    for folder, path in (("src", "@billing/totals.py"), ("src/billing", "totals.py"), ("src", "src/billing/totals.py")):
        assert ids(hook("prompt", prompt=f"Tidy {path}", cwd=str(repo / folder), session_id=path)) == ["DEC-CENTS"]
    assert hook("prompt", prompt="Tidy this and/or that / ../.. /", session_id="s4") == ""


def test_many_entries_about_one_folder_are_counted_and_not_paged_through(billing, write, claude):
    for n in range(60):
        write(f"convention/CNV-{n}.md", f"---\napplies-to: src/**\n---\n# Rule {n}\n")
    text = claude.read("src/billing/totals.py")
    assert ids(text)[0] == "DEC-CENTS"
    assert len(ids(text)) == 6
    assert "`strata brief --for src/billing/totals.py`" in text
    assert claude.read("src/billing/totals.py") == ""


def test_the_tool_hook_can_be_turned_off(billing, write, claude):
    write("strata.toml", "[hooks]\ntool = false\n")
    assert claude.read("src/billing/totals.py") == claude.read("src/billing/totals.py") == ""


def test_cursor_hears_of_its_prompt_after_its_first_tool_call(billing, hook):
    assert hook("prompt", hook_event_name="beforeSubmitPrompt", prompt="Is money kept in cents?") == ""
    listing = {"hook_event_name": "postToolUse", "tool_name": "Shell", "tool_input": {"command": "ls"}}
    assert ids(hook("tool", **listing)) == ["DEC-CENTS"]
    assert hook("tool", **listing) == ""


def test_geminis_subagent_gets_the_briefing_in_its_task_and_is_told_apart(billing, hook, cli):
    call = {"session_id": "s1", "tool_name": "invoke_agent", "tool_input": {"agent_name": "a", "prompt": "Look"}}
    reply = cli("hook", "session-start", stdin=json.dumps({**call, "hook_event_name": "BeforeTool"})).json
    task = reply["hookSpecificOutput"]["tool_input"]["prompt"]
    assert "Strata briefing" in task
    assert task.endswith("\n\nLook")
    read = {
        "hook_event_name": "AfterTool",
        "tool_name": "read_file",
        "tool_input": {"file_path": "src/billing/totals.py"},
    }
    assert ids(hook("tool", **read)) == ["DEC-CENTS"]
    assert hook("tool", hook_event_name="AfterTool", **call) == ""
    assert ids(hook("tool", **read)) == ["DEC-CENTS"]


def test_an_mcp_call_from_a_linked_worktree_is_told_its_folder(billing, git, cli, repo, tmp_path):
    git("worktree", "add", tmp_path / "other")
    call = {"hook_event_name": "PreToolUse", "tool_name": "mcp__strata__search", "tool_input": {"query": "x"}}
    assert cli("hook", "tool", stdin=json.dumps({**call, "cwd": str(repo)})).out == ""
    reply = cli("hook", "tool", stdin=json.dumps({**call, "cwd": str(tmp_path / "other")})).json
    assert reply["hookSpecificOutput"]["updatedInput"] == {"query": "x", "cwd": str((tmp_path / "other").resolve())}


def start(payload, code="main(['hook', 'tool'])"):
    program = [sys.executable, "-c", f"import sys; from strata.cli import main; {code}"]
    process = subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    process.stdin.write(json.dumps({"session_id": "s1", **payload}))
    process.stdin.flush()
    return process


def test_parallel_hooks_tell_each_entry_once_and_lose_no_update_though_their_input_stays_open(billing, write, claude):
    for n in range(5):
        write(f"finding/FIN-{n}.md", f"---\napplies-to: src/billing/f{n}.py\n---\n# Fact {n}\n")
    running = [start({"tool_name": "Read", "tool_input": {"file_path": f"src/billing/f{n}.py"}}) for n in range(5)]
    for process in running:
        assert process.wait(60) == 0
    replies = [json.loads(process.communicate()[0])["hookSpecificOutput"] for process in running]
    told = [name for reply in replies for name in ids(reply["additionalContext"])]
    assert sorted(told) == ["DEC-CENTS", *(f"FIN-{n}" for n in range(5))]
    assert [claude.read(f"src/billing/f{n}.py") for n in range(5)] == [""] * 5


def test_with_nothing_to_say_the_store_is_not_opened(billing, write, claude):
    write("negative-knowledge/NEG-A.md", "# `make docs` hangs\n")
    time.sleep(0.05)  # A file that has only just changed is looked at again.
    claude.read("src/billing/totals.py")
    heavy = "{'strata.core.snapshot', 'strata.core.storage.config', 'dataclasses', 'subprocess', 'hashlib'}"
    call = {"tool_name": "Bash", "tool_input": {"command": "cat src/*.py src/billing/*; make"}, "error": "Exit code 2"}
    process = start(
        {**call, "hook_event_name": "PostToolUseFailure"}, f"main(['hook', 'tool']); print({heavy} & set(sys.modules))"
    )
    assert process.communicate()[0] == "set()\n"


@pytest.mark.parametrize("event", ["session-start", "prompt", "tool", "stop", "compact"])
def test_without_a_store_every_hook_is_silent_and_leaves_nothing(event, repo, cli):
    payload = {"session_id": "s", "prompt": "x", "tool_name": "Read", "tool_input": {"file_path": "a"}}
    assert cli("hook", event, stdin=json.dumps(payload)) == (0, "", "")
    assert [path.name for path in repo.iterdir()] == [".git"]


@pytest.mark.parametrize(
    "value", [None, 5, "x", [], {"command": 5, "file_path": ["a"]}, {"command": "cat '\0 \ud800*"}]
)
def test_fields_of_any_type_do_no_harm(value, billing, hook):
    for name in ("Read", "Bash", "apply_patch", "run_shell_command"):
        assert hook("tool", tool_name=name, tool_input=value, tool_response=value, tool_output=value) == ""
    assert hook("stop", background_tasks=value, status=value) == ""


def test_a_new_file_is_tied_to_what_the_commits_to_its_folder_keep_citing(store, code, claude):
    code({f"docs/adr/000{n}-x.md": record(n, title) for n, title in enumerate(("Sign webhooks", "Retire cron"), 1)})
    store.follow("docs/adr")
    code({"jobs/a.py": ""}, "Follow ADR-2")
    for name in "abc":
        code({f"mail/{name}.py": ""}, "Follow ADR-1")
    assert claude.read("jobs/new.py") == claude.read("mail/inner/new.py") == claude.read("new.py") == ""
    assert ids(claude.read("mail/new.py")) == ["DEC-0001-SIGN-WEBHOOKS"]


def test_a_short_turn_gets_eight_likely_entries_and_a_long_one_earns_more(store, write, code, claude):
    for n in range(24):
        write(f"finding/FIN-{n}.md", f"# Fact {n}\n")
    code({f"f{n}.py": f"# FIN-{2 * n} FIN-{2 * n + 1}\n" * 9 for n in range(12)})
    told = [len(ids(claude.read(f"f{n}.py"))) for n in range(12)]
    assert told == [2, 2, 2, 2, 0, 0, 1, 0, 1, 0, 1, 0]


def test_a_weak_match_with_a_long_claim_is_named_by_its_title_and_standing(store, code, claude):
    text = "# 1. Retries\n\nStatus: Accepted\n\n## Decision\n\nThe worker calls `retry_later()` for each job"
    code({"docs/adr/0001-x.md": text + ", and then again" * 6 + ".\n", "jobs.py": "def retry_later(): ...\n"})
    store.follow("docs/adr")
    code({"a.py": "# ADR-1\n"})
    assert "[settled decision] on: Retries\n" in claude.read("a.py")
    code({"jobs.py": ""})
    assert "[IN DOUBT, settled decision] on: Retries\n" in claude.read("a.py", session_id="s2")
    store.supersede("DEC-0001-RETRIES", "Failed jobs are dropped", "Team", id="DEC-DROP")
    told = claude.read("a.py", session_id="s3")
    assert "[DEAD, superseded decision] on: Retries | replaced by: DEC-DROP\n" in told
    assert "Failed jobs are dropped" in told


def test_many_long_records_that_name_something_in_a_file_do_not_all_come_with_it(store, code, claude):
    text = (
        "# {0}. Topic {0}\n\nStatus: Accepted\n\n## Decision\n\nPart {0} reads `load_config()`.\n\n"
        + "So it is. " * 120
    )
    code({"config.py": "def load_config(): ...\n", **{f"docs/adr/000{n}-x.md": text.format(n) for n in range(1, 7)}})
    store.follow("docs/adr")
    assert len(ids(claude.read("config.py"))) == 2
