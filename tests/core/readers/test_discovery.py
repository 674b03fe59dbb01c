import pytest

from strata.core.readers.adr import read_adrs
from strata.core.readers.agents import read_agents
from strata.core.readers.discovery import find_sources, kind_of

RULE_FILES = [
    ".amazonq/rules/style.md",
    ".cursor/rules/web/react.mdc",
    ".github/instructions/go.instructions.md",
    ".junie/guidelines.md",
    ".kiro/steering/tech.md",
    ".newagent/rules/style.md",
    ".roo/rules-code/tests.md",
    ".serena/memories/layout.md",
    ".windsurfrules",
    "AGENTS.md",
    "api/CLAUDE.md",
    "memory-bank/systemPatterns.md",
]
OTHER_FILES = [".claude/commands/ship.md", ".github/pull_request_template.md", "README.md", "src/rules/notes.md"]
OTHER_FILES += [".linter/rules/README.md", ".cache/pages/a.md"]


def test_every_agent_s_rule_files_are_read(source):
    (harvest,) = read_agents([source(dict.fromkeys(RULE_FILES + OTHER_FILES, "- Keep it short"))])
    assert sorted(item.origin for item in harvest.items) == RULE_FILES


def test_a_project_s_own_sources_are_found(source):
    records = ["docs/adr/0001-a.md", "docs/adr/old/0002-b.md", "DECISIONS.md", "why/0001-c.md", "web/adrs/README.md"]
    foreign = ["vendor/lib/AGENTS.md", "tests/fixtures/adr/0001-x.md", "docs/agents.md", "CLAUDE.local.md"]
    files = dict.fromkeys(RULE_FILES + OTHER_FILES + records + foreign, "Text") | {".adr-dir": "./why\n"}
    root = source(files)
    expected = [("adr", "DECISIONS.md"), ("adr", "docs/adr"), ("adr", "why"), *(("agents", f) for f in RULE_FILES)]
    assert find_sources(root) == find_sources(root, files) == expected


@pytest.mark.parametrize(
    ("path", "kind"),
    [("docs/decisions", "adr"), ("DECISION_LOG.md", "adr"), (".kiro/steering", "agents"), ("wiki", "markdown")],
)
def test_the_kind_of_a_named_path(source, path, kind):
    root = source(dict.fromkeys(["docs/decisions/1.md", "DECISION_LOG.md", ".kiro/steering/a.md", "wiki/a.md"], "."))
    assert kind_of(root / path) == kind


def test_items_know_their_first_and_last_line(source):
    log = "# Log\n\n## D-1: A\n\nStatus: Accepted\n\n## D-2: B\n\nStatus: Accepted\n\nMore.\n\n"
    root = source({"AGENTS.md": "- One\n  rule\n\nRun it:\n\n```\nmake\n```\n\n", "DECISIONS.md": log})
    assert [(item.line, item.end_line) for item in read_agents([root])[0].items] == [(1, 2), (6, 8)]
    assert [(item.line, item.end_line) for item in read_adrs(root / "DECISIONS.md").items] == [(3, 5), (7, 11)]


def test_a_harvest_names_what_it_depends_on_and_what_it_could_not_read(source):
    conflict = "<<<<<<< HEAD\n- Use tabs\n=======\n- Use spaces\n>>>>>>> other\n"
    root = source({"AGENTS.md": f"@later.md\n\nResolve these:\n\n```\n{conflict}```", "api/AGENTS.md": conflict})
    (harvest,) = read_agents([root])
    assert harvest.watched == {root, root / "AGENTS.md", root / "later.md", root / "api", root / "api/AGENTS.md"}
    assert (list(harvest.unreadable), harvest.read) == (["api/AGENTS.md"], {"AGENTS.md"})


def test_a_folder_of_any_name_holds_records_if_its_files_are_called_so(tmp_path):
    files = [f"docs/design/{old}adr-00{n}-x.md" for n in (1, 2, 3) for old in ("", "old/")]
    assert find_sources(tmp_path, [*files, "notes/adr-001-review.md"]) == [("adr", "docs/design")]


def test_a_rule_file_in_small_letters_counts_only_at_the_top(tmp_path):
    assert find_sources(tmp_path, ["agents.md", "docs/agents.md"]) == [("agents", "agents.md")]
