"""Standing, on literal entries held in memory."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strata.core.format.reader import read_file
from strata.core.model.entry import Entry
from strata.core.rules.catalog import MemoryCatalog
from strata.core.rules.explain import remedies
from strata.core.rules.view import View

DEAD = "status: disproven"


def view_of(day="2026-06-01", **fronts):
    files = (
        read_file(f"finding/{name}.md", f"---\n{front}\n---\n# {name}\n".encode()) for name, front in fronts.items()
    )
    return View(MemoryCatalog(files), day)


def doubted(**fronts):
    view = view_of(**fronts)
    return "".join(entry.id for entry in view.entries() if view.standing(entry) == "doubt")


@pytest.mark.parametrize(
    ("fronts", "expected"),
    [
        ({"A": "depends-on: X", "B": "depends-on: A", "X": DEAD}, "AB"),
        ({"A": "depends-on: GONE"}, "A"),
        ({"A": "depends-on: [X or Y]", "X": DEAD, "Y": ""}, ""),
        ({"A": "depends-on: [X or Y]", "X": DEAD, "Y": DEAD}, "A"),
        ({"A": "depends-on: [Y, X or Y]", "X": "", "Y": DEAD}, "A"),
        ({"A": "depends-on: B", "B": "depends-on: A"}, ""),
        ({"A": "depends-on: [B, X]", "B": "depends-on: A", "X": ""}, ""),
        ({"A": "depends-on: [B, X]", "B": "depends-on: A", "X": DEAD}, "AB"),
        ({"A": "depends-on: [B or X]", "B": "depends-on: A", "X": ""}, ""),
        ({"A": "depends-on: [B or X]", "B": "depends-on: A", "X": DEAD}, "AB"),
        ({"A": "depends-on: [A or X]", "X": DEAD}, "A"),
        ({"A": "depends-on: X", "X": "valid-from: 2027-01-01"}, ""),
        ({"A": "depends-on: X", "X": "status: superseded\nmerged-into: Y", "Y": ""}, ""),
        ({"A": "depends-on: X", "X": "claim-hash: abcd0123"}, "A"),
        ({"A": "", "X": "supersedes: A\nstatus: [broken"}, "A"),
        (
            {"A": "", "B": "", "C": "category: contradiction\nstatus: open\nrelated: [A, B]", "D": "depends-on: A"},
            "ABD",
        ),
        ({"A": "", "B": "", "C": "category: contradiction\nstatus: settled\nrelated: [A, B]"}, ""),
        ({"O": "", "A": "supersedes: O", "B": "supersedes: O"}, "AB"),
        ({"O": "split: true", "A": "supersedes: O", "B": "supersedes: O"}, ""),
        ({"O": "", "A": "supersedes: O", "B": "supersedes: O", "C": "supersedes: B"}, "AC"),
        ({"O": "", "A": "supersedes: O", "B": "supersedes: O", "C": "supersedes: [A, B]"}, ""),
        ({"O": "", "A": "supersedes: O", "B": "supersedes: O\nstatus: open"}, ""),
        ({"O": "", "A": "supersedes: O", "B": "supersedes: O\nvalid-from: 2027-01-01"}, ""),
    ],
)
def test_what_is_in_doubt(fronts, expected):
    assert doubted(**fronts) == expected


def test_replacing_a_successor_does_not_revive_its_predecessor():
    view = view_of(A="", B="supersedes: A\nstatus: disproven", C="supersedes: B")
    assert [view.standing(entry) for entry in view.entries()] == ["dead", "dead", "live"]
    assert [end.id for end in view.chain_ends(view.entry("A"))] == ["C"]


@pytest.mark.parametrize("closed", [False, True])
def test_a_chain_of_ten_thousand_is_swept_without_recursion(closed):
    size = 10_000
    entries = [
        Entry(f"N{n}", f"finding/N{n}.md", f"c{n}", "finding", depends_on=(f"N{n - 1}",)) for n in range(1, size + 1)
    ]
    if closed:
        entries[0] = entries[0]._replace(depends_on=(f"N0 or N{size}",))
    view = View(MemoryCatalog([Entry("N0", "finding/N0.md", "c", "finding", "disproven"), *entries]), "2026-06-01")
    (doubt,) = view.doubts(view.entry(f"N{size}"))
    assert (doubt.depth, len(doubt.chain), doubt.chain[0], doubt.chain[-1]) == (size, 10, f"N{size - 1}", "N0")
    assert len(view.full_chain(doubt)) == size
    assert remedies(view, view.entry(f"N{size}"), doubt)[0][0] == "strata why N1"
    assert sum(view.standing(entry) == "doubt" for entry in view.entries()) == size


def test_ten_thousand_supersessions_lead_to_their_live_end():
    entries = [Entry(f"N{n}", f"finding/N{n}.md", "c", "finding", supersedes=(f"N{n - 1}",)) for n in range(10_000)]
    view = View(MemoryCatalog(entries), "2026-06-01")
    (end,) = view.chain_ends(view.entry("N0"))
    assert (end.id, view.standing(end)) == ("N9999", "live")
    assert {end.id for entry in entries[:-1] for end in view.chain_ends(entry)} == {"N9999"}


NAMES = "ABCDEF"
clauses = st.lists(st.lists(st.sampled_from(NAMES), min_size=1, max_size=2, unique=True), max_size=2)


@settings(max_examples=300)
@given(
    st.fixed_dictionaries(dict.fromkeys(NAMES, clauses)),
    st.sets(st.sampled_from(NAMES), max_size=2),
    st.permutations(NAMES),
)
def test_on_any_graph_doubt_is_sound_names_a_dead_root_and_ignores_the_order_of_asking(graph, dead, order):
    def fresh():
        return View(
            MemoryCatalog(
                Entry(
                    n,
                    f"finding/{n}.md",
                    n,
                    "finding",
                    "retired" if n in dead else "assumed",
                    depends_on=tuple(map(" or ".join, graph[n])),
                )
                for n in NAMES
            ),
            "2026-06-01",
        )

    view, other = fresh(), fresh()
    standing = {name: view.standing(view.entry(name)) for name in order}
    assert standing == {name: other.standing(other.entry(name)) for name in NAMES}
    for name in set(NAMES) - dead:
        supported = all(any(standing[premise] == "live" for premise in clause) for clause in graph[name])
        assert supported == (standing[name] == "live")
        assert all(doubt.chain[-1] in dead for doubt in view.doubts(view.entry(name)))
