"""What a build may touch, the command, and the preview."""

import http.client
import json
import os
import subprocess
import sys
import threading

import pytest

from strata import StrataError
from strata.features.site.folder import MANIFEST, write_site
from strata.features.site.preview import preview

needs_links = pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege on Windows")


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def get(port, path, host=None):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("GET", path, headers={"Host": host} if host else {})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.mark.parametrize("name", ["index.html", ".hidden"])
def test_a_folder_that_it_did_not_make_is_refused_and_untouched(store, out, cli, name):
    out.mkdir()
    (out / name).write_text("mine")
    for target in (out, out / name):
        ran = cli("site", target, "--json")
        assert (ran.status, ran.json["error"]["code"]) == (1, "not-a-site")
    assert contents(out) == {name: b"mine"}


def test_a_rebuild_removes_its_own_stale_pages_and_nothing_else(store, write, out):
    gone = write("finding/GONE.md", "# Soon gone\n")
    out.mkdir()
    store.site(out)
    for name in ("CNAME", "entry/mine.html"):
        (out / name).write_text("mine")
    gone.unlink()
    assert store.site(out)["removed"] == 1
    assert [path.name for path in (out / "entry").iterdir()] == ["mine.html"]
    assert (out / "CNAME").read_text() == "mine"

    before = contents(out)
    write("finding/mine.md", "# Its page would replace a file of the user's\n")
    with pytest.raises(StrataError, match=r"mine\.html is in the way"):
        store.site(out)
    assert contents(out) == before


def test_the_same_store_gives_the_same_bytes_and_is_not_changed(example, out, git, clock):
    git("add", ".")
    git("commit", "-m", "Example")
    example.site(out)
    clock("2026-06-01T13:00:00Z")
    assert example.site(out)["written"] == 0
    assert git("status", "--porcelain") == ""


def test_an_edited_list_cannot_remove_a_file_elsewhere(store, out, tmp_path):
    store.site(out)
    victim = tmp_path / "victim.html"
    victim.write_text("mine")
    names = json.loads((out / MANIFEST).read_text())["files"]
    strays = ["../victim.html", "entry/../../victim.html", str(victim), 7]
    (out / MANIFEST).write_text(json.dumps({"files": [*names, *strays]}))
    assert store.site(out)["removed"] == 0
    assert victim.read_text() == "mine"


@pytest.mark.parametrize("text", ["", "[]", '{"files": "x"}', "\xff"])
def test_a_damaged_list_is_refused(store, out, text):
    store.site(out)
    (out / MANIFEST).write_text(text, encoding="latin-1")
    with pytest.raises(StrataError, match="is damaged"):
        store.site(out)


@needs_links
def test_nothing_is_written_through_a_link(store, write, out, tmp_path):
    store.site(out)
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "page.html").write_text("mine")
    (out / "index.html").unlink()
    (out / "index.html").symlink_to(elsewhere / "page.html")
    store.site(out)
    (out / "entry").rmdir()
    (out / "entry").symlink_to(elsewhere)
    write("finding/A.md", "# A claim\n")
    with pytest.raises(StrataError, match="in the way"):
        store.site(out)
    assert contents(elsewhere) == {"page.html": b"mine"}


def test_a_build_that_is_cut_short_can_be_run_again(out):
    def full():
        raise OSError(28, "No space left on device")

    with pytest.raises(StrataError, match="No space left"):
        write_site(out, {"a.html": lambda: "a", "b.html": full})
    assert write_site(out, {"b.html": lambda: "b"}) == (1, 1)
    assert set(contents(out)) == {MANIFEST, "b.html"}


def test_the_command(example, cli, repo):
    ran = cli("site", "public", "--title", "Invoicing")
    assert ran.status == 0
    assert (repo / "public/index.html").as_uri() in ran.out
    assert "<title>Overview · Invoicing</title>" in (repo / "public/index.html").read_text(encoding="utf-8")
    data = cli("site", "public", "--json").json
    assert set(data) == {"path", "entries", "files", "written", "removed", "dry_run", "warnings"}
    assert (data["entries"], data["files"]) == (len(example.list()), len(contents(repo / "public")) - 1)
    assert cli("site").status == cli("site", "public", "--port", "1").status == 2
    assert cli("site", "never", "--as-of", "soon").status == 1
    assert not (repo / "never").exists()


def test_the_preview_is_on_loopback_and_serves_only_the_site(store, write, out):
    store.site(out)
    (out / "mine.html").write_text("mine")
    with preview(out, 0) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            address, port = server.server_address
            assert address == "127.0.0.1"
            assert "Needs attention" in get(port, "/")[1]
            assert get(port, "/search.html?q=x", f"localhost:{port}")[0] == 200
            for path in ("/mine.html", f"/{MANIFEST}", "/entry/", "/../project/store/strata.toml"):
                assert get(port, path)[0] == 404
            assert get(port, "/", "example.invalid")[0] == 403
            write("finding/NEW.md", "# Added by a later build\n")
            store.site(out)
            assert get(port, "/entry/NEW.html")[0] == 200
            with pytest.raises(StrataError, match="Cannot listen"):
                preview(out, port)
        finally:
            server.shutdown()
            thread.join()


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one process on Windows")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_serve_with_no_folder_keeps_nothing(stop, store):
    import signal

    # A test run in the background inherits an ignored SIGINT.
    code = "import signal, strata.cli; signal.signal(2, signal.default_int_handler); exit(strata.cli.main())"
    arguments = [sys.executable, "-c", code, "site", "--serve", "--port", "0", "--json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            served = json.loads(process.stdout.readline())
            assert get(int(served["url"].rstrip("/").rpartition(":")[2]), "/")[0] == 200
        finally:
            process.send_signal(signal.Signals[stop])
    assert process.returncode == 0
    assert not os.path.exists(served["path"])


def test_a_dry_run_counts_what_a_build_would_write_and_writes_nothing(store, repo, cli):
    store.file("Tea is free", "context", "Kitchen")
    planned = cli("site", "public", "--dry-run", "--json").json
    assert not (repo / "public").exists()
    assert store.site("public") == {**planned, "dry_run": False}
    assert "(0 files to write, 0 to remove)" in cli("site", "public", "--dry-run").out
    assert cli("site", "store", "--dry-run").status == 1


@pytest.mark.parametrize("place", ["store/decision/pages", "store/.strata/pages", ".git/pages"])
def test_a_site_is_not_built_among_the_files_of_the_store_or_of_git(place, store, repo, cli):
    assert cli("site", place, "--json").json["error"]["code"] == "inside-store"
    assert not (repo / place).exists()
