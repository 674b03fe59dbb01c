"""`procedure add` on runbooks as people write them."""

import pytest

from strata.features.procedures.runbook import read_runbook

STEPS = ["Build the wheel", "Run the tests", "Upload it"]
FORMS = {
    "numbers": "# Release\n\n1. Build the wheel\n2. Run the\n   tests\n3. Upload it\n",
    "all ones": "Release\n=======\n\n1) Build the wheel\n\n1) Run the tests\n\n1) Upload it",
    "headings": "# Release\n## 1. Build the wheel\n## 2. Run the tests\n## 3. Upload it",
    "step headings": "## Release\n### Step 1: Build the wheel\n### Step 2 – Run the tests\n### Step 3\nUpload it",
    "paragraphs": "# Release\n\n**Step 1:** Build the wheel\n\n**Step 2. Run the tests**\n\nStep 3 - Upload it",
    "tick boxes": "---\ntitle: Release\n---\n- [x] Build the wheel\n- [ ] Run the tests\n- [ ] Upload it",
    "one count": "# Release\n## Before\n1. Build the wheel\n2. Run the tests\n## After\n3. Upload it\n<!-- 4. Old -->",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_each_form_gives_the_same_steps(text):
    runbook = read_runbook(text)
    assert (runbook.title, runbook.joined) == ("Release", ())
    assert runbook.prose == "## Before\n\n(Steps 1 to 2.)\n\n## After\n\n(Step 3.)" * ("Before" in text)
    assert [node.description for node in runbook.graph.nodes] == STEPS
    assert [edge.target for edge in runbook.graph.edges] == ["2-run-tests", "3-upload"]


RUNBOOK = """# How to release

Ask the owner first.

1. [Steps](#steps)
2. [Rollback](#rollback)

## Steps

1. Build the wheel:

   ```sh
   # from the top
   rm -rf dist

   python -m build
   ```
2. Check `dist/`:
   - one wheel
   - leads to: no stray file

```sh
ls dist
```

3. Upload it

## Rollback

1. Yank the release
"""


def test_a_runbook_keeps_its_commands_and_leaves_the_rollback_aside(store, repo, cli):
    (repo / "releasing.md").write_bytes(RUNBOOK.replace("\n", "\r\n").encode("utf-8-sig"))
    assert cli("procedure", "add", "releasing.md", "--id", "PRO-R").status == 0
    shown = store.procedure_show("PRO-R")
    assert (shown["entry"]["claim"], shown["entry"]["source"]) == ("How to release", "releasing.md")
    assert [node["description"] for node in shown["nodes"]] == [
        "Build the wheel:\n```sh\n# from the top\nrm -rf dist\n\npython -m build\n```",
        "Check `dist/`:\none wheel\nleads to: no stray file\n```sh\nls dist\n```",
        "Upload it",
    ]
    assert shown["prose"].startswith("Ask the owner first.")
    assert shown["prose"].endswith("(Steps 1 to 3.)\n\n## Rollback\n\n1. Yank the release")
    assert "\nrm -rf dist\n\npython -m build\n" in store.show("PRO-R").body
    assert "  > rm -rf dist\n  >\n  > python -m build\n" in store.procedure_next("PRO-R", at="1")["text"]
    assert store.procedure_next("PRO-R", at="3")["terminal"]
    assert store.procedure_add("releasing.md", id="PRO-R").paths == ()
    assert store.check() == []
    for run in "ab":
        assert store.procedure_record("PRO-R", "success", run=run, steps=["1", "2"]).warnings == ()
    assert "\n> rm -rf dist\n>\n> python -m build\n" in store.skill_compile("PRO-R", dry_run=True).details["text"]


def test_parts_that_are_numbered_apart_are_joined_and_named(store, cli):
    text = "## Before\n1. Freeze\n## After\n1. Announce\n"
    ran = cli("procedure", "add", "-", "--claim", "How to ship", "-s", "Wiki", "--id", "P", stdin=text)
    assert "follow one another: Before; After." in ran.err
    assert store.procedure_show("P")["edges"][0]["guidance"] == "Next part: After"


def test_a_text_with_no_steps_is_refused(store, cli):
    ran = cli("procedure", "add", "-", stdin="# Thoughts\n\n- one\n- two\n")
    assert ran.status == 1
    assert "standard input has no steps" in ran.err
