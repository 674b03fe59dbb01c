import os
import shutil
import sys

import pytest

from strata import StrataError
from strata.services.llm.command import CommandModel, user_command


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("claude -p", ["claude", "-p"]),
        ("""python -c "a; print('$b > c')" """, ["python", "-c", "a; print('$b > c')"]),
        ("llm -o 'x|y' key=value", ["llm", "-o", "x|y", "key=value"]),
        (["llm", "|", "tee"], ["llm", "|", "tee"]),
    ],
)
def test_a_plain_command_gets_no_shell(line, words):
    assert user_command(line) == words


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a shell")
def test_a_pipeline_runs_and_the_prompt_stays_text():
    model = CommandModel("TOKEN=private cat | tr a b")
    assert (model.complete("$(exit 1); `a`").text, model.name.partition(".")[0]) == ("$(exit 1); `b`", "sh")


def test_a_pipeline_without_a_shell_is_refused_by_name(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(StrataError, match="written for a shell"):
        user_command("llm | tee log")


@pytest.fixture
def script(repo):
    (repo / "CLAUDE.md").write_text("Answer in verse.\n")
    (repo / "model.py").write_text("import os\nprint(*sorted(set(os.listdir()) - {'.git', '__pycache__'}))\n")


def test_a_program_runs_in_an_empty_folder_and_still_finds_the_files_that_it_was_named(script):
    for program in (sys.executable, os.path.relpath(sys.executable)):
        assert CommandModel([program, "-S", "model.py"]).complete("").text == "\n"


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a shell")
@pytest.mark.parametrize("rest", ["-m model", "model.py | cat"])
def test_a_command_that_can_work_only_in_the_project_stays_there(rest, script):
    assert CommandModel(f"'{sys.executable}' -S {rest}").complete("").text == "CLAUDE.md model.py\n"
