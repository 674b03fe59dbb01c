"""The GitHub action's script and the pre-commit hook's command, on a change that breaks a rule."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[3]
CLAIM = "A quick run is `make test-fast`"


@pytest.fixture
def base(followed, git):
    followed.commit({"Makefile": "test-fast:\n\tpytest\n"})
    followed.state(CLAIM)
    return git("rev-parse", "HEAD")


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("strict", "has_base", "status", "level"), [("true", True, 1, "error"), ("false", False, 0, "warning")]
)
def test_the_action_annotates_the_line_from_a_shallow_checkout(
    followed, base, git, tmp_path, strict, has_base, status, level
):
    followed.commit({"Makefile": ("test-fast", "test")})
    git("clone", "-q", "--depth=1", followed.top.as_uri(), tmp_path / "checkout")
    script = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))["runs"]["steps"][-1]["run"]
    summary = tmp_path / "summary.md"
    summary.touch()
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_STEP_SUMMARY": str(summary),
        "STRICT": strict,
        "BASE": base if has_base else "",
        "STORE": "store",
    }
    command = ["bash", "-eo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=tmp_path / "checkout", env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert done.stdout.startswith(f"::{level} file=AGENTS.md,line=3,")
    assert ("test-fast" in summary.read_text(encoding="utf-8")) == has_base


def test_the_hook_refuses_only_the_commit_that_breaks_a_rule(followed, base, cli):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    words = shlex.split(next(hook["entry"] for hook in hooks if hook["id"] == "strata-diff"))[1:]
    followed.edit({"Makefile": ("test-fast", "test")})
    ran = cli(*words)
    assert ran.status == 1
    assert "AGENTS.md:3" in ran.out
    followed.commit({})
    followed.edit({"Makefile": ("pytest", "pytest -q")})
    assert cli(*words).status == 0
