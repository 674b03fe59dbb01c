"""The wiki and the OKF bundle, and where an export may write."""

import os
import re
from urllib.parse import unquote

import frontmatter
import pytest
from markdown_it import MarkdownIt

from strata import StrataError

ODD = {
    "risk/index.md": "# Named like the index\n",
    "risk/a (b) #1 %20.md": "---\ndepends-on: DEF-100\nsource: '[x](javascript:y)'\n---\n# <b>x</b> ![i](j)\n",
}


def concepts(folder):
    pages = (frontmatter.load(path) for path in folder.glob("*/*.md"))
    return {page["x-strata-id"]: page for page in pages}


def test_only_what_is_live_is_stable_in_okf(tangled, repo):
    assert "3 files" in tangled.export_okf("okf")["warnings"][0]
    pages = concepts(repo / "okf")
    for fact in tangled.list():
        meant = {"dead": "deprecated", "live": "draft" if fact.status == "open" else "stable"}
        assert pages[fact.id]["status"] == meant.get(fact.standing, "draft"), fact.id
        assert pages[fact.id]["type"] and pages[fact.id]["title"] == fact.claim
    assert pages["FIN-FORK"]["status"] == pages["CTX-SALE"]["status"] == "deprecated"
    assert pages["FIN-TWICE"]["superseded_by"] == "/finding/FIN-CACHE.md"
    assert str(pages["DEC-EU"]["stale_after"]) == "2026-09-01" and "superseded_by" not in pages["DEC-EU"].metadata
    assert pages["FIN-NET"]["description"] == "IN DOUBT: its probe failed"
    days = re.findall(r"(?m)^## (.*)", (repo / "okf/log.md").read_text())
    assert days == sorted(set(days), reverse=True) and days[-1] == "2026-01-10"
    tangled.export_okf("okf", as_of="2026-02-01", known_at="2026-03-15")
    pages = concepts(repo / "okf")
    assert (pages["DEF-100"]["status"], pages["DEF-200"]["status"]) == ("stable", "draft") and "DEF-150" not in pages


def test_okf_comes_back_with_its_beliefs(tangled, store):
    tangled.export_okf("okf")
    store.import_okf("okf")
    for fact in tangled.list():
        back = store.show(fact.id)
        assert (back.claim, back.topics, back.body[:3]) == (fact.claim, fact.topics, fact.body[:3])
        assert (back.standing == "dead") == (fact.standing == "dead"), fact.id
    for name in ("DEF-100", "DEF-150", "DEF-200", "DEC-BATCH", "DEC-EITHER", "DEC-EU", "DEC-IE", "HYP-MOON", "QUE-WHO"):
        keys = ("status", "standing", "category", "source", "valid_from", "valid_until", "depends_on", "superseded_by")
        ours, theirs = (each.show(name).to_dict() for each in (store, tangled))
        assert {key: ours[key] for key in keys} == {key: theirs[key] for key in keys}, name


@pytest.mark.parametrize("form", ["wiki", "okf"])
def test_every_link_works_and_users_text_makes_none(tangled, repo, form):
    for path, text in ODD.items():
        (tangled.root / path).write_text(text)
    getattr(tangled, f"export_{form}")("out")
    pages, reached = set((repo / "out").rglob("*.md")), set()
    for page in pages:
        tokens = [each for block in MarkdownIt().parse(frontmatter.load(page).content) for each in block.children or ()]
        assert not {"html_inline", "image"} & {token.type for token in tokens}, page
        targets = {(page.parent / unquote(t.attrs["href"])).resolve() for t in tokens if t.type == "link_open"}
        assert targets <= pages, page
        reached |= targets if page == repo / "out/index.md" else set()
    assert {page.name for page in pages - reached} <= {"index.md", "log.md"}
    assert len(pages) == len(tangled.list()) + 2 and not (repo / "out/risk/index.md").exists()


def test_the_wiki_never_shows_a_dead_claim_unmarked(tangled, repo, files, clock):
    tangled.export_wiki("wiki")
    pages = {name: data.decode() for name, data in files(repo / "wiki").items()}
    lines = [line for text in pages.values() for line in text.split("\n") if "The limit is 100" in line]
    assert [line for line in lines if "(DEAD, disproven): was believed" not in line] == ["# The limit is 100"]
    page = pages["definition/DEF-100.md"]
    assert "**DEAD, disproven**" in page and "Why it died: Misread" in page and "Replaced by [DEF-200]" in page
    assert "## [2026-02-03] bury | HYP-MOON\n" in pages["log.md"]
    assert ", **or** [FIN-CACHE]" in pages["decision/DEC-EITHER.md"]
    assert "NOWHERE (MISSING)" in pages["risk/RSK-LOST.md"]
    clock("2026-07-01T00:00:00Z")
    assert tangled.export_wiki("wiki")["written"] == []


def test_only_the_exports_own_stale_files_go(tangled, repo, files):
    assert tangled.export_wiki("wiki", dry_run=True)["written"] and not (repo / "wiki").exists()
    tangled.export_wiki("wiki")
    (repo / "wiki/risk/mine.md").write_text("Mine")
    (repo / "victim.md").write_bytes((repo / "wiki/log.md").read_bytes())
    manifest = repo / "wiki/.strata-export"
    line = next(line for line in manifest.read_text().split("\n") if line.endswith(" log.md"))
    manifest.write_text(manifest.read_text() + line.replace("log.md", "../victim.md\n"))
    for path in (repo / "wiki").rglob("*.md"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    result = tangled.export_wiki("wiki", known_at="2026-01-10")
    assert "risk/RSK-LOST.md" in result["removed"] and not (repo / "wiki/finding").exists()
    assert set(files(repo / "wiki")) == {"index.md", "log.md", "definition/DEF-100.md", "risk/mine.md"}
    assert (repo / "victim.md").exists()


@pytest.mark.parametrize("obstacle", ["edited", "foreign", "link", "other-kind", "unmade"])
def test_what_is_someone_elses_stops_the_export(tangled, repo, files, obstacle):
    tangled.export_wiki("out", known_at="2026-01-10")
    (repo / "aside").mkdir()
    if obstacle in ("edited", "foreign"):
        (repo / "out/definition" / ("DEF-100.md" if obstacle == "edited" else "DEF-200.md")).write_text("Mine")
    elif obstacle == "link":
        (repo / "out/finding").symlink_to(repo / "aside")
    elif obstacle == "unmade":
        (repo / "out/.strata-export").unlink()
    before = files(repo)
    with pytest.raises(StrataError) as refusal:
        (tangled.export_okf if obstacle == "other-kind" else tangled.export_wiki)("out")
    assert refusal.value.code == "not-ours" and files(repo) == before


@pytest.mark.parametrize("step", [0, 1, 5, 24])
def test_an_export_that_was_cut_short_can_be_repeated(tangled, repo, files, monkeypatch, step):
    tangled.export_wiki("whole")
    tangled.export_wiki("out", known_at="2026-01-12")
    replace, steps = os.replace, iter(range(step))

    def failing(*paths):
        if next(steps, None) is None:
            raise OSError(5, "Input/output error")
        replace(*paths)

    with monkeypatch.context() as patch, pytest.raises(StrataError):
        patch.setattr(os, "replace", failing)
        tangled.export_wiki("out")
    tangled.export_wiki("out")
    assert files(repo / "out") == files(repo / "whole")


@pytest.mark.parametrize("form", ["jsonl", "okf", "wiki", "agents"])
def test_no_export_writes_among_the_stores_files(store, repo, cli, git, form):
    (repo / "alias").symlink_to(store.root)
    for path in ("store/finding/x.md", "alias/Risk", "store/journal/x.md", "store/strata.toml", ".git/x.md", "store"):
        ran = cli("export", form, path)
        assert ran.status == 1 and "hint:" in ran.err, path
    assert git("status", "--porcelain", "store") == ""


def test_jsonl_replaces_only_an_earlier_export(tangled, repo):
    (repo / "facts.jsonl").write_text('{"claim": "Mine"}\n')
    with pytest.raises(StrataError, match="did not make it"):
        tangled.export_jsonl("facts.jsonl")
    assert tangled.export_jsonl("a/all.jsonl", dry_run=True)["written"] and not (repo / "a").exists()
    tangled.export_jsonl("a/all.jsonl")
    assert tangled.export_jsonl("a/all.jsonl")["written"] == []
    tangled.bury("QUE-WHO", "Moot")
    assert tangled.export_jsonl("a/all.jsonl")["written"] == ["all.jsonl"]


def test_doubt_that_a_bundle_cannot_carry_comes_back_as_open_and_is_reported(store, write, tmp_path):
    store.file("The fee is 2%", "decision", "Board", id="FEE", status="settled", valid_until="2027-01-01")
    write("decision/LOOSE.md", "---\nstatus: settled\ndepends-on: GONE\n---\n# Reminders start on day 15\n")
    store.export_okf(tmp_path / "bundle")
    other = type(store).init(tmp_path / "other")
    assert "GONE, which is missing" in str(other.import_okf(tmp_path / "bundle").to_dict())
    assert (other.show("LOOSE").status, other.show("FEE").status) == ("open", "settled")
    assert not {"review-by", "generated", "sources"} & set(other.show("FEE").details["fields"])
