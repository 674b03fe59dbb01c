import shutil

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
