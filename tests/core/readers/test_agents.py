# ruff: noqa: E501 (a source file reads best as one literal)
import pytest

from strata.core.readers.agents import read_agents


@pytest.fixture
def rules(source):
    def rules(text, name="CLAUDE.md"):
        (harvest,) = read_agents([source({name: text}) / name])
        return harvest.items

    return rules


def claims(items):
    """Each claim, after its context if it has one."""
    return [" | ".join(filter(None, (item.fields.get("origin-context"), item.claim))) for item in items]


def test_a_rule_carries_its_heading_line_and_topics(rules):
    first, second = rules("# CLAUDE.md\n\n## Backend\n\n### Tests\n\n- Use **pytest**\n- Never\n  mock `db`\n")
    assert (*claims([first]), first.source, first.topics) == (
        "Backend / Tests | Use pytest",
        "CLAUDE.md:7",
        ["backend", "tests"],
    )
    assert (*claims([second]), second.status, second.category) == (
        "Backend / Tests | Never mock `db`",
        "assumed",
        "convention",
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never do these:\n\n- Push to main\n- Skip the hooks", ["Never do these: Push to main", "Never do these: Skip the hooks"]),
        ("## Git\n### Don't\n- Rebase shared work", ["Git | Don't: Rebase shared work"]),
        ("## Stack\n- React\n- Vite\n- Zod", ["Stack: React; Vite; Zod"]),
        ("## Style\n- Use tabs\n- Avoid globals", ["Style | Use tabs", "Style | Avoid globals"]),
        ("## Release\n1. Tag it\n2. Push the tag", ["Release: (1) Tag it; (2) Push the tag"]),
        ("## Rules\n1. Never log keys\n2. Always lint", ["Never log keys", "Always lint"]),
        ("Pin versions.\n\nThis keeps builds equal.", ["Pin versions. This keeps builds equal."]),
        ("Use tabs\nAvoid globals\nKeep it short", ["Use tabs", "Avoid globals", "Keep it short"]),
        ("Deploys go through the pipeline that the platform team keeps running in\nJenkins every night.", ["Deploys go through the pipeline that the platform team keeps running in Jenkins every night."]),
        ("Naming\n• Use nouns for types\n• Use verbs for calls", ["Naming | Use nouns for types", "Naming | Use verbs for calls"]),
        ("<testing>\n- Run it twice\n</testing>\n\nBe brief.", ["Testing: Run it twice", "Be brief."]),
        ("## Never push on a Friday\n## Logs\nKeep them short.", ["Never push on a Friday", "Logs: Keep them short."]),
        ("You write Go.\n\n    Naming\n    - Use nouns for types\n\n    Errors\n    - Wrap them all", ["You write Go.", "Naming | Use nouns for types", "Errors: Wrap them all"]),
        ("## Contents\n- [Git](#git)\n## Git\n- Sign commits\n\n---\nAsk if unsure.", ["Git | Sign commits", "Ask if unsure."]),
        ("## Git\n```sh\n# Never\ngit push -f\ngit clean\n\ngit pull\n```", ["Git: `git push -f` (Never); `git clean` (Never); `git pull`"]),
        ("> [!WARNING]\n> Never drop a table.", ["Warning | Never drop a table."]),
        ("- Lint src/**/*.ts and lib/**/*.js, not __init__.py", ["Lint src/**/*.ts and lib/**/*.js, not __init__.py"]),
        ("## API\nEvery handler must:\n- check its input\n- time out", ["API | Every handler must: check its input", "API | Every handler must: time out"]),
        ("## Anti-patterns\n- Sharing one client between threads\n- Never sleep in a test", ["Anti-patterns: Sharing one client between threads", "Anti-patterns | Never sleep in a test"]),
        ("## Why we do not mock\n- Real databases find more bugs", ["Why we do not mock | Real databases find more bugs"]),
        ("## Web\n- Run the tests first\n## API\n- Run the tests first", ["Web | Run the tests first", "API | Run the tests first"]),
        ("## Choices\n1. **Time**\n   - Stamps are kept in UTC\n2. **Money**: whole cents\n3. The queue is Redis", ["Choices / Time | Stamps are kept in UTC", "Choices | Money: whole cents", "Choices | The queue is Redis"]),
        ("## Workflow rules\n1. Sign your commits\n2. Squash before a merge", ["Workflow rules | Sign your commits", "Workflow rules | Squash before a merge"]),
        ("## Release steps\n1. **Tag**: by hand\n2. **Push**: to origin", ["Release steps: (1) Tag: by hand; (2) Push: to origin"]),
        ("<rule>\nname: size\nfilters:\n  # images\n  - type: png\n\nactions:\n  - message: |\n      Keep images small\n</rule>", ["Keep images small"]),
        ("- Errors:\n  - raise early\n  - log once", ["Errors: raise early; log once"]),
        ("## 테스트\n- 항상 테스트를 먼저 작성한다\n- 모의 객체를 쓰지 않는다", ["테스트 | 항상 테스트를 먼저 작성한다", "테스트 | 모의 객체를 쓰지 않는다"]),
    ],
)  # fmt: skip
def test_rules_make_sense_alone(rules, text, expected):
    assert claims(rules(text)) == expected


def test_code_and_tables_stay_with_their_rule(rules):
    code, table = "```sh\n# not a heading\nmake test\n```", "| Tool | Port |\n|-|-|\n| api | 80 |"
    first, second = rules(f"## Checks\n\nRun this before you push.\n\n{code}\n\n## Ports\n\n{table}\n")
    assert first.claim == "Run this before you push. `make test` (not a heading)"
    assert code in first.body
    assert (second.claim, second.body) == ("Ports: api = 80", table)


def test_a_long_rule_is_whole_in_the_body(rules):
    text = " ".join(f"Sentence number{n} says something." for n in range(30))
    (item,) = rules(text)
    assert len(item.claim) <= 300
    assert item.body == text


def test_cursor_front_matter_that_is_not_yaml(rules):
    (item,) = rules(
        "---\ndescription: UI: rules\nglobs: *.{ts,tsx}, web/**\n---\nKeep props flat.", ".cursor/rules/react.mdc"
    )
    assert (item.origin, item.claim) == (".cursor/rules/react.mdc", "Keep props flat.")
    assert item.fields == {
        "applies-to": ["*.{ts,tsx}", "web/**"],
        "description": "UI: rules",
        "origin-context": "React",
    }


def test_imports_are_followed_inside_the_project_only(source):
    source({"secret.md": "Private."}, ".")
    root = source(
        {
            "CLAUDE.md": "@AGENTS.md\n@../secret.md\n@gone.md\n\nMail a@b.md or use `@other.md` with @types/node.",
            "AGENTS.md": "Be brief.\n\n@CLAUDE.md",
            "other.md": "Unread.",
        }
    )
    (harvest,) = read_agents([root / "CLAUDE.md"])
    assert claims(harvest.items) == ["Mail a@b.md or use `@other.md` with @types/node.", "Be brief."]
    assert [(notice.kind, notice.line) for notice in harvest.notices] == [("unresolved", 2), ("unresolved", 3)]


def test_what_is_left_out_is_reported(source):
    text = "<!-- a note -->\nBe brief.\n\nBe brief.\n\n<!-- strata:begin -->\n- Ours\n<!-- strata:end -->\n\n## Later\n"
    (harvest,) = read_agents([source({"AGENTS.md": text}) / "AGENTS.md"])
    assert claims(harvest.items) == ["Be brief."]
    assert sorted(notice.line for notice in harvest.notices) == [1, 4, 6, 10]


def test_a_folder_is_searched_and_nested_files_are_scoped(source):
    root = source(
        {"AGENTS.md": "Be brief.", "api/AGENTS.md": "Page results.", "README.md": "Hi.", "CLAUDE.local.md": "Mine."}
    )
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    (harvest,) = read_agents([root])
    assert [(item.origin, item.fields) for item in harvest.items] == [
        ("AGENTS.md", {}),
        ("api/AGENTS.md", {"applies-to": ["api/**"]}),
    ]


def test_a_memory_folder(source):
    root = source(
        {
            "MEMORY.md": "- [DB](db.md) — burned in March\n- [Lost](lost.md) — staging is slow\n- Dana reviews on Mondays",
            "db.md": "---\nname: real-db\ndescription: Test policy\nmetadata:\n  type: feedback\n---\n"
            "Never mock the database.\n\n**Why:** a migration broke. See [[role]].",
            "role.md": "---\nname: role\ndescription: The user is a data engineer who is new to React\ntype: user\n---\nGo deep.",
            "plain.md": "# Debugging\n- Clear the cache first\n- Check the proxy log",
        },
        "projects/-home-pat-shop/memory",
    )
    (harvest,) = read_agents([root / "MEMORY.md"])
    assert harvest.folder.name == "shop/memory"
    assert claims(harvest.items) == [
        "Lost — staging is slow",
        "Dana reviews on Mondays",
        "Test policy | Never mock the database.",
        "Debugging | Clear the cache first",
        "Debugging | Check the proxy log",
        "The user is a data engineer who is new to React",
    ]
    memory = harvest.items[2]
    assert (memory.category, memory.links["related"]) == ("convention", ["role.md"])
    assert "a migration broke" in memory.body
    assert "burned in March" in memory.body


def test_a_passage_that_is_only_a_credential_is_reported_and_is_no_entry(source):
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "MIIEowIBAAKCAQEAxq7k\n" * 3 + "-----END RSA PRIVATE KEY-----"
    (harvest,) = read_agents([source({"CLAUDE.md": f"# Rules\n\n```\n{key}\n```\n\n- Use tabs"})])
    assert [(item.claim, item.line) for item in harvest.items] == [("Use tabs", 11)]
    assert [(notice.kind, notice.line) for notice in harvest.notices] == [("masked", 4), ("skipped", 3)]


def test_a_bare_example_is_named_by_its_first_telling_line(rules):
    (item,) = rules(
        "## Clients\n\n```python\nfrom shop import (\n    Cart,\n)\n# Make one\ncart = Cart(size=3)\ncart.pay()\n```"
    )
    assert (item.claim, "cart.pay()" in item.body) == ("Clients: `cart = Cart(size=3)` (see the python example)", True)


def test_a_cursor_rule_that_is_never_closed_stays_whole(rules):
    (item,) = rules("<rule>\n# Size\nname: size\ndescription: Keep fixtures small\nfilters:\n  - type: event")
    assert item.claim == "Keep fixtures small"


def test_curly_quotes_change_no_rule(rules):
    text = "## Don'ts\n\n- Commit generated files\n\n## Mail\n\n- Don't say 'sorry' twice"
    straight, curly = rules(text), rules(text.replace(" '", " ‘").replace("'", "’"))
    assert curly[0].claim == "Don’ts: Commit generated files"
    assert [(item.id, item.essence) for item in curly] == [(item.id, item.essence) for item in straight]
