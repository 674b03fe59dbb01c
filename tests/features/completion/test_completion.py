import pytest
from click.shell_completion import ShellComplete

from strata.cli.root import cli


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("bury li", [("plain", "LIMIT")]),
        ("bury LIMIT --as re", [("plain", "retired"), ("plain", "rejected")]),
        ("list --standing d", [("plain", "doubt"), ("plain", "dead")]),
        ("confirm LIMIT --status s", [("plain", "settled")]),
        ("file --batch fa", [("file", "fa")]),
    ],
)
def test_ids_words_and_files_are_completed(store, write, line, offered):
    write("finding/LIMIT.md", "# The limit is 100")
    *words, begun = line.split()
    found = ShellComplete(cli, {}, "strata", "_STRATA_COMPLETE").get_completions(words, begun)
    assert [(item.type, item.value) for item in found] == offered
