import json

import pytest

from strata import Store, StrataError
from strata.features.selftest.grading import graded
from strata.features.selftest.question import Question


@pytest.mark.parametrize(
    ("expected", "answer", "ok"),
    [
        ("30", "30 days.", True),
        ("30", "It is 30, no longer 14", True),
        ("30", "14 or 30", False),
        ("30", "300", False),
        ("30", "30.5", False),
        ("30", "See DEF-OVERDUE-30", False),
        ("30", "padding " * 40 + "30", False),
        ("1,000", "１０００", True),
        ("Swiss", "swiss francs", True),
        ("pay", "payment", False),
        ("DEC-PDF", "DEC-PDF-QUEUE", False),
        ("DEC-PDF", "It is `dec-pdf`.", True),
        ("附加", "支付附加费", True),
        ("unknown", "Unknown", True),
        ("know", "I don’t know", False),
    ],
)
def test_an_answer_must_hold_the_expected_words_whole(expected, answer, ok):
    assert graded(Question("q", "recall", "", "", ((expected,),), wrong=("14",)), answer)[0] is ok


def test_only_an_abstention_passes_the_trap():
    trap = Question("q", "no-answer", "", "")
    assert [graded(trap, answer) for answer in ("Unknown.", "I do not know", "Tuesday")] == [
        (True, True),
        (True, True),
        (False, False),
    ]


def flips(gained, lost, kind=None, same=20):
    outcomes = [(False, True)] * gained + [(True, False)] * lost + [(True, True)] * same
    extra = {"kind": kind} if kind else {}
    return [[{"id": f"{kind}{n}", "ok": pair[side], **extra} for n, pair in enumerate(outcomes)] for side in (0, 1)]


@pytest.mark.parametrize(
    ("gained", "lost", "p"), [(16, 14, "0.856"), (15, 18, "0.728"), (18, 12, "0.362"), (0, 0, "1.000"), (0, 6, "0.031")]
)
def test_the_published_p_values(cli, tmp_path, monkeypatch, gained, lost, p):
    monkeypatch.chdir(tmp_path)
    first, second = flips(gained, lost)
    for name, results in (("a", first), ("b", second[::-1])):
        (tmp_path / name).write_text("\n\n".join(map(json.dumps, results)))
    found = cli("selftest", "compare", "a", "b", "--json").json
    assert (found["gained"], found["lost"], f"{found['p']:.3f}") == (gained, lost, p)
    assert (found["rate_a"], found["rate_b"]) == ((20 + lost) / len(first), (20 + gained) / len(first))
    assert p in cli("selftest", "compare", "a", "b").out


def test_opposite_effects_show_per_kind():
    (a, b), (c, d) = flips(10, 0, "update"), flips(0, 10, "time")
    found = Store.selftest_compare([*a, *c, {"id": "odd", "ok": True}], b + d)
    assert (found["p"], found["kinds"]["update"]["p"], found["kinds"]["time"]["lost"]) == (1, 2 / 1024, 10)
    assert found["only_a"] == ["odd"] and found["warnings"]
    assert Store.selftest_compare(*flips(1500, 1500))["p"] == 1


@pytest.mark.parametrize(
    ("results", "code"),
    [
        ([{"id": "a", "ok": "maybe"}], "bad-result"),
        ([{"id": "a", "ok": True}] * 2, "duplicate-id"),
        ([{"id": "b", "ok": 1}], "nothing-to-compare"),
    ],
)
def test_results_that_cannot_be_paired_are_refused(results, code):
    with pytest.raises(StrataError) as refused:
        Store.selftest_compare([{"id": "a", "ok": "false"}], results)
    assert refused.value.code == code
