import pytest

from strata import StrataError
from strata.services import probes


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ({"exists": "docs/api.md"}, {"path": "docs/api.md", "exists": "true"}),
        ({"absent": "old.py"}, {"path": "old.py", "exists": "false"}),
        ({"path": "a.py", "matches": "x"}, {"file": "a.py", "matches": "x"}),
        ({"file": "a.TOML", "key": "a.b", "equals": 1}, {"toml": "a.TOML", "key": "a.b", "equals": "1"}),
        ({"path": "a.yml", "key": "a", "value": True}, {"yaml": "a.yml", "key": "a", "equals": "true"}),
        ({"file": "a.py", "fingerprint": "sha256:9f86d081"}, {"file": "a.py", "sha256": "9f86d081"}),
    ],
)
def test_another_spelling_is_the_same_probe(written, meant):
    assert probes.validate(written) == probes.validate(meant) == meant


@pytest.mark.parametrize(
    "written",
    [
        {"exists": True},
        {"exists": "../outside"},
        {"file": "a.ini", "key": "a", "equals": 1},
        {"json": "a.json", "key": "a", "equals": 1, "value": 2},
        {"file": "a.py", "path": "b.py", "matches": "x"},
    ],
)
def test_a_spelling_with_no_single_meaning_is_refused(written):
    with pytest.raises(StrataError) as raised:
        probes.validate(written)
    assert raised.value.code == "bad-probe"


def test_a_hand_written_spelling_drifts_and_recovers(store, write, repo):
    write("finding/A.md", "---\nprobes: [{file: a.json, key: n, value: 1}]\n---\n# N is one\n")
    for number, standing in ((2, "doubt"), (1, "live")):
        (repo / "a.json").write_text(f'{{"n": {number}}}')
        store.verify()
        assert store.show("A").standing == standing
