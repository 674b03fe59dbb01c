import sys

import pytest

from strata.core.model.errors import StrataError
from strata.core.storage.programs import arguments, run_program


def python(code):
    return [sys.executable, "-S", "-c", code]


def test_words_are_grouped_and_never_expanded():
    assert arguments("""llm -s "two words" '' $HOME #1 | x""") == [
        "llm",
        "-s",
        "two words",
        "",
        "$HOME",
        "#1",
        "|",
        "x",
    ]
    for command in ("", "say 'open"):
        with pytest.raises(StrataError, match="command"):
            arguments(command)


def test_input_output_and_status():
    echo = python("import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()); sys.exit('why')")
    finished = run_program(echo, stdin="é" * 100_000, seconds=60)
    assert (finished.status, finished.out, finished.last_words) == (1, "é" * 100_000, "why")


@pytest.mark.parametrize(
    ("code", "seconds", "error"),
    [("import time; time.sleep(600)", 0.1, "program-timeout"), ("while 1: print('x' * 999)", 60, "program-output")],
)
def test_a_runaway_program_is_ended(code, seconds, error):
    with pytest.raises(StrataError) as raised:
        run_program(python(code), stdin="x" * 1_000_000, seconds=seconds)
    assert raised.value.code == error
