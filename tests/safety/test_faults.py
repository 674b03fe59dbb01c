"""The fault sweep: whichever step fails, the store is wholly old or wholly new, and new if success was reported."""

import random
import re

import pytest

from strata import Store
from tests.safety import faults
from tests.safety.faults import FULL, needs_fork
from tests.safety.verbs import VERBS, Verb, git, save

pytestmark = needs_fork
# Between them, these add, change and remove files. The other verbs take the same path, and get a sample of its steps.
EVERY_STEP = {"supersede": ("error", "full", "exit"), "inbox_accept": ("exit",)}


def _without_anchors(files):
    return {path: re.sub(rb"(?m)^anchors:\n(?:  - .*\n)+", b"", data) for path, data in files.items()}


class Sweep:
    """One verb, with the store as it is before and after a run without faults."""

    def __init__(self, project, name):
        self.project, self.name = project, name
        self.call = project.verb(name)
        self.old = project.seen(), project.files()
        self.restore = project.keep()
        clean = faults.run(self.call)
        assert clean.how == "returned", clean.value
        self.steps = clean.steps
        self.new = project.seen(), project.files()
        assert self.new[0] != self.old[0]
        self.whole = [self.old[0], self.new[0]]
        if name == "commit":  # Two acts, each of them whole.
            self.whole.append({**self.new[0], "finding/EURO.md": self.old[0]["finding/EURO.md"]})
            self.whole.append({**self.old[0], "finding/EURO.md": self.new[0]["finding/EURO.md"]})

    def recover(self):
        """What the messages tell the user to run. A verb that finishes hand edits or a merge is itself run again."""
        return self.call() if self.name in ("commit", "resolve") else self.project.store.commit().to_dict()

    def trial(self, at, fault, again=None):
        """`again` is the step and the fault that then cut the recovery short. Returns whether the act happened."""
        self.restore()
        where = f"{fault} at step {at} ({self.steps[at]}), then {again}"
        ended = faults.run(self.call, at, fault)
        seen, new = self.project.seen(), self.new
        if ended.how == "returned" and self._asks_git_about_code(at) and seen != new[0]:
            new = seen, self.project.files()
            assert _without_anchors(new[1]) == _without_anchors(self.new[1]), where
        assert seen in (*self.whole, new[0]), where
        happened = seen == new[0]
        if ended.how == "returned":
            assert happened, where
            # An act that Git refused says so.
            told = ended.value["commit"] or ended.value["warnings"] or self.name == "resolve"
            assert told or not git("status", "--porcelain", "store"), where
        elif ended.how == "refused" and self.name != "commit":
            assert happened == (ended.value.code == "unfinished"), f"{where}: {ended.value}"
        if again and self.name not in ("commit", "resolve"):
            faults.run(self.recover, *again)
            assert self.project.seen() == seen, where
        self._settles(happened, new, where)
        return happened

    def _asks_git_about_code(self, at):
        """Before anything is staged. If Git gives no answer, the act goes ahead with no record of the code."""
        return self.steps[at].startswith("git") and not any("stage" in step for step in self.steps[:at])

    def _settles(self, happened, new, where):
        if self.name in ("commit", "resolve"):
            assert faults.run(self.recover).how == "returned", where
            happened = True
        else:
            self.recover()
        assert (self.project.seen(), self.project.files()) == (new if happened else self.old), where
        assert git("ls-tree", "--name-only", "HEAD", "terms.py"), where
        left = git("status", "--porcelain", "store").splitlines()
        assert [line for line in left if not line.endswith(".tmp")] == (
            ["M  store/finding/NET.md"] if self.name == "resolve" else []
        ), where


@pytest.mark.parametrize(("name", "fault"), [(name, fault) for name in EVERY_STEP for fault in EVERY_STEP[name]])
def test_every_step(project, name, fault):
    sweep = Sweep(project, name)
    outcomes = [sweep.trial(at, fault) for at in range(len(sweep.steps))]
    assert set(outcomes) == {False, True}


@pytest.mark.parametrize("name", VERBS)
def test_every_verb(project, name):
    sweep, rng = Sweep(project, name), random.Random(name)
    steps = range(len(sweep.steps))
    moves = [at for at in steps if sweep.steps[at].startswith("os.rename")]
    sample = [(moves[-1], "exit"), (rng.choice(steps), "error")]
    for at, fault in [(at, fault) for at in steps for fault in ("error", "exit")] if FULL else sample:
        sweep.trial(at, fault, again=(rng.randrange(12), rng.choice(("error", "exit"))))


@pytest.mark.parametrize("fault", ["error", "exit"])
def test_every_step_of_a_recovery(project, fault):
    sweep = Sweep(project, "inbox_accept")
    first_file = next(at for at, step in enumerate(sweep.steps) if step.endswith("stage/0") and "rename" in step)
    sweep.restore()
    faults.run(sweep.call, first_file, "exit")
    for at in range(len(faults.run(sweep.recover).steps)):
        assert sweep.trial(first_file, "exit", again=(at, fault))


@pytest.mark.filterwarnings("ignore:The store is saved")
@pytest.mark.parametrize("fault", ["error", "exit"])
def test_every_step_of_init(tmp_path, monkeypatch, fault):
    def init(folder, *failing):
        (tmp_path / folder).mkdir()
        monkeypatch.chdir(tmp_path / folder)
        return faults.run(lambda: Store.init().root, *failing)

    for at, step in enumerate(init("clean").steps):
        init(str(at), at, fault)
        Store.init().commit()
        assert git("show", "HEAD:store/strata.toml") == (tmp_path / "clean/store/strata.toml").read_text(), step


def test_a_large_act(project, monkeypatch):
    """It stages its files side by side, and builds its commit in an index of its own."""
    lines = [
        {"id": f"N{n}", "claim": f"Crate N{n} is sealed", "category": "risk", "source": "Depot"} for n in range(101)
    ]
    monkeypatch.setitem(VERBS, "file_batch", Verb((lines,)))
    sweep = Sweep(project, "file_batch")
    last_git = max(at for at, step in enumerate(sweep.steps) if step == "git update-index")
    half_moved = sweep.steps.index("os.rename store/.strata/stage/50")
    trials = [
        (100, "error"),
        (half_moved, "exit"),
        (last_git, "exit"),
        (sweep.steps.index("git read-tree") - 1, "error"),
    ]
    assert [sweep.trial(*each) for each in trials] == [False, True, True, True]


def cut_short(project, before):
    """Runs `supersede`, which dies just before the first step with these words in it."""
    sweep = Sweep(project, "supersede")
    sweep.restore()
    assert faults.run(sweep.call, next(n for n, step in enumerate(sweep.steps) if before in step), "exit").how == "died"
    return sweep


def test_an_unfinished_act_is_reported_and_the_next_write_finishes_it(project):
    cut_short(project, "os.rename store/.strata/stage/1")
    assert "unfinished" in [problem.code for problem in project.store.check()]
    assert "cut short" in project.store.bury("EURO", "Wrong").warnings[0]
    assert [line.split()[0] for line in git("log", "--format=%s").splitlines()] == ["bury", "supersede", "Start"]
    assert git("status", "--porcelain") == ""


def test_recovery_never_overwrites_a_file_edited_meanwhile(project):
    sweep = cut_short(project, "os.rename store/.strata/stage/0")
    edited = sweep.old[1]["finding/NET.md"].decode() + "\nTyped after the crash.\n"
    save("store/finding/NET.md", edited)
    assert (project.store.show("NET").body, project.store.show("NET").standing) == ("Typed after the crash.", "dead")
    warnings = project.store.bury("EURO", "Wrong").warnings
    (kept,) = project.root.glob(".strata/unapplied-*")
    assert kept.name in warnings[1]
    assert (project.files()["finding/NET.md"], kept.read_bytes()) == (edited.encode(), sweep.new[1]["finding/NET.md"])


def test_recovery_does_not_commit_a_later_hand_edit_as_part_of_the_act(project):
    sweep = cut_short(project, "git update-index")
    save("store/finding/NET.md", sweep.new[1]["finding/NET.md"].decode() + "\nTyped after the crash.\n")
    assert "finding/NET.md was edited meanwhile" in project.store.bury("EURO", "Wrong").warnings[1]
    assert git("status", "--porcelain") == " M store/finding/NET.md\n"
    project.store.commit()
    assert "Typed after the crash." in git("show", "HEAD:store/finding/NET.md")
