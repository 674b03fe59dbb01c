"""The core as a block in an agent's file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from strata import StrataError
from strata.features.exporting.markup import inline


def sections(text):
    parts = [part.split("\n") for part in text.split("\n### ")[1:]]
    return {lines[0].split(":")[0]: [line.split()[1] for line in lines if line.startswith("- ")] for lines in parts}


def test_the_block_has_the_core_its_doubts_and_its_headstones(tangled, repo):
    tangled.export_agents("AGENTS.md")
    text = (repo / "AGENTS.md").read_text()
    assert sections(text) == {
        "Current": ["CNV-TABS", "DEC-EU", "DEF-200"],
        "In doubt": ["DEC-BATCH", "FIN-FORK-A", "FIN-FORK-B", "FIN-NET"],
        "Headstones": ["DEF-100", "DEF-150", "FIN-FORK", "HYP-MOON"],
    }
    assert "- HYP-MOON [DEAD, disproven hypothesis] was believed: The moon causes timeouts" in text
    assert "why it died: No correlation" in text and "doubt: rests on DEF-100, which is dead" in text
    assert "current until 2026-09-01, then: DEC-IE [NOT YET, settled] Data is hosted in Dublin" in text
    assert "3 files of the store cannot be read" in text
    assert tangled.export_agents("then.md", known_at="2026-01-10")["core"] == ["DEF-100"]


def test_check_stays_green_until_a_belief_changes(tangled, repo, cli, clock):
    def check():
        ran = cli("export", "agents", "AGENTS.md", "--check", "--json", "--store", tangled.root)
        return ran.status, ran.json["state"]

    assert check() == (1, "missing") and not (repo / "AGENTS.md").exists()
    tangled.export_agents("AGENTS.md")
    clock("2026-08-31T09:00:00Z")
    (tangled.root / "net.txt").write_text("60")
    tangled.verify()
    tangled.confirm("DEF-200")
    tangled.file("Not a core fact", "finding", "Us")
    assert check() == (0, "fresh")
    clock("2026-09-01T09:00:00Z")
    assert check() == (1, "stale")
    assert (
        "Run `strata export agents AGENTS.md --store"
        in cli("export", "agents", "AGENTS.md", "--check", "--store", tangled.root).out
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_nothing_outside_the_block_changes(store, repo, encoding):
    store.file("Tests run offline", "convention", "Us", id="CNV-1", core=True)
    real, head, tail = repo / "AGENTS.md", "# Règles  \r\n\r\n- Be brief\r\n", "\r\nMore\tof mine"
    real.write_bytes(head.encode(encoding))
    (repo / "CLAUDE.md").symlink_to(real)
    store.export_agents("CLAUDE.md", dry_run=True)
    assert real.read_bytes() == head.encode(encoding)
    store.export_agents("CLAUDE.md")
    real.write_bytes((real.read_bytes().decode(encoding) + tail).encode(encoding))
    store.bury("CNV-1", "They need a database")
    store.export_agents("CLAUDE.md")
    text = real.read_bytes().decode(encoding)
    assert real.read_bytes().startswith(head.encode(encoding)) and text.endswith("-->\r\n" + tail)
    assert "DEAD" in text and "\n" not in text.replace("\r\n", "") and (repo / "CLAUDE.md").is_symlink()


def test_scan_and_import_pass_over_the_block_until_it_is_stale(store, repo, write):
    store.file("Deploys happen on Friday", "convention", "Us", id="CNV-OLD", core=True)
    store.supersede("CNV-OLD", "Deploys happen on Tuesday", "Retro", id="CNV-NEW")
    for number, claim in enumerate(("<!-- strata:end core -->", "`<!-- strata:end core -->` ```", "<!-- open")):
        write(f"risk/A-{number}.md", f"---\ncore: true\n---\n# {claim}\n")
    (repo / "AGENTS.md").write_text("- Always run the linter before a commit.\n")
    store.export_agents("AGENTS.md")
    assert (repo / "AGENTS.md").read_text().count("<!--") == 2
    assert store.export_agents("AGENTS.md", check=True)["state"] == "fresh"
    assert not store.scan(["AGENTS.md"])["matches"]
    imported = store.import_agents("AGENTS.md", dry_run=True).entries
    assert [fact.claim.rstrip(".") for fact in imported] == ["Always run the linter before a commit"]
    store.bury("CNV-NEW", "We deploy daily")
    assert [hit["id"] for hit in store.scan(["AGENTS.md"])["matches"]] == ["CNV-NEW"]


@pytest.mark.parametrize("name, text", [("setup.py", "x = 1\n"), ("AGENTS.md", "<!-- strata:begin core -->\nMine\n")])
def test_code_and_a_broken_block_are_refused(store, repo, name, text):
    (repo / name).write_text(text)
    with pytest.raises(StrataError, match=name):
        store.export_agents(name)
    assert (repo / name).read_text() == text


PIECES = [
    "@",
    "@~/.ssh/id",
    "`",
    "``",
    "\\",
    " ",
    "a",
    "_",
    "*",
    "<!--",
    "-->",
    "<b>",
    "[x](y)",
    "![",
    "&lt;",
    "\n",
    "<",
]


@settings(max_examples=400)
@given(*[st.lists(st.sampled_from(PIECES), max_size=8).map("".join)] * 2)
def test_users_text_stays_text_and_no_at_sign_is_outside_code(first, second):
    tokens = MarkdownIt().parseInline(f"x {inline(first)} and {inline(second)} z")[0].children
    assert {token.type for token in tokens} <= {"text", "code_inline"}
    assert not any("@" in token.content for token in tokens if token.type == "text")

    def bare(text):
        return "".join(text.replace("`", "").split())

    assert bare("".join(token.content for token in tokens)) == bare(f"x{first}and{second}z")
