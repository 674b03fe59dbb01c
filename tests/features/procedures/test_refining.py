import json
import shutil

import pytest

from strata import StrataError

SIGN = {
    "delete_edges": [{"source": "test", "target": "upload"}],
    "add_nodes": [{"id": "sign", "description": "Sign the wheel"}],
    "add_edges": [{"source": "test", "target": "sign"}, {"source": "sign", "target": "upload"}],
}
LOOP = {"add_edges": [{"source": "upload", "target": "build"}]}


@pytest.fixture(autouse=True)
def filed(store, release):
    store.procedure_add(release | {"body": "Do this on a weekday.", "topics": ["shipping"]})


@pytest.fixture
def tie(program):
    return program("print('scoring...'); print(0.5)")


@pytest.fixture
def fewer_is_better(program):
    return program("print(-len(json.loads(text)['nodes']))")


def refusal(store, **options):
    with pytest.raises(StrataError) as refused:
        store.procedure_refine("PRO-RELEASE", **options)
    assert [fact.standing for fact in store.list()] == ["live"]
    return refused.value


def causes(store):
    return [each["cause"] for each in store.procedure_show("PRO-RELEASE")["rejections"]]


def test_a_tie_is_accepted_and_leaves_the_old_graph_under_a_headstone(store, tie, cli, git):
    result = store.procedure_refine("PRO-RELEASE", edits=SIGN, score_command=tie, new_id="PRO-SIGNED")
    assert [(fact.id, fact.standing) for fact in result.entries] == [("PRO-SIGNED", "live"), ("PRO-RELEASE", "dead")]
    assert (result.details["score"], result.details["candidate_score"]) == (0.5, 0.5)
    assert git("log", "-1", "--format=%s") == "supersede PRO-RELEASE -> PRO-SIGNED"
    assert "sign" not in store.show("PRO-RELEASE").body and 'add node "sign"' in store.brief("release").text
    shown = store.procedure_show("PRO-RELEASE")
    assert (shown["entry"]["id"], shown["followed"]["id"], shown["prose"]) == (
        "PRO-SIGNED",
        "PRO-RELEASE",
        "Do this on a weekday.",
    )
    assert [node["id"] for node in shown["nodes"]] == ["build", "test", "sign", "upload", "announce"]
    assert store.procedure_next("PRO-RELEASE", at="sign")["at"] == "sign"
    recorded = cli("procedure", "record", "PRO-RELEASE", "--outcome", "success")
    assert recorded.status == 1 and "Repeat the command with PRO-SIGNED" in recorded.err
    assert cli("check").status == 0


def test_a_lower_score_is_refused_and_remembered_once(store, fewer_is_better, tie):
    for _ in range(2):
        assert "scores -5, lower than the -4" in refusal(store, edits=SIGN, score_command=fewer_is_better).message
    (kept,) = store.procedure_show("PRO-RELEASE")["rejections"]
    assert (kept["cause"], kept["score"], kept["candidate_score"]) == ("lower-score", -4, -5)
    assert kept["edits"]["add_nodes"] == SIGN["add_nodes"]
    new = store.procedure_refine("PRO-RELEASE", edits=SIGN, score_command=tie).entries[0]
    assert "lower than the -4" in store.procedure_refine(new.id, print_prompt=True).details["prompt"]


@pytest.mark.parametrize(
    ("edits", "cycles", "code", "named"),
    [
        (LOOP, False, "cycle", 'The edge "upload" -> "build"'),
        ({"add_edges": [{"source": "announce", "target": "test"}]}, True, "no-terminal", '"announce"'),
        (
            {"delete_nodes": ["test"], "add_edges": [{"source": "test", "target": "announce"}]},
            False,
            "missing-endpoint",
            '"test"',
        ),
        ({"delete_edges": [{"source": "test", "target": "build"}]}, False, "unknown-edge", '"test" -> "build"'),
        ({"delete_nodes": ["tests"]}, False, "unknown-node", '"tests"'),
        ({"add_nodes": [{"id": "Test"}]}, False, "duplicate-node", '"Test"'),
    ],
)
def test_an_unsound_candidate_is_remembered_and_never_scored(store, edits, cycles, code, named):
    error = refusal(store, edits=edits, allow_cycles=cycles, score_command="no-such-program")
    assert (error.code, causes(store)) == (code, [code]) and named in error.message


def test_edits_apply_in_their_fixed_order(store, tie):
    edits = {
        "add_edges": [{"source": "build", "target": "test", "guidance": "New"}],
        "add_nodes": [{"id": "test", "description": "Run it twice"}],
        "delete_nodes": ["test"],
        "delete_edges": [["build", "test"]],
    }
    store.procedure_refine("PRO-RELEASE", edits=edits, score_command=tie)
    shown = store.procedure_show("PRO-RELEASE")
    assert shown["nodes"][1] == {"id": "test", "description": "Run it twice"}
    assert [(each["target"], each["guidance"]) for each in shown["edges"]] == [("test", "New"), ("announce", "")]


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("print(1); sys.exit(3)", "score-failed"),
        ("pass", "bad-score"),
        ("print('nan')", "bad-score"),
        ("print('1e999')", "bad-score"),
        ("print('3 passed')", "bad-score"),
        ("print(1 if 'Sign' in text else 'crashed')", "bad-score"),
        ("print('crashed' if 'Sign' in text else -1)", "bad-score"),
    ],
)
def test_a_failed_score_is_an_error_and_never_a_zero(store, program, code, error):
    assert (refusal(store, edits=SIGN, score_command=program(code)).code, causes(store)) == (error, [])


def test_the_score_command_has_a_time_limit(store, program):
    slow = program("import time; time.sleep(60)")
    assert "--score-timeout" in refusal(store, edits=SIGN, score_command=slow, score_timeout=0.2).hint


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a shell")
def test_a_score_command_may_be_a_pipeline(store):
    details = store.procedure_refine("PRO-RELEASE", edits=SIGN, score_command="cat | grep -c sign; true").details
    assert (details["score"], details["candidate_score"]) == (0, 1)


def test_a_dry_run_and_a_useless_edit_record_nothing(store, tie, git):
    before = git("rev-parse", "HEAD")
    assert refusal(store, edits=LOOP, score_command=tie, dry_run=True).code == "cycle"
    assert refusal(store, edits={}, score_command=tie).code == "no-change"
    assert "Did you mean add_edges?" in refusal(store, edits={"add_edge": []}, score_command=tie).hint
    assert store.procedure_refine("PRO-RELEASE", edits=SIGN, score_command=tie, dry_run=True).details["accepted"]
    assert (git("rev-parse", "HEAD"), git("status", "--porcelain")) == (before, "")


def test_a_hand_edit_during_scoring_is_not_lost(store, program):
    file = store.root / "procedure/PRO-RELEASE.md"
    editing = program(f"'Sign' in text and open({str(file)!r}, 'a').write('\\n### rest\\n'); print(1)")
    assert refusal(store, edits=SIGN, score_command=editing).code == "changed-meanwhile"


def test_the_refiner_sees_traces_and_rejections_and_may_correct_itself(store, program, tie, tmp_path, cli):
    store.procedure_record("PRO-RELEASE", "failure", steps=["build", "upload"], score=0.25, note="Unsigned wheel")
    seen = tmp_path / "seen"
    reply = f"{SIGN!r} if 'Your last reply was refused' in text else {LOOP!r}"
    model = program(f"open({str(seen)!r}, 'w').write(text); print(json.dumps({reply}))")
    ran = cli("procedure", "refine", "PRO-RELEASE", "--model-command", model, "--score-command", tie, "--json")
    assert (ran.status, ran.json["accepted"], ran.json["usage"]["calls"], causes(store)) == (0, True, 2, ["cycle"])
    assert all(part in seen.read_text() for part in ("Unsigned wheel", "0.25", "Run the suite", "closes a cycle"))


def test_a_model_cannot_offer_a_refused_graph_again(store, program, fewer_is_better, tie):
    model = {"command": program(f"print({json.dumps(SIGN)!r})")}
    assert refusal(store, model=model, score_command=fewer_is_better).code == "lower-score"
    assert "This very graph was refused" in refusal(store, model=model, score_command=tie).message


def test_a_cut_off_reply_is_not_taken_for_no_edit(store, program, tie):
    assert (
        refusal(store, model={"command": program("print('{\"add_nodes\": [')")}, score_command=tie).code
        == "reply-cut-off"
    )
    content = store.procedure_refine("PRO-RELEASE", model={"command": program("print('{}')")}, score_command=tie)
    assert content.details["accepted"] is False
    assert refusal(store, score_command=tie).code == "no-model"


def test_the_prompt_stays_small_enough_for_the_audit(store):
    for number in range(14):
        store.procedure_record("PRO-RELEASE", "failure", steps=[f"step {number} " * 12] * 40, commit=False)
    prompt = store.procedure_refine("PRO-RELEASE", print_prompt=True).details["prompt"]
    assert 0 < prompt.count('"outcome": "failure"') < 14
