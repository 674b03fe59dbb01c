import shlex

import pytest

from strata.core.text.display import command, counted, first_hidden, one_line, visible


@pytest.mark.parametrize(
    "hidden", ["\x1b", "\x07", "\x9b", "\u202e", "\u200b", "\u200d", "\U000e0041", "\udce9"], ids=ascii
)
def test_hidden_characters_are_named_and_dropped(hidden):
    name, line = first_hidden(f"one\ntw{hidden}o")
    assert (name.split()[0], line) == (f"U+{ord(hidden):04X}", 2)
    assert visible(f"one\ntw{hidden}o") == "one\ntwo"


@pytest.mark.parametrize("text", ["👩\u200d💻", "می\u200cخواهم", "청구서\tcafé"])
def test_what_scripts_need_is_kept(text):
    assert (first_hidden(text), visible(text)) == (None, text)


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n", "\u2028", "\x85", "\x0c"], ids=ascii)
def test_text_cannot_start_a_line(end):
    assert one_line(f"a{end}## Core") == "a ## Core"


def test_a_cut_always_shows():
    assert one_line("Invoices are due, in thirty days", 19) == "Invoices are due…"
    assert one_line("x" * 20, 20) == "x" * 20
    assert one_line("Due" + " " * 500 + "never", 20) == "Due never"


def test_a_printed_command_keeps_its_words():
    words = ["bury", "it's $(id)", "--reason", 'a "b"; c']
    assert shlex.split(command(*words)) == ["strata", *words]


def test_counted():
    assert [counted(1, "file"), counted(0, "file"), counted(1200, "entry", "entries")] == [
        *("1 file", "0 files", "1,200 entries")
    ]
