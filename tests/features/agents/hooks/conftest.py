import json
import re

import pytest


def ids(text):
    return re.findall(r"(?m)^- (\S+) \[", text)


@pytest.fixture
def hook(cli):
    """`hook("prompt", prompt="...")` gives the text that would reach the model."""

    def run(*arguments, **fields):
        ran = cli("hook", *arguments, stdin=json.dumps({"session_id": "s1", **fields}))
        assert (ran.status, ran.err) == (0, "")
        assert len(ran.out) < 10_000
        reply = ran.json if ran.out else {}
        texts = (reply.get(key) for key in ("reason", "additional_context", "followup_message"))
        return next(filter(None, texts), reply.get("hookSpecificOutput", {}).get("additionalContext", ""))

    return run


class Claude:
    """Claude Code's tool calls, each followed by its hook."""

    def __init__(self, hook, top):
        self.hook, self.top = hook, top

    def _after(self, tool, given, event="PostToolUse", **fields):
        return self.hook("tool", hook_event_name=event, tool_name=tool, tool_input=given, cwd=str(self.top), **fields)

    def read(self, path, **fields):
        return self._after("Read", {"file_path": str(self.top / path)}, **fields)

    def edit(self, path, old, new, **fields):
        file = self.top / path
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))
        return self._after("Edit", {"file_path": str(file)}, **fields)

    def ran(self, line, output="", **fields):
        return self._after("Bash", {"command": line}, tool_response={"stdout": output, "stderr": ""}, **fields)

    def failed(self, line, output="", **fields):
        return self._after("Bash", {"command": line}, "PostToolUseFailure", error=f"Exit code 1\n{output}", **fields)

    def stop(self, **fields):
        return self.hook("stop", hook_event_name="Stop", **fields)


@pytest.fixture
def claude(hook, repo):
    return Claude(hook, repo)


@pytest.fixture
def code(repo, git):
    """`code({"src/a.py": "..."}, "Subject")` writes the files and commits them."""

    def commit(files, message="Change the code"):
        for path, text in files.items():
            (repo / path).parent.mkdir(parents=True, exist_ok=True)
            (repo / path).write_text(text)
        git("add", "--", *files)
        git("commit", "-m", message)

    return commit
