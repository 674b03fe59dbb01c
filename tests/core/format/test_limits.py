"""Limits refuse by name, and the largest input that they allow is read in linear time.

No test is timed: at these sizes a quadratic pattern takes minutes to hours, which nobody can miss.
"""

import pytest

from strata import StrataError
from strata.core.format.reader import read_file


def read(text):
    return read_file("finding/A.md", text.encode())


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ("note: " + "x" * 65536, "front-matter-too-large"),
        ("note: " + "한" * 22000, "front-matter-too-large"),
        *((f"{key}: " + "[" * 30000 + "]" * 30000, "too-deep") for key in ("note", "topics", "history")),
        ("note:\n" + "".join(f"{' ' * n}a:\n" for n in range(1, 23)), "too-deep"),
        ("a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]", "yaml-alias"),
        ("a: &a retired\nstatus: *a", "yaml-alias"),
    ],
    ids=lambda value: value[:20],
)
def test_front_matter(keys, code):
    assert read(f"---\n{keys}\n---\n# Claim\n").code == code


def test_at_the_limits():
    assert len(read("# Claim\n" + "x" * ((1 << 20) - 8)).body) == (1 << 20) - 8
    assert read("# Claim\n" + "x" * ((1 << 20) - 7)).code == "file-too-large"
    assert len(read(f"---\nnote: {'x' * 65529}\n---\n# Claim\n").extra["note"]) == 65529


def test_a_tag_runs_nothing():
    entry = read("---\nnote: !!python/object/apply:os.getcwd [x]\n---\n# Claim\n")
    assert entry.extra == {"note": ["x"]}


@pytest.mark.parametrize("run", [" ", ":", "#", "] #", ' "', ", '", "''", "\\", "*", "](", "\n  #", "\n  a"])
def test_long_runs_in_a_value(run):
    for key in ("source", "related", "note"):
        assert read(f"---\n{key}: a{run * (60000 // len(run))}z\nstatus: retired\n---\n# Claim\n").status == "retired"


@pytest.mark.parametrize("run", " :*#")
def test_long_runs_in_a_body(run):
    assert read(f"# Claim\n\nstatus{run * 1000000}z\n").claim == "Claim"


def test_check_reads_a_store_of_files_at_the_limits(store, write):
    write("finding/HUGE.md", b"---\nsupersedes: OLD\n---\n# Claim\n" + b"x" * (3 << 20))
    write("finding/OLD.md", "# An old claim")
    write("finding/LINE.md", "# Long line\n\n" + "eyJ://a:token " * 70000)
    write("finding/LINKS.md", f"---\nrelated: {', '.join(f'L{n}' for n in range(5000))}\n---\n# Many links")
    problems = [problem.code for problem in store.check()]
    assert (problems.count("file-too-large"), problems.count("missing-link")) == (1, 5000)
    assert store.show("OLD").standing == "doubt"


@pytest.mark.parametrize(
    ("given", "code"),
    [({"body": "x " * (1 << 19) + "x"}, "file-too-large"), ({"evidence": "x" * 70000}, "front-matter-too-large")],
    ids=["body", "evidence"],
)
def test_what_could_not_be_read_is_not_written(store, given, code):
    with pytest.raises(StrataError) as caught:
        store.file("A claim", "finding", "Terms", **given)
    assert (caught.value.code, store.list()) == (code, [])
