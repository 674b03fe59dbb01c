import pytest

from strata.core.readers.inline import plain
from strata.core.readers.topics import topics_in


@pytest.mark.parametrize(
    "text",
    [
        "Never delete **/drafts/** or src/**/gen/**",
        "Ignore **/*.snap, *.log and **/tmp/*.bak",
        "Name tests test_* or *_test, and skip build/* and */dist",
        "Pass *args and **kwargs on; 2*3*4 is 24",
        "Use <section>, not <div> or <span>; never <br> for spacing",
        "Return Vec<String> or Promise<void>, and run it on <branch>",
        r"Logs go to C:\Users\me\.cache and match \d+\.log",
        "Keep __init__.py empty, and MAX_ROWS below _LIMIT_2",
        "Leave __init__.py and __pycache__ out",
        r"Clear C:\Users\*\Temp and D:\_build",
        "Open with <b> and close with </b>",
        "Call handlers[0](event) with a && b & c, for R&D",
        "Run `rm -rf **/x/**` or ``a `<b>` _c_``",
    ],
)
def test_what_is_no_markup_keeps_every_character(text):
    assert plain(text) == text


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("**Never** edit *generated* or _vendored_ files", "Never edit generated or vendored files"),
        ("***Stop*** and **ask *first***", "Stop and ask first"),
        ("**`src/`**: code, **docs/**: prose, **/help**: a command", "`src/`: code, docs/: prose, /help: a command"),
        ("**Never touch **/vendor/** here**", "Never touch **/vendor/** here"),
        ("请**不要**提交", "请不要提交"),
        ("See [the `x` guide](a_(b).md) and [[Note|a note]]", "See the `x` guide and a note"),
        ("[![ci](a.svg)](b) at <https://example.org/a_b_>", "ci at https://example.org/a_b_"),
        ("Press <kbd>Esc</kbd>.<br>Then <b>wait</b>", "Press Esc. Then wait"),
        (r"Match \*.py and snake\_case &lt;3&#x20;ways", "Match *.py and snake_case <3 ways"),
    ],
)
def test_markup_goes(markdown, text):
    assert plain(markdown) == text


@pytest.mark.parametrize(
    ("heading", "topics"),
    [
        ("2b. Before you push", []),
        ("Step 3: Database migrations (mandatory)", ["database-migrations"]),
        ("🧪 Testing guidelines", ["testing"]),
        ("Linting & formatting", ["linting", "formatting"]),
        ("Build, test, and deploy", ["build", "test", "deploy"]),
        ("Important rules", []),
        ("How we name things", []),
        ("Code style — read this first", ["code-style"]),
        ("데이터베이스", ["데이터베이스"]),
    ],
)
def test_a_topic_is_a_subject(heading, topics):
    assert topics_in([heading]) == topics
