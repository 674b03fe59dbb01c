import shutil
import sqlite3
from contextlib import closing

import pytest

from strata.services import probes

NAME = "my app #1.db"


def database(root, mode="delete"):
    connection = sqlite3.connect(root / NAME, isolation_level=None)
    connection.execute(f"pragma journal_mode = {mode}")
    connection.executescript("create table invoice(id, due_at); insert into invoice values (1, 'a'), (2, null)")
    return connection


def ask(root, query, seconds=5, **tests):
    return probes.run({"sqlite": NAME, "query": query, **(tests or {"equals": 2})}, root, seconds=seconds)


def files(root):
    return {path.name: path.read_bytes() for path in root.iterdir()}


@pytest.mark.parametrize(
    ("query", "tests", "outcome"),
    [
        (
            "select count(*) from pragma_table_info('invoice') where name = 'due_at'",
            {"equals": "1"},
            ("match", "the query gave 1"),
        ),
        ("select avg(id) from invoice;", {"equals": "1.50"}, ("match", "the query gave 1.5")),
        ("select count(*) > 1 from invoice", {"equals": True}, ("match", "the query gave 1")),
        ("select * from invoice", {"matches": r"^2\|null$"}, ("match", "the query gave 1|a, 2|null")),
        ("select id from invoice", {"equals": 1}, ("mismatch", "the query gave 1, 2")),
        ("select id from invoice where 0", {"at-most": 1}, ("mismatch", "the query gave no rows")),
        ("pragma user_version", {"equals": 0}, ("match", "the query gave 0")),
        ("select paid from invoice", {}, ("mismatch", "no such column: paid")),
        ("selec 1", {}, ("error", 'near "selec": syntax error')),
    ],
)
def test_outcomes(tmp_path, query, tests, outcome):
    database(tmp_path).close()
    assert ask(tmp_path, query, **tests) == outcome


def test_a_missing_or_foreign_file_is_neither_outcome(tmp_path):
    assert ask(tmp_path, "select 2") == ("error", f"{NAME} does not exist")
    assert not files(tmp_path)
    (tmp_path / NAME).write_text("not a database, but long enough to have a header" * 4)
    assert ask(tmp_path, "select count(*) from invoice") == ("error", "file is not a database")


@pytest.mark.parametrize(
    "query",
    [
        "delete from invoice returning id",
        "update sqlite_master set name = 'x'",
        "attach '{root}/other.db' as other",
        "vacuum into '{root}/other.db'",
        "create temp table t(a)",
        "pragma journal_mode = wal",
        "pragma user_version = 2",
        "select 2; drop table invoice",
        "select load_extension('{root}/x')",
    ],
)
def test_nothing_is_written_or_attached(tmp_path, query):
    database(tmp_path).close()
    before = files(tmp_path)
    assert ask(tmp_path, query.format(root=tmp_path)).result == "error"
    assert files(tmp_path) == before


def test_a_wal_database_is_read_whole_and_left_as_it_was(tmp_path):
    live, crashed = tmp_path / "live", tmp_path / "crashed"
    live.mkdir()
    with closing(database(live, "wal")):
        assert ask(live, "select count(*) from invoice").matched
        shutil.copytree(live, crashed, ignore=shutil.ignore_patterns("*-shm"))
        shutil.copytree(live, tmp_path / "killed")
    for root in (live, crashed, tmp_path / "killed"):
        before = files(root)
        assert ask(root, "select count(*) from invoice") == ("match", "the query gave 2")
        assert files(root) == before


@pytest.mark.parametrize(
    ("select", "seconds", "words"),
    [("count(*)", 0.1, "did not finish"), ("x", 5, "1,000 rows"), ("randomblob(900000000)", 5, "memory")],
)
def test_a_runaway_query_is_stopped(tmp_path, select, seconds, words):
    database(tmp_path).close()
    query = f"with recursive n(x) as (select 1 union all select x + 1 from n) select {select} from n"
    outcome = ask(tmp_path, query, seconds)
    assert outcome.result == "error"
    assert words in outcome.observed
