"""Out to JSON Lines and back."""

import json

import pytest

from strata import Store, StrataError

TOKEN = "ghp_" + "a1B2" * 9


def exported(store):
    return {line["id"]: line for line in map(json.loads, store.export_jsonl("-")["text"].splitlines())}


@pytest.fixture
def send(store, repo):
    """Imports lines, or a store's whole export, into `store`."""

    def run(lines, **options):
        lines = exported(lines) if isinstance(lines, Store) else lines
        lines = lines.values() if isinstance(lines, dict) else lines
        (repo / "in.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return store.import_jsonl(repo / "in.jsonl", **options)

    return run


def said(result, kind):
    return " | ".join(notice["message"] for notice in result.details[kind])


def test_an_empty_store_gives_the_same_answers_on_both_clocks(tangled, store, repo, git, files):
    tangled.export_jsonl(repo / "all.jsonl")
    before = git("rev-parse", "HEAD")
    result = store.import_jsonl(repo / "all.jsonl")
    assert files(store.root) == files(tangled.root)
    assert git("rev-parse", "HEAD~") == before and git("status", "--porcelain", "store") == ""
    assert result.details["categories"] == ["incident"] and "`commit`" in said(result, "skipped")
    kinds = set()
    for known_at in (None, "2026-01-09", "2026-02-02", "2026-03-15", "2026-04-10", "2026-04-30", "2026-05-01"):
        for as_of in (None, "2026-02-01", "2026-03-01", "2026-09-01"):
            ours, theirs = (each.list(as_of=as_of, known_at=known_at) for each in (store, tangled))
            assert [fact.to_dict(full=True) for fact in ours] == [fact.to_dict(full=True) for fact in theirs]
            kinds |= {doubt.kind for fact in ours for doubt in fact.doubts}
        ours, theirs = (each.brief("limit", known_at=known_at, thread="main") for each in (store, tangled))
        assert ours == theirs
    assert kinds == {"premise", "probe", "fork", "damage"}
    assert [store.show("FIN-NET", known_at=day).standing for day in ("2026-04-30", "2026-05-01")] == ["live", "doubt"]
    again = store.import_jsonl(repo / "all.jsonl")
    assert (again.commit, again.paths, again.details["kept"]) == (None, (), [])


def test_lines_are_ordinary_objects_and_travel_through_pipes(tangled, store, cli, files):
    ran = cli("export", "jsonl", "-", "--store", tangled.root)
    lines = {line["id"]: line for line in map(json.loads, ran.out.splitlines())}
    assert (lines["DEF-100"]["status"], lines["DEF-100"]["standing"]) == ("disproven", "dead")
    assert [event["at"][:10] for event in lines["DEF-100"]["history"]] == ["2026-03-10", "2026-04-10"]
    assert lines["CNV-TABS"]["extra"] == {"owner": "0123", "limits": {"rows": "1.10"}}
    assert lines["FIN-BROKEN"]["problem"]["code"] == "unknown-status" and "\x1b" not in ran.out
    spread = "\n".join(json.dumps(line, indent=2, sort_keys=True) for line in lines.values())
    assert cli("import", "jsonl", "-", stdin=spread.encode("utf-16")).status == 0
    assert files(store.root) == files(tangled.root)


def test_a_dry_run_writes_nothing_and_says_the_same(tangled, store, send, git):
    dry = send(tangled, dry_run=True)
    assert git("status", "--porcelain", "store") == ""
    real = send(tangled)
    assert (dry.summary, dry.paths, dry.entries) == (real.summary, real.paths, real.entries)


def test_oversized_files_and_twins_are_kept_and_a_link_is_reported(tangled, store, send, files):
    (tangled.root / "risk/RSK-BIG.md").write_text("# Big\n" + "x" * (2 << 20))
    (tangled.root / "risk/FIN-CACHE.md").write_text("# The other one\n")
    expected = files(tangled.root)
    (tangled.root / "risk/RSK-LINK.md").symlink_to(tangled.root / "net.txt")
    made = tangled.export_jsonl("-")
    assert "risk/RSK-LINK.md is left out" in made["warnings"][0]
    lines = [json.loads(line) for line in made["text"].splitlines()]
    send(lines)
    assert files(store.root) == expected
    assert send(lines).details["kept"] == []


def test_a_tools_edits_count_and_touch_only_their_lines(tangled, store, send):
    lines = exported(tangled)
    lines["CNV-TABS"] |= {"topics": ["style"], "team": "web"}
    lines["CNV-TABS"]["extra"].pop("limits")
    lines["QUE-WHO"] |= {"id": "RSK-PAGER", "category": "risk", "claim": "Nobody owns the pager", "body": "Yet."}
    lines["HYP-MOON"]["reason"] = "Tides explain it"
    next(line for line in lines.values() if line.get("kind") == "note")["body"] = "Done"
    send(lines)
    assert (store.root / "convention/CNV-TABS.md").read_bytes().decode() == (
        "\ufeff---\r\n# agreed at the retro\r\nStatus:  Settled\r\ntopics: [style]\r\nowner: 0123 # ask Kim\r\n"
        "core: yes\r\nteam: web\r\n---\r\n## Indent with tabs\r\n\r\nSee `fmt`.  \r\n"
    )
    moved = store.show("RSK-PAGER")
    assert (moved.path, moved.claim, moved.body) == ("risk/RSK-PAGER.md", "Nobody owns the pager", "Yet.")
    assert store.show("HYP-MOON").reason == "Tides explain it" and "Done" in store.brief(thread="main").text
    assert store.show("HYP-MOON", known_at="2026-03-01").reason == "No correlation"
    again = send(lines)
    assert (again.paths, again.details["kept"]) == ((), [])


def test_later_acts_at_the_source_arrive_with_their_times(tangled, store, send, files, clock):
    send(tangled)
    clock("2026-06-02T09:00:00Z")
    tangled.supersede("FIN-CACHE", "Reads go to the replica", "Load test", id="FIN-REPLICA", reason="Cache removed")
    tangled.bury("CNV-TABS", "Spaces won", status="retired")
    tangled.inbox_reject(all=True, reason="Not so")
    clock("2026-06-09T09:00:00Z")
    result = send(tangled)
    assert result.details["counts"] | {"unchanged": 0} == {"added": 1, "superseded": 0, "updated": 2, "unchanged": 0}
    assert files(store.root) == files(tangled.root)


def test_what_the_store_changed_is_never_overwritten_or_revived(tangled, store, send, files, clock):
    old = exported(tangled)
    send(old)
    clock("2026-06-02T09:00:00Z")
    store.bury("FIN-CACHE", "Never was")
    store.confirm("QUE-WHO", status="settled")
    store.inbox_reject(all=True, reason="Not so")
    path = store.root / "incident/INC-DISK.md"
    path.write_text(path.read_text() + "\nIt was the log disk.\n")
    expected = files(store.root)
    assert "another body than INC-DISK" in said(send(old), "kept")
    old["FIN-CACHE"] |= {"claim": "Reads are cached for a day"}
    old["QUE-WHO"]["status"] = "assumed"
    assert "another claim than FIN-CACHE" in said(send(old), "kept")
    tangled.confirm("FIN-CACHE", status="assumed")
    tangled.bury("QUE-WHO", "Moot", status="retired")
    offers = [notice["command"] for notice in send(tangled).details["kept"]]
    assert "strata bury QUE-WHO --as retired --reason Moot" in offers
    assert files(store.root) == expected


def test_an_edit_follows_until_the_store_takes_it_back(tangled, store, send, clock):
    lines = exported(tangled)
    send(lines)
    clock("2026-06-02T09:00:00Z")
    lines["FIN-CACHE"] |= {"status": "disproven", "reason": "Wrong host"}
    assert send(lines).details["counts"]["updated"] == 1
    assert [store.show("FIN-CACHE", known_at=day).standing for day in ("2026-06-01", None)] == ["live", "dead"]
    assert send(lines).paths == ()
    store.revive("FIN-CACHE", "Right host after all")
    assert send(lines).paths == () and store.show("FIN-CACHE").standing == "live"


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_changed_claim_becomes_a_supersession(tangled, store, send, by_hand):
    send(tangled)
    path, seen = tangled.root / "finding/FIN-CACHE.md", ["FIN-CACHE"]
    original = path.read_text()
    for claim in ("Reads are cached for an hour", "Reads are cached for a day"):
        path.write_text(original.replace("Reads are cached", claim) if by_hand else original)
        lines = exported(tangled)
        lines["FIN-CACHE"]["claim"] = claim
        new = send(lines).entries[0]
        assert (new.claim, new.standing, new.supersedes, new.topics) == (claim, "live", (seen[-1],), ("speed",))
        assert send(lines).paths == ()
        seen.append(new.id)
    assert (store.show("FIN-CACHE").claim, store.show("FIN-CACHE").standing) == ("Reads are cached", "dead")


def test_an_id_that_means_another_fact_here_ends_nothing(tangled, store, send):
    store.file("Refunds take a week", "definition", "Us", id="def-100")
    result = send(tangled)
    assert store.show("DEF-100").standing == "live"
    ids = {fact.id for fact in store.list()}
    assert "FIN-CACHE" in ids and not ids & {"DEF-150", "DEF-200", "DEC-BATCH"}
    assert "DEF-200 is tied to DEF-100" in said(result, "skipped")


def test_no_path_or_id_leads_out_of_the_stores_folders(tangled, store, send, repo, tmp_path, git):
    line = exported(tangled)["QUE-WHO"]
    (tmp_path / "outside").mkdir()
    (store.root / "risk").symlink_to(tmp_path / "outside")
    (store.root / "docs").mkdir()
    (store.root / "docs/guide.md").write_text("# A guide\n")
    paths = ["../x.md", f"{tmp_path}/x.md", "question/../../x.md", ".strata/x.md", "question\\..\\x.md", "x.md"]
    paths += ["risk/x.md", "question/x.py", "templates/x.md", "question/x\0.md", f"question/{'x' * 300}.md", 7, None]
    lines = [line | {"path": path, "id": None} for path in paths]
    lines += [line | {"id": "../../x"}, line | {"category": "../x"}, line | {"category": "docs"}]
    lines += [line | {"category": "journal"}, line | {"file": {"text": "# x", "encoding": "rot13"}}]
    result = send(lines)
    assert [notice["line"] for notice in result.details["skipped"]] == list(range(1, len(lines) + 1))
    assert result.paths == () and not list(tmp_path.rglob("x.*")) and git("diff") == ""


def test_mounts_do_not_travel_and_a_filtered_export_keeps_its_category(tangled, store, send):
    settings = tangled.root / "strata.toml"
    settings.write_text(settings.read_text() + '[mounts]\nteam = "../team"\n')
    lines = exported(tangled)
    assert send([lines["INC-DISK"]]).details["categories"] == ["incident"]
    assert store.show("INC-DISK").category == "incident"
    assert "`mounts` is not taken" in said(send(lines), "skipped")
    assert "\n[mounts]" not in (store.root / "strata.toml").read_text()


@pytest.mark.parametrize("place", ["text", "base64", "field", "plain"])
def test_a_credential_refuses_the_whole_file(tangled, store, send, git, place):
    hidden = {"text": f"# Use {TOKEN}\n".encode(), "base64": f"\0\0\0 {TOKEN}".encode() + b"\xff"}
    (tangled.root / "risk/RSK-KEY.md").write_bytes(hidden.get(place, b"# A key\n"))
    lines = exported(tangled)
    lines["RSK-KEY"] |= {"evidence": [TOKEN]} if place == "field" else {}
    with pytest.raises(StrataError, match=r"in\.jsonl:\d+: .*GitHub token") as refusal:
        send([*lines.values(), {"claim": "A fact", "note": TOKEN if place == "plain" else ""}])
    assert TOKEN not in str(refusal.value) and git("status", "--porcelain", "store") == ""


def test_an_export_that_was_cut_short_is_refused(tangled, store, repo):
    (repo / "cut.jsonl").write_text(tangled.export_jsonl("-")["text"][:3000])
    with pytest.raises(StrataError, match=r"cut\.jsonl:\d: not valid JSON"):
        store.import_jsonl(repo / "cut.jsonl")
    assert store.list() == []


def test_settings_are_put_back_when_the_act_cannot_be_written(tangled, store, send, git, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("strata.core.storage.redo.prepare", full)
    with pytest.raises(StrataError, match="No space"):
        send(tangled)
    assert git("status", "--porcelain", "store") == ""
