import pytest


@pytest.fixture
def hook(repo):
    """`hook("pre-commit", script)` installs a Git hook."""

    def install(name, script):
        path = repo / ".git/hooks" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n", newline="\n")
        path.chmod(0o755)

    return install


@pytest.fixture
def strict_messages(hook):
    """A commit-msg hook that demands Conventional Commits and sign-off."""
    hook(
        "commit-msg",
        'head -1 "$1" | grep -Eq "^(feat|fix|chore)(\\(.*\\))?: " || { echo "type may not be empty"; exit 1; }\n'
        'grep -q "^Signed-off-by: " "$1"',
    )
