import pytest

from strata import Store
from strata.core.rules.authorship import is_by, is_unreviewed
from tests.acts.test_acts import refused


@pytest.fixture
def three(store):
    store.file_batch(
        {"id": name, "claim": claim, "category": "finding", "source": "Notes", **more}
        for name, claim, more in (
            ("A", "The tests ran", {"origin": "AGENTS.md", "origin-set": "."}),
            ("B", "Builds use Vite", {"origin": "0001-vite.md", "origin-set": "docs/adr"}),
            ("C", "Mail goes through a queue", {"origin": "0002-queue.md", "origin-set": "docs/adr"}),
        )
    )
    return store


def test_a_dropped_entry_is_dead_unguarded_and_can_be_revived(three, clock):
    three.file("So CI is green", "finding", "Notes", id="D", depends_on="A")
    clock("2026-06-05T09:00:00Z")
    result = three.drop("A", "Noise")
    assert (result.entries[0].standing, result.entries[0].dropped) == ("dead", True)
    assert [each.details["why"] for each in result.doubted] == ["rests on A, which was dropped"]
    assert three.file("The tests ran", "finding", "Again", dry_run=True).paths
    assert not three.drop("A", "Noise").paths
    assert not three.show("A", known_at="2026-06-04").dropped
    revived = three.revive("A", "It matters").entries[0]
    assert (revived.standing, revived.details, three.show("A").details["fields"].get("dropped")) == ("live", {}, None)


def test_a_burial_or_a_successor_gives_a_dropped_entry_its_headstone(three):
    three.drop(["A", "B"], "Noise")
    assert not three.bury("A", "Noise", status="retired").entries[0].dropped
    assert refused(three.file, "The tests ran", "finding", "Again").code == "dead-claim"
    three.supersede("B", "Builds use Rolldown", "PR 4")
    assert (three.show("B").status, three.show("B").reason) == ("superseded", None)


def test_dropping_never_hides_that_a_claim_was_wrong_or_replaced(three):
    three.bury("A", "They did not")
    three.supersede("B", "Builds use Rolldown", "PR 4", id="B2")
    assert [refused(three.drop, name, "Noise").code for name in "AB"] == ["already-dead"] * 2
    assert "strata revive B" in three.drop("B2", "Made up").warnings[0]


@pytest.mark.parametrize("verb", [["confirm"], ["bury", "-r", "Wrong"], ["drop", "-r", "Noise"]])
@pytest.mark.parametrize(
    ("given", "changed"),
    [
        (["a", "C", "A"], "AC"),
        (["--origin", "docs/adr/"], "BC"),
        (["--origin", "./docs"], "BC"),
        (["--origin", "docs/adr/0002-queue.md", "B"], "BC"),
        (["--origin", "AGENTS.md"], "A"),
    ],
)
def test_several_entries_are_one_act(three, cli, git, verb, given, changed):
    before = git("rev-parse", "HEAD")
    assert cli(*verb, *given).status == 0
    assert git("rev-parse", "HEAD~") == before
    assert git("diff", "--name-only", before).split() == [f"store/finding/{name}.md" for name in changed]
    assert all(three.show(name).claim in git("log", "-1") for name in changed)


def test_one_refusal_refuses_all_and_an_origin_passes_over_the_dead(three, cli, git):
    three.bury("B", "Wrong")
    assert refused(three.confirm, ["A", "B"]).code == "already-dead"
    assert not three.show("A").history
    assert three.confirm(origin="docs/adr").summary == "confirm C"
    assert "Did you mean docs/adr?" in refused(three.drop, reason="Noise", origin="docs/ard").hint
    assert cli("drop", "-r", "Noise").status == 2


def test_a_person_reviews_what_an_agent_filed(store):
    agent = Store(store.root, author="agent:codex")
    agent.file("Builds use Vite", "finding", "package.json", id="A")
    store.file("Mail goes through a queue", "finding", "Notes", id="P")

    def listed(test):
        return store._read(lambda _, view: [entry.id for entry in view.entries() if test(entry)])

    assert [listed(lambda e, who=who: is_by(e, who)) for who in ("agent", "Codex", "person")] == [["A"], ["A"], ["P"]]
    agent.confirm(["A", "P"])
    assert listed(is_unreviewed) == ["A"]
    store.confirm("A")
    assert listed(is_unreviewed) == []


def test_whoever_says_why_is_the_source_of_a_supersession(three, cli):
    assert cli("supersede", "B", "Builds use Rolldown").status == 2
    assert cli("supersede", "B", "Builds use Rolldown", "-r", "Faster", "--id", "B2").status == 0
    assert three.show("B2").source == "stated by Tester"
