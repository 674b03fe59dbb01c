"""What `diff` asks about: statements whose anchors hold, though the change rewrote what they name."""

import pytest

BEFORE = {
    "Makefile": "check:\n\truff check .\n\tpytest\n\ndocs:\n\tmkdocs build\n",
    "src/tax.py": "def round_tax(amount):\n    return ceil(amount)\n\n\ndef add_tax(amount):\n    return amount * 2\n",
}
CHECK, ROUND = "`make check` runs the linter and the tests", "`round_tax()` rounds upwards"
OTHERS = ("`make docs` builds the manual", "`add_tax()` doubles the amount")


@pytest.mark.parametrize(
    ("change", "touched"),
    [
        ({"Makefile": ("\tpytest\n", "")}, [CHECK]),
        ({"src/tax.py": ("ceil", "floor")}, [ROUND]),
        ({"src/tax.py": ("ceil(amount)", "ceil(\n        amount,\n    )  # upwards")}, []),
    ],
)
def test_only_a_rewritten_definition_is_touched(project, change, touched):
    project.commit(BEFORE)
    project.state(CHECK, ROUND, *OTHERS)
    project.edit(change)
    assert [each["claim"] for each in project.store.diff()["touched"]] == touched
    assert project.alarms() == {}


def test_a_product_that_leaves_the_code_is_touched_and_a_common_word_is_not(project):
    calls = "".join(f"def ask_{n}():\n    return ollama_post('Find answer {n}')\n" for n in range(5))
    project.commit({"llm.py": calls, "other.py": "def find(): ...\n"})
    project.state("Embeddings come from Ollama", "Find bugs before a release")
    project.edit({"llm.py": "def ask():\n    return local_model()\n", "other.py": "def find(x): ...\n"})
    assert [each["claim"] for each in project.store.diff()["touched"]] == ["Embeddings come from Ollama"]


def test_at_most_five_are_touched(filed):
    code = "".join(f"def step_{name}():\n    return first\n" for name in "abcdefgh")
    filed.commit({"steps.py": code})
    filed.state(*(f"`step_{name}()` gives result {name * 3}" for name in "abcdefgh"))
    filed.edit({"steps.py": ("first", "second")})
    assert len(filed.store.diff()["touched"]) == 5


@pytest.mark.parametrize(
    ("claim", "change"),
    [
        ("Logs are written to `.git/job-logs/`", {"run.py": ("job-logs", "job/logs")}),
        ("The banner greets every returning customer warmly", {"run.py": ("warmly", "coldly, briefly")}),
        ("Spelling is the job of `hunspell`", {"skills/hunspell/SKILL.md": None}),
    ],
)
def test_a_string_a_message_or_a_folder_that_no_anchor_holds(filed, claim, change):
    code = "folder = join('job-logs')\nshow('banner: greets returning customer warmly')\n"
    filed.commit({"run.py": code, "skills/hunspell/SKILL.md": "Check it.\n"})
    filed.state(claim, "The banner is blue")
    filed.edit(change)
    assert [each["claim"] for each in filed.store.diff()["touched"]] == [claim]
