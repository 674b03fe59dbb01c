import pytest

TEST = {"file": "terms.py", "contains": "NET_DAYS = 30"}


@pytest.fixture
def goal(store, repo):
    """COM-NET, an open goal of two steps that rests on DEC-TERMS. Gives a function that meets it."""
    (repo / "terms.py").write_text("NET_DAYS = 14\n")
    store.file("Customers get a month to pay", "decision", "Planning", id="DEC-TERMS")
    steps = [{"action": "edit", "target": "terms.py"}, {"action": "run", "target": "tests"}]
    store.goal_add(
        {"id": "COM-NET", "claim": "The code uses net 30", "source": "Planning", "done_when": [TEST], "steps": steps}
        | {"depends_on": ["DEC-TERMS"]}
    )
    return lambda: (repo / "terms.py").write_text("NET_DAYS = 30\n")


@pytest.fixture
def edit(store):
    def replace(path, old, new):
        file = store.root / path
        assert old in file.read_text(encoding="utf-8")
        file.write_text(file.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")

    return replace
