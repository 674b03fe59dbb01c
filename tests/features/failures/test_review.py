import json

import pytest

from strata import StrataError
from strata.features.failures.plan_matching import bearings

REPEAT = "Big uploads keep dying, so bump the client's time-out to three minutes."


@pytest.fixture
def failed(store, attempt):
    store.failure_add(attempt(id="NEG-T"))


def test_a_repeat_is_stopped_until_the_plan_takes_a_stance(store, failed, cli, repo):
    plan = repo / "PLAN.md"
    plan.write_text("# Plan\n\n" + "- Write down the open questions.\n" * 300 + f"- {REPEAT}\n")
    ran = cli("review", "PLAN.md")
    assert ran.status == 1
    assert "PLAN.md:303: NEG-T [failure] no stance" in ran.out
    assert "instead: Upload in parts of 8 MB" in ran.out
    offered = ran.out[ran.out.index("---") :]
    plan.write_text(offered + REPEAT)
    assert "no reason under `adopts`" in cli("review", "PLAN.md").out
    plan.write_text(offered.replace("WHY", "Only as a stopgap") + REPEAT, encoding="utf-16", newline="\r\n")
    assert cli("review", "PLAN.md").status == 0


@pytest.mark.parametrize(
    ("route", "plan"),
    [
        ("Keep JWT tokens in localStorage", "The app saves its JSON Web Token to local storage."),
        ("Integrate with finite differences and Runge-Kutta", "Integrate by FD in space and RK4 in time."),
        (
            "Cache rendered invoices in Redis",
            "# Invoice rendering\n\nIntro.\n\nMore.\n\nMore.\n\nMore.\n\nAdd a Redis cache.",
        ),
        ("세션을 레디스에 저장한다", "로그인 세션은 레디스에 저장하기로 한다"),
        ("Use Kafka", "Events go through Kafka."),
    ],
)
def test_other_words(store, attempt, route, plan):
    store.failure_add(attempt(id="NEG-X", attempted_route=route), commit=False)
    assert store.review(text=plan)["missing"] == ["NEG-X"]


def test_a_model_completes_a_likeness_but_cannot_make_one(store, failed):
    def named(plan, alike):
        return store._read(lambda _, view: [each.entry.id for each in bearings(view, plan, lambda *_: alike)])

    assert named("Let the client wait a while for uploads.", 0.2) == []
    assert named("Let the client wait a while for uploads.", 0.8) == ["NEG-T"]
    assert named("Paint the fence.", 1.0) == []


def test_initials_that_meet_by_chance_are_no_repeat(store, attempt):
    store.failure_add(attempt(attempted_route="IC-invariance probe: rerun the solver from a smooth start"))
    store.failure_add(attempt(attempted_route="Use FD with RK4"))
    assert store.review(text="Run four probes, including connected ones. Fix docs and rotate keys.")["passed"]


def test_words_scattered_over_a_plan_are_no_repeat(store, failed):
    steps = [
        "Replace the HTTP library.",
        "Show progress for uploads.",
        "Raise prices.",
        "Email each client.",
        "Log a timeout.",
    ]
    assert store.review(text=("\n\n" + "Ask the team. " * 4 + "\n\n").join(steps))["passed"]


@pytest.mark.parametrize(
    ("front", "why"),
    [
        ("rejects: {NEG-T: There is no proxy, so it holds}", "There is no proxy, so it holds"),
        ("Rejects:\n  neg-t: Note: no proxy here", "Note: no proxy here"),
        ('adopts:\n  - "[[NEG-T]]": We send parts', "We send parts"),
        ("adopts:\n  NEG-T: >\n    We send\n    parts", "We send parts"),
        ("adopts: [NEG-T]", None),
        ("adopts: {NEG-T: TODO}", None),
        ("adopts: {NEG-T: We do}\nrejects: {NEG-T: We do not}", None),
        ("adopts: {NEG-TT: We send parts}", None),
    ],
)
def test_stances_as_people_write_them(store, failed, front, why):
    found = store.review(text=f"---\ntitle: Uploads\n{front}\n---\n{REPEAT}")
    assert (found["passed"], found["entries"][0]["why"]) == (why is not None, why)
    assert bool(found["warnings"]) == ("NEG-TT" in front)


def test_headstones_bear_but_their_replacements_do_not(store):
    store.file("Sessions are stored in Redis", "decision", "ADR 1", id="DEC-OLD")
    store.supersede("DEC-OLD", "Sessions are stored in Postgres", "ADR 2", reason="Redis lost them on failover")
    store.file("An invoice is overdue 14 days after issue", "definition", "Terms", id="DEF-OLD")
    store.supersede("DEF-OLD", "An invoice is overdue 30 days after issue", "Terms")
    found = store.review(text="Keep each session in Redis with a short lifetime.")
    assert [(each["id"], each["kind"]) for each in found["entries"]] == [("DEC-OLD", "headstone")]
    assert "Redis lost them on failover" in found["text"]
    assert store.review(text="Flag an invoice as overdue 14 days after its issue.")["missing"] == ["DEF-OLD"]
    assert store.review(text="Store sessions in Postgres. An invoice is overdue 30 days after issue.")["passed"]


def test_a_buried_failure_stops_nothing_but_did_in_the_past(store, failed, clock):
    clock("2026-07-01T00:00:00Z")
    store.bury("NEG-T", "The proxy is gone", status="retired")
    assert store.review(text=REPEAT)["passed"]
    assert store.review(text=REPEAT, known_at="2026-06-15")["missing"] == ["NEG-T"]


def test_a_plain_claim_of_negative_knowledge_bears_too(store):
    store.file("A PostgreSQL sequence cannot give gapless invoice numbers", "negative-knowledge", "Test", id="NEG-S")
    assert store.review(text="Number the invoices from a Postgres sequence.")["missing"] == ["NEG-S"]


def test_a_stance_on_a_deep_record_covers_its_rounds(store, rounds, answer):
    deep = store.failure_distill(rounds, record=answer).entries[0].id
    assert "NEG-1" in store.review(text=REPEAT)["missing"]
    assert store.review(text=f"---\nrejects: {{{deep}: No proxy here}}\n---\n{REPEAT}")["passed"]


def test_record_keeps_the_verdicts_once(store, failed, repo, git):
    plan = repo / "PLAN.md"
    plan.write_text(f"---\nrejects: {{NEG-T: No proxy here}}\n---\n{REPEAT}")
    assert store.review(plan)["passed"]
    assert not list(store.root.glob("journal/*.md"))
    kept = store.review(plan, record=True)
    assert (kept["rivals"], kept["dry_run"]) == ([], False)
    text = (store.root / "journal" / f"{kept['record']}.md").read_text()
    assert "plan: PLAN.md\n" in text
    assert "{id: NEG-T, stance: rejects, why: No proxy here}" in text
    assert git("log", "-1", "--format=%s") == "review PLAN.md: passed"
    assert store.review(plan, record=True)["record"] is None


@pytest.mark.parametrize(("text", "code"), [(" \n", "empty-plan"), ("---\nadopts: {A: b\n---\nGo", "bad-yaml")])
def test_a_plan_that_cannot_be_read_does_not_pass(store, text, code):
    with pytest.raises(StrataError) as refusal:
        store.review(text=text)
    assert refusal.value.code == code


LOCK = {
    "id": "NEG-LOCK",
    "tried": "Lock the order row with SELECT FOR UPDATE inside the refund transaction to stop double refunds",
    "because": "It deadlocks with the payment webhook",
    "instead": "Use a version column",
}


def test_review_stops_each_wording_that_the_prompt_hook_warns_of(store, cli):
    store.failure_add(LOCK)
    for plan in (
        "Add SELECT ... FOR UPDATE to the refund query.",
        "Take a row lock on the order before refunding.",
        "Use pessimistic locking so that two refunds cannot race.",
        "Call with_for_update() when loading the order in refunds.py.",
    ):
        assert store.review(text=plan)["missing"] == ["NEG-LOCK"], plan
        assert "- NEG-LOCK [" in cli("hook", "prompt", stdin=json.dumps({"prompt": plan})).out


def test_a_plan_that_only_shares_the_subject_passes_and_is_shown_the_failure(store):
    store.failure_add(LOCK)
    found = store.review(text="Log each refund transaction.")
    assert (found["passed"], found["related"]) == (True, ["NEG-LOCK"])
    assert "instead: Use a version column" in found["text"]
    assert store.review(text="Paint the fence.")["related"] == []
