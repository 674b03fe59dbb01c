import shlex

import pytest

CLAIM = "# Deploys are on Fridays"


def save(write, keys="", text=CLAIM):
    write("finding/X.md", f"---\nsource: x\n{keys}\n---\n{text}\n".encode())


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        *(
            (keys, CLAIM)
            for keys in (
                "replaced-by: NEW",
                'replacedBy: "[[NEW]]"',
                "replaced_by: the new calendar",
                "deprecated: true",
                "Deprecated: since v2",
                "is_obsolete: yes",
                "archived: true",
                "active: false",
                "expires: 2020-01-01",
                "expires_at: 2020-01-01T10:00:00Z",
                "valid-to: 4 March 2026",
                "invalid_at: 2026-01-01",
                "standing: dead",
                "state: Retired",
                "tags: [ops, outdated]",
                "metadata:\n  status: disproven",
            )
        ),
        *(
            ("", text)
            for text in (
                "# ~~Deploys are on Fridays~~",
                "# <del>Deploys are on Fridays</del> not since May",
                "# [DEPRECATED] Deploys are on Fridays",
                "# OUTDATED: Deploys are on Fridays",
                "# Deploys are on Fridays (no longer true)",
                f"{CLAIM}\n\n> **Deprecated.** See the calendar.",
                f"{CLAIM}\n\nThis is no longer true.",
                f"{CLAIM}\n\nSuperseded by NEW",
            )
        ),
    ],
)
def test_what_plainly_says_over_is_in_doubt_with_its_reason_and_a_command_that_ends_it(store, write, cli, keys, text):
    save(write, keys, text)
    write("finding/NEW.md", "# Deploys are daily\n")
    (doubted,) = store.sweep()
    assert (doubted.id, doubted.doubts[0].kind) == ("X", "marked")
    assert doubted.details["why"] in cli("check").out
    assert cli(*shlex.split(doubted.details["command"])[1:], "--no-commit").status == 0
    assert store.show("X").standing == "dead"


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("deprecated: false\nactive: true\nreplaced-by: none\nexpires: never\narchived:", CLAIM),
        ("rejected: [MySQL, Oracle]\nstate: Texas\nexpires: 30 days\ntags: [deprecated, dead]", CLAIM),
        ("replaces: the old cron job\nfailure: {status: rejected}", CLAIM),
        ("", "# Terms are net ~~14~~ 30"),
        ("", "# ~~npm~~ pnpm installs the packages"),
        ("", "# Deprecated: `fetch_all`, since 2.0"),
        ("", "# We still ship for Python 3.8 (deprecated)"),
        ("", "# Outdated caches are cleared nightly\n\nObsolete files go too."),
    ],
)
def test_the_same_words_about_something_else_raise_no_doubt(store, write, keys, text):
    save(write, keys, text)
    assert store.show("X").standing == "live"


def test_an_expiry_counts_from_its_day(store, write):
    save(write, "expires: 2026-07-01")
    assert [store.show("X", as_of=day).standing for day in ("2026-06-30", "2026-07-01")] == ["live", "doubt"]


@pytest.mark.parametrize(("remedy", "standing"), [(0, "dead"), (1, "live")])
def test_replaces_puts_the_entry_that_it_names_in_doubt(store, write, cli, remedy, standing):
    store.file("The cache is Memcached", "finding", "Docs", id="OLD")
    save(write, "replaces: '[[old]]'", "# The cache is Redis")
    (doubt,) = store.why("OLD")["doubts"]
    assert doubt["why"].startswith("X says that it replaces this")
    assert cli(*shlex.split(doubt["remedies"][remedy]["command"])[1:]).status == 0
    assert store.show("OLD").standing == standing
