"""JSON Lines that no export wrote."""

import json

import pytest

from strata import StrataError


@pytest.fixture
def send(store, repo):
    def run(*lines, name="facts.jsonl"):
        (repo / name).write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
        return store.import_jsonl(repo / name)

    return run


def standings(store):
    return {fact.claim: fact.standing for fact in store.list()}


def test_batch_lines_come_in_with_links_and_origin(store, send):
    store.file("Refunds are manual", "finding", "Us", id="FIN-OLD")
    store.file("We have a ledger", "finding", "Us", id="FIN-LEDGER")
    lines = (
        {"id": "B", "claim": "Due in 30 days", "category": "DEF", "source": "Terms", "supersedes": "A", "v": 1.5},
        {"id": "A", "claim": "Due in 14 days", "category": "definition", "valid_from": "2026-01-05"},
        {"claim": "Remind on day 15", "category": "decision", "depends-on": ["A"], "topics": "billing, mail"},
        {"claim": "Refunds are automatic", "supersedes": ["FIN-OLD"], "depends_on": ["FIN-LEDGER"]},
        {"claim": "The vendor stays", "depends_on": ["GONE"]},
    )
    result = send(*lines)
    assert standings(store) == {
        **dict.fromkeys(("Due in 30 days", "Refunds are automatic", "We have a ledger"), "live"),
        **dict.fromkeys(("Due in 14 days", "Refunds are manual"), "dead"),
        **dict.fromkeys(("Remind on day 15", "The vendor stays"), "doubt"),
    }
    new = store.show("B")
    assert (new.origin, new.source, new.category) == ("facts.jsonl#B", "Terms", "definition")
    assert 'v: "1.5"' in (store.root / new.path).read_text() and store.show("A").valid_from == "2026-01-05"
    assert [notice["line"] for notice in result.details["unresolved"]] == [5]
    assert send(*lines).paths == () and send(*reversed(lines)).paths == ()


def test_a_changed_line_supersedes_and_a_removed_one_is_offered(store, send):
    send({"id": 1, "claim": "Port 80"}, {"claim": "The build runs on four cores at night"}, {"claim": "Tea is free"})
    send({"claim": "Another file's fact"}, name="other.jsonl")
    lines = ({"id": 1, "claim": "Use TLS only"}, {"claim": "The build runs on eight cores at night"})
    result = send(*lines)
    assert result.details["counts"]["superseded"] == 2
    assert [notice["message"] for notice in result.details["removed"]] == ["no longer says: Tea is free"]
    assert {claim for claim, standing in standings(store).items() if standing == "dead"} == {
        "Port 80",
        "The build runs on four cores at night",
    }
    store.bury(result.entries[0].id, "Wrong")
    assert send(*lines).paths == ()


def test_another_tools_lines_are_read_and_the_rest_reported(store, send):
    result = send(
        {"id": "../m 1", "memory": "Prefers tea", "tags": ["drink"], "created_at": "2025-03-04T10:00:00Z"},
        {"text": "Old rule", "status": "Deprecated", "category": "preference"},
        '{"claim": "Cut',
        "[1]",
        {"score": 3},
        {"claim": "Ends", "valid_until": "soon"},
        {"claim": "word " * 100},
        {"text": "Old rule"},
    )
    facts = {fact.claim[:8]: fact for fact in store.list()}
    assert (facts["Prefers "].topics, facts["Prefers "].valid_from) == (("drink",), "2025-03-04")
    assert (facts["Old rule"].status, facts["Old rule"].category) == ("retired", "context")
    assert facts["word wor"].body.count("word") == 100 and len(facts) == 3
    assert sorted(notice["line"] for notice in result.details["skipped"]) == [3, 4, 5, 6, 8]


def test_a_skipped_successor_is_warned_of_and_pasted_output_is_cleaned(store, send):
    old, new = {"id": "A", "claim": "\x1b[32mPort 80\x1b[0m"}, {"claim": "Port 81", "supersedes": "A"}
    result = send("```json", old, new | {"valid_from": "05/01/2026"}, "```")
    assert standings(store) == {"Port 80": "live"} and len(result.details["skipped"]) == 1
    assert result.warnings == ("A is not dead here, though the skipped line 3 supersedes it.",)


def test_an_array_reads_like_lines_and_a_filed_batch_is_not_doubled(store, send):
    lines = [{"id": f"F-{n}", "claim": claim, "category": "finding", "source": "x"} for n, claim in enumerate("AB")]
    store.file_batch(lines[:1])
    assert send(json.dumps(lines, indent=1)).summary == "import jsonl facts.jsonl: 1 added, 1 unchanged"


@pytest.mark.parametrize("text", ["not json", '{"score": 3}', "[" * 5000])
def test_a_file_with_nothing_to_import_is_an_error(send, text):
    with pytest.raises(StrataError, match=r"facts\.jsonl"):
        send(text)


def test_an_export_without_its_files_still_keeps_what_is_dead_dead(tangled, store, send):
    lines = [json.loads(line) for line in tangled.export_jsonl("-")["text"].splitlines()]
    lines = [{key: value for key, value in line.items() if key != "file"} for line in lines]
    send(*lines)
    for name in ("DEF-100", "DEF-150", "DEF-200", "DEC-BATCH", "DEC-IE", "FIN-TWICE", "HYP-MOON", "RSK-LOST"):
        assert store.show(name).standing == tangled.show(name).standing, name
    assert send(*lines).paths == ()
