"""What the pages say, read without a browser."""

import os
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from strata.features.site.addresses import page_of
from strata.features.site.cards import Card, SiteView
from strata.features.site.prose import Prose

DEAD = '<span class="badge dead">Dead</span>'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self._pieces = []
        self.feed(html.read_text(encoding="utf-8") if isinstance(html, Path) else html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self._pieces.append(data)

    @property
    def text(self):
        return " ".join("".join(self._pieces).split())

    @property
    def targets(self):
        return [attrs[name] for _, attrs in self.tags for name in ("href", "src", "action") if name in attrs]


def section(path, name):
    html = re.search(rf'<section id="{name}">.*?</section>', path.read_text(encoding="utf-8"), re.DOTALL)[0]
    return Page(html), re.findall(r'href="\.\./entry/(.+?)\.html"', html)


def everything(folder):
    return "".join(path.read_text(encoding="utf-8") for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_every_link_leads_to_a_file_of_the_site_and_every_page_has_the_policy(tangle, out):
    tangle(1).site(out)
    for path in out.rglob("*.html"):
        page = Page(path)
        assert any("default-src 'none'" in attrs.get("content", "") for _, attrs in page.tags)
        for target in (urlsplit(each).path for each in page.targets):
            assert not target or (path.parent / target).is_file(), (path, target)


def test_every_entry_has_a_page_that_opens_with_its_standing(tangle, out):
    store = tangle(2)
    store.site(out)
    words = {"live": "Live", "doubt": "In doubt", "upcoming": "Upcoming", "dead": "Dead"}
    for entry in store.list():
        if not entry.id.startswith("team:"):
            expected = words[entry.standing]
            if (entry.standing, entry.status) == ("live", "open"):
                expected = "Proposed" if entry.supersedes else "Open"
            elif (
                entry.standing == "dead"
                and entry.merged_into
                and entry.status not in ("retired", "disproven", "rejected")
            ):
                expected = "Merged"
            assert f"{expected} {entry.id} ·" in Page(out / page_of(entry.id)).text


def test_the_home_page_says_what_needs_attention(store, write, out):
    write("finding/GONE.md", "---\nstatus: retired\ncore: true\n---\n# A dead premise\n")
    write("finding/RESTS.md", "---\ndepends-on: [GONE]\n---\n# A conclusion\n")
    write("finding/DUE.md", "---\nreview-by: 2026-05-01\n---\n# An old check\n")
    write("finding/SOON.md", "---\nvalid-from: 2026-09-01\n---\n# A change to come\n")
    write("question/WHY.md", "---\nstatus: open\n---\n# An open question\n")
    write("finding/BROKEN.md", "---\nstatus: [\n---\n# Broken\n")
    write("inbox/P.md", "---\nkind: proposal\nrecorded-at: 2026-05-01T00:00:00Z\nabout: [DUE]\n---\nUnreviewed words\n")
    assert store.site(out)["warnings"] == ["1 file could not be read, so facts may be missing. Run `strata check`."]
    text = Page(out / "index.html").text
    for words in (
        "Cannot be read 1 Brokenfinding/BROKEN.md",
        "In doubt 1 In doubtA conclusion",
        "rests on GONE Dead, which is dead (retired)",
        "Due for review 1 LiveAn old check",
        "Still open 1 OpenAn open question",
        "Upcoming 1 UpcomingA change to come",
        "In the inbox 1",
    ):
        assert words in text
    assert "Core" not in text
    assert "could not be read" in Page(out / "entry/DUE.html").text
    assert "Unreviewed words" not in everything(out)


def test_an_entry_draws_its_chain_its_premises_and_its_dependents(example, out):
    example.site(out)
    assert section(out / "entry/DEC-PDF-CRON.html", "chain")[1] == ["DEC-PDF-QUEUE", "DEC-PDF-INLINE"]
    assert section(out / "entry/ASM-BAD-DEBT.html", "premises")[1] == ["DEC-SUSPEND", "DEC-REMINDER", "DEF-OVERDUE-14"]
    assert "DEC-REMINDER" in section(out / "entry/DEF-OVERDUE-14.html", "dependents")[1]
    either, names = section(out / "entry/COM-TRANSFER.html", "premises")
    assert names == ["CTX-BANK-FILE", "CTX-BANK-WEBHOOK"]
    assert "any one of" in either.text
    assert "strata confirm DEC-REMINDER --depends-on DEF-OVERDUE-30" in Page(out / "entry/DEC-REMINDER.html").text
    assert "InsteadLock one counter row" in Page(out / "entry/NEG-SEQUENCE.html").text


def test_the_graveyard_gives_reasons_and_what_holds_now_and_leaves_out_duplicates(example, out):
    example.file("Postings are rows in PostgreSQL", category="decision", source="Chat", id="DEC-COPY")
    example.merge("DEC-COPY", into="DEC-POSTGRES")
    example.site(out)
    text = Page(out / "graveyard.html").text
    assert "held from 2026-01-05 until 2026-03-01 Terms changed to net 30 Replaced by An invoice is overdue 30" in text
    assert "30 seconds and timed out Replaced by PDFs are rendered by a queue worker" in text
    assert "never true; believed from 2026-02-02 until 2026-02-09" in text
    assert "DEC-COPY" not in text
    assert "Merged into LiveThe ledger lives in PostgreSQL" in Page(out / "entry/DEC-COPY.html").text


def test_pages_do_not_grow_with_a_chain_and_long_lists_are_paged(store, write, out):
    for number in range(130):
        write(f"finding/OLD-{number}.md", f"---\nsuperseded-by: [OLD-{number + 1}]\n---\n# Step {number}\n")
        write(f"finding/ON-{number}.md", f"---\ndepends-on: [ON-{number + 1}]\n---\n# Conclusion {number}\n")
    store.site(out)
    chain, names = section(out / "entry/OLD-60.html", "chain")
    assert len(names) == 10
    assert "64 newer entries" in chain.text
    assert "55 older entries" in chain.text
    assert section(out / "entry/ON-60.html", "premises")[1] == ["ON-61", "ON-62", "ON-63", "ON-64"]
    graves = [Page(out / name).text.count("Dead, superseded") for name in ("graveyard.html", "graveyard-2.html")]
    assert graves == [100, 30]
    assert "graveyard-2.html" in Page(out / "graveyard.html").targets


@pytest.mark.parametrize("seed", range(3))
def test_remembered_chain_ends_are_those_of_the_rules(tangle, write, seed):
    store = tangle(seed, knots=15)
    for name, successor in (("X", "Y"), ("Y", "Z"), ("Z", "Y"), ("P", "Q"), ("Q", "R"), ("R", "P, K0-A")):
        write(f"finding/{name}.md", f"---\nsuperseded-by: [{successor}]\n---\n# Claim {name}\n")

    def compare(snapshot, view):
        remembering = SiteView(view, snapshot.moment.now)
        for entry in view.entries():
            assert remembering.chain_ends(remembering.entry(entry.id)) == view._walk_to_ends(entry), entry.id

    store._read(compare)


def test_a_mount_counts_for_doubt_but_its_text_is_not_published(tangle, out):
    built = tangle(1).site(out)
    assert "Left out: 8 entries of mounted stores." in built["warnings"]
    assert "An entry of a mounted store" in everything(out)
    assert "private claim" not in everything(out)


def test_a_site_of_a_past_moment_holds_nothing_later(example, out):
    example.site(out, known_at="2026-03-01")
    assert "Live DEF-OVERDUE-14 ·" in Page(out / "entry/DEF-OVERDUE-14.html").text
    for later in ("OVERDUE-30", "overdue-30", "30 days after", "net 30"):
        assert later not in everything(out)


def test_a_hostile_entry_adds_no_tag_and_no_address_but_a_web_link(hostile, out):
    hostile.site(out)
    page = Page(out / "entry/HOSTILE.html")
    assert "<script>window.hacked=1</script>" in page.text
    assert "\u202e" not in everything(out)
    assert [attrs["src"] for _, attrs in page.tags if "src" in attrs] == ["../assets/page.js", "../assets/icon.svg"]
    assert not [name for _, attrs in page.tags for name in attrs if name.startswith("on") or name == "style"]
    assert all(re.match(r"https://example\.invalid/|#main$|\.\./(assets/)?\w+\.", each) for each in page.targets)
    assert [attrs.get("id") for _, attrs in page.tags].count("main") == 1


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("[[known]] [[known|words]]", '<a href="../K">known</a> <a href="../K">words</a>'),
        ("[[other]] `[[known]]`", "[[other]] <code>[[known]]</code>"),
        ("[a](./sub/known.md#part)", '<a href="../K">a</a>'),
        ("[a](other.md)", '<span class="unlinked" title="other.md">a</span>'),
        ("[a](#Some-part)", '<a href="#body-some-part">a</a>'),
        ("[![a](https://example.invalid/i.png)](known)", '<a href="../K">[image: a]</a>'),
        ("![a](i.png)", "[image: a]"),
        ("See DEC-OLD, UTF-8.", f'See <a href="../O">DEC-OLD</a> {DEAD}, UTF-8.'),
        ("[[DEC-OLD]] [DEC-OLD](DEC-OLD.md)", " ".join([f'<a href="../O">DEC-OLD</a> {DEAD}'] * 2)),
    ],
)
def test_links_in_a_body(markdown, html):
    cards = {"known": Card("known", "K", "A claim", "live"), "DEC-OLD": Card("DEC-OLD", "O", "A claim", "dead")}
    assert Prose(cards.get).html(markdown) == f"<p>{html}</p>\n"


def test_odd_ids_get_pages_of_their_own_inside_the_folder(store, write, out):
    names = ["index", "CON", "search", "a b", "a-b", "a%20b", "a#b", "x.html", "청구서", "연체", "é" * 110, "a..b", "-"]
    names += [] if os.name == "nt" else ["..\\..\\up", 'q"<b>?', "c:evil"]
    for number, name in enumerate(names):
        if name != "CON" or os.name != "nt":
            write(f"finding/{name}.md", f"# Claim number {number}.\n")
    store.site(out)
    entries = store.list()
    assert len(entries) >= 12
    assert len(list((out / "entry").iterdir())) == len(entries)
    for entry in entries:
        assert re.fullmatch(r"entry/[\w.-]+\.html", page_of(entry.id), re.ASCII)
        assert entry.claim in Page(out / page_of(entry.id)).text
    assert "Needs attention" in Page(out / "index.html").text


def test_the_farthest_dates_are_drawn(store, write, out):
    write("finding/A.md", "---\nvalid-from: 0001-01-01\nvalid-until: 9999-12-31\ntopics: [t]\n---\n# Always\n")
    store.site(out)
    assert "Holds until 9999-12-31" in Page(out / "entry/A.html").text
