import json
import shlex
import sys

import pytest

from strata.acts.model_runs import runs_in
from strata.core.text.tokens import estimate

SCRIPT = """
import json, pathlib, subprocess, sys
folder = pathlib.Path(sys.argv[1])
number = len(list(folder.glob("prompt-*")))
(folder / f"prompt-{number:03}").write_bytes(sys.stdin.buffer.read())
replies = json.loads((folder / "replies").read_text())
print(replies[min(number, len(replies) - 1)])
"""
EVIDENCE = {"evidence": ["terms.py says that invoices are due in 45 days."]}
NEW = {
    "op": "file",
    "claim": "Terms live in one file",
    "category": "convention",
    "confidence": "low",
    "applies-to": "*",
}
FAILURE = {
    "op": "failure",
    "task_id": "terms",
    "attempted_route": "Read the terms from the wiki",
    "observation": "The wiki says 30 days",
    "rationale": "Nobody updates the wiki",
    "recommended_alternative": "Read terms.py",
    "failure": {
        "layer": "method",
        "scope": "general",
        "degree": "contradicted",
        "recommended_action": "change_method",
        "risk": "high_risk_false_progress",
    },
}
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def curate(store, repo, cli, tmp_path_factory):
    (repo / "terms.py").write_text("NET_DAYS = 45\n")
    store.file("Invoices are due in 30 days", "definition", "Wiki", id="NET")
    transcript = repo / "session.txt"
    transcript.write_text(
        f"{store.brief('invoices').text}\nuser: When are invoices due? Use {TOKEN}\nagent: In 45 days\n"
    )

    def run(*replies, grade="pass", flags=("--json",)):
        """Gives what the command printed, and the prompts that the scripted model was sent."""
        folder = tmp_path_factory.mktemp("model")
        (folder / "model.py").write_text(SCRIPT)
        (folder / "replies").write_text(json.dumps([r if isinstance(r, str) else json.dumps(r) for r in replies]))
        command = shlex.join([sys.executable, "-S", str(folder / "model.py"), str(folder)])
        ran = cli("curate", transcript, "--grade", grade, "--model-command", command, *flags)
        return ran, [path.read_text("utf-8") for path in sorted(folder.glob("prompt-*"))]

    return run


def runs(store):
    return store._read(lambda _, view: runs_in(view))


def probe(number):
    return {"file": "terms.py", "matches": f"NET_DAYS = 45|probe{number}"}


def test_the_distiller_sees_no_grade_no_memory_and_no_credential(curate):
    _, (distiller, curator) = curate(EVIDENCE, [NEW], grade="pass")
    _, (same, failed) = curate(EVIDENCE, [FAILURE], grade="fail")
    assert distiller == same
    assert "When are invoices due? Use [masked]" in distiller
    assert not any(word in distiller.lower() for word in ("grade", "30 days", "strata briefing"))
    assert "Grade of the task: pass" in curator and "Grade of the task: fail" in failed
    assert "due in 45 days" in curator and '"id": "NET"' in curator and "When are" not in curator


def test_proposals_wait_with_their_provenance_and_the_run_is_recorded(curate, store):
    ran, _ = curate(EVIDENCE, {"operations": [NEW]}, flags=())
    assert (ran.status, ran.err) == (0, "")
    assert "2 model calls, about" in ran.out
    (proposal,) = store.inbox()["proposals"]
    assert proposal["operation"]["source"] == "curated from session.txt, graded pass"
    assert [fact.id for fact in store.list()] == ["NET"]
    (run,) = runs(store)
    assert ([call.role for call in run.calls], run.operations) == (
        ["distiller", "curator"],
        (("curator", "file", None),),
    )


def test_a_probed_claim_is_accepted_as_settled(curate, store):
    op = {"op": "supersede", "id": "NET", "claim": "Invoices are due in 45 days", "status": "settled"}
    ran, prompts = curate(
        EVIDENCE, {"probes": [probe(1)]}, [{**op, "probes": [probe(1)]}], flags=("--accept", "--json")
    )
    assert '"outcome": "match", "observed": "line 1: NET_DAYS = 45"' in prompts[2]
    assert [entry["status"] for entry in ran.json["entries"]] == ["settled", "superseded"]
    assert (store.inbox()["proposals"], len(ran.json["probes"]), store.verify().paths) == ([], 1, ())


@pytest.mark.parametrize(
    "asking",
    [
        [{"probes": [probe(n) for n in range(5)]}],
        [{"probes": [probe(n)]} for n in range(5)],
        [{"probes": [probe(n) for n in range(4)]}, [{**NEW, "probes": [probe(4)]}]],
    ],
)
def test_a_fifth_probe_is_refused(curate, store, asking):
    ran, prompts = curate(EVIDENCE, *asking, [NEW])
    assert ran.status == 0
    assert [f"probe{n}" in json.dumps(ran.json["probes"]) for n in range(5)] == [True, True, True, True, False]
    assert "The limit of 4 probes is reached" in prompts[-1]
    assert [each.refused for each in runs(store)[0].operations if each.refused] == ["too-many-probes"]


@pytest.mark.parametrize(
    ("replies", "code", "cause"),
    [
        ([""], "reply-empty", "distiller's reply was refused twice. The reply was empty"),
        (['{"evidence": ["The ter'], "reply-cut-off", "cut off"),
        ([{"summary": "Fine"}], "reply-invalid", "`evidence`"),
        ([EVIDENCE, ""], "reply-empty", "curator's"),
        ([EVIDENCE, json.dumps([NEW, NEW])[:-20]], "reply-cut-off", "cut off"),
        ([EVIDENCE, "Nothing to write."], "reply-invalid", "no JSON"),
        ([EVIDENCE, []], "reply-invalid", "no list of operations"),
        ([EVIDENCE, [{**NEW, "category": "lore"}, {"op": "skip"}]], "reply-invalid", "'lore' is not a category"),
        ([EVIDENCE, [{**NEW, "core": True}]], "reply-invalid", "Only a person"),
        ([EVIDENCE, [{**NEW, "claim": "Money columns ending in _minor hold cents"}]], "reply-invalid", "an example"),
        ([EVIDENCE, {"probes": [probe(1)]}], "reply-invalid", "have run"),
    ],
)
def test_a_cut_off_empty_or_invalid_reply_exits_1_and_writes_nothing(curate, git, replies, code, cause):
    head = git("rev-parse", "HEAD")
    ran, prompts = curate(*replies, flags=("--accept", "--json"))
    assert (ran.status, ran.json["error"]["code"]) == (1, code)
    assert cause in ran.json["error"]["message"]
    assert "Your last reply was refused" in prompts[-1]
    assert (git("rev-parse", "HEAD"), git("status", "--porcelain", "store")) == (head, "")


def test_a_failed_attempt_yields_a_failure_record(curate, store):
    ran, prompts = curate(EVIDENCE, [{"op": "skip"}], [FAILURE], grade="fail")
    assert "The task failed, but there is no `failure`" in prompts[-1]
    (entry,) = store.inbox_accept(ran.json["proposals"][0]["id"]).entries
    assert entry.category == "negative-knowledge"
    assert "Read terms.py" in store.brief("wiki terms").text


def test_a_rejection_is_shown_to_the_next_curator_and_binds_it(curate, store):
    curate(EVIDENCE, [NEW])
    store.inbox_reject(all=True, reason="They are in three files")
    ran, prompts = curate(EVIDENCE, [{**NEW, "evidence": ["Said another way"]}], [{"op": "skip", "reason": "Rejected"}])
    assert "They are in three files" in prompts[1]
    assert (ran.status, ran.json["proposals"], ran.json["skipped"]) == (0, [], [{"index": 1, "reason": "Rejected"}])


def test_what_the_store_already_says_is_not_filed_again(curate, store):
    ran, _ = curate(EVIDENCE, [{**NEW, "claim": "Invoices are due in 30 days."}], flags=("--accept", "--json"))
    assert (ran.json["skipped"], len(store.list())) == ([{"index": 1, "reason": "NET already says so"}], 1)


def test_an_entry_edited_while_the_model_works_is_not_overruled(curate, store, monkeypatch):
    from strata.services.llm.command import CommandModel

    complete = CommandModel.complete

    def slowly(self, prompt, schema=None):
        if "You are the curator" in prompt:
            store.confirm("NET", status="settled")
        return complete(self, prompt, schema)

    monkeypatch.setattr(CommandModel, "complete", slowly)
    ran, _ = curate(EVIDENCE, [{"op": "bury", "id": "NET", "reason": "It is 45"}], flags=("--accept", "--json"))
    assert (store.show("NET").standing, ran.json["proposals"][0]["stale"]) == ("live", True)


def test_every_prompt_of_a_long_transcript_fits_a_small_context(curate, repo):
    (repo / "session.txt").write_text("agent: I read the next page of the ledger.\n" * 350)
    ran, prompts = curate(*[EVIDENCE] * 3, [NEW], flags=("--model-context", "4096"))
    assert (ran.status, len(prompts)) == (0, 4)
    assert max(map(estimate, prompts)) < 3072


def test_print_prompt_calls_no_model_and_its_examples_are_valid(curate, store, repo):
    ran, prompts = curate(flags=("--print-prompt",))
    assert (prompts, "strata propose -" in ran.out, "In 45 days" in ran.out, TOKEN in ran.out) == (
        [],
        True,
        True,
        False,
    )
    examples = [json.loads(line) for line in ran.out.split("\n") if line.startswith('{"op"')]
    assert [each["op"] for each in examples] == ["file", "supersede", "narrow", "bury", "failure", "skip"]
    (repo / "billing").mkdir()
    (repo / "billing/money.py").write_text("CENTS = 100\n")
    store.file_batch({"id": e["id"], "claim": e["id"], "category": "finding", "source": "Me"} for e in examples[1:4])
    assert store.propose(examples).details["refused"] == []


def test_a_line_that_cannot_be_read_is_named(curate, repo):
    (repo / "session.txt").write_text('{"role": "user", "content": "Hello"}\n\n{"role": "assis')
    assert curate(EVIDENCE, [NEW])[0].json["warnings"] == ["session.txt:3: not valid JSON; 1 line left out in all."]


def test_an_agent_can_play_both_roles_in_turn(curate, repo):
    assert "Grade" not in curate(flags=("--print-prompt", "--role", "distiller"))[0].out
    (repo / "evidence.json").write_text(json.dumps(EVIDENCE))
    out = curate(flags=("--print-prompt", "--evidence", "evidence.json"))[0].out
    assert "terms.py says" in out and "When are" not in out


def test_the_printed_prompt_has_both_ends_of_a_long_transcript(curate, repo):
    (repo / "session.txt").write_text("".join(f"agent: step {number}.\n" for number in range(9000)))
    out = curate(flags=("--print-prompt",))[0].out
    assert "step 0." in out and "The middle is left out" in out and "step 8999." in out
    assert estimate(out) < 6000
