import json
import sys

import pytest

from strata import Store, StrataError
from strata.features.failures.mcp import RECORDS
from strata.features.failures.route_words import repeats


def test_a_record_is_flat_briefed_and_safe_to_retry(store, attempt, cli):
    ran = cli("failure", "add", "-", "--json", stdin="\ufeff" + json.dumps(attempt(), indent=2).replace("\n", "\r\n"))
    (entry,) = ran.json["entries"]
    text = (store.root / entry["path"]).read_text()
    assert entry["category"] == "negative-knowledge"
    assert "\nlayer: method\n" in text
    assert "\nrecommended-alternative: Upload in parts of 8 MB\n" in text
    briefing = store.brief("upload timeout").text
    assert all(attempt()[key] in briefing for key in ("attempted_route", "rationale", "recommended_alternative"))
    assert not store.failure_add(attempt()).paths
    assert store.check() == []


@pytest.mark.parametrize(
    ("key", "bound"),
    [("attempted_route", 200), ("observation", 200), ("rationale", 300), ("recommended_alternative", 300)],
)
def test_bounds_count_characters(store, attempt, key, bound):
    assert store.failure_add(attempt(**{key: "가" * bound}), dry_run=True).paths
    with pytest.raises(StrataError, match=f"`{key}` has {bound + 1} characters, and the limit is {bound}"):
        store.failure_add(attempt(**{key: "가" * (bound + 1)}))


def test_every_fault_is_named_and_nothing_is_filed(store, attempt, cli, repo):
    bad = attempt(observation=["a"], failure={**attempt()["failure"], "degree": "partial_failure", "risk": None})
    bad["rational"] = bad.pop("rationale")
    (repo / "a.jsonl").write_text(f"{json.dumps(attempt())}\n\n{json.dumps(bad)}\n")
    error = cli("failure", "add", "a.jsonl", "--json").json["error"]
    assert error["message"].startswith("a.jsonl:3: ")
    assert all(f"`{key}`" in error["message"] for key in ("observation", "rationale", "failure.degree", "failure.risk"))
    assert "`rational`" in error["hint"]
    assert store.list() == []


@pytest.mark.parametrize("text", ["", "[]", "3", "{", '{"a": 1, "a": 2}', "[" * 100_000])
def test_bad_json_is_refused(store, cli, text):
    ran = cli("failure", "add", "-", "--json", stdin=text)
    assert (ran.status, "standard input" in ran.json["error"]["message"]) == (1, True)


def test_check_flags_hand_edits(store, rounds):
    file = store.root / "negative-knowledge/NEG-1.md"
    text = file.read_text().replace("scope: general", "scope: cosmic").replace("layer: method", "Layer: Method Failure")
    file.write_text(text.replace("rationale: ", "rationale: " + "x" * 300).replace("risk: ", "peril: "))
    found = {(p.code, p.severity, file.read_text().split("\n")[p.line - 1][:5]) for p in store.check()}
    errors = {("bad-failure", "error", "scope"), ("bad-failure", "error", "ratio")}
    assert found == {*errors, ("incomplete-failure", "warning", "# Fai")}


def test_distill_from_an_answer_keeps_and_links_the_rounds(store, rounds, answer, cli):
    assert "Retry the whole upload three times" in cli("failure", "distill", *rounds, "--print-prompt").out
    deep = cli("failure", "distill", *rounds, "--from", "-", "--json", stdin=json.dumps(answer)).json["entries"][0]
    assert (deep["depends_on"], deep["topics"]) == (["NEG-1", "NEG-2"], ["uploads"])
    first, *rest = store.failure_bank()["records"]
    assert (first["id"], first["depth"], len(rest)) == (deep["id"], 2, 2)
    assert [each["round"] for each in first["rounds_summary"]] == [1, 2]
    assert answer["synthesised_diagnosis"] in store.brief("proxy").text
    assert not store.failure_distill(rounds, record=answer).paths
    assert store.check() == []
    store.bury("NEG-1", "The timeout was never applied")
    assert store.show(deep["id"]).standing == "doubt"
    assert "IN DOUBT" in store.failure_bank()["text"]


def test_distilling_again_replaces_the_earlier_record(store, rounds, answer, attempt):
    old = store.failure_distill(rounds, record=answer).entries[0]
    store.failure_add(attempt(id="NEG-3", round=3, attempted_route="Compress the file"))
    new = store.failure_distill([*rounds, "NEG-3"], record=answer).entries[0]
    assert store.show(old.id).superseded_by == (new.id,)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"ruled_out_routes": ["Only one"]}, "2 to 5"),
        ({"ruled_out_routes": list("abcdef")}, "2 to 5"),
        ({"ruled_out_routes": ["One", "x" * 151]}, "item 2 has 151"),
        ({"synthesised_diagnosis": "x" * 401}, "limit is 400"),
        ({"recommended_alternative": "Try to raise the timeout of the client again."}, "repeats ruled-out route 1"),
    ],
)
def test_a_deep_record_has_its_own_bounds(store, rounds, answer, change, said):
    with pytest.raises(StrataError, match=said):
        store.failure_distill(rounds, record={**answer, **change})


@pytest.mark.parametrize(
    ("advice", "route", "same"),
    [
        ("Keep sessions in Redis", "Store the sessions in Redis", True),
        ("Do not store sessions in Redis; use signed cookies", "Store sessions in Redis", False),
        ("Use a spectral method with dealiasing", "Spectral method without dealiasing", False),
        ("Use a timeout of 90 s", "Use a timeout of 30 s", False),
        ("Retry the charge with an idempotency key per invoice", "Retry the charge", False),
    ],
)
def test_what_repeats_a_route(advice, route, same):
    assert repeats(advice, route) is same


def scripted(repo, *replies):
    (repo / "replies.json").write_text(json.dumps(replies))
    code = (
        "import json,os,sys,pathlib; os.chdir(sys.argv[1]);"
        "open('prompts','a').write(sys.stdin.read()); p=pathlib.Path('replies.json');"
        "r=json.loads(p.read_text()); print(r[0]); p.write_text(json.dumps(r[1:]))"
    )
    return {"command": [sys.executable, "-c", code, str(repo)]}


def test_a_model_is_corrected_once_and_writes_only_the_record(store, rounds, answer, repo):
    wrong = {**answer, "recommended_alternative": "Retry the whole upload"}
    model = scripted(repo, json.dumps(wrong), json.dumps({**answer, "core": True, "depth": 9}))
    result = store.failure_distill(rounds, model=model)
    assert "repeats ruled-out route 2" in (repo / "prompts").read_text()
    assert (result.details["usage"]["calls"], result.entries[0].core) == (2, False)
    assert store.failure_bank()["records"][0]["depth"] == 2
    assert store.audit()["roles"] == [{"role": "failure-distiller", "operations": 2, "refused": 1}]


def test_a_cut_off_reply_writes_nothing(store, rounds, repo, git):
    before = git("rev-parse", "HEAD")
    with pytest.raises(StrataError) as refusal:
        store.failure_distill(rounds, model=scripted(repo, *['{"ruled_out_routes": ["a'] * 2))
    assert (refusal.value.code, git("rev-parse", "HEAD"), len(store.list())) == ("reply-cut-off", before, 2)


def test_the_bank_fits_a_budget_filters_and_can_be_filed_elsewhere(store, rounds, repo):
    whole = store.failure_bank()
    for budget in range(40, whole["tokens"] + 20, 13):
        cut = store.failure_bank(budget=budget)
        assert cut["tokens"] <= budget
        assert len(cut["records"]) + cut["omitted"] == 2
    assert [each["id"] for each in store.failure_bank("Uploads")["records"]] == ["NEG-1"]
    other = Store.init(repo / "other")
    other.failure_add(whole["records"])
    assert other.failure_bank() == whole
    store.bury("NEG-1", "It works now", status="retired")
    assert "NEG-1" not in store.failure_bank()["text"]


def test_import_adjusts_and_loses_nothing(store, attempt, answer, repo, cli):
    long = "The proxy closes it. " * 20 + "THE END"
    lines = [
        attempt(round=1, rationale=long, _source="lab"),
        attempt(round=2, failure={**attempt()["failure"], "scope": "cosmic"}),
        {"task_id": "big-uploads", "depth": 2, "failure": attempt()["failure"], **answer},
        {"task_id": "ok", "attempted_route": "", "failure": {}, "recommended_alternative": "Parts of 8 MB get through"},
    ]
    file = repo / "bank.jsonl"
    file.write_text("\n".join([*map(json.dumps, lines), '{"broken', "{}"]), encoding="utf-16", newline="\r\n")
    found = cli("import", "failures", "bank.jsonl", "--json").json
    assert found["counts"]["added"] == 4
    assert [each["line"] for each in found["skipped"]] == [5, 6]
    assert [(each["line"], each["field"]) for each in found["adjusted"]] == [
        *((1, "rationale"), (2, "failure.scope"), (4, "category"))
    ]
    assert long in store.show("NEG-big-uploads-r1").body
    assert "cosmic" in store.show("NEG-big-uploads-r2").body
    assert store.show("NEG-big-uploads-deep").depends_on == ("NEG-big-uploads-r1", "NEG-big-uploads-r2")
    assert [each.claim for each in store.list(category="finding")] == ["Parts of 8 MB get through"]
    assert cli("check").status == 0
    file.write_text(json.dumps(lines[::-1], indent=2))
    assert not store.import_failures(file).paths


LINE = ("--tried", "Parallel tests", "--because", "They share one database", "--instead", "Leave -n out")


def test_one_line_is_a_whole_record(store, cli, repo):
    more = (
        "--command",
        "pytest -n auto",
        "--error",
        "database\n  is locked",
        "-t",
        "ci,db",
        "--applies-to",
        "tests/**",
    )
    (entry,) = cli("failure", "add", *LINE, *more, "--risk", "medium-risk-drift", "--json").json["entries"]
    assert (entry["claim"], entry["topics"]) == ("Failed: Parallel tests. Cause: They share one database", ["ci", "db"])
    text = (store.root / entry["path"]).read_text()
    assert "\ncommand: pytest -n auto\n" in text
    assert "\nerror: database is locked\n" in text
    assert "instead: Leave -n out" in store.brief("parallel tests").text
    assert store.check() == []
    assert "already filed" in cli("failure", "add", *LINE).out
    other = Store.init(repo / "other")
    other.failure_add(store.failure_bank()["records"])
    assert other.failure_bank() == store.failure_bank()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (LINE[2:], "`tried` is missing."),
        (("--command", "make"), "`tried` is missing. `because` is missing. `instead` is missing."),
        ((*LINE, "--layer", "cosmic"), "must be one of"),
        ((*LINE, "--error", "x" * 501), "`error` has 501 characters"),
        ((*LINE, "attempt.json"), "either its fields or a file"),
        ((), "Give --tried"),
    ],
)
def test_a_faulty_line_is_refused_in_its_own_words(arguments, said, store, cli):
    ran = cli("failure", "add", *arguments)
    assert ran.status
    assert said in ran.err
    assert store.list() == []


def test_over_mcp_a_failure_may_name_its_command_but_has_no_probe_that_runs_one(store):
    add = RECORDS["failure add"].run
    record = {"tried": "Parallel tests", "because": "One database", "instead": "No -n", "command": "pytest -n 2"}
    with pytest.raises(StrataError, match="runs a command"):
        add(store, {**record, "probes": [{"command": "true"}]})
    add(store, record)
    assert [each["command"] for each in store.failure_bank()["records"]] == ["pytest -n 2"]
