"""`hook tool` after an edit that makes a fact false, and `hook stop` after a turn that broke or touched one."""

import re
import shlex
import time

import pytest

from tests.features.agents.hooks.conftest import ids

TERMS = "NET_DAYS = 30\n\n\ndef late_fee(total):\n    return total * 2\n\n\ndef unnamed():\n    return 1\n"


@pytest.fixture
def turn(hook):
    def start(**fields):
        time.sleep(0.02)  # Files are stamped by a coarser clock.
        hook("prompt", prompt="go on", **fields)
        time.sleep(0.02)

    return start


@pytest.fixture
def terms(store, code, turn):
    code({"src/terms.py": TERMS, "scripts/release.sh": "echo go\n", "src/other.py": "x = 1\n"})
    store.file("`NET_DAYS` is 30", "definition", "Finance", id="DEF-NET")
    store.file("`late_fee()` doubles the total", "finding", "Code", id="FIN-FEE")
    store.file("Releases are made by `scripts/release.sh`", "convention", "Team", id="CNV-REL")
    store.file("Reminders go out after a month", "decision", "Team", id="DEC-REMIND", depends_on="DEF-NET")
    turn()
    return store


def false(text):
    return ids("".join(re.findall(r"made this false.*\n(?:[- ].*\n)*", text)))


def test_the_edit_is_answered_at_once_and_the_command_that_it_gives_settles_it(terms, claude, cli):
    told = claude.edit("src/terms.py", "30", "45")
    assert false(told) == ["DEF-NET"]
    assert "src/terms.py has 45" in told
    assert "in doubt with it: DEC-REMIND" in told
    assert claude.edit("src/terms.py", "return 1", "return 2") == ""
    assert cli(*shlex.split(re.search(r"strata (supersede .*)", told)[1])).status == 0
    assert "`NET_DAYS` is 45" in [fact.claim for fact in terms.list(standing="live")]
    assert claude.stop() == ""


def test_what_is_left_unsettled_is_asked_about_once(terms, claude, turn):
    claude.edit("src/terms.py", "30", "45")
    request = claude.stop()
    assert ids(request) == false(request) == ["DEF-NET"]
    assert claude.stop(stop_hook_active=True) == claude.stop() == ""
    turn()
    claude.edit("src/terms.py", "return 1", "return 2")
    assert claude.stop() == ""
    claude.edit("src/terms.py", "45", "60")
    assert false(claude.stop()) == ["DEF-NET"]


def test_a_turn_that_changed_nothing_named_or_put_it_back_is_silent(terms, claude):
    assert claude.stop() == ""
    assert claude.edit("src/other.py", "1", "2") == ""
    claude.edit("src/terms.py", "30", "45")
    claude.edit("src/terms.py", "45", "30")
    assert claude.stop() == ""


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_command_is_caught_though_it_does_not_name_the_file(is_committed, terms, claude, git):
    git("mv", "scripts", "tools")
    if is_committed:
        git("commit", "-m", "Move the scripts")
    assert false(claude.ran("python tidy.py")) == ["CNV-REL"]
    assert false(claude.stop()) == ["CNV-REL"]


def test_codex_and_gemini_edit_in_their_own_ways(terms, hook, repo):
    (repo / "scripts/release.sh").unlink()
    patch = "*** Begin Patch\n*** Delete File: scripts/release.sh\n*** End Patch"
    assert false(hook("tool", tool_name="apply_patch", tool_input={"command": patch})) == ["CNV-REL"]
    (repo / "src/terms.py").write_text(TERMS.replace("30", "45"))
    given = {"file_path": "src/terms.py"}
    assert false(hook("tool", hook_event_name="AfterTool", tool_name="replace", tool_input=given)) == ["DEF-NET"]


def test_what_someone_else_broke_is_not_laid_at_the_agents_door(terms, claude, git, code, repo, turn):
    git("switch", "-c", "other")
    code({"src/terms.py": TERMS.replace("30", "45")})
    git("switch", "main")
    (repo / "scripts/release.sh").unlink()
    turn()
    git("merge", "other")
    assert false(claude.ran("git merge other; rm -f scripts/release.sh")) == []
    assert claude.stop() == ""


def test_an_interrupted_turn_is_asked_about_at_the_end_of_the_next(terms, claude, turn):
    claude.edit("src/terms.py", "30", "45")
    turn()
    assert false(claude.stop()) == ["DEF-NET"]


def test_an_anchor_is_watched_where_it_has_moved(terms, claude, repo):
    (repo / "src/fees.py").write_text("def late_fee(total):\n    return total * 2\n")
    assert false(claude.edit("src/terms.py", "def late_fee", "def early_fee")) == []
    assert false(claude.edit("src/fees.py", "def late_fee", "def other_fee")) == ["FIN-FEE"]


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_rewritten_definition_is_a_question_at_the_end_of_the_turn(is_committed, terms, claude, git, turn):
    assert false(claude.edit("src/terms.py", "total * 2", "min(total, 10)")) == []
    if is_committed:
        git("commit", "-am", "Cap the fee")
    request = claude.stop()
    assert ids(request) == ["FIN-FEE"]
    assert "`late_fee()` was rewritten in src/terms.py" in request
    turn()
    claude.edit("src/terms.py", "10", "20")
    assert claude.stop() == ""


def test_the_command_that_comes_with_the_question_can_be_run_as_it_stands(terms, claude, cli):
    claude.edit("src/terms.py", "total * 2", "min(total, 10)")
    assert cli(*shlex.split(re.search(r"strata (supersede .*)", claude.stop())[1])).status == 0
    assert terms.show("FIN-FEE").standing == "dead"


def test_what_the_agent_has_confirmed_since_is_no_question(terms, claude):
    claude.edit("src/terms.py", "total * 2", "total + total")
    time.sleep(0.02)
    terms.confirm("FIN-FEE")
    assert claude.stop() == ""


def test_a_followed_rule_is_named_by_its_line_and_settled_by_correcting_it(store, code, claude, turn):
    code({"Makefile": "lint:\n\truff check\n", "AGENTS.md": "# Rules\n\n- Run `make lint` before each commit.\n"})
    store.follow(["AGENTS.md"])
    turn()
    told = claude.edit("Makefile", "lint:", "check:")
    assert "(AGENTS.md:3)" in told
    assert "`make lint` is gone from Makefile" in told
    claude.edit("AGENTS.md", "make lint", "make check")
    assert claude.stop() == ""


def test_with_anchors_off_an_edit_breaks_nothing(terms, write, claude):
    claude.read("src/terms.py")
    write("strata.toml", "[code]\nanchors = false\n")
    assert claude.edit("src/terms.py", "30", "45") == claude.stop() == ""


def test_a_question_about_a_record_quotes_the_line_that_names_the_code(store, code, claude, turn):
    record = "# 1. Charge late payers\n\nStatus: Accepted\n\n## Decision\n\nWe charge late payers.\n\n"
    code({"src/terms.py": TERMS, "docs/adr/0001-fees.md": record + "`late_fee()` doubles the total.\n"})
    store.follow(["docs/adr"])
    turn()
    claude.edit("src/terms.py", "total * 2", "min(total, 10)")
    request = claude.stop()
    assert "line 9: `late_fee()` doubles the total." in request
    assert "correct docs/adr/0001-fees.md:9" in request


def test_a_commit_just_before_the_turn_is_not_the_agents(terms, code, claude, turn, monkeypatch):
    with monkeypatch.context() as late:
        late.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 600} +0000")  # No earlier than the turn's first second.
        code({"src/terms.py": TERMS.replace("total * 2", "min(total, 10)")})
    turn()
    claude.edit("src/terms.py", "def ", "# Fees.\ndef ")
    assert claude.stop() == ""
