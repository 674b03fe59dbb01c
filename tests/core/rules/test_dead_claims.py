"""A live entry that says what a dead one said is in doubt however it arrived, and no true fact is."""

import shlex
import shutil

import pytest

from tests.acts.test_acts import refused

RETRY = "Webhooks retry 3 times"


def doubts(store, name, **clocks):
    return [(each.kind, *each.chain) for each in store.show(name, **clocks).doubts]


@pytest.fixture
def copied(store):
    store.file(RETRY, "finding", "Docs", id="A", valid_from="2026-01-01")
    shutil.copy(store.root / "finding/A.md", store.root / "finding/COPY.md")
    store.file("Alert after the last attempt", "decision", "Docs", id="ABOVE", depends_on="COPY")
    return store


@pytest.mark.parametrize(
    "end",
    [
        lambda store: store.bury("A", "Wrong"),
        lambda store: store.bury("A", "Ended", status="retired"),
        lambda store: store.supersede("A", "Webhooks retry 5 times", "PR 4"),
    ],
)
@pytest.mark.parametrize(("remedy", "standing"), [(0, "dead"), (1, "live")])
def test_a_copy_falls_with_its_original_and_each_remedy_settles_it(copied, cli, end, remedy, standing):
    assert {each.id for each in end(copied).doubted} == {"COPY", "ABOVE"}
    assert doubts(copied, "COPY") == [("dead-claim", "A")]
    assert "COPY says the same as A" in cli("check").out
    assert "in doubt all the same" in copied.confirm("COPY").warnings[0]
    assert refused(copied.file, RETRY, "risk", "Again").code == "dead-claim"
    assert cli(*shlex.split(copied.why("COPY")["doubts"][0]["remedies"][remedy]["command"])[1:]).status == 0
    assert copied.show("COPY").standing == standing


@pytest.mark.parametrize(
    ("claim", "standing"),
    [
        ("upload limit: 20MB.", "doubt"),
        ("Note: the upload limit is currently 20 MB", "doubt"),
        ("The limit for uploads is 20 MB", "doubt"),
        ("The upload limit is always 20 MB (see the runbook)", "doubt"),
        ("The upload limit is 20 MB, because the proxy buffers it", "doubt"),
        ("The upload limit is 20 MB (staging only)", "live"),
        ("The upload limit is not 20 MB", "live"),
        ("The upload limit is 20 GB", "live"),
    ],
)
def test_a_twin_is_known_through_small_changes_of_wording(store, write, claim, standing):
    store.file("The upload limit is 20 MB", "finding", "Docs", id="A", commit=False)
    store.bury("A", "Wrong", commit=False)
    write("risk/TWIN.md", f"# {claim}")
    assert store.show("TWIN").standing == standing


@pytest.mark.parametrize(("cause", "standing"), [("the caches are stale", "doubt"), ("the disk is full", "live")])
def test_another_cause_is_another_claim(store, write, cause, standing):
    store.file("The build fails because the cache is stale", "finding", "Docs", id="A", commit=False)
    store.bury("A", "Wrong", commit=False)
    write("risk/TWIN.md", f"# The build fails because {cause}")
    assert store.show("TWIN").standing == standing


def test_the_doubt_keeps_to_both_clocks_and_lifts_with_a_revival(copied, clock):
    clock("2026-06-10T09:00:00Z")
    copied.bury("A", "Ended", status="retired")
    assert doubts(copied, "COPY", known_at="2026-06-09") == doubts(copied, "COPY", as_of="2026-06-09") == []
    copied.revive("A", "A mistake")
    assert doubts(copied, "COPY") == []


@pytest.mark.parametrize(
    ("claim", "is_doubted"),
    [
        ("webhooks retry 3 times.", True),
        ("Webhooks are retried three times", True),
        ("Webhooks retry 5 times", False),
        ("Webhooks do not retry 3 times", False),
        ("Do webhooks retry 3 times?", False),
    ],
)
def test_a_claim_written_afresh_counts_if_it_says_the_same(store, write, claim, is_doubted):
    store.file(RETRY, "finding", "Docs", id="A")
    store.bury("A", "Wrong")
    write("observation/NEW.md", f"# {claim}\n")
    assert bool(doubts(store, "NEW")) == is_doubted


def test_a_twin_from_another_branch_is_in_doubt_after_the_merge(store, git, clock):
    git("branch", "topic")
    store.file(RETRY, "finding", "Docs", id="A")
    store.bury("A", "Ended", status="retired")
    git("checkout", "-q", "topic")
    clock("2026-06-10T09:00:00Z")
    store.file(RETRY, "finding", "Docs", id="B")
    git("merge", "main")
    assert doubts(store, "B") == [("dead-claim", "A")]


def test_an_entry_renamed_and_amended_elsewhere_falls_with_its_old_name(store, write):
    stamp = "recorded-at: 2026-01-01T00:00:00Z"
    write("finding/A.md", f"---\n{stamp}\nstatus: disproven\n---\n# Webhoks retry 3 times\n")
    write("finding/B.md", f"---\n{stamp}\naliases: [A]\n---\n# {RETRY}\n")
    assert doubts(store, "B") == [("dead-claim", "A")]


def test_the_words_of_a_folded_duplicate_die_with_the_entry_that_took_it(copied):
    copied.file("A failed delivery gets 3 more tries", "finding", "Code", id="KEPT")
    copied.merge("A", "KEPT")
    assert doubts(copied, "COPY") == []
    copied.bury("KEPT", "Wrong")
    assert doubts(copied, "COPY") == [("dead-claim", "KEPT")]


def _returns(store):
    store.supersede("A", "Webhooks retry 5 times", "PR 4", id="B")
    store.supersede("B", RETRY, "PR 5", id="C", despite="A")
    store.supersede("C", RETRY, "A better source", id="D")
    store.file(RETRY, "risk", "Someone else", id="TRUE")


def _revived(store):
    store.bury("A", "Wrong")
    store.file(RETRY, "finding", "Docs", id="B", despite="A")
    store.bury("B", "Wrong")
    store.revive("A", "Right after all")


def _proposed_in_vain(store):
    store.supersede("A", RETRY, "Draft", id="B", status="open")
    store.bury("B", "No need", status="rejected")


def _duplicate(act, **options):
    def story(store):
        store.file(RETRY, "risk", "Docs", id="B", **options)
        act(store)

    return story


@pytest.mark.parametrize(
    "story",
    [
        _returns,
        _revived,
        _proposed_in_vain,
        _duplicate(lambda store: store.drop("B", "Noise")),
        _duplicate(lambda store: store.merge("B", "A")),
        _duplicate(lambda store: store.supersede("B", by="A")),
        _duplicate(lambda store: store.bury("B", "A duplicate of A.", status="retired")),
        _duplicate(lambda store: store.bury("B", "Not there"), applies_to="legacy/**"),
        _duplicate(lambda store: None, valid_from="2020-01-01", valid_until="2021-01-01"),
    ],
)
def test_no_true_fact_is_doubted(store, story):
    store.file(RETRY, "finding", "Docs", id="A", valid_from="2026-01-01", applies_to="hooks/**")
    story(store)
    assert store.list(standing="live")
    assert store.sweep() == []


def test_a_period_planned_ahead_is_no_return_from_the_dead(store):
    store.file("Deploys are frozen", "context", "Ops", valid_until="2026-06-08")
    store.file("Deploys are frozen", "context", "Ops", valid_from="2026-12-20", id="WINTER")
    assert store.show("WINTER", as_of="2026-12-24").standing == "live"
