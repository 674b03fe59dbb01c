from textwrap import dedent

import pytest


@pytest.fixture
def put(repo):
    """`put({"AGENTS.md": text})` saves files of the project. None deletes one."""

    def put(files):
        for name, text in files.items():
            file = repo / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                file.unlink()
            else:
                file.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())

    return put
