import shlex
from types import SimpleNamespace

import pytest

from strata import StrataError


@pytest.fixture
def file(store):
    def filed(id, claim, category="finding", **options):
        return store.file(claim, category=category, source=options.pop("source", "notes"), id=id, **options)

    return filed


def items(store, **clocks):
    return [(each["kind"], *each["ids"]) for each in store.consolidate(**clocks)["proposals"]]


def run(cli, line):
    ran = cli(*shlex.split(line)[1:])
    assert ran.status == 0, ran.err


def test_a_tidy_store_has_an_empty_queue(file, cli):
    file("A", "The gateway listens on port 80")
    file("B", "The ledger listens on port 81")
    assert cli("consolidate").out == "Nothing needs review.\n"
    assert cli("consolidate", "--json").json["proposals"] == []


def test_rivals_are_ordered_by_valid_time_and_the_command_settles_them(store, file, cli):
    file("A", "Sessions expire after 2 hours", valid_from="2026-05-01")
    file("B", "The session timeout is 30 minutes", valid_from="2026-01-01")
    (item,) = cli("consolidate", "--json").json["proposals"]
    assert (item["kind"], item["ids"], item["command"]) == ("rival", ["B", "A"], "strata supersede B --by A")
    assert '"30 minutes" against "2 hours"' in item["why"]
    assert cli("consolidate", "--as-of", "2026-06-01", "--known-at", "2026-05-01", "--json").json["proposals"] == []
    run(cli, item["command"])
    assert items(store) == []


def test_equal_dates_fall_back_on_the_numbers_in_ids(store, file):
    for n in (10, 9, 11):
        file(f"F{n}", f"The quota is {n} GB")
    assert items(store) == [("rival", "F10", "F11"), ("rival", "F9", "F10")]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("", "related: A"),
        ("", "status: open"),
        ("applies-to: web/**", "applies-to: api/**"),
        ("valid-until: 2026-09-01", "valid-from: 2026-09-01"),
    ],
)
def test_a_difference_that_is_meant_is_no_rival(store, write, first, second):
    write("finding/A.md", "# The quota is 1 GB")
    write("finding/B.md", "# The quota is 2 GB")
    assert items(store) == [("rival", "A", "B")]
    write("finding/A.md", f"---\ncategory: finding\n{first}\n---\n# The quota is 1 GB")
    write("finding/B.md", f"---\n{second}\n---\n# The quota is 2 GB")
    assert items(store) == []


def test_the_model_adds_what_the_rules_miss(store, file, monkeypatch):
    file("A", "Customers have 30 days to pay an invoice")
    file("B", "Invoices must be settled within 45 days")
    assert items(store) == []
    model = SimpleNamespace(similar_pairs=lambda claims, _: [(claims[0][0], claims[1][0], 0.7)])
    monkeypatch.setattr("strata.features.consolidate.queue.semantic_of", lambda _: model)
    assert items(store) == [("rival", "A", "B")]


def test_a_fork_is_one_item(store, write):
    write("finding/OLD.md", "# The quota is 1 GB")
    for n in (2, 3):
        write(f"finding/N{n}.md", f"---\nsupersedes: OLD\nvalid-from: 2026-05-0{n}\n---\n# The quota is {n} GB")
    assert items(store) == [("doubt", "N2", "N3"), ("reason", "OLD")]


def test_every_kind_is_ranked_and_every_command_runs(store, file, write, clock, cli):
    clock("2026-01-01T09:00:00Z")
    file("OLD", "Customers pay in euros")
    file("GONE", "The office has a fax", core=True, status="settled")
    file("RESTS", "Orders arrive by fax", depends_on="GONE", status="settled")
    write("commitment/GOAL.md", "---\nstatus: open\nrecorded-at: 2026-01-01T09:00:00Z\n---\n# Ship the importer")
    write("finding/it's due.md", "---\nstatus: settled\nreview-by: 2026-05-01\n---\n# The vendor is solvent")
    clock("2026-06-01T09:00:00Z")
    store.bury("GONE", reason="Sold")
    file("R1", "The quota is 1 GB")
    file("R2", "The quota is 2 GB")
    file("D1", "Dana owns billing")
    file("D2", "Billing is owned by Dana")
    assert items(store) == [
        ("doubt", "RESTS"),
        ("rival", "R1", "R2"),
        ("duplicate", "D1", "D2"),
        ("review", "it's due"),
        ("goal", "GOAL"),
        ("dead-core", "GONE"),
        ("assumption", "OLD"),
    ]
    assert items(store, known_at="2026-01-10") == []
    for item in store.consolidate()["proposals"]:
        if item["kind"] == "goal":
            # A check exits 1 while its goal is unmet.
            ran = cli(*shlex.split(item["command"])[1:])
            assert (ran.status, ran.err) == (1, "")
            assert "GOAL: no test" in ran.out
            run(cli, item["choices"][1]["command"])
        else:
            run(cli, item["command"])
    assert items(store) == []


def test_the_days_can_be_set_and_premises_rank_first(store, file, write, clock):
    file("A", "Customers pay in euros")
    file("B", "Parcels go by rail")
    file("C", "Depots stand near stations", depends_on="B", status="settled")
    clock("2026-06-09T12:00:00Z")
    assert items(store) == []
    write("strata.toml", "format = 1\n[consolidate]\nassumption-days = 7\n")
    assert items(store) == [("assumption", "B"), ("assumption", "A")]


def test_a_core_over_budget(store, file, write, cli):
    file("A", "Be brief", core=True)
    file("B", "Write every message in plain words, and say what the reader can do about it", core=True)
    assert items(store) == []
    write("strata.toml", "format = 1\n[budgets]\nbrief = 150\n")
    assert items(store) == [("core-budget", "B", "A")]
    run(cli, store.consolidate()["proposals"][0]["command"])


def test_apply_merges_exact_copies_in_one_commit_and_nothing_else(store, file, git, cli):
    file("A", "The cache is warm", source="one", core=True)
    file("B", "the cache is  warm.", source="two", status="settled")
    file("USER", "Reads are quick", depends_on="A")
    file("R1", "The quota is 1 GB")
    file("R2", "The quota is 2 GB")
    before = git("rev-parse", "HEAD")
    assert "would consolidate: merge 1 duplicate" in cli("consolidate", "--apply", "--dry-run").out
    assert git("status", "--porcelain") == ""
    done = cli("consolidate", "--apply", "--json").json
    assert [each["ids"] for each in done["applied"]] == [["B", "A"], ["A"]]
    assert [each["kind"] for each in done["proposals"]] == ["rival"]
    assert git("rev-parse", "HEAD~") == before
    assert (store.show("A").merged_into, store.show("B").core, store.show("USER").standing) == ("B", True, "live")
    assert "one" in (store.root / "finding/B.md").read_text().split("evidence:")[1]
    assert store.consolidate(apply=True).paths == ()


@pytest.mark.parametrize(
    "other",
    [
        "# A warm cache\n",
        "# The cache is warm\n\nOther detail.",
        "---\nvalid-until: 2027-01-01\n---\n# The cache is warm",
        "---\ndepends-on: P\n---\n# The cache is warm",
        "---\nticket: 17\n---\n# The cache is warm",
        "---\nreview-by: 2027-01-01\n---\n# The cache is warm",
    ],
)
def test_apply_leaves_a_copy_that_holds_something_of_its_own(store, write, other):
    write("finding/P.md", "# Memory is cheap")
    write("finding/A.md", "# The cache is warm\n\nDetail.")
    write("finding/B.md", other)
    result = store.consolidate(apply=True)
    assert result.paths == ()
    assert [each["ids"] for each in result.details["proposals"]] == [["A", "B"]]


def test_apply_leaves_a_value_that_came_back(store, file):
    for month, size in ((1, 1), (2, 2), (3, 1)):
        file(f"Q{month}", f"The quota is {size} GB", valid_from=f"2026-0{month}-01")
    assert store.consolidate(apply=True).paths == ()
    assert ("rival", "Q2", "Q3") in items(store)


def test_the_past_cannot_be_applied(store, cli):
    assert cli("consolidate", "--apply", "--as-of", "2026-01-01").status == 2
    with pytest.raises(StrataError, match="only to the present"):
        store.consolidate(apply=True, known_at="2026-01-01")


@pytest.mark.parametrize(
    ("answers", "flags", "left"),
    [("1\n1\n", [], 0), ("s\nwhat\n1\n", [], 1), ("q\n", [], 2), ("", [], 2), ("1\n1\n", ["--dry-run"], 2)],
)
def test_the_walk_runs_only_what_is_chosen(store, file, cli, answers, flags, left):
    for name, claim in {"A": "The quota is 1 GB", "B": "The quota is 2 GB", "C": "Port: 80", "D": "Port: 81"}.items():
        file(name, claim)
    ran = cli("consolidate", "--interactive", *flags, stdin=answers)
    assert (ran.status, len(items(store))) == (0, left)
    assert "[1] strata supersede A --by B" in ran.out


def test_the_text_is_cut_short_and_cannot_talk_to_the_terminal(store, write, cli):
    for n in range(4):
        write(f"finding/F{n}.md", f"# The \x1b]0;quota is {n} GB")
    out = cli("consolidate", "--limit", "2").out
    assert "3 items: 3 rival.\n1 not shown" in out
    assert "\x1b" not in out
