"""The promises of the project as a whole: that the manual is current."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from scripts import command_reference

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_command_reference_is_current():
    assert command_reference.PAGE.read_text("utf-8") == command_reference.reference(), (
        "run scripts/command_reference.py"
    )


def test_every_command_has_an_example_and_takes_json():
    for path, command in command_reference.every_command():
        assert "strata " in command.help.partition("\b")[2], path
        assert any("--json" in each.opts for each in command.params), path
        assert all(each.help for each in command.params if isinstance(each, click.Option) and not each.hidden), path


def sections(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_manual_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"))
    links = [link for link in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose) if "://" not in link[0]]
    assert [path for path, _ in links if not (page.parent / path).exists()] == []
    assert [(path, name) for path, name in links if name and name not in sections(page.parent / (path or page))] == []
    assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[0].read_text("utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/getting-started.md", "docs/time.md", "docs/doubt.md"])
def test_transcripts_in_the_manual_are_what_strata_prints(page, repo, cli, git, monkeypatch):
    """In a `console` block, `$ strata ...` is run and the lines below it are its output. Hashes and days vary."""
    if page in ("README.md", "docs/doubt.md"):
        shutil.copytree(ROOT / "store", repo / "store", ignore=shutil.ignore_patterns(".strata"))
        git("add", "store", cwd=repo)
        git("commit", "-m", "The example", cwd=repo)
    blocks = re.findall(r"(?ms)^```console\n(.*?)^```", (ROOT / page).read_text("utf-8"))
    steps = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks))
    assert steps
    for line, expected in steps:
        words = shlex.split(line.replace("\\\n", " "))
        if words[0] == "export":
            monkeypatch.setenv(*words[1].split("="))
            continue
        ran = cli(*words[1:])
        printed = re.sub(r"\(\w{7}\)", "(commit)", ran.out + ran.err)
        assert printed.strip() == re.sub(r"\(\w{7}\)", "(commit)", expected).strip(), line
