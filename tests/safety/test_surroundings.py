"""In unkind surroundings Strata gives the right answer or a clear message, and loses nothing."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path

import pytest

from strata import Store, StrataError
from strata.core.model.change import digest
from strata.core.storage import database, redo
from tests.safety.faults import needs_fork, start
from tests.safety.verbs import git, save

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, signals or shell hooks")


def replace_net(store):
    return store.supersede("NET", "Invoices are due in 45 days", "New terms", id="NEW")


def standings(store):
    return [store.show(name).standing for name in ("NET", "NEW", "REMIND")]


def hook(name, script):
    save(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n")
    os.chmod(f".git/hooks/{name}", 0o755)


def _no_identity():
    git("config", "user.name", "")
    return lambda: git("config", "--unset", "user.name")


def _failing_hook():
    hook("pre-commit", "echo the linter objects >&2; exit 1")
    return lambda: os.unlink(".git/hooks/pre-commit")


def _failing_signature():
    git("config", "commit.gpgsign", "true")
    git("config", "gpg.program", "no-such-signer")
    return lambda: git("config", "commit.gpgsign", "false")


def _held_lock():
    save(".git/index.lock", "")
    return lambda: os.unlink(".git/index.lock")


def _merge():
    save(".git/MERGE_HEAD", git("rev-parse", "HEAD"))
    return lambda: os.unlink(".git/MERGE_HEAD")


def _no_repository():
    os.rename(".git", "../away")
    return lambda: os.rename("../away", ".git")


def _ignored():
    save(".git/info/exclude", "store/\n")
    return lambda: os.unlink(".git/info/exclude")


@pytest.mark.parametrize(
    ("obstacle", "said"),
    [
        (_no_identity, "no identity"),
        pytest.param(_failing_hook, "the linter objects", marks=posix),
        (_failing_signature, "sign"),
        (_held_lock, "delete that index.lock"),
        (_merge, "merge is under way"),
        (_no_repository, "git init"),
        (_ignored, "ignore"),
    ],
)
def test_when_git_refuses_the_act_stands_and_is_committed_later(project, obstacle, said):
    remove = obstacle()
    result = replace_net(project.store)
    assert result.commit is None
    assert "saved, not committed" in result.warnings[0]
    assert said in result.warnings[0]
    assert said in result.details["uncommitted"]
    assert standings(project.store) == ["dead", "live", "doubt"]
    remove()
    assert git("diff", "--cached", "--name-only") == ""
    saved = project.files()
    project.store.commit()
    assert (git("log", "--format=%s"), git("status", "--porcelain")) == ("supersede NET -> NEW\nStart\n", "")
    assert project.files() == saved


def test_a_repository_that_git_cannot_read_does_not_pass_for_one_without_edits(project):
    save(".git/HEAD", "garbled")
    assert "saved, not committed" in replace_net(project.store).warnings[-1]
    with pytest.raises(StrataError, match="Git says"):
        project.store.commit()
    assert standings(project.store) == ["dead", "live", "doubt"]


@posix
@needs_fork
def test_a_kill_inside_git_commit_leaves_a_lock_that_is_named_and_never_removed(project):
    def in_a_group_of_its_own():
        os.setsid()
        hook("pre-commit", f"kill -9 -{os.getpid()}")
        replace_net(project.store)

    assert start(in_a_group_of_its_own)().how == "died"
    os.unlink(".git/hooks/pre-commit")
    assert standings(project.store) == ["dead", "live", "doubt"]
    assert "delete that index.lock" in project.store.bury("EURO", "Wrong").warnings[-1]
    os.unlink(".git/index.lock")
    project.store.commit()
    assert sorted(git("log", "--format=%s").splitlines())[1:] == ["bury EURO (disproven)", "supersede NET -> NEW"]
    assert git("status", "--porcelain") == ""


@pytest.mark.parametrize("kind", ["worktree", "detached", "shallow"])
def test_other_kinds_of_checkout(project, monkeypatch, kind):
    project.store.bury("EURO", "Wrong")
    expected = project.store.list()
    if kind == "worktree":
        git("worktree", "add", "-q", "../other")
    else:
        git(
            "clone",
            "-q",
            "--template=",
            *(["--depth=1"] if kind == "shallow" else []),
            project.top.as_uri(),
            "../other",
        )
    monkeypatch.chdir("../other")
    if kind == "detached":
        git("checkout", "-q", "--detach")
    store = Store()
    assert store.list() == expected
    assert replace_net(store).commit == git("rev-parse", "HEAD").strip() == store.log()[0]["commit"]
    assert store.note_add("Half way").commit
    assert (git("status", "--porcelain"), store.check()) == ("", [])
    assert project.store.list() == expected


def test_without_git(project, tmp_path):
    script = """if True:
        from strata.cli import main
        for words in ("bury NET --reason Wrong", "brief invoices", "check", "commit", "log", "init ../new"):
            print("exit", main(words.split()), flush=True)
    """
    environment = {**os.environ, "PATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, encoding="utf-8")
    assert [line[5:] for line in done.stdout.splitlines() if line.startswith("exit ")] == list("000110"), done.stderr
    assert "saved, not committed. Git is not installed." in done.stderr
    assert "Traceback" not in done.stderr
    assert (project.store.show("NET").standing, Store("../new").list()) == ("dead", [])


@pytest.fixture
def as_a_user(project, monkeypatch):
    """Runs a function on a copy of the project with one folder read-only, in a child that gives up being root."""
    top = Path(tempfile.mkdtemp()).resolve()
    shutil.copytree(project.top, top, dirs_exist_ok=True)
    replace_net(project.store)  # Loads what the child needs, in case it may not read Python's own files.
    project.store.brief("invoices")
    monkeypatch.chdir(top)
    monkeypatch.setenv("HOME", str(top))
    git("config", "user.name", "Tester")
    git("config", "user.email", "tester@example.com")

    def run(folder, function):
        def unprivileged():
            if os.getuid() == 0:
                subprocess.run(["chown", "-R", "65534", top], check=True)
                os.setuid(65534)
            subprocess.run(["chmod", "-R", "a-w", folder], check=True)
            return function(Store(top / "store"))

        return start(unprivileged)()

    yield run
    subprocess.run(["chmod", "-R", "u+w", top], check=True)
    shutil.rmtree(top)


@needs_fork
@pytest.mark.parametrize("index", ["none", "stale"])
def test_a_read_only_store_is_read_and_refuses_writes(as_a_user, index):
    if index == "stale":
        Store().list()
    save("store/finding/EURO.md", "---\nstatus: disproven\n---\n# Prices are in euros\n")
    assert as_a_user("store", lambda store: store.search("euros", standing="dead")[0].id).value == "EURO"
    error = as_a_user("store", replace_net).value
    assert (error.code, "Nothing was changed" in error.hint) == ("cannot-write", True)
    assert not os.path.exists("store/finding/NEW.md")


@needs_fork
def test_one_read_only_folder_stops_the_whole_act(as_a_user):
    def move(store):
        store.supersede("NET", "Invoices are due in 45 days", "Board", category="decision")

    assert as_a_user("store/finding", move).value.code == "cannot-write"
    assert not list(Path("store").glob("decision/*"))


@needs_fork
def test_a_read_only_repository(as_a_user):
    warnings, after = as_a_user(".git", lambda store: (replace_net(store).warnings, standings(store))).value
    assert "saved, not committed" in warnings[-1]
    assert "Permission denied" in warnings[-1]
    assert "delete" not in warnings[-1]
    assert after == ["dead", "live", "doubt"]


@needs_fork
@pytest.mark.parametrize("room", [0, 100, 5000])
def test_a_full_disk(project, room):
    """The kernel refuses to let any file grow past `room` bytes, for SQLite and Git as for Python."""

    def cramped():
        import resource

        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        assert "Invoices are due in 30 days" in project.store.brief("invoices").text
        return project.store.supersede("NET", "Due in 45 days", "Terms", body="Detail. " * 1000)

    before = project.files()
    error = start(cramped)().value
    assert (error.code, os.strerror(errno.EFBIG) in error.message) == ("cannot-write", True)
    assert project.files() == before
    assert replace_net(project.store).commit
    assert git("status", "--porcelain") == ""


def test_a_file_edited_while_an_act_runs_is_not_overwritten(project):
    def act(draft):
        draft.update(draft.require("NET"), "confirm", {"status": "settled"})
        draft.describe("confirm", "confirm NET")
        save("store/finding/NET.md", "# Typed meanwhile\n")

    with pytest.raises(StrataError, match="changed while this act ran"):
        project.store._write(act, False, None)
    assert project.files()["finding/NET.md"] == b"# Typed meanwhile\n"


@pytest.fixture
def outside(tmp_path):
    save(tmp_path / "outside/PRIVATE.md", "# A private matter\n")
    yield tmp_path / "outside"
    found = {path.name: path.read_text() for path in (tmp_path / "outside").iterdir()}
    assert found == {"PRIVATE.md": "# A private matter\n"}


@posix
@pytest.mark.parametrize(
    ("link", "target", "refusal"),
    [
        ("risk", "", "outside-store"),
        ("finding/deep", "", None),
        ("finding/PRIVATE.md", "PRIVATE.md", None),
        (".strata", "", "cannot-write"),
        (".strata/stage", "", "cannot-write"),
        *((f".strata/{name}", "PRIVATE.md", "cannot-write") for name in (database.NAME, "lock", "epoch", ".gitignore")),
    ],
)
def test_no_link_leads_out_of_the_store(project, outside, link, target, refusal):
    (project.root / link).parent.mkdir(exist_ok=True)
    (project.root / link).symlink_to(outside / target)
    assert (project.store.search("private"), len(project.store.list())) == ([], 5)
    if refusal:
        with pytest.raises(StrataError, match="link") as caught:
            project.store.file("Parcels get lost", "risk", "Depot")
        assert caught.value.code == refusal
    else:
        assert [problem.path.startswith(link) for problem in project.store.check()] == [True]


@pytest.mark.parametrize(
    "path",
    [
        "../../outside/PRIVATE.md",
        "finding/../../../outside/PRIVATE.md",
        "ABSOLUTE",
        ".git/x.md",
        "finding/x.py",
        "good",
    ],
)
def test_no_redo_record_leads_out_of_the_store(project, outside, path):
    planted = b"# Planted\n"
    target = {"ABSOLUTE": str(outside / "PRIVATE.md"), "good": "finding/X.md"}.get(path, path)
    step = redo.Step(target, redo.on_disk(project.root, target), digest(planted))
    save("store/.strata/stage/0", planted.decode())
    save("store/.strata/redo.json", json.dumps(redo.Redo([step], [], None)))
    project.store.bury("EURO", "Wrong")
    written = [file for file in project.top.rglob("*") if file.is_file() and file.read_bytes() == planted]
    assert written == ([project.root / target] if path == "good" else [])


@pytest.mark.parametrize("record", ["", "[[", "3", '[[["finding/X.md"]], [], null]', "[[[1, 2, 3]], [4], 5]"])
def test_a_garbled_redo_record_is_none(project, record):
    save("store/.strata/redo.json", record)
    assert len(project.store.list()) == 5
    assert replace_net(project.store).warnings == ()


@posix
@pytest.mark.parametrize(
    "name",
    [
        "two words",
        "-rf",
        "star*[x]",
        ":(top)x",
        'it\'s "so"',
        "$(id);",
        "청구서",
        unicodedata.normalize("NFD", "café"),
        "x" * 250,
    ],
    ids=lambda name: ascii(name[:12]),
)
def test_odd_file_names(project, name):
    save(project.root / f"risk/{name}.md", "# Parcels get lost\n")
    save(project.root / "risk/starx.md", "# Couriers strike\n")
    (found,) = project.store.search("parcels")
    assert project.store.bury(found.id, "None did").commit
    assert git("show", "-z", "--name-only", "--format=") == f"store/risk/{name}.md\0"
    assert project.store.show(name).standing == "dead"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
@pytest.mark.parametrize(
    "name", ["caf\udce9", "back\\slash", "two\nlines"], ids=["not utf-8", "backslash", "line break"]
)
def test_a_name_that_no_act_could_write_is_a_named_problem(project, name):
    save(project.root / f"risk/{name}.md", "# Parcels get lost\n")
    assert project.store.search("parcels") == []
    assert [(problem.code, problem.hint) for problem in project.store.check()] == [("bad-name", "Rename it.")]
    save(project.root / "risk/PLAIN.md", "# Couriers strike\n")
    project.store.commit()
    assert "store/risk/PLAIN.md" in git("ls-files")
