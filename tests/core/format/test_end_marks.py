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
                "end-date: 2020-01-01",
                "refuted: true",
                "no_longer_true: yes",
                "corrected-by: NEW",
                "standing: dead",
                "state: Retired",
                "tags: [ops, outdated]",
                "metadata:\n  status: disproven",
                "expires: March 2020",
                "expires: 2020",
                "expires: 03/04/2020",
                "stale_after: 2020-01-01",
                "deprecated_since: v2",
                "use-instead: NEW",
                "state: no longer true",
                "state: superseded by NEW",
            )
        ),
        *(
            ("", text)
            for text in (
                "# ~~Deploys are on Fridays~~",
                "# <del>Deploys are on Fridays</del> not since May",
                "# **~~Deploys are on Fridays~~**",
                "# DEPRECATED: Deploys are on Fridays",
                "# Deploys are on Fridays — no longer true",
                f"{CLAIM}\n\n> [!WARNING]\n> This is outdated.",
                f"{CLAIM}\n\nAgreed in May.\n\nUPDATE: this is wrong.",
                "# [DEPRECATED] Deploys are on Fridays",
                "# OUTDATED: Deploys are on Fridays",
                "# Deploys are on Fridays (no longer true)",
                f"{CLAIM}\n\n> **Deprecated.** See the calendar.",
                f"{CLAIM}\n\nThis is no longer true.",
                f"{CLAIM}\n\nSuperseded by NEW",
                "# ~~Deploys~~ ~~are on Fridays~~",
                "# ~Deploys are on Fridays~",
                "# (deprecated) Deploys are on Fridays",
                f"{CLAIM}\n\n**DEPRECATED**: see NEW",
                f"{CLAIM}\n\nUPDATE 2026-03-01: this is no longer the case.",
                f"{CLAIM}\n\nAgreed in May.\n\nEdit: not true any more, see NEW",
                f"{CLAIM}\n\nThis no longer applies.",
                f"{CLAIM}\n\nThis turned out to be wrong.",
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
        ("end: the last line\nremoved: [a.py, b.py]", f"{CLAIM}\n\nThe flag `--friday`:\n\nDeprecated."),
        ("", f"{CLAIM}\n\nDeprecated in Python 3.12, `distutils` is not used.\n\nThis is wrong for hotfixes."),
        ("", "# Terms are net ~~14~~ 30"),
        ("expires: 2099\nremoved-in: v3\nrejected-because: too slow\nstate: dead letter queue", CLAIM),
        ("", "# ~5 to ~9 deploys a week\n\nDeprecated: `fetch_all`\n\nUpdate: outdated caches are cleared too."),
        ("", "# ~/bin is first on the path, before ~/go\n\nFalse."),
        ("", "# ~~npm~~ pnpm installs the packages"),
        ("", "# Deprecated: `fetch_all`, since 2.0"),
        ("", "# We still ship for Python 3.8 (deprecated)"),
        ("", "# Outdated caches are cleared nightly\n\nObsolete files go too."),
    ],
)
def test_the_same_words_about_something_else_raise_no_doubt(store, write, keys, text):
    save(write, keys, text)
    assert store.show("X").standing == "live"


def test_an_entry_put_away_in_a_folder_is_in_doubt(store, write):
    write("finding/_archive/X.md", CLAIM)
    write("finding/archiver/Y.md", "# Old logs are zipped")
    assert [(each.id, each.details["why"][-20:]) for each in store.sweep()] == [("X", "it lies in _archive/")]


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
