"""What a source marks as ended is dead, and what only speaks of ended things is not."""

import pytest

from strata.core.readers.adr import read_adrs
from strata.core.readers.instructions import read_instructions
from strata.core.readers.markdown import read_markdown
from strata.core.readers.succession import settle


def records(source, first, second="accepted", label="Status"):
    files = {f"000{n}-r.md": f"# {n}. R{n}\n\n- {label}: {said}\n" for n, said in enumerate((first, second), 1)}
    harvest = read_adrs(source(files))
    settle(harvest)
    return harvest


@pytest.mark.parametrize(
    ("label", "old", "new"),
    [
        ("状态", "被 [ADR-0002](0002-r.md) 替代", "已采纳"),
        ("状态", "已接受", "已接受（取代 ADR-0001）"),
        ("ステータス", "ADR-0002 により置き換えられた", "承認済み"),
        ("ステータス", "置換済み（ADR-0002）", "採用"),
        ("状態", "承認", "承認（ADR-0001 を置き換える）"),
        ("상태", "ADR-0002로 대체됨", "승인됨"),
        ("상태", "채택", "채택 (ADR-0001을 대체)"),
        ("Status", "Durch ADR-0002 abgelöst", "Beschlossen"),
        ("Status", "Ersetzt durch ADR-0002", "Akzeptiert"),
        ("Status", "Angenommen", "Angenommen, ersetzt ADR-0001"),
        ("Статус", "Заменён ADR-0002", "Принято"),
        ("Статус", "Утверждено", "Принято, заменяет ADR-0001"),
    ],
)
def test_a_supersession_in_another_language(source, label, old, new):
    harvest = records(source, old, new, label)
    assert [(i.status, i.links["superseded-by"]) for i in harvest.items] == [
        ("superseded", ["0002-r.md"]),
        ("settled", []),
    ]
    assert harvest.notices == []


@pytest.mark.parametrize(
    ("status", "words"),
    [
        ("rejected", "已否决 却下 기각됨 Verworfen Отклонено"),
        ("retired", "已废弃 廃止済み 폐기 Überholt Устарело"),
        ("open", "提议中 提案中 제안됨 Vorgeschlagen Предложено"),
    ],
)
def test_other_statuses_in_other_languages(source, status, words):
    for word in words.split():
        harvest = records(source, word)
        assert (harvest.items[0].status, harvest.notices) == (status, []), word


@pytest.mark.parametrize("word", ["Parked", "Hylätty", "承認待ち", "未接受", "nicht akzeptiert", "не принято", "❌"])
def test_an_unknown_status_is_reported(source, word):
    harvest = records(source, word)
    (notice,) = harvest.notices
    assert (harvest.items[0].status, notice.kind, notice.line) == ("open", "guessed", 3)
    assert word in notice.message


@pytest.mark.parametrize(
    ("later", "status"),
    [
        ("## Addendum (2025-02-01)\n\nMail now goes out by API.", "settled"),
        ("> **Update, March 2025:** mail now goes out by API.", "settled"),
        ("EDIT: mail now goes out by API.", "settled"),
        ("> [!NOTE]\n> Update 2025-02-01: mail now goes out by API.", "settled"),
        ("## Update\n\nThis decision was reversed: mail now goes out by API.", "retired"),
    ],
)
def test_an_amendment_comes_first_and_is_reported(source, later, status):
    text = f"# 1. Mail\n\nStatus: Accepted\n\n## Decision\n\nWe send mail by SMTP.\n\n## Notes\n\nNone.\n\n{later}\n"
    harvest = read_adrs(source({"0001-mail.md": text}))
    (item,) = harvest.items
    assert (item.claim, item.status, len(harvest.notices)) == ("We send mail by SMTP.", status, 1)
    assert item.body.index("by API") < item.body.index("by SMTP")
    assert item.fields.get("origin-context") == ("Mail (amended since)" if status == "settled" else None)


@pytest.mark.parametrize(
    ("top", "status"),
    [
        ("# Lifts\n\n> [!warning]- Obsolete\n> Kept for the archive.", "retired"),
        ("# Lifts\n\n> [!CAUTION]\n> This page is no longer valid.", "retired"),
        ("# Lifts\n\n> [!deprecated]", "retired"),
        ('# Lifts\n\n!!! danger "Outdated"\n    Ask the porter.', "retired"),
        ("# Lifts\n\n:::caution Deprecated\nAsk the porter.\n:::", "retired"),
        ("---\nid: 7\n---\n---\nstatus: archived\n---\n# Lifts", "retired"),
        ("<!-- synced -->\n---\nstatus: obsolete\n---\n# Lifts", "retired"),
        ("# Lifts\n\n> [!warning] Deprecated keys\n> Brass keys do not fit.", "assumed"),
        ("---\nid: 7\n---\n\n---\nNote: status is not tracked\n---\n# Lifts", "assumed"),
    ],
)
def test_a_page_that_is_marked_as_ended(source, top, status):
    (item,) = read_markdown(source({"lifts.md": f"{top}\n\nThe goods lift needs a key card.\n"})).items
    assert item.status == status


def test_a_note_without_a_title_is_named_by_its_file(source):
    (item,) = read_markdown(source({"Door bell.md": "## Basics\n\nRuns on a coin cell.\n\n## Faults\n\nNone."})).items
    assert item.claim == "Door bell: Runs on a coin cell."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Obsolete\n- Vendor all modules\n### Go\n- Run dep ensure\n## Now\n- Use tabs", "dead dead live"),
        ("## Builds (no longer used)\n- Never build on a laptop", "dead"),
        ("## Legacy builds (do not follow)\n- Use the build farm\n## Legacy builds\n- Use the old farm", "dead live"),
        ("## 废弃的规则\n- Use the build farm", "dead"),
        ("## ~~Builds~~\n- Use the build farm", "dead"),
        ("## Builds\n> [!NOTE]\n> This section is outdated.\n\n- Use the farm\n## Style\n- Use tabs", "dead live"),
        ("**Old rules:**\n- Use the build farm\n\nUse tabs.", "dead live"),
        ("- [DEPRECATED] Use the farm\n- Run it twice (no longer applies)\n- `--fast` (deprecated)", "dead dead live"),
        ("---\nstatus: deprecated\n---\n- Use the build farm", "dead"),
        ("## Deprecated\n- `get()`: use `fetch()` instead\n- Do not import `six`\n- The XML feed", "live live live"),
        ("## Deprecated APIs\n- Calling `get()` with a list", "live"),
        ("## Deprecation policy\n- Warn for one release", "live"),
    ],
)
def test_rules_that_are_marked_as_ended(text, expected):
    items = read_instructions("AGENTS.md", text).items
    assert " ".join("live" if item.status == "assumed" else "dead" for item in items) == expected


def test_an_ended_section_gives_the_rule_as_it_was_and_a_line_in_the_report():
    file = read_instructions("AGENTS.md", "## Deprecated\n- Always build on the farm\n- The XML feed")
    assert [(item.claim, item.reason) for item in file.items] == [
        ("Always build on the farm", 'AGENTS.md says: "Deprecated"'),
        ("Deprecated: The XML feed", None),
    ]
    assert [(notice.kind, notice.line) for notice in file.notices] == [("guessed", 1), ("guessed", 3)]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# 1. Fax\n\n## 状态 (Status)\n\n已废弃", "retired"),
        ("# 1. Fax\n\n【ステータス】却下", "rejected"),
        ("# 1. Fax\n\nLifecycle: deprecated", "retired"),
        ("# 1. Fax\n\nLifecycle: production", "assumed"),
        ("---\nstatus: accepted\n---\n# 1. Fax\n\n## Status\n\nWithdrawn", "rejected"),
        ("---\nstatus: accepted\n---\n# 1. Fax\n\n## Telex\n\n### Status\n\nRejected", "settled"),
        (
            "---\nstatus: accepted\n---\n# 1. Fax\n\n| Way | Cost | Status |\n|-|-|-|\n| Telex | 3 | Rejected |",
            "settled",
        ),
    ],
)
def test_a_status_under_another_name_or_in_a_second_place(source, text, status):
    assert read_adrs(source({"0001-fax.md": text})).items[0].status == status


def test_a_reason_may_stand_in_the_second_status(source):
    text = "---\nstatus: deprecated\n---\n# 1. Fax\n\n## Status\n\nDeprecated: the line was cut.\n\nAsk the porter."
    assert read_adrs(source({"0001-fax.md": text})).items[0].reason == "Deprecated: the line was cut."


def test_a_tag_ends_nothing_and_is_reported(source):
    harvest = read_markdown(source({"fax.md": "---\ntags: [office, deprecated]\n---\nOrders come in by fax."}))
    assert (harvest.items[0].status, [notice.kind for notice in harvest.notices]) == ("assumed", ["guessed"])


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("### Setup\n\nRuns on a coin cell.", "Door bell: Runs on a coin cell."),
        ("Runs on a coin cell.\n\n# Faults\n\nNone.\n\n# Parts\n\nFew.", "Door bell: Runs on a coin cell."),
        ("## Front bell\n\nRuns on a coin cell.", "Front bell: Runs on a coin cell."),
        ("# Chime\n\nRuns on a coin cell.", "Chime: Runs on a coin cell."),
    ],
)
def test_a_section_is_no_title(source, text, claim):
    assert read_markdown(source({"Door bell.md": text})).items[0].claim == claim
