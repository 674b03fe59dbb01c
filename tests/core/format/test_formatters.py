"""Prettier and mdformat change how a claim is spelled, and never what the store believes."""

import shutil
import subprocess

import pytest

from strata.core.format.reader import claim_hash, read_file

# Each claim, and what Prettier 3 or mdformat 1 made of it.
FORMATTED = {
    "Lint skips the _build folder": r"Lint skips the \_build folder",
    "The flag is *always* on and __never__ off": "The flag is _always_ on and **never** off",
    "Exports live in __init__.py": "Exports live in **init**.py",
    "Ignore **/drafts/** and *.py and src/**/*.ts": r"Ignore **/drafts/** and _.py and src/\**/_.ts",
    "Pass *args and **kwargs on": r"Pass \*args and \*\*kwargs on",
    r"Logs go to C:\temp\new, named \d+\.\d": r"Logs go to C:\\temp\\new, named \\d+.\\d",
    "See [[Payments]] and [the terms](terms.md 'Terms')": r'See \[[Payments]\] and [the terms](terms.md "Terms")',
    "R&amp;D uses ``make``": "R&D uses `make`",
    "Quote it as ``a`b``": "Quote it as `` a`b ``",
    r"Ticket \#1 is done": "Ticket #1 is done",
    "Comments start with #": "Comments start with",
    "The cron line is */5 * * * * in UTC": r"The cron line is _/5 _ \* \* \* in UTC",
    "A seat costs 5 * days * users": "A seat costs 5 _ days _ users",
    "Match {raw_message, _} first": "Match {raw*message, *} first",
    r"Scratch files go to me\_tmp": "Scratch files go to me_tmp",
}


def read(filed, heading):
    return read_file("finding/A.md", f'---\nclaim-hash: "{claim_hash(filed)}"\n---\n# {heading}\n'.encode())


@pytest.mark.parametrize(("filed", "formatted"), FORMATTED.items())
def test_a_formatted_claim_reads_as_it_was_filed(filed, formatted):
    assert (read(filed, formatted).claim, read(filed, formatted).reworded) == (filed, False)


@pytest.mark.parametrize(
    ("filed", "edited"),
    [
        ("The separator is *", "The separator is _"),
        ("Private names match *x", "Private names match _x"),
        ("Names look like a*b*c", "Names look like a_b_c"),
        ("Tests match `*_test*`", "Tests match `__test_`"),
        ("The flag is *always* on", "The flag is _never_ on"),
        ("The flag is on", "~~The flag is on~~"),
    ],
)
def test_a_change_of_meaning_is_still_a_rewording(filed, edited):
    assert (read(filed, edited).claim, read(filed, edited).reworded) == (edited, True)


def test_a_spelling_that_cannot_be_undone_is_committed_as_an_amendment(store):
    store.file("Every page says &copy; Acme", "finding", "Legal", id="A")
    path = store.root / "finding/A.md"
    path.write_text(path.read_text().replace("&copy;", "©"), "utf-8")
    assert store.commit().summary == "amend A"


def test_marks_that_a_formatter_swapped_inside_code_bury_nothing(store):
    store.file("Use ** and `a_b*` to match", "finding", "Docs", id="A")
    path = store.root / "finding/A.md"
    path.write_text(path.read_text().replace("** and `a_b*`", r"\*_ and `a_b_`"), "utf-8")
    assert store.commit().summary == "amend A"


@pytest.mark.parametrize("rule", ["_" * 70 + "\n\n", "***\n\n", ""])
def test_flattened_front_matter_is_refused_by_name(rule):
    keys = r"## category: finding status: assumed valid-until: 2021-01-01 supersedes: \[OLD\_1\]"
    found = read_file("finding/A.md", f"{rule}{keys}\n\n# Webhooks retry 3 times\n".encode())
    assert (found.code, found.supersedes) == ("flattened-front-matter", ("OLD_1",))


@pytest.mark.parametrize("tool", [("prettier", "--write"), ("mdformat",)], ids=lambda tool: tool[0])
def test_the_real_tools(store, git, tool):
    if not (program := shutil.which(tool[0])):
        pytest.skip(f"{tool[0]} is not installed")
    evidence = [f"A log of run {n}, kept with the others" for n in range(3)]
    store.file_batch(
        ({"id": f"F{n}", "claim": claim} for n, claim in enumerate(FORMATTED)),
        defaults={"category": "finding", "source": "PR #12: docs", "evidence": evidence},
    )
    store.supersede("F0", "Lint skips the _site folder", reason="It moved: see #4", id="NEW")
    store.confirm("F1", evidence="CI", reason="Checked, twice")
    store.note_add("Next:\n\n* the *docs* of _build")
    before = [(fact.id, fact.claim, fact.standing, fact.history) for fact in store.list()]
    subprocess.run([program, *tool[1:], "store"], check=True, capture_output=True)
    assert git("status", "--porcelain")
    if not (store.root / "finding/F0.md").read_text().startswith("---"):
        assert [problem.code for problem in store.check()] == ["flattened-front-matter"] * (len(before) + 1)
        return
    assert [(fact.id, fact.claim, fact.standing, fact.history) for fact in store.list()] == before
    assert store.check() == []
    store.commit()
    store.confirm("F1", evidence="Again")
    store.bury("F2", "Wrong")
    assert [fact.id for fact in store.list(standing="dead")] == ["F0", "F2"]
