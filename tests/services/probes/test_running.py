import hashlib
import os
import sys

import pytest

from strata.core.model.errors import StrataError
from strata.services import probes

TERMS = "# Payment terms\nNET_DAYS = 30\nCURRENCY = 'EUR'\n"


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "repo"
    root.mkdir()
    (root / "terms.py").write_bytes(TERMS.encode())
    (root / "a.json").write_text('{"v": "1.10", "n": 1.50, "on": true, "no": null, "l": [1, "b"], "x.y": {"z": 2}}')
    (root / "a.toml").write_text('[project]\nname = "billing"\nday = 2026-01-05\n[[job]]\nretries = 3\n')
    (root / "a.yaml").write_text("base: &b {land: NO, v: 1.10}\nprod:\n  <<: *b\n  debug: False\n---\nkind: Job\n")
    return root


def run(probe, root, **options):
    return probes.run(probe, root, **{"settings": {}, **options})


@pytest.mark.parametrize(
    ("probe", "result", "observed"),
    [
        ({"file": "terms.py", "matches": "^NET_DAYS = 30$"}, "match", "line 2: NET_DAYS = 30"),
        ({"file": "terms.py", "matches": "NET_DAYS = 14"}, "mismatch", "not found; line 2: NET_DAYS = 30"),
        ({"File": "./terms.py", "not_contains": "USD"}, "match", "not found"),
        ({"file": "terms.py", "contains": "NET", "not-matches": "E.R"}, "mismatch", "line 3: CURRENCY = 'EUR'"),
        ({"file": "gone.py", "not-matches": "x"}, "mismatch", "gone.py does not exist"),
        ({"path": "terms.py"}, "match", "terms.py exists"),
        ({"path": "terms.py", "exists": False}, "mismatch", "terms.py exists"),
        ({"path": "terms.py/x", "exists": "No"}, "match", "terms.py/x does not exist"),
        ({"json": "a.json", "key": "v", "equals": "1.1"}, "mismatch", "v = 1.10"),
        ({"json": "a.json", "key": "n", "equals": 1.5}, "match", "n = 1.50"),
        ({"json": "a.json", "key": "n", "at-least": "1", "at-most": "1.4"}, "mismatch", "n = 1.50"),
        ({"json": "a.json", "key": "on", "equals": True}, "match", "on = true"),
        ({"json": "a.json", "key": "no", "equals": None}, "match", "no = null"),
        ({"json": "a.json", "key": "l[1]", "equals": "b"}, "match", "l[1] = b"),
        ({"json": "a.json", "key": "l", "contains": "1"}, "match", 'l = [1, "b"]'),
        ({"json": "a.json", "key": "x.y.z", "not-equals": 2}, "mismatch", "x.y.z = 2"),
        ({"json": "a.json", "key": "l.7", "not-equals": 2}, "mismatch", "l.7 is not set"),
        ({"json": "a.json", "key": "other", "exists": "false"}, "match", "other is not set"),
        ({"toml": "a.toml", "key": "job.0.retries", "equals": "3"}, "match", "job.0.retries = 3"),
        ({"toml": "a.toml", "key": "project.day", "equals": "2026-01-05"}, "match", "project.day = 2026-01-05"),
        ({"yaml": "a.yaml", "key": "prod.land", "equals": "NO"}, "match", "prod.land = NO"),
        ({"yaml": "a.yaml", "key": "prod.v", "equals": "1.1"}, "mismatch", "prod.v = 1.10"),
        ({"yaml": "a.yaml", "key": "prod.debug", "equals": "false"}, "match", "prod.debug = false"),
        ({"yaml": "a.yaml", "key": "kind", "equals": "Job"}, "match", "kind = Job"),
    ],
)
def test_outcomes(root, probe, result, observed):
    assert run(probe, root) == (result, observed)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(root, encoding):
    (root / "b.json").write_bytes('{\r\n"city": "Malmö"\r\n}'.encode(encoding))
    assert run({"file": "b.json", "matches": 'Malmö"$'}, root).matched
    assert run({"json": "b.json", "key": "city", "equals": "Malmö"}, root).matched


def test_a_fingerprint_ignores_line_ends_and_nothing_else(root):
    probe = {"file": "terms.py", "sha256": hashlib.sha256(TERMS.encode()).hexdigest()[:12]}
    (root / "terms.py").write_bytes(TERMS.replace("\n", "\r\n").encode())
    assert run(probe, root).matched
    (root / "terms.py").write_text(TERMS + " ")
    assert run(probe, root).result == "mismatch"


@pytest.mark.parametrize(
    ("probe", "words"),
    [
        ("terms.py", "must be a mapping"),
        ({"matches": "x"}, "exactly one of"),
        ({"file": "a", "json": "b"}, "both `file` and `json`"),
        ({"file": "a"}, "needs a test"),
        ({"file": "a", "match": "x"}, "Did you mean matches"),
        ({"file": "a", "matches": "("}, "not a regular expression"),
        ({"file": "a", "matches": ""}, "tests nothing"),
        ({"file": "a", "matches": "((a{999}){999}){999}"}, "repeats too much"),
        ({"file": "a", "matches": ["x"]}, "one value"),
        ({"file": "a", "sha256": "abc"}, "hexadecimal"),
        ({"json": "a", "equals": 1}, "needs `key`"),
        ({"path": "../a"}, "outside the repository"),
        ({"path": "a\\..\\..\\b"}, "outside the repository"),
        ({"path": "/a"}, "outside the repository"),
        ({"path": "C:/a"}, "outside the repository"),
        ({"path": "a", "exists": "perhaps"}, "true or false"),
        ({"command": "make test"}, "not a command line"),
    ],
)
def test_an_invalid_probe_is_named_and_never_runs(root, probe, words):
    with pytest.raises(StrataError, match=words):
        probes.validate(probe)
    assert run(probe, root).result == "error"
    assert probes.describe(probe).startswith("an invalid probe")


def test_json_and_front_matter_give_the_same_probe():
    typed = {"equals": 1, "query": "select 1", "sqlite": "a.db"}
    assert probes.validate(typed) == {"sqlite": "a.db", "query": "select 1", "equals": "1"}
    assert probes.describe(typed) == "`select 1` on a.db is 1"
    assert probes.describe({"file": "a", "contains": "x\n\x1b[2J"}) == 'a contains "x [2J"'
    assert probes.validate({"file": "a", "matches": r"\d{4}-\d{2}-\d{2} [a-f]{64} \w{32}"})


def test_existence_is_not_meaning():
    schema = {"sqlite": "a", "query": "select count(*) from pragma_table_info('t') where name = 'x'", "equals": "1"}
    assert not probes.tests_meaning(schema)
    assert not probes.tests_meaning({"path": "a"})
    assert not probes.tests_meaning({"json": "a", "key": "k", "exists": "true"})
    assert probes.tests_meaning({**schema, "query": "select max(x) from t"})
    assert probes.tests_meaning({"file": "a", "matches": "X = 1"})


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_links_pipes_and_git_are_not_read(root):
    (root.parent / "outside").write_text("private")
    (root / "link").symlink_to(root.parent / "outside")
    (root / "up").symlink_to(root.parent)
    (root / "inside").symlink_to("terms.py")
    (root / "loop").symlink_to("loop")
    (root / ".git").mkdir()
    (root / ".git/config").write_text("private")
    os.mkfifo(root / "pipe")
    for name in ("link", "up/outside", "pipe", "loop", ".git/config", "."):
        for probe in ({"file": name, "contains": "private"}, {"sqlite": name, "query": "select 1", "equals": 1}):
            assert run(probe, root).result == "error", probe
    assert run({"path": "up/nothing", "exists": False}, root).result == "error"
    assert run({"file": "inside", "contains": "NET"}, root).matched


@pytest.mark.parametrize(
    ("kind", "text", "words"),
    [
        ("json", "{", "cannot be read as JSON"),
        ("json", "[" * 100_000, "cannot be read as JSON"),
        ("toml", "a." * 100_000 + "a = 1", "levels deep"),
        ("yaml", "- " * 5000, "levels deep"),
        ("yaml", "a: &a [*a]", "cannot be read as YAML"),
        ("yaml", "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases"),
        ("yaml", "#" * (1 << 20) + "\n", "larger than 1 MiB"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_parsed_is_neither_outcome(root, kind, text, words):
    (root / "f").write_text(text)
    outcome = run({kind: "f", "key": "a", "exists": True}, root)
    assert outcome.result == "error"
    assert words in outcome.observed


def test_a_runaway_expression_is_stopped(root):
    (root / "f").write_text("a" * 60 + "!")
    outcome = run({"file": "f", "matches": "^(a|aa)+$"}, root, seconds=0.05)
    assert outcome == ("error", "the regular expression did not finish in 0.05 seconds")


def test_what_was_observed_is_masked(root):
    token = "ghp_" + "a1B2" * 9
    (root / "env").write_text(f"TOKEN={token}\n")
    outcome = run({"file": "env", "contains": "TOKEN"}, root)
    assert outcome.matched
    assert token not in outcome.observed


def test_a_command_runs_only_where_the_user_allows_it(root):
    line = [sys.executable, "-c", "import sys; open('ran', 'w'); print(sys.argv[1])", "$HOME;x"]

    def allowing(value):
        return {"probes": {"commands": {"say": value}}}

    for settings in ({}, allowing({"run": line, "repositories": [str(root.parent)]}), allowing({"run": line, "in": 1})):
        assert run({"command": "say"}, root, settings=settings).result == "error"
    assert not (root / "ran").exists()
    here = allowing({"run": line, "repositories": [str(root)]})
    assert run({"command": "say", "equals": "$HOME;x"}, root, settings=here) == ("match", "exit 0: $HOME;x")
    assert (root / "ran").exists()
    assert run({"command": "say", "exit": 3}, root, settings=allowing(line)).result == "mismatch"
    assert run({"command": "say"}, root, settings=allowing(str(root / "absent"))).result == "error"
