"""Scripted sessions in the real clients: a scratch home, an empty environment, a dummy key and no network.

A script is a list of the model's replies, made by a client's `read`, `edit`, `shell`, `tool` and `say`.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from tests.clients.namespace import isolation

# Only the clients that `.ci/clients` installed are run, never one on the PATH with its owner's settings.
MODULES = Path(os.environ.get("CLIENTS_PREFIX") or Path(__file__).parents[2] / ".venv/clients") / "node_modules"
# A script cannot try again as a model would, so a client must wait for the server even on a very busy machine.
SERVER_SECONDS = 120


class Session(NamedTuple):
    status: int
    output: str
    requests: list

    def sent(self, number):
        """All the text in one request. Request N is the one that reply N of the script answers."""
        return "\n".join(_strings(self.requests[number]))

    def first_with(self, text):
        """The number of the first request that holds the text, or None."""
        return next((number for number in range(len(self.requests)) if text in self.sent(number)), None)


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


class Client:
    # The flags without which it may not edit a file or run a command.
    free_hand = ()

    def __init__(self, home, project):
        self.home, self.project = home, project

    def say(self, text):
        return {"text": text}

    def report(self, text):
        """A subagent's last reply."""
        return self.say(text)

    def run(self, prompt, script, *, folder=None, flags=()):
        """The client may use its own tools, but Strata only as far as set-up has allowed it."""
        return self._start([*self.command(), *flags], prompt, script, folder)

    def manage(self, *arguments):
        """Runs one of the client's commands that need no model."""
        return self._start([self.program, *arguments], "", [], None)

    def around(self, command, script):
        """Runs another program, which starts the client."""
        return self._start(command, "", script, None)

    def wait_for_server(self):
        """The steps that must come before the first MCP call."""
        return []

    def _start(self, command, prompt, script, folder):
        scratch = self.project.parent / "tmp"
        scratch.mkdir(exist_ok=True)
        path = [sysconfig.get_path("scripts"), os.path.dirname(shutil.which("node")), "/usr/bin", "/bin"]
        env = {"HOME": str(self.home), "TMPDIR": str(scratch), "PATH": os.pathsep.join(path), "LANG": "C.UTF-8"}
        # A login shell, as Codex uses, takes its PATH from the profile.
        (self.home / ".profile").write_text(f"PATH={env['PATH']}\n")
        job = {
            "command": list(map(str, command)),
            "cwd": str(folder or self.project),
            "env": {**env, **self.env},
            "stdin": prompt,
            "files": {str(self.home / name): text for name, text in self.files().items()},
            "replies": script,
        }
        driver = [*isolation(), sys.executable, str(Path(__file__).with_name("mock_model.py"))]
        done = subprocess.run(driver, input=json.dumps(job), capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stderr
        session = Session(**json.loads(done.stdout))
        print(session.output)  # pytest shows it if the test fails.
        assert session.status == 0
        return session

    def transcripts(self):
        return sorted(self.home.glob(self.transcript_pattern))

    def _merged(self, name, settings):
        """`setup --user` may have written the file already."""
        path = self.home / name
        return json.dumps({**(json.loads(path.read_text()) if path.exists() else {}), **settings})


class Claude(Client):
    name = "claude"
    program = next(MODULES.glob("@anthropic-ai/claude-code-linux-*/claude"), MODULES / "claude")
    transcript_pattern = ".claude/projects/*/*.jsonl"
    env = {  # noqa: RUF012
        "ANTHROPIC_BASE_URL": "{url}",
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_ERROR_REPORTING": "1",
        "DISABLE_AUTOUPDATER": "1",
        "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": str(SERVER_SECONDS * 1000),
        "MCP_TIMEOUT": str(SERVER_SECONDS * 1000),
    }

    def command(self):
        own_tools = "Read,Edit,Write,Agent,EnterWorktree,ExitWorktree,Bash(sh *),Bash(cd *)"
        return [self.program, "-p", "--output-format", "stream-json", "--verbose", "--allowedTools", own_tools]

    def files(self):
        trusted = {"projects": {str(self.project): {"hasTrustDialogAccepted": True}}}
        return {".claude.json": self._merged(".claude.json", trusted)}

    def call(self, name, /, **given):
        return {"name": name, "input": given}

    def read(self, path):
        return self.call("Read", file_path=str(self.project / path))

    def edit(self, path, old, new):
        return self.call("Edit", file_path=str(self.project / path), old_string=old, new_string=new)

    def shell(self, command):
        return self.call("Bash", command=command)

    def tool(self, name, /, **given):
        return self.call(f"mcp__strata__{name}", **given)

    def subagent(self, prompt, **given):
        task = {"description": "Look", "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": False}
        return self.call("Agent", **{**task, **given})


class Codex(Client):
    """Its default model works in code mode: each call is a line of JavaScript."""

    name = "codex"
    program = MODULES / ".bin/codex"
    transcript_pattern = ".codex/sessions/**/rollout-*.jsonl"
    env = {"MOCK_KEY": "dummy"}  # noqa: RUF012
    _SETTINGS = """\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, unbounded_connection_retries = false }
sandbox_workspace_write.exclude_slash_tmp = true
[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""

    def command(self):
        files = (folder / ".codex/config.toml" for folder in (self.home, self.project))
        has_server = any(file.exists() and "[mcp_servers.strata]" in file.read_text() for file in files)
        patience = ["-c", f"mcp_servers.strata.startup_timeout_sec={SERVER_SECONDS}"] * has_server
        return [self.program, "exec", "--json", "--dangerously-bypass-hook-trust", *patience]

    def files(self):
        path = self.home / ".codex/config.toml"
        written = path.read_text() if path.exists() else ""
        servers = "".join(written.partition("[mcp_servers")[1:])
        trusted = f'[projects.{json.dumps(str(self.project))}]\ntrust_level = "trusted"\n'
        return {".codex/config.toml": self._SETTINGS + trusted + servers}

    def call(self, name, given):
        # By default a call that takes ten seconds is left running, and the script would go on without it.
        code = f'// @exec: {{"yield_time_ms": 60000}}\ntext(await tools.{name}({json.dumps(given)}))'
        return {"type": "custom_tool_call", "name": "exec", "input": code}

    def read(self, path):
        return self.shell(f"cat {path}")

    def edit(self, path, old, new):
        return self.call("apply_patch", f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch")

    def shell(self, command):
        return self.call("exec_command", {"cmd": command, "yield_time_ms": 30_000})

    def tool(self, name, /, **given):
        return self.call(f"mcp__strata__{name}", given)

    def wait_for_server(self):
        """Codex does not wait for an MCP server before it asks the model, but it does before it lists resources."""
        return [self.call("list_mcp_resources", {"server": "strata"})]


class Gemini(Client):
    name = "gemini"
    free_hand = ("--approval-mode", "yolo")
    program = MODULES / ".bin/gemini"
    transcript_pattern = ".gemini/tmp/*/chats/session-*.jsonl"
    env = {  # noqa: RUF012
        "GOOGLE_GEMINI_BASE_URL": "{url}",
        "GEMINI_API_KEY": "dummy",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }

    def command(self):
        return [self.program, "-m", "gemini-2.5-pro", "-o", "json"]

    def files(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        return {
            ".gemini/settings.json": self._merged(".gemini/settings.json", settings),
            ".gemini/trustedFolders.json": json.dumps({str(self.project): "TRUST_FOLDER"}),
        }

    def call(self, name, /, **given):
        return {"name": name, "args": given}

    def read(self, path):
        return self.call("read_file", file_path=path)

    def edit(self, path, old, new):
        return self.call("replace", file_path=path, old_string=old, new_string=new, instruction="Change it")

    def shell(self, command):
        return self.call("run_shell_command", command=command)

    def tool(self, name, /, **given):
        return self.call(f"mcp_strata_{name}", **given)

    def subagent(self, prompt):
        return self.call("invoke_agent", agent_name="generalist", prompt=prompt)

    def report(self, text):
        return self.call("complete_task", result={"response": text})


CLIENTS = {client.name: client for client in (Claude, Codex, Gemini)}
