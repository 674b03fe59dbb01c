"""Everything that a release offered is still offered. `python scripts/pin_surface.py` pins what is new."""

import os

import pytest

from scripts.command_reference import every_command
from tests.surface import declared, record, scenario


def test_everything_pinned_is_still_offered(cli, tmp_path):
    pinned, offered = record.read(), declared.lines() | scenario.lines(cli, tmp_path)
    broken = record.breaks(pinned, offered)
    assert not broken, "\n".join(broken)
    if os.environ.get("PIN_SURFACE"):
        record.write(pinned | offered)


def test_the_json_of_every_pinned_command_is_pinned():
    """A command that is pinned needs a step in the scenario, unless it speaks a protocol of its own."""
    pinned = record.read()
    described = {line.partition(" $")[0] for line in pinned}
    commands = {path for path, _ in every_command() if f"strata {path}" in pinned} - {"hook", "mcp"}
    assert {path for path in commands if f"json strata {path}" not in described} == set()


@pytest.mark.parametrize(
    ("pinned", "offered", "is_broken"),
    [
        ({"f"}, {"f", "f takes x optional", "g", "g takes x required"}, False),
        ({"f", "f takes x required"}, {"f", "f takes x optional"}, False),
        ({"f $.x is present"}, {"f $.x is string"}, False),
        ({"f: a, b"}, {"f", "f a", "f b", "f c"}, False),
        ({"f: a, b"}, {"f", "f a"}, True),
        ({"f", "g"}, {"f"}, True),
        ({"f"}, {"f", "f takes x required"}, True),
        ({"f", "f takes x required", "f takes x optional"}, {"f", "f takes x required"}, True),
        ({"f $.x is number"}, {"f $.x is string"}, True),
    ],
)
def test_additions_pass_and_breaks_fail(pinned, offered, is_broken):
    assert bool(record.breaks(pinned, offered)) == is_broken
