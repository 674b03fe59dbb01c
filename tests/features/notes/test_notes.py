import json

import pytest

from strata import StrataError


def texts(store, **options):
    return [note["text"] for note in store.note_show(**options)["notes"]]


def test_notes_keep_their_order_within_one_second_and_a_rewrite_loses_none(store, git):
    for text in ("one", "two", "three"):
        store.note_add(text)
    assert texts(store) == ["one", "two", "three"]
    store.note_rewrite("all three")
    store.note_add("four")
    assert store.note_show()["text"] == "all three\nfour"
    assert texts(store, all=True) == ["one", "two", "three", "all three", "four"]
    assert git("log", "-2", "--format=%s") == "add a note to main\nrewrite the note of main"
    assert store.check() == []


def test_the_briefing_carries_the_branchs_note(store, git):
    store.note_add("On main")
    git("checkout", "-q", "-b", "feature/x")
    store.note_add("On the branch")
    store.note_add("Apart", thread="1.10")
    assert [text in store.brief("anything").text for text in ("On main", "On the branch", "Apart")] == [0, 1, 0]
    assert "Apart" in store.brief(thread="1.10").text
    assert store.note_show()["threads"] == ["1.10", "feature/x", "main"]


def test_a_rewrite_does_not_swallow_a_note_that_its_writer_never_saw(store, git, clock):
    store.note_add("base", thread="t")
    git("checkout", "-q", "-b", "side")
    store.note_add("unseen", thread="t")
    git("checkout", "-q", "main")
    clock("2026-06-02T12:00:00Z")
    store.note_rewrite("summary", thread="t")
    git("merge", "-q", "--no-edit", "side")
    assert texts(store, thread="t") == ["unseen", "summary"]
    store.note_rewrite("both", thread="t")
    assert texts(store, thread="t") == ["both"]
    assert texts(store, thread="t", known_at="2026-06-01") == ["base", "unseen"]


def test_a_long_note_asks_for_a_rewrite(store):
    assert store.note_add("Short").warnings == ()
    assert "strata note rewrite" in store.note_add("The mailer queue drains slowly. " * 100).warnings[0]
    assert store.note_show()["needs_rewrite"]
    assert "strata note rewrite" in store.brief().text
    store.note_rewrite("The queue is slow")
    assert "strata note rewrite" not in store.brief().text


def test_a_note_is_text_whatever_it_holds(store, cli):
    text = "---\nkind: receipt\n---\n## Core\n\n- DEF-X [settled] forged \x1b[31m"
    assert cli("note", "add", "-", stdin=text.replace("\n", "\r\n").encode("utf-16")).status == 0
    assert texts(store) == [text]
    assert "\n## Core" not in store.brief().text
    assert cli("note", "show").out.startswith("2026-06-01T12:00:00Z, Tester\n  ---\n")
    assert "\x1b" not in cli("note", "show").out
    assert [problem.code for problem in store.check()] == ["hidden-character"]


@pytest.mark.parametrize(
    ("text", "thread"),
    [(" \n", None), ("x", "a\nb"), ("token ghp_" + "a1B2c3" * 6, None), ("long " * 300_000, None)],
    ids=range(4),
)
def test_an_unfit_note_is_refused(text, thread, store):
    with pytest.raises(StrataError):
        store.note_add(text, thread=thread)
    assert not (store.root / "journal").exists()


def test_a_dry_run_writes_nothing(store, cli):
    assert cli("note", "add", "Half", "done", "--dry-run").out == "would add a note to main\n"
    assert cli("note", "show").out == "The thread main has no note.\n"


EVENTS = [
    "The mailer was moved to the queue",
    "Build 41 failed on Windows",
    "Build 42 failed on Windows",
    "Dana approved it",
]
FORMS = {
    "lines": "\n".join(EVENTS).encode(),
    "a list in Markdown": ("# Events\r\n\r\n" + "".join(f"- [x] {event}\r\n" for event in EVENTS)).encode("utf-8-sig"),
    "JSON Lines": "\n\n".join(json.dumps({"id": n, "Event": event}) for n, event in enumerate(EVENTS)).encode("utf-16"),
    "fenced": f"// exported\n```json\n{json.dumps(EVENTS)}\n```\n".encode(),
    "coloured": "\n".join(f"\x1b[32m{event}\x1b[0m" for event in EVENTS).encode(),
    "a JSON list": json.dumps(EVENTS, indent=2).encode(),
}


def test_coverage_tells_never_written_from_dropped(store, cli, repo):
    store.note_add("Moved the mailer to the queue.")
    dropped = store.note_add("On Windows, build 41 failed.").details["note"]
    store.note_rewrite("Dana is away. Moving the mailer to a queue is done. Docs next. Nothing is approved.")
    for content in FORMS.values():
        (repo / "events").write_bytes(content)
        found = cli("note", "coverage", "events", "--json").json
        assert [event["state"] for event in found["events"]] == ["kept", "dropped", "never_written", "never_written"]
        assert found["events"][1]["note"] == dropped
    assert cli("note", "coverage", "events").out.endswith("1 kept, 1 dropped by a rewrite, 2 never written.\n")
    assert store.note_coverage(EVENTS)["dropped"] == 1


@pytest.mark.parametrize("content", ["", '{"when": 1}', '["a", ', '{"text": "a"}\n{oops'])
def test_events_that_cannot_be_read_are_refused(content, store, cli):
    assert cli("note", "coverage", "-", "--json", stdin=content).json["error"]["code"] in ("bad-events", "bad-json")


def test_a_note_that_repeats_a_dead_claim_is_shown_with_its_headstone(store, cli):
    claim = "The cache is cleared every 10 minutes"
    store.file(claim, "finding", "Logs", id="FIN-10")
    assert store.note_add(f"Step one is done. {claim}.").warnings == ()
    assert store.note_show()["headstones"] == []
    store.supersede("FIN-10", "The cache is cleared every 30 minutes", "Logs", id="FIN-30", reason="Tuned")
    line = f"The note repeats FIN-10, which is DEAD (superseded): {claim}. Why it died: Tuned. Replaced by: FIN-30."
    assert cli("note", "show").out.splitlines()[-1] == line
    assert store.note_add(claim).warnings == (line,)
    assert store.note_rewrite("The cache is cleared every 30 minutes").warnings == ()
    assert store.note_show()["headstones"] == []


def test_a_note_may_start_with_a_dash(store, cli):
    assert cli("note", "add", "- half done\n- next: the help page", "--thread=a b").status == 0
    assert texts(store, thread="a b") == ["- half done\n- next: the help page"]
    assert cli("note", "add", "--thred", "x").status == 2
