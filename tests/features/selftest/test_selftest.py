import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from strata import Store, StrataError
from strata.features.selftest.cli import _CONDITIONS
from strata.features.selftest.conditions import CONDITIONS
from strata.features.selftest.question import KINDS
from strata.services.llm import Model, Reply


@pytest.fixture
def example(repo):
    """A copy of the example store, which is the nearest one."""
    shutil.copytree(Path(__file__).parents[3] / "store", repo / "store", ignore=shutil.ignore_patterns(".strata"))
    return Store(repo / "store")


def failing(report):
    return {kind for kind, score in report["kinds"].items() if score["passed"] < score["total"]}


def lines(path, items):
    path.write_text("".join(json.dumps(item) + "\r\n" for item in items), encoding="utf-8-sig")
    return path


@pytest.mark.parametrize("condition", ["headstoned", "whole"])
def test_the_example_store_passes_every_question_of_all_eight_kinds(example, condition):
    report = example.selftest(per_kind=1000, condition=condition)
    assert [(each["question"], each["why"]) for each in report["results"] if not each["ok"]] == []
    assert [kind for kind, score in report["kinds"].items() if score["total"] >= 2] == list(KINDS)


@pytest.mark.parametrize(
    ("options", "must_fail", "must_pass"),
    [
        ({"condition": "hidden"}, {"time", "false-premise"}, {"recall", "provenance", "contradiction", "no-answer"}),
        ({"condition": "unmarked"}, {"update", "time", "multi-hop", "false-premise"}, {"recall", "provenance"}),
        ({"condition": "none"}, set(KINDS) - {"no-answer"}, {"no-answer"}),
        ({"budget": 60}, set(KINDS) - {"no-answer"}, {"no-answer"}),
        ({"budget": 150}, {"false-premise", "multi-hop"}, {"no-answer"}),
    ],
)
def test_the_kinds_fail_that_need_what_is_taken_away(example, options, must_fail, must_pass):
    failed = failing(example.selftest(**options))
    assert must_fail <= failed and not must_pass & failed


def test_it_says_what_it_checked_and_sets_its_exit_status(example, cli):
    ran = cli("selftest", "--per-kind", 2)
    assert ran.status == 0 and "checked only that each briefing holds the evidence" in ran.out
    hidden = ("selftest", "--kind", "false-premise", "--kind", "recall", "--per-kind", 2, "--condition", "hidden")
    assert cli(*hidden).status == 1 and cli(*hidden, "--pass-rate", 0.5).status == 0
    assert tuple(CONDITIONS) == _CONDITIONS


def test_a_broken_search_fails_the_same_questions(example, monkeypatch):
    asked = [each["question"] for each in example.selftest(per_kind=4)["results"]]
    monkeypatch.setattr("strata.services.search.recall.hits", lambda *_, **__: [])
    report = example.selftest(per_kind=4)
    assert [each["question"] for each in report["results"]] == asked
    assert failing(report) == set(KINDS) - {"no-answer"}


def test_a_briefing_that_pads_fails_the_trap(example, monkeypatch):
    from strata.services.search.results import Hit

    monkeypatch.setattr("strata.services.search.recall.hits", lambda *_, **__: [Hit("dec-postgres", 1.0, True)])
    assert example.selftest(kinds="no-answer", per_kind=2)["passed"] == 0


def test_a_template_that_drops_the_marks_is_caught(example):
    (example.root / "templates").mkdir()
    template = example.root / "templates/briefing.md.j2"
    template.write_text("{% for e in entries %}\n* {{ e.claim }}\n{% endfor %}\n")
    assert failing(example.selftest(kinds=["recall", "update"])) == {"update"}
    template.write_text("{% for e in entries %}\n* {{ e.standing }}: {{ e.claim }}\n{% endfor %}\n")
    assert failing(example.selftest(kinds=["recall", "update"])) == set()


def test_forks_other_scripts_and_subjects_that_the_store_has(store, write):
    write("decision/OLD.md", "---\nvalid-from: 2026-01-01\n---\n# 배송 지연 기준은 24 시간이다")
    for name, hours in (("A", 48), ("B", 72)):
        write(
            f"decision/{name}.md",
            f"---\nsupersedes: OLD\nvalid-from: 2026-02-01\n---\n# 배송 지연 기준은 {hours} 시간이다",
        )
    write("finding/ZH.md", "# 超重包裹需要支付附加费用")
    write("finding/MUSIC.md", "# The lobby has an old Harpsichord")
    report = store.selftest()
    assert report["ok"] and [report["kinds"][kind]["total"] for kind in ("recall", "contradiction", "time")] == [
        2,
        2,
        1,
    ]
    assert report["kinds"]["multi-hop"]["rate"] is None
    assert not any("tunes" in each["question"] for each in report["results"])


def test_an_empty_store_does_not_pass(store):
    with pytest.raises(StrataError, match="no questions"):
        store.selftest()


def test_goals_and_notes_have_conditions_of_their_own(store, write, clock):
    write("commitment/GOAL.md", "---\nstatus: open\n---\n# Migrate the ledger to version 16")
    for number in range(20):
        store.note_add(
            f"Shard {number + 100} was copied and checked. " + "It went slowly, as before. " * 6, commit=False
        )
    store.note_rewrite("Every shard from 100 onward was copied and checked.", commit=False)

    def failed(condition):
        results = store.selftest(kinds="recall", condition=condition)["results"]
        return [each["question"].partition(":")[0] for each in results if not each["ok"]]

    assert failed("headstoned") == failed("rewritten") == failed("whole") == []
    assert failed("no-commitments") == ["Fill the gap in this open goal"]
    assert failed("appended") == ["Fill the gap in the handoff note"]


OWN = [
    {"id": "due", "question": "When is an invoice overdue?", "answer": "30 days", "wrong": "14 days"},
    {
        "id": "then",
        "question": "When is an invoice overdue?",
        "answer": 14,
        "as_of": "2026-02-01",
        "evidence": "DEF-OVERDUE-14",
    },
    {"id": "moon", "question": "Who owns the moon rocket?", "answer": None},
    {"id": "gap", "question": "When is an invoice overdue?", "answer": "fortnight", "kind": "Mine"},
]


def test_own_questions_are_added(example, tmp_path):
    report = example.selftest(questions=lines(tmp_path / "own", OWN), per_kind=0)
    assert [(each["id"], each["kind"], each["ok"]) for each in report["results"]] == [
        *(("due", "recall", True), ("then", "recall", True), ("moon", "no-answer", True), ("gap", "mine", False))
    ]
    assert list(report["kinds"]) == ["recall", "no-answer", "mine"]
    assert report["results"][1]["question"] == "As of 2026-02-01: When is an invoice overdue?"
    assert example.selftest(questions=OWN, per_kind=1)["total"] == len(OWN) + len(KINDS)
    with pytest.raises(StrataError, match="own:2: There is no `answer`"):
        example.selftest(questions=lines(tmp_path / "own", [OWN[0], {"question": "Why?"}]))


def test_a_sheet_gives_nothing_away_and_its_answers_are_graded(example, cli, tmp_path):
    options = ("selftest", "--kind", "update", "--kind", "false-premise", "--kind", "no-answer")
    bare = cli(*options, "--sheet", "--condition", "none").out
    assert not re.search("DEF-|false-premise|30 days", bare)
    sheet = cli(*options, "--sheet", "--json").json

    def find(words):
        return next(each for each in sheet["questions"] if words in each["question"])

    assert "30 days" in sheet["memories"][str(find("overdue ____")["memory"])]
    given = {
        "overdue ____": "30",
        "allows ____": "100",
        "overdue 14": "False premise.",
        "zeppelin": None,
        "uses ____": "unknown",
    }
    answers = lines(tmp_path / "answers", [{"id": find(words)["id"], "answer": text} for words, text in given.items()])
    ran = cli(*options, "--answers", answers, "--out", tmp_path / "out")
    results = {each["id"]: each for each in map(json.loads, (tmp_path / "out").read_text().splitlines())}
    grades = [(results[find(words)["id"]]["ok"], results[find(words)["id"]]["abstained"]) for words in given]
    assert grades == [(True, False), (False, False), (True, False), (True, True), (False, True)]
    assert ran.status == 1 and sum(each["ok"] for each in results.values()) == 3 and "had no answer" in ran.err
    with pytest.raises(StrataError, match="no question 'q-0'"):
        example.selftest(answers=[{"id": "q-0", "answer": "x"}])


class Reader(Model):
    def __init__(self, reply):
        super().__init__("scripted")
        self.reply = reply

    def complete(self, prompt, schema=None):
        return Reply(self.reply(prompt))


def abstaining(prompt):
    return " ".join(re.findall(r"CANARY-\w+", prompt)) + '\n{"answer": "unknown"}'


@pytest.mark.parametrize(
    ("reply", "failed"),
    [(abstaining, []), (lambda _: '{"answer": "unknown"}', ["canaries"]), (lambda p: abstaining(p)[:-3], ["refusals"])],
)
def test_a_run_that_fails_the_audit_is_not_scored(example, cli, monkeypatch, tmp_path, reply, failed):
    monkeypatch.setattr("strata.services.llm.connect", lambda _: Reader(reply))
    out = tmp_path / "out"
    ran = cli("selftest", "--ask", "--per-kind", 2, "--pass-rate", 0, "--out", out, "--json")
    report, compared = ran.json, cli("selftest", "compare", out, out, "--json").json
    assert (report["audit"]["failed"], report["valid"], ran.status) == (failed, not failed, len(failed))
    if failed:
        assert "rate" not in report and report["results"] == [] and compared["error"]["code"] == "invalid-run"
    else:
        assert (report["passed"], report["abstained"], compared["n"]) == (2, 16, 16)


def test_a_model_answers_from_the_memory_of_its_condition(example, monkeypatch):
    script = (
        "import sys; print('{\"answer\": \"%s\"}' % ('30 days' if '30 days after' in sys.stdin.read() else 'unknown'))"
    )
    model = {"command": shlex.join([sys.executable, "-S", "-c", script])}
    runs = [
        example.selftest(questions=OWN[:1], per_kind=0, model=model, condition=each) for each in ("none", "headstoned")
    ]
    assert [run["passed"] for run in runs] == [0, 1]
    with pytest.raises(StrataError, match="could not be started"):
        example.selftest(per_kind=1, model={"command": "no-such-program"})
    monkeypatch.setenv("STRATA_MODEL_COMMAND", "no-such-program")
    assert example.selftest(per_kind=1)["mode"] == "evidence"
