import json
import re
import subprocess
import sys

import pytest

from strata.core.text.tokens import estimate
from tests.features.agents.hooks.conftest import ids

OLD, NEW = "An invoice is overdue 14 days after issue", "An invoice is overdue 30 days after issue"
ASKED = "When is an invoice overdue?"


@pytest.fixture
def terms(store, write):
    write("convention/CNV-CENTS.md", "---\ncore: true\n---\n# Money is kept in whole cents\n")
    write("definition/DEF-14.md", f"---\nvalid-from: 2026-01-01\n---\n# {OLD}\n")
    write("definition/DEF-30.md", f"---\nvalid-from: 2026-03-01\nsupersedes: DEF-14\n---\n# {NEW}\n")
    return store


@pytest.mark.parametrize("source", ["startup", "compact"])
def test_a_session_starts_with_the_core_the_goals_and_the_note(source, terms, write, hook):
    write("commitment/COM-PDF.md", "---\nstatus: open\n---\n# Receipts are sent as PDF\n")
    terms.note_add("The export is half done")
    text = hook("session-start", source=source)
    assert ids(text) == ["CNV-CENTS", "COM-PDF"]
    assert "The export is half done" in text


def test_a_prompt_gets_its_topic_once_and_nothing_if_nothing_is_relevant(terms, hook):
    for idle in ("Rename the logo file", "yes", "thanks, go on", "/clear", " "):
        assert hook("prompt", prompt=idle) == ""
    assert ids(hook("prompt", prompt=ASKED)) == ["DEF-30", "DEF-14"]
    assert hook("prompt", prompt=ASKED) == ""
    assert hook("prompt", prompt="List the overdue invoices") == ""
    assert ids(hook("prompt", prompt=ASKED, session_id="s2")) == ["DEF-30", "DEF-14"]
    assert hook("prompt", prompt=ASKED, session_id=None) == hook("prompt", prompt=ASKED, session_id=None) != ""


def test_a_repeated_prompt_does_not_page_through_a_large_topic(store, write, hook):
    for n in range(40):
        write(f"finding/FIN-{n}.md", f"# Webhook retries for region r{n} back off\n")
    assert 3 < len(ids(hook("prompt", prompt="webhook retries"))) < 40
    assert hook("prompt", prompt="webhook retries") == ""


def test_a_prompt_budget_of_zero_turns_prompt_briefings_off(terms, write, hook):
    write("strata.toml", "[budgets]\nprompt = 0\n")
    assert hook("prompt", prompt=OLD) == ""


def test_open_goals_come_with_a_prompts_briefing_and_again_when_their_next_step_moves(terms, hook):
    steps = [{"action": "draft", "target": "a.md"}, {"action": "send", "target": "a.md"}]
    goal = {"id": "COM-A", "claim": "The letter is out", "source": "Plan", "done_when": [{"path": "a.md"}]}
    terms.goal_add({**goal, "steps": steps})
    hook("session-start")
    assert "next step: draft a.md" in hook("prompt", prompt=ASKED)
    assert hook("prompt", prompt=ASKED) == ""
    terms.goal_step("COM-A", "draft", "a.md")
    text = hook("prompt", prompt=ASKED)
    assert ids(text) == ["COM-A"]
    assert "next step: send a.md" in text
    assert "nothing on this topic" not in text


def test_only_the_news_is_told(terms, write, hook):
    hook("prompt", prompt=ASKED)
    write("decision/DEC-FEE.md", "# An overdue invoice carries a fee\n")
    assert ids(hook("prompt", prompt=ASKED)) == ["DEC-FEE"]


def test_a_revived_claim_gets_its_headstone_first_even_if_it_was_told_before(terms, hook):
    hook("prompt", prompt=ASKED)
    reviving = "Fix the mailer. Since invoices are overdue 14 days after issue, remind on day 15."
    assert ids(hook("prompt", prompt=reviving)) == ["DEF-14", "DEF-30"]
    assert hook("prompt", prompt=reviving) == ""


def test_a_claim_that_a_live_entry_states_again_is_not_a_revival(terms, hook, clock):
    terms.supersede("DEF-30", OLD, "Terms, third edition", id="DEF-BACK", despite="DEF-14")
    assert ids(hook("prompt", prompt=OLD))[0] == "DEF-BACK"


def test_a_headstone_too_long_for_a_small_briefing_still_arrives(store, write, hook):
    claim = "청구서는 발행 후 14일이 지나면 연체로 처리된다 " * 9
    write("definition/DEF-A.md", f"---\nstatus: superseded\nreason: {'약관이 바뀌었다 ' * 30}\n---\n# {claim}\n")
    write("definition/DEF-B.md", f"---\nsupersedes: DEF-A\n---\n# {claim.replace('14', '30')}\n")
    assert ids(hook("prompt", prompt=claim)) == ["DEF-A", "DEF-B"]


def test_having_been_told_never_hides_a_change_of_standing(terms, write, hook):
    write("decision/DEC-MAIL.md", "---\ndepends-on: DEF-30\n---\n# Reminders go out by post\n")
    assert ids(hook("prompt", prompt="How do reminders go out?")) == ["DEC-MAIL"]
    terms.bury("DEF-30", "Misread")
    assert "DEC-MAIL [IN DOUBT" in hook("prompt", prompt="How do reminders go out?")
    assert hook("prompt", prompt="How do reminders go out?") == ""
    terms.revive("DEF-30", "Read right after all")
    assert "DEC-MAIL [assumed" in hook("prompt", prompt="How do reminders go out?")


def test_the_death_of_something_told_is_reported_once_whatever_the_prompt(terms, hook):
    hook("session-start")
    terms.supersede("CNV-CENTS", "Money is kept as decimals", "Review", id="CNV-DECIMAL")
    assert ids(hook("prompt", prompt="Rename the logo file")) == ["CNV-CENTS", "CNV-DECIMAL"]
    assert hook("prompt", prompt="Rename the logo file") == ""


def test_compaction_and_time_make_it_tell_again(terms, hook):
    first = hook("prompt", prompt=ASKED)
    hook("session-start", source="compact")
    assert hook("prompt", prompt=ASKED) == first
    assert [hook("prompt", prompt=ASKED) for _ in range(21)] == [""] * 20 + [first]


def test_gemini_is_briefed_again_at_the_prompt_after_compression(terms, hook):
    def compress(trigger):
        assert hook("compact", "--agent", "gemini", hook_event_name="PreCompress", trigger=trigger) == ""
        return ids(hook("prompt", "--agent", "gemini", prompt=ASKED))

    hook("session-start", "--agent", "gemini")
    assert compress("auto") == ["DEF-30", "DEF-14"]
    everything = ["CNV-CENTS", "DEF-30", "DEF-14"]
    assert compress("manual") == everything
    assert [compress("auto") for _ in range(5)] == [[], [], [], [], everything]


def test_a_subagent_is_briefed_apart_from_its_parent(terms, hook, cli):
    hook("prompt", prompt=ASKED)
    payload = {"session_id": "s1", "agent_id": "a1", "hook_event_name": "SubagentStart"}
    assert cli("hook", "session-start", stdin=json.dumps(payload)).json["hookSpecificOutput"]["hookEventName"] == (
        "SubagentStart"
    )
    assert hook("prompt", prompt=ASKED) == ""


def test_the_caller_is_told_from_its_payload(terms, cli):
    def reply(event, **fields):
        return cli("hook", event, stdin=json.dumps(fields)).json

    assert "whole cents" in reply("session-start", cursor_version="3.0")["additional_context"]
    assert reply("prompt", hook_event_name="beforeSubmitPrompt", prompt=ASKED) == {"continue": True}
    assert reply("prompt", hook_event_name="BeforeAgent", prompt="logo") == {}
    gemini = reply("prompt", hook_event_name="BeforeAgent", prompt=ASKED)
    assert gemini["hookSpecificOutput"]["hookEventName"] == "BeforeAgent"


def test_cursor_running_claudes_hook_is_briefed_once(terms, cli, repo):
    payload = json.dumps({"cursor_version": "3.0", "workspace_roots": [str(repo)]})
    assert "additional_context" in cli("hook", "session-start", "--agent", "claude", stdin=payload).json
    terms.setup("cursor")
    assert cli("hook", "session-start", "--agent", "claude", stdin=payload).json == {}


def test_the_store_is_that_of_the_agents_folder_or_else_of_its_project(terms, hook, cli, repo, tmp_path, monkeypatch):
    elsewhere = json.dumps({"cwd": str(tmp_path)})
    assert cli("hook", "session-start", stdin=elsewhere)[:2] == (0, "")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo))
    assert ids(hook("session-start", cwd=str(tmp_path))) == ["CNV-CENTS"]


@pytest.mark.parametrize(
    "stdin",
    [
        b"",
        b"\xff\xfe\x00",
        b"[1]",
        b"{oops",
        b"[" * 100_000,
        b'{"cwd": "\\u0000", "prompt": 5, "session_id": "\\ud800"}',
    ],
    ids=range(6),
)
def test_bad_input_and_stale_flags_still_give_a_briefing(stdin, terms, cli):
    ran = cli("--json", "hook", "session-start", "--gone", "--agent", stdin=stdin)
    assert ran.status == 0
    assert "whole cents" in ran.out
    assert cli("hook", "prompt", stdin=stdin)[:2] == (0, "")


@pytest.mark.parametrize("arguments", [["hook"], ["hook", "halt"], ["--store", "x", "--bad", "hook", "prompt"]])
def test_bad_arguments_exit_0_and_print_nothing(arguments, terms, cli):
    ran = cli(*arguments, stdin='{"prompt": "invoice"}')
    assert (ran.status, ran.out) == (0, "")
    assert ran.err.startswith("strata hook:")


def test_a_broken_store_exits_0_and_is_reported_at_the_start(terms, write, cli):
    write("strata.toml", "format = 99\n")
    ran = cli("hook", "session-start", stdin="{}")
    assert ran.status == 0
    assert "Upgrade Strata" in ran.json["systemMessage"]
    assert cli("hook", "prompt", stdin='{"prompt": "invoice"}')[:2] == (0, "")


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: b"{", lambda data: data[:5000], bytes.swapcase])
def test_a_damaged_record_of_what_was_told_only_makes_it_tell_again(damage, terms, hook, git):
    first = hook("prompt", prompt=ASKED)
    kept = terms.root / ".strata/hooks.sqlite"
    kept.write_bytes(damage(kept.read_bytes()))
    assert hook("prompt", prompt=ASKED) == first
    assert "hooks" not in git("status", "--porcelain", "-uall")


def test_it_is_in_the_help_and_has_its_own(cli):
    assert re.search(r"(?m)^  hook ", cli("--help-all").out)
    assert "session-start|prompt" in cli("hook", "--help").out


def test_a_warm_hook_loads_nothing_heavy(terms, hook):
    hook("session-start")
    heavy = "{'click', 'git', 'networkx', 'rich', 'mcp', 'yaml', 'numpy', 'tomlkit'}"
    code = f"import sys; from strata.cli import main; main(['hook', 'prompt']); print({heavy} & set(sys.modules))"
    given = json.dumps({"prompt": OLD})
    done = subprocess.run([sys.executable, "-c", code], input=given, capture_output=True, text=True, check=True)
    assert "DEF-14" in done.stdout
    assert done.stdout.endswith("set()\n")


def test_five_thousand_entries_and_an_oversized_core_fit_with_every_headstone_beside_its_correction(store, hook):
    (store.root / "strata.toml").write_text("[budgets]\nbrief = 50000\nprompt = 50000\n")
    (store.root / "finding").mkdir()
    for n in range(2500):
        core, claim = (
            "core: true\n" * (n % 5 == 0),
            f'The "svc{n}" gateway timeout is {{}} seconds ' + '"\\" ' * (n % 40),
        )
        (store.root / f"finding/OLD-{n}.md").write_text(
            f"---\n{core}reason: Measured again\n---\n# {claim.format(5)}\n"
        )
        (store.root / f"finding/NEW-{n}.md").write_text(f"---\n{core}supersedes: OLD-{n}\n---\n# {claim.format(9)}\n")
    start = hook("session-start")
    assert len(ids(start)) > 20
    assert "OLD-" not in start
    assert "core entries left out" in start
    for prompt in ("gateway timeout", 'The "svc40" gateway timeout is 5 seconds. What of the other gateway timeouts?'):
        text = hook("prompt", prompt=prompt)
        dead = [name for name in ids(text) if name.startswith("OLD-")]
        assert dead
        assert {name.replace("OLD", "NEW") for name in dead} <= set(ids(text))
        assert text.count("why it died: Measured again") == len(dead)
        assert len(text.encode()) <= 9000
        assert estimate(text) < 2500
    assert ids(text)[0] == "OLD-40"


def test_words_that_only_steer_the_agent_bring_nothing_though_entries_hold_them(terms, write, hook):
    claims = ("Hot fixes go to the release branch", "Keep comments brief", "Type checks work offline", "Stop on errors")
    for n, claim in enumerate(claims):
        write(f"convention/CNV-{n}.md", f"# {claim}\n")
    for idle in ("fix it", "Thanks, that works!", "keep going", "Can you check again?", "stop", "That's wrong. Use 2"):
        assert hook("prompt", prompt=idle) == "", idle
    assert ids(hook("prompt", prompt="Good, keep going. Where do hot fixes go?")) == ["CNV-0"]
    terms.bury("CNV-0", "There is no release branch")
    assert ids(hook("prompt", prompt="keep going")) == ["CNV-0"]


def test_a_note_that_repeats_a_dead_claim_comes_below_its_headstone(terms, hook):
    terms.note_add(f"Half done. {OLD}, so the job runs on day 15.")
    text = hook("session-start")
    assert ids(text) == ["DEF-14", "CNV-CENTS", "DEF-30"]
    assert text.index("[DEAD") < text.index("Half done")


def test_asking_for_a_chore_again_brings_nothing(store, write, hook):
    write("convention/CNV-RUN.md", "# Run the tests with `make test`\n")
    for idle in ("run the tests again", "Rerun the test suite.", "re-run tests please"):
        assert hook("prompt", prompt=idle) == "", idle
    assert ids(hook("prompt", prompt="How do I run the tests?")) == ["CNV-RUN"]


def test_a_short_prompt_brings_no_document_that_has_its_words_in_passing(store, write, hook):
    filler = " ".join(f"w{n}x" for n in range(150))
    write("decision/DEC-QUEUE.md", f"# Jobs wait in Postgres\n\n{filler}. " + "The lint step shows such errors.")
    write("decision/DEC-MAIL.md", f"# Mail is sent through Postmark\n\n{filler}\n")
    for n in range(30):
        write(f"finding/FIN-{n}.md", f"# Region r{n} is slow\n")
    assert hook("prompt", prompt="fix the lint errors") == ""
    assert ids(hook("prompt", prompt="fix the Postmark mail")) == ["DEC-MAIL"]
