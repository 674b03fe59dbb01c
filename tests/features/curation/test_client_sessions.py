"""The shapes are those of real sessions. tests/clients reads the files that the clients write."""

import json

import pytest

from strata.cli.table import COMMANDS
from strata.features.curation.own_output import REQUEST_END, REQUEST_START
from strata.features.curation.transcripts import turns_of

MEMORY = "DEF-14 [settled definition] Net 14 applies"


def said(*lines):
    return [str(turn) for turn in turns_of("\n".join(map(json.dumps, lines)))]


def claude(role, content, **keys):
    return {"type": role, "message": {"role": role, "content": content}, **keys}


def codex(kind, **keys):
    return {"type": "response_item", "payload": {"type": kind, **keys}}


def test_claude_code_gives_the_user_only_what_a_person_typed():
    assert said(
        {"type": "queue-operation", "content": "Fix billing"},
        claude("user", "<ide_opened_file>a.py</ide_opened_file>Fix billing"),
        {"type": "api-request-blob", "message": {"role": "user", "content": "Use tabs. Fix billing"}},
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "No, in cents"}},
        claude("user", "<task-notification><summary>Done</summary><result>It is 45</result></task-notification>"),
        claude("user", "<task-notification><summary>make exited with 2</summary></task-notification>"),
        claude("user", "<bash-input>strata show DEF-14</bash-input>"),
        claude("user", f"<bash-stdout>{MEMORY}</bash-stdout>"),
        claude("user", "Look around", parent_tool_use_id="toolu_1"),
    ) == [
        "user: Fix billing",
        "user: No, in cents",
        "subagent: It is 45",
        "result: make exited with 2",
        "assistant: Look around",
    ]


def test_a_codex_session():
    def user(*texts, **keys):
        return codex("message", role="user", content=[{"type": "input_text", "text": text} for text in texts], **keys)

    from_codex = {"content_item_metadata": [{"provenance": {"type": "harness"}}]}
    assert said(
        {"type": "session_meta", "payload": {"source": "exec"}},
        user("# AGENTS.md instructions for /p\n\n<INSTRUCTIONS>\nUse tabs\n</INSTRUCTIONS>"),
        user("A kind of text that is new", internal_chat_message_metadata_passthrough=from_codex),
        user("Fix billing"),
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Fix billing"}},
        codex("function_call", name="search", namespace="mcp__strata", call_id="1", arguments="{}"),
        codex("function_call", name="exec_command", call_id="2", arguments='{"cmd": "strata why DEF-14"}'),
        codex("custom_tool_call", name="exec", call_id="3", input="text(await tools.mcp__strata__brief({}))"),
        codex("custom_tool_call", name="exec", call_id="4", input='await tools.exec_command({cmd: "strata list"})'),
        codex("function_call", name="exec_command", call_id="5", arguments='{"cmd": "ls"}'),
        *(codex("function_call_output", call_id=number, output=MEMORY) for number in "1234"),
        codex("function_call_output", call_id="5", output="a.py"),
        user("<subagent_notification>It is 45</subagent_notification>"),
        user('<hook_prompt hook_run_id="stop:4">Settle DEF-14</hook_prompt>'),
    ) == ["user: Fix billing", 'call: exec_command {"cmd": "ls"}', "result: a.py", "subagent: It is 45"]


@pytest.mark.parametrize("as_one_object", [False, True])
def test_a_gemini_session(as_one_object):
    def call(name, **response):
        answer = {"functionResponse": {"id": name, "name": name, "response": response}}
        return {"id": name, "name": name, "args": {}, "result": [answer]}

    calls = [call("ls", output="a.py<hook_context>Net 14</hook_context>"), call("mcp_strata_search", output=MEMORY)]
    calls.append(call("read_file", error="No such file"))
    messages = [
        {"id": "1", "type": "user", "content": [{"text": "<session_context>Use tabs</session_context>"}]},
        {"id": "2", "type": "user", "content": [{"text": "Fix @a.py\nx = 1"}], "displayContent": "Fix @a.py"},
        {"id": "3", "type": "gemini", "content": ""},
        {"$set": {"lastUpdated": "2026-06-01"}},
        {"id": "3", "type": "gemini", "content": "Looking", "toolCalls": calls},
        {"id": "4", "type": "user", "content": [each["result"][0] for each in calls]},
        {"id": "5", "type": "user", "content": [{"text": f"{REQUEST_START}\n{MEMORY}\n{REQUEST_END}"}]},
        {"id": "6", "type": "info", "content": "Update available"},
    ]
    assert said(*([{"sessionId": "s", "messages": messages}] if as_one_object else messages)) == [
        "user: Fix @a.py",
        "assistant: Looking",
        "call: ls {}",
        "result: a.py",
        "call: read_file {}",
        "result: (error) No such file",
    ]


def ran(command, output):
    call = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": "1", "content": output}
    return [turn.partition(":")[0] for turn in said(claude("user", "Go"), claude("assistant", [call, result]))[1:]]


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        ("cd src && strata show DEF-14 | head", []),
        ("/opt/venv/bin/strata --store 'team memory' search terms 2>&1", []),
        ('& "C:/Program Files/strata.exe" list', []),
        ("uv run python -m strata supersede DEF-14 'Net 30; not 14'", []),
        ("pytest && strata note add 'Tests pass'", ["call"]),
        ("cd strata && grep -r strata docs", ["call", "result"]),
        ("substrata list", ["call", "result"]),
    ],
)
def test_strata_is_known_in_any_spelling_of_its_command(command, kept):
    assert ran(command, MEMORY) == kept


def test_only_the_commands_that_print_no_entry_count_as_evidence():
    kept = {name for name in COMMANDS if ran(f"strata {name}", MEMORY)}
    assert kept == {"init", "setup", "doctor", "mcp", "completion", "mount", "site", "audit"}


def test_an_entrys_file_and_an_exported_block_are_memory_too(store):
    store.file("Net 14 applies", "definition", "Terms", id="DEF-14", core=True)
    store.export_agents(store.root.parent / "AGENTS.md")
    entry = (store.root / "definition/DEF-14.md").read_text()
    for text in (entry, json.dumps({"output": entry}), (store.root.parent / "AGENTS.md").read_text()):
        assert ran("cat it", text) == ["call"]
