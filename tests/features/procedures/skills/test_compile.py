import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from strata import StrataError

SKILL = ".claude/skills/release-the-package/SKILL.md"
GRAPH = {
    "id": "PRO-RELEASE",
    "claim": "How to release the package",
    "source": "Team wiki",
    "depends_on": ["DEC-INDEX"],
    "nodes": [{"id": "build", "description": "Build the wheel", "entries": ["CNV-CLEAN"]}, {"id": "upload"}],
    "edges": [{"source": "build", "target": "upload", "pitfalls": ["Old wheels stay in dist", "Tokens expire"]}],
}


def prove(store, name="PRO-RELEASE"):
    for run in ("one", "two"):
        store.procedure_record(name, "success", run=run, commit=False)


@pytest.fixture(autouse=True)
def filed(store, repo):
    (repo / ".claude").mkdir()
    facts = [
        {"id": "DEC-INDEX", "category": "decision", "claim": "We publish on our own index"},
        {"id": "CNV-CLEAN", "category": "convention", "claim": "Builds start from a clean tree"},
        {"category": "negative-knowledge", "claim": "Caching the tree broke builds", "related": ["CNV-CLEAN"]},
        {"category": "negative-knowledge", "claim": "A package release from a laptop lacked its data files"},
        {"category": "negative-knowledge", "claim": "Polling the bank hit its rate limit"},
    ]
    store.file_batch(facts, defaults={"source": "Review"}, commit=False)
    store.procedure_add(GRAPH, commit=False)


def stale(cli):
    return [each for each in cli("check", "--json").json["problems"] if each["code"] == "stale-skill"]


def validate(folder):
    program = shutil.which("agentskills", path=Path(sys.executable).parent) or "agentskills"
    done = subprocess.run([program, "validate", folder], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_it_takes_two_separate_successes_of_the_present_steps(store, repo):
    for outcome, run in (("success", "one"), ("success", "one"), ("failure", "two")):
        store.procedure_record("PRO-RELEASE", outcome, run=run, commit=False)
    with pytest.raises(StrataError, match="succeeded on 1 run"):
        store.skill_compile("PRO-RELEASE")
    prove(store)
    assert store.skill_compile("PRO-RELEASE", dry_run=True).details["files"] == [SKILL]
    file = store.root / "procedure/PRO-RELEASE.md"
    file.write_text(file.read_text().replace("Build the wheel", "Build the sdist"))
    with pytest.raises(StrataError, match="succeeded on 0 runs"):
        store.skill_compile("PRO-RELEASE")
    assert not (repo / SKILL).exists()


def test_the_skill_is_valid_and_holds_pitfalls_facts_and_related_failures(store, repo, cli):
    prove(store)
    assert cli("skill", "compile", "PRO-RELEASE").status == 0
    validate((repo / SKILL).parent)
    text = (repo / SKILL).read_text()
    assert all(part in text for part in ("Pitfall: Tokens expire", "a clean tree", "Caching the tree", "from a laptop"))
    assert "Polling" not in text
    assert store.skill_compile("PRO-RELEASE").paths == () and stale(cli) == []


def test_any_claim_gives_a_valid_skill_in_which_nothing_runs(store, repo):
    claim = '배송 절차를 따른다: "x" --- <b> # y'
    body = "Run !`make wipe` and read @secrets.txt, as `@user` does.\n\n```!\nmake wipe\n```"
    store.file(claim, "procedure", "Wiki", id="PRO-배송---가", body=body, commit=False)
    prove(store, "PRO-배송---가")
    details = store.skill_compile("PRO-배송---가").details
    validate((repo / details["files"][0]).parent)
    head = yaml.safe_load(details["text"].split("---")[1])
    assert (
        head["description"].startswith('배송 절차를 따른다: "x" --- ‹b› # y')
        and head["metadata"]["strata-source"] == "PRO-배송---가"
    )
    assert not any(part in details["text"] for part in ("!`", "```!", " @secrets")) and "`@user`" in details["text"]
    assert not [problem for problem in store.check() if problem.code == "stale-skill"]


def edit(store):
    file = store.root / "procedure/PRO-RELEASE.md"
    file.write_text(file.read_text().replace("Tokens expire", "Tokens last"))


@pytest.mark.parametrize(
    ("change", "severity", "words"),
    [
        (edit, "warning", "has changed"),
        (lambda store: store.bury("PRO-RELEASE", "CI does it"), "error", "CI does it"),
        (lambda store: store.bury("DEC-INDEX", "It closed"), "warning", "is in doubt: rests on DEC-INDEX"),
        (lambda store: store.bury("CNV-CLEAN", "Too slow"), "error", "buried as CNV-CLEAN"),
        (lambda store: (store.root / "procedure/PRO-RELEASE.md").unlink(), "error", "missing"),
    ],
)
def test_check_reports_a_stale_skill_in_any_folder(store, repo, cli, change, severity, words):
    prove(store)
    store.skill_compile("PRO-RELEASE", out=repo / "tools", name="ship", commit=False)
    file = repo / "tools/ship/SKILL.md"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert stale(cli) == []
    change(store)
    (problem,) = stale(cli)
    assert (problem["severity"], problem["path"]) == (severity, "../tools/ship/SKILL.md") and words in problem[
        "message"
    ]
    file.unlink()
    assert stale(cli) == []


def test_a_successor_takes_over_the_skill_and_a_doubt_blocks_it(store, repo, cli):
    prove(store)
    store.skill_compile("PRO-RELEASE", name="ship")
    store.supersede("PRO-RELEASE", "Release by pushing a tag", "Wiki", id="PRO-TAG", body="Push the tag.")
    assert "strata skill compile PRO-TAG" in stale(cli)[0]["hint"]
    prove(store, "PRO-TAG")
    assert store.skill_compile("PRO-TAG").details["files"] == [".claude/skills/ship/SKILL.md"]
    assert stale(cli) == []
    store.bury("DEC-INDEX", "It closed")
    assert cli("skill", "compile", "PRO-TAG", "--json").json["error"]["code"] == "in-doubt"


def test_no_ones_text_is_overwritten_without_force(store, repo, cli):
    prove(store)
    file = repo / SKILL
    file.parent.mkdir(parents=True)
    file.write_text("Mine.")
    assert cli("skill", "compile", "PRO-RELEASE", "--json").json["error"]["code"] == "skill-exists"
    store.skill_compile("PRO-RELEASE", force=True)
    file.write_text(file.read_text() + "Mine too.")
    assert cli("skill", "compile", "PRO-RELEASE", "--json").json["error"]["code"] == "skill-edited"
    assert file.read_text().endswith("Mine too.")
    assert cli("skill", "compile", "PRO-RELEASE", "--name", "../up", "--json").json["error"]["code"] == "bad-value"
