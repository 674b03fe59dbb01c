import shlex
import sys

import pytest


@pytest.fixture
def release():
    return {
        "id": "PRO-RELEASE",
        "claim": "How to release the package",
        "source": "Team wiki",
        "nodes": [
            {"id": "build", "description": "Build the wheel"},
            {"id": "test", "description": "Run the suite"},
            {"id": "upload", "description": "Upload it"},
            {"id": "announce", "description": "Tell the list"},
        ],
        "edges": [
            {"source": "build", "target": "test", "pitfalls": "An old wheel may be in dist"},
            {"source": "test", "target": "upload", "condition": "all pass"},
            {"source": "upload", "target": "announce", "relation": "triggers"},
        ],
    }


@pytest.fixture
def program(tmp_path):
    """`program(code)` is the command of a script, which has its standard input as `text`."""

    def make(code):
        path = tmp_path / f"program {len(list(tmp_path.glob('program *')))}.py"
        path.write_text(f"import json, sys\ntext = sys.stdin.read()\n{code}\n", encoding="utf-8")
        return shlex.join([sys.executable, "-S", path.as_posix()])

    return make
