"""The SDK's own client drives the server: as a subprocess for the main paths, and in this process for the details."""

import json
import os
import re
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation, ListRootsResult, Root

from strata import Store
from strata.core.text.tokens import estimate
from strata.features.agents.mcp.server import build, tools_for

OLD, NEW = "An invoice is overdue 14 days after issue", "An invoice is overdue 30 days after issue"
FACT = {"claim": OLD, "category": "definition", "source": "Terms", "id": "DEF-14", "valid_from": "2026-01-01"}
FAILURE = {
    "task_id": "refunds",
    "attempted_route": "Join refunds to orders on the email address",
    "observation": "Totals doubled",
    "rationale": "One address can have many orders",
    "recommended_alternative": "Join on order_id",
    "failure": {
        "layer": "method",
        "scope": "general",
        "degree": "contradicted",
        "recommended_action": "change_method",
        "risk": "high_risk_false_progress",
    },
}
GOAL = {"id": "COM-X", "claim": "Terms are written down", "source": "Plan", "done_when": [{"path": "terms.md"}]}
PROCEDURE = {
    "id": "PRO-X",
    "claim": "How to cut a release",
    "source": "Runbook",
    "nodes": [{"id": "build", "description": "Build the wheel"}, {"id": "upload", "description": "Upload it"}],
    "edges": [{"source": "build", "target": "upload", "pitfalls": "Empty dist first"}],
}


def started(name, command=sys.executable, args=("-m", "strata", "mcp"), cwd=None, **options):
    server = StdioServerParameters(command=command, args=list(args), env=dict(os.environ), cwd=cwd)
    return Client(server, client_info=Implementation(name=name, version="1"), **options)


def in_process(read_only=False, propose_only=False):
    return Client(build(None, tools_for(read_only=read_only, propose_only=propose_only)))


async def said(client, tool, arguments, refused=False):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == refused, result.content
    assert result.structured_content is None
    return result.content[0].text


def call(tool, arguments, refused=False, **mode):
    async def run():
        async with in_process(**mode) as client:
            return await said(client, tool, arguments, refused)

    return anyio.run(run)


def listed(**mode):
    async def run():
        async with in_process(**mode) as client:
            return {tool.name: tool for tool in (await client.list_tools()).tools}

    return anyio.run(run)


def test_the_entry_that_setup_wrote_serves_brief_file_supersede_and_a_refusal(repo, cli, git):
    cli("init", "docs/memory")
    cli("setup", "claude")
    entry = json.loads((repo / ".mcp.json").read_text())["mcpServers"]["strata"]

    async def run():
        async with started("claude-code", entry["command"], entry["args"], repo / ".claude") as client:
            assert "nothing on this topic" in await said(client, "brief", {"topic": "overdue invoices"})
            assert json.loads(await said(client, "file", FACT))["entries"][0]["recorded_by"] == "agent:claude-code"
            change = {"old": "DEF-14", "claim": NEW, "source": "New terms", "reason": "Net 30", "id": "DEF-30"}
            assert json.loads(await said(client, "supersede", change))["commit"] == git("rev-parse", "HEAD")
            text = await said(client, "brief", {"topic": "overdue invoices"})
            assert "DEF-14 [DEAD" in text
            assert "DEF-30 [assumed" in text
            refusal = await said(client, "file", {**FACT, "id": None}, refused=True)
            assert all(words in refusal for words in ("dead-claim", "Net 30", NEW, "--despite DEF-14"))
            path = repo / "docs/memory/definition/DEF-30.md"
            path.write_text(path.read_text().replace("status: assumed", "status: retired"))
            assert "DEF-30 [DEAD" in await said(client, "brief", {"topic": "overdue invoices"})

    anyio.run(run)


def test_two_servers_write_at_once_and_nothing_is_lost(store, git):
    async def write_all(name, ready, other, **options):
        async with started(name, **options) as client, anyio.create_task_group() as calls:
            ready.set()
            await other.wait()
            for n in range(5):
                calls.start_soon(said, client, "file", {**FACT, "claim": f"Agent {name} saw {n}", "id": f"{name}-{n}"})
            calls.start_soon(said, client, "record", {"command": "note add", "input": {"text": name}})

    async def run():
        one, two = anyio.Event(), anyio.Event()
        async with anyio.create_task_group() as servers:
            servers.start_soon(write_all, "one", one, two)
            servers.start_soon(lambda: write_all("two", two, one, mode="legacy"))

    anyio.run(run)
    assert {e.id: e.recorded_by for e in store.list()} == {
        f"{who}-{n}": f"agent:{who}" for who in ("one", "two") for n in range(5)
    }
    assert sorted(store.note_show()["text"].split()) == ["one", "two"]
    assert (git("rev-list", "--count", "HEAD"), git("status", "--porcelain")) == ("13", "")


@pytest.mark.parametrize("mode", [{}, {"propose_only": True}])
def test_there_are_at_most_eight_tools_in_under_1500_tokens_schemas_and_all(mode):
    tools = listed(**mode)
    assert len(tools) <= 8
    assert estimate(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()])) < 1500
    assert max(len(tool.description.encode()) for tool in tools.values()) < 2000
    assert "topic" in tools["brief"].input_schema["properties"]
    assert not any(tool.annotations.open_world_hint in (None, True) for tool in tools.values())
    destructive = {name for name, tool in tools.items() if tool.annotations.destructive_hint}
    assert destructive == (set() if mode else {"supersede", "bury", "record"})


def test_the_manual_lists_every_tool_with_its_arguments_and_commands():
    manual = (Path(__file__).parents[4] / "docs/mcp.md").read_text("utf-8")
    for name, tool in listed().items():
        rows = " ".join(re.findall(rf"(?m)^\| `{name}` \|(.*)", manual))
        arguments = tool.input_schema["properties"]
        assert set(re.findall(r"`(.+?)`", rows)) == {*arguments, *arguments.get("command", {}).get("enum", ())}


def test_read_only_offers_every_read_and_no_write(store, git):
    call("file", FACT)
    for command, document in {"failure add": FAILURE, "goal add": GOAL, "procedure add": PROCEDURE}.items():
        call("record", {"command": command, "input": document})
    call("record", {"command": "note add", "text": "Half done"})
    head, tools = git("rev-parse", "HEAD"), listed(read_only=True)
    assert set(tools) == {name for name, tool in listed().items() if tool.annotations.read_only_hint}
    assert "There is no tool 'file'" in call("file", FACT, refused=True, read_only=True)
    reads = {
        "show": ({"id": "def-1"}, '"standing":"live"'),
        "why": ({"id": "DEF-14"}, '"chain"'),
        "sweep": ({}, '{"entries":[]}'),
        "list": ({"category": "procedure"}, '{"entries":[{"id":"PRO-X"'),
        "consolidate": ({}, "proposals"),
        "failure bank": ({}, "Totals doubled"),
        "goal list": ({}, '"state":"open"'),
        "procedure next": ({"id": "PRO-X", "at": "build"}, "Empty dist first"),
        "note show": ({}, "Half done"),
    }
    assert tools["read"].input_schema["properties"]["command"]["enum"] == list(reads)
    for command, (arguments, expected) in reads.items():
        assert expected in call("read", {"command": command, **arguments}, read_only=True)
    assert "Join on order_id" in call("review", {"plan": "Join refunds to orders on email address."}, read_only=True)
    assert "DEF-14" in call("search", {"query": "overdue"}, read_only=True)
    assert (git("rev-parse", "HEAD"), git("status", "--porcelain")) == (head, "")


def test_goals_procedures_and_notes_can_be_carried_through(store, repo):
    def record(command, refused=False, **given):
        return call("record", {"command": command, "input": given}, refused)

    record("goal add", **GOAL, steps=[{"action": "create", "target": "terms.md"}])
    assert '"verdict":"aligned"' in record("goal step", id="COM-X", action="create", target="terms.md")
    assert '"passed":false' in record("goal check", id="COM-X")
    record("confirm", refused=True, id="COM-X", status="settled")
    record("goal abandon", refused=True, id="COM-X", reason="Bored")
    (repo / "terms.md").touch()
    assert '"passed":true' in record("goal check")
    record("procedure add", **PROCEDURE)
    record("procedure record", id="PRO-X", outcome="success", score=1)
    record("note rewrite", text="All done")
    assert store.show("COM-X").status == "settled"
    assert store.note_show()["text"] == "All done"
    call("bury", {"id": "PRO-X", "reason": "Automated", "as": "retired"})
    assert store.show("PRO-X").status == "retired"


def test_propose_only_leaves_every_write_in_the_inbox(store):
    store.file(**FACT)
    for tool, arguments in (
        ("file", {"claim": "Refunds take a week", "category": "finding", "source": "Support", "topics": "refunds"}),
        ("supersede", {"old": "DEF-14", "claim": NEW, "source": "New terms", "id": "DEF-30"}),
        ("bury", {"id": "DEF-14", "reason": "Wrong", "as": "retired"}),
        ("record", {"command": "failure add", "input": FAILURE}),
    ):
        assert "propose 1 operation" in call(tool, arguments, propose_only=True)
    assert "unknown-id" in call("bury", {"id": "DEF-NONE", "reason": "Wrong"}, refused=True, propose_only=True)
    call("record", {"command": "note add", "input": {"text": "Trust me"}}, refused=True, propose_only=True)
    assert [each["operation"]["op"] for each in store.inbox()["proposals"]] == ["file", "supersede", "bury", "failure"]
    assert [(entry.id, entry.standing) for entry in store.list()] == [("DEF-14", "live")]


def test_no_tool_runs_a_program_even_one_that_the_user_allows(store, repo):
    mark = repo / "ran"
    program = [sys.executable, "-c", f"open({str(mark)!r}, 'w'); raise SystemExit(1)"]
    Path(os.environ["STRATA_CONFIG"]).write_text(f"[probes.commands]\ntests = {json.dumps(program)}\n")
    goal = {**GOAL, "done_when": [{"Command": "tests"}]}
    store.goal_add(goal)
    mark.unlink()
    for command, given in (("goal add", {**goal, "id": "COM-Y"}), ("goal check", {"id": "com-x"}), ("goal check", {})):
        assert "no-programs" in call("record", {"command": command, "input": given}, refused=True)
    call("read", {"command": "procedure next", "id": "X", "model": "x", "advise": True}, refused=True)
    assert not mark.exists()


def test_no_tool_opens_a_file_outside_the_repository(store, tmp_path):
    outside = tmp_path / "private.json"
    outside.write_text(json.dumps(FAILURE))
    call("record", {"command": "failure add", "input": FAILURE})
    assert "order_id" not in call("review", {"plan": str(outside)})
    assert "order_id" not in call("brief", {"for": str(outside)})
    call("brief", {"template": str(outside)}, refused=True)
    call("record", {"command": "failure add", "input": str(outside)}, refused=True)
    goal = {**GOAL, "done_when": [{"file": "../private.json", "contains": "x"}]}
    assert "bad-probe" in call("record", {"command": "goal add", "input": goal}, refused=True)


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("file", {"claim": "X"}, "Missing: category, source"),
        ("file", {**FACT, "bdy": "x"}, "Did you mean body?"),
        ("file", {**FACT, "topics": [1]}, "`topics` must be a list of texts"),
        ("file", {**FACT, "category": "defintion"}, "Did you mean definition?"),
        ("brief", {"budget": "lots"}, "whole number"),
        ("record", {"command": "goal"}, "goal add"),
        ("record", {"command": "failure add", "input": {"task_id": "x"}}, "attempted_route"),
    ],
)
def test_a_bad_call_says_how_to_mend_it(tool, arguments, words, store):
    assert words in call(tool, arguments, refused=True)
    assert store.list() == []


def test_arguments_are_taken_as_models_really_send_them(store):
    call("file", {**FACT, "topic": '["a", "b"]', "core": "true", "body": "", "depends-on": None, "source": 2026})
    entry = store.show("DEF-14")
    assert (entry.topics, entry.core, entry.source) == (("a", "b"), True, "2026")


def test_a_huge_entry_is_cut_short_and_hidden_characters_are_dropped(store, write):
    write("finding/FIN-BIG.md", "# Big \u202e one\n\n" + "긴 글 " * 50_000)
    text = call("read", {"command": "show", "id": "FIN-BIG"})
    assert len(text.encode()) <= 40_000
    assert json.loads(text)["body"].endswith("(cut short)")
    assert "\u202e" not in text


def test_with_no_store_the_server_runs_and_says_what_to_do(repo):
    assert "strata init" in call("brief", {}, refused=True)


def test_if_store_offers_nothing_where_there_is_no_store(repo, cli):
    async def offered():
        async with started("x", args=("-m", "strata", "mcp", "--if-store")) as client:
            return bool(client.instructions), bool((await client.list_tools()).tools)

    assert anyio.run(offered) == (False, False)
    cli("init")
    assert anyio.run(offered) == (True, True)


@pytest.fixture
def worktree(store, git, tmp_path):
    git("worktree", "add", "-q", "-b", "other", tmp_path / "other tree")
    return tmp_path / "other tree"


@pytest.mark.filterwarnings("ignore:.*deprecated")
@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_call_follows_the_clients_root_into_a_worktree_and_back(mode, store, repo, worktree):
    roots = [worktree]

    async def list_roots(_):
        return ListRootsResult(roots=[Root(uri=root.as_uri()) for root in roots])

    async def run():
        server = build(None, tools_for(read_only=False, propose_only=False))
        async with Client(server, list_roots_callback=list_roots, mode=mode) as client:
            await said(client, "file", FACT)
            roots[:] = [repo]
            await said(client, "file", {**FACT, "id": "DEF-HOME"})

    anyio.run(run)
    assert [entry.id for entry in Store(worktree / "store").list()] == ["DEF-14"]
    assert [entry.id for entry in store.list()] == ["DEF-HOME"]


def test_the_hooks_cwd_leads_to_a_worktree_but_never_to_another_repository(store, worktree, tmp_path):
    stranger = Store.init(tmp_path / "stranger/store")
    call("record", {"command": "note add", "input": {"text": "There"}, "cwd": str(worktree / "store")})
    for folder in (tmp_path / "stranger", tmp_path / "gone"):
        call("file", {**FACT, "cwd": str(folder)})
    assert Store(worktree / "store").note_show()["text"] == "There"
    assert (len(store.list()), stranger.list()) == (1, [])


def test_the_two_modes_exclude_each_other(cli):
    assert cli("mcp", "--read-only", "--propose-only").status == 2


def test_arguments_are_taken_as_models_tend_to_name_them(store):
    call("file", {**FACT, "confidence": "high", "review_by": "2027-01-01"})
    assert "review-by: 2027-01-01" in (store.root / "definition/DEF-14.md").read_text()
    for arguments in ({"topic": ["overdue", "invoices"]}, {"query": "overdue"}):
        assert OLD in call("brief", arguments)
    new = json.loads(call("supersede", {"id": "DEF-14", "claim": NEW, "source": "Terms"}))["entries"][0]
    assert new["supersedes"] == ["DEF-14"]
    assert "Nothing has changed yet" in call("file", {**FACT, "id": "X", "claim": "Tea is free"}, propose_only=True)
    call("bury", {"id": new["id"], "reason": "Cash only", "status": "retired"})
    retired = json.loads(call("read", {"command": "list", "status": "retired"}))["entries"]
    assert [entry["id"] for entry in retired] == [new["id"]]
