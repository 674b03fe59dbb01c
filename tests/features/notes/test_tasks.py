"""Notes belong to a task, so that agents who share a branch do not hide each other's."""

import shlex

import pytest

from strata import Store, StrataError


def texts(store, **options):
    return [note["text"] for note in store.note_show(**options)["notes"]]


@pytest.mark.parametrize(
    ("shell", "variable"),
    [
        ({}, "STRATA_AUTHOR"),
        ({}, "STRATA_TASK"),
        ({}, "CODEX_THREAD_ID"),
        ({"CLAUDECODE": "1"}, "CLAUDE_CODE_SESSION_ID"),
    ],
)
def test_a_rewrite_leaves_another_writers_note(store, monkeypatch, shell, variable):
    def write(who, verb, text):
        for name, value in {**shell, variable: f"019d1afb-{who}"}.items():
            monkeypatch.setenv(name, value)
        return getattr(store, f"note_{verb}")(text)

    write("one", "add", "Mailer half moved")
    write("two", "add", "Refunds begun")
    write("one", "add", "Mailer tests next")
    (warning,) = write("two", "rewrite", "Refunds done").warnings
    assert texts(store) == ["Mailer half moved", "Mailer tests next", "Refunds done"]
    first, second = store.note_show()["tasks"]
    assert f"other tasks stay: {first}." in warning
    assert f"task {first}: Mailer tests next\n- summary of 2026-06-01, task {second}: Refunds" in store.brief().text


def test_another_writer_goes_on_with_a_named_task(store):
    store.note_add("Mailer half moved", task="mailer")
    store.note_add("Mine")
    Store(store.root, author="Other").note_rewrite("Mailer moved", task="Mailer")
    assert texts(store) == ["Mine", "Mailer moved"]
    assert texts(store, task="mailer", all=True) == ["Mailer half moved", "Mailer moved"]
    store.note_rewrite("Both", all=True)
    assert texts(store) == ["Both"]


def test_closing_ends_one_task_and_loses_nothing(store, cli, clock):
    store.note_add("Mailer half moved", task="mailer")
    store.note_add("Refunds begun", task="refunds")
    with pytest.raises(StrataError) as refused:
        store.note_close()
    assert "refunds, mailer" in refused.value.hint
    clock("2026-06-02T12:00:00Z")
    assert cli("note", "close", "--task", "mailer", "Deployed").out.startswith("close the note of mailer on main")
    assert store.note_close(task="mailer").paths == ()
    assert texts(store) == ["Refunds begun"]
    assert texts(store, all=True) == ["Mailer half moved", "Refunds begun", "Deployed"]
    assert texts(store, known_at="2026-06-01") == ["Mailer half moved", "Refunds begun"]
    store.note_close(all=True)
    assert "Handoff" not in store.brief().text
    store.note_add("Mailer broke", task="mailer")
    assert texts(store) == ["Mailer broke"]
    assert store.check() == []


def test_closing_spares_a_note_that_arrives_by_a_merge(store, git):
    store.note_add("base", thread="t")
    git("checkout", "-q", "-b", "side")
    store.note_add("unseen", thread="t")
    git("checkout", "-q", "main")
    store.note_close(thread="t")
    git("merge", "-q", "--no-edit", "side")
    assert texts(store, thread="t") == ["unseen"]


def test_notes_from_before_tasks_read_as_they_did(store, write):
    for n, (who, more) in enumerate([("Ann", ""), ("Bob", "summary: true\n"), ("Ann", ""), ("Tester", "")]):
        front = f"kind: note\nthread: main\nrecorded-at: 2026-05-01T00:00:0{n}Z\nrecorded-by: {who}\n{more}"
        write(f"journal/n{n}.md", f"---\n{front}{f'follows: [n{n - 1}]' * bool(n)}\n---\nnote {n}\n")
    assert texts(store) == ["note 1", "note 2", "note 3"]
    store.note_rewrite("mine")
    assert texts(store) == ["note 1", "note 2", "mine"]


def test_a_long_note_leaves_room_for_another_task(store):
    store.note_add("Refunds begun", task="refunds")
    store.note_add("The mailer queue drains slowly. " * 200, task="mailer")
    assert "Refunds begun" in store.brief("anything").text


def test_the_queue_asks_about_forgotten_notes(store, cli, clock):
    store.note_add("Mailer half moved", task="the mailer")
    clock("2026-06-20T12:00:00Z")
    store.note_add("Refunds begun")
    (item,) = store.consolidate()["groups"]
    assert cli(*shlex.split(item["command"])[1:]).status == 0
    assert (texts(store), store.consolidate()["groups"]) == (["Refunds begun"], [])
