"""Answers one read-only query, as a process of its own that needs only the standard library.

One SQL function call can run for minutes without being interruptible, and SQLite's memory limit holds for a whole
process. So the query runs where it can be limited and, if need be, ended.
"""

import json
import os
import shutil
import sqlite3
import sys
import time
from pathlib import Path

MAX_ROWS = 1000
MAX_CHARACTERS = 64_000
MAX_MEMORY = 256 << 20
MAX_COPY = 256 << 20
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE)
_PRAGMAS_ON_A_NAME = (
    *("table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo"),
    *("foreign_key_list", "foreign_key_check", "integrity_check", "quick_check"),
)
_PRAGMAS_WITHOUT_VALUE = ("user_version", "schema_version", "application_id", "encoding", "page_size", "data_version")
_BARRED_FUNCTIONS = ("load_extension", "fts3_tokenizer")
_ONLY_READING = "a probe may only read: one SELECT, or a PRAGMA that reports on the schema"


def _authorize(action: int, first: str | None, second: str | None, _database: str | None, _view: str | None) -> int:
    if action == sqlite3.SQLITE_FUNCTION:
        allowed = (second or "").lower() not in _BARRED_FUNCTIONS
    elif action == sqlite3.SQLITE_PRAGMA:
        name = (first or "").lower()
        allowed = name in _PRAGMAS_ON_A_NAME or (name in _PRAGMAS_WITHOUT_VALUE and second is None)
    else:
        # Opening a virtual table such as pragma_table_info asks about an update of the schema that never runs.
        allowed = action in _READING or (action == sqlite3.SQLITE_UPDATE and first == "sqlite_master")
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _query(path: str, options: str, query: str, seconds: float) -> list[list[object]]:
    deadline = time.monotonic() + seconds
    connection = sqlite3.connect(f"{Path(path).as_uri()}?{options}", uri=True, timeout=seconds, isolation_level=None)
    try:
        for setting in (f"hard_heap_limit = {MAX_MEMORY}", "temp_store = memory", "query_only = on"):
            connection.execute(f"pragma {setting}")
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        connection.set_authorizer(_authorize)
        connection.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
        connection.text_factory = lambda data: data.decode("utf-8", "replace")
        cursor = connection.execute(query)
        if cursor.description is None:
            raise ValueError(_ONLY_READING)
        rows: list[list[object]] = []
        size = 0
        for row in cursor:
            size += sum(len(cell) if isinstance(cell, str | bytes) else 8 for cell in row)
            if len(rows) == MAX_ROWS or size > MAX_CHARACTERS:
                raise ValueError(f"the result is over {MAX_ROWS:,} rows or {MAX_CHARACTERS:,} characters; use count(*)")
            rows.append([cell.hex() if isinstance(cell, bytes) else cell for cell in row])
        return rows
    finally:
        connection.close()


def _state(path: str) -> tuple[set[str], int, int]:
    found = os.stat(path)
    beside = {suffix for suffix in ("-wal", "-shm", "-journal") if os.path.exists(path + suffix)}
    return beside, found.st_size, found.st_mtime_ns


def _read(path: str, query: str, seconds: float, scratch: str) -> list[list[object]]:
    """Opening a WAL database, even read-only, leaves files beside it. Each way of opening below leaves none."""
    for _ in range(3):
        before = _state(path)
        beside = before[0]
        if "-wal" in beside and "-shm" in beside:
            return _query(path, "mode=ro&readonly_shm=1", query, seconds)
        if beside == {"-journal"}:
            return _query(path, "mode=ro", query, seconds)
        source, options = path, "mode=ro&immutable=1"
        if "-wal" in beside:
            if before[1] + os.path.getsize(path + "-wal") > MAX_COPY:
                raise ValueError("the database has a write-ahead log that was never folded in; open it once")
            source, options = os.path.join(scratch, "copy"), "mode=ro"
            for suffix in ("", "-wal"):
                shutil.copyfile(path + suffix, source + suffix)
        # No lock is held here, so an answer counts only if no writer came meanwhile.
        try:
            rows = _query(source, options, query, seconds)
        except sqlite3.Error:
            if _state(path) == before:
                raise
        else:
            if _state(path) == before:
                return rows
    raise ValueError("the database kept changing while it was read")


def answer(path: str, query: str, seconds: float, scratch: str) -> dict[str, object]:
    try:
        return {"rows": _read(path, query, seconds, scratch)}
    except MemoryError:
        return {"error": f"the query needs more than {MAX_MEMORY >> 20} MiB of memory"}
    except (sqlite3.Error, OSError, ValueError) as error:
        if str(error) == "interrupted":
            return {"error": f"the query did not finish in {seconds:g} seconds"}
        refused = "not authorized" in str(error) or "authorization denied" in str(error)
        return {"error": _ONLY_READING if refused else getattr(error, "strerror", None) or str(error)}


if __name__ == "__main__":
    json.dump(answer(**json.load(sys.stdin)), sys.stdout)
