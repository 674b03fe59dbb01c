"""A store with a little of everything, built once and copied for each test."""

import shutil
from pathlib import Path

import pytest

from strata import Store

BY_HAND = {
    "convention/CNV-TABS.md": "\ufeff---\r\n# agreed at the retro\r\nStatus:  Settled\r\nowner: 0123 # ask Kim\r\n"
    "limits: {rows: 1.10}\r\ncore: yes\r\n---\r\n## Indent with tabs\r\n\r\nSee `fmt`.  \r\n".encode(),
    "context/deep/CTX-SEOUL.md": "# 서울 사무소는 9시에 연다\n".encode("utf-16"),
    "context/CTX-CAFE.md": "# The café opens at nine\n".encode("cp1252"),
    "context/CTX-BREAK.md": "# A separator\n\nOne\u2028two \x1b[31m\n".encode(),
    "finding/FIN-BROKEN.md": b"---\nstatus: maybe\nsupersedes: [CTX-CAFE]\n---\n# The cafe opens at ten\n",
    "finding/FIN-BINARY.md": bytes(range(256)),
    "finding/FIN-FORK-A.md": b"---\nvalid-from: 2026-05-01\nsupersedes: FIN-FORK\ncore: true\n---\n# Use port 81\n",
    "finding/FIN-FORK-B.md": b"---\nvalid-from: 2026-05-02\nsupersedes: FIN-FORK\n---\n# Use port 82\n",
    "finding/FIN-FORK.md": b"---\nvalid-from: 2026-01-01\n---\n# Use port 80\n",
    "risk/RSK-LOST.md": b"---\ndepends-on: [NOWHERE]\n---\n# The vendor may fold\n",
    "journal/torn.md": b"no keys at all\n",
}


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("tangled") / "store"
    root.mkdir()
    (root / "strata.toml").write_text(
        'format = 1\ncommit = false\n[budgets]\nbrief = 900\n[categories]\nincident = "INC"\n'
    )

    def on(day):
        return Store(root, author="dana", now=f"2026-{day}T09:00:00Z")

    def filed(day, name, claim, category="finding", **options):
        on(day).file(claim, category, "Terms", id=name, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STRATA_CONFIG", str(root.parent / "none.toml"))
        filed("01-10", "DEF-100", "The limit is 100", "definition", valid_from="2026-01-01", core=True, topics="quota")
        filed("01-11", "DEC-BATCH", "Jobs are batched", "decision", depends_on="DEF-100", core=True, status="settled")
        filed("01-12", "FIN-CACHE", "Reads are cached", status="settled", body="Measured twice.", topics="speed")
        filed("01-13", "DEC-EITHER", "Pages load at once", "decision", depends_on="DEF-100 or FIN-CACHE")
        filed("01-14", "INC-DISK", "A disk filled up", "incident", fields={"severity": "2"})
        filed("01-15", "FIN-TWICE", "Lookups hit memory first")
        filed("01-16", "HYP-MOON", "The moon causes timeouts", "hypothesis", core=True)
        filed("01-17", "QUE-WHO", "Who owns the pager?", "question", status="open")
        filed("01-18", "CTX-SALE", "The winter sale is on", "context", valid_until="2026-02-01")
        filed("01-19", "DEC-EU", "Data is hosted in Frankfurt", "decision", core=True, status="settled")
        (root / "net.txt").write_text("30")
        filed(
            "01-20",
            "FIN-NET",
            "Terms are net 30",
            core=True,
            fields={"probes": [{"file": "net.txt", "contains": "30"}]},
        )
        on("02-01").verify()
        on("02-02").merge("FIN-TWICE", into="FIN-CACHE")
        on("02-03").bury("HYP-MOON", "No correlation")
        on("03-10").supersede(
            "DEF-100", "The limit is 200", "Memo", id="DEF-200", valid_from="2026-03-01", reason="Raised"
        )
        on("04-10").supersede("DEF-100", "The limit is 150", "Audit", id="DEF-150", disproven=True, reason="Misread")
        on("04-11").supersede("DEC-EU", "Data is hosted in Dublin", "Plan", id="DEC-IE", valid_from="2026-09-01")
        (root / "net.txt").write_text("45")
        on("05-01").verify()
        on("05-02").note_add("Halfway through the quota work", thread="main")
        on("05-03").propose([{"op": "file", "claim": "Builds take a minute", "category": "finding", "source": "CI"}])
    for path, data in BY_HAND.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    return root


@pytest.fixture
def tangled(built, tmp_path):
    """It lies outside `repo`, and makes no commits."""
    return Store(shutil.copytree(built, tmp_path / "elsewhere", ignore=shutil.ignore_patterns(".strata")))


@pytest.fixture
def files():
    """`files(folder)` gives the bytes of every Markdown file by its path."""
    return lambda root: {p.relative_to(root).as_posix(): p.read_bytes() for p in Path(root).rglob("*.md")}
