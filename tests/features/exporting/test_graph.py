"""`strata graph`."""

import re

import pytest

from strata import StrataError


def edges(graph):
    return {(edge["from"], edge["kind"], *edge["to"]) for edge in graph["edges"]}


def test_the_whole_graph_agrees_with_list_on_both_clocks(tangled):
    for clocks in ({}, {"as_of": "2026-02-01", "known_at": "2026-03-15"}):
        nodes = {node["id"]: node["standing"] for node in tangled.graph(**clocks)["nodes"]}
        facts = {fact.id: fact.standing for fact in tangled.list(**clocks)}
        assert {name: standing for name, standing in nodes.items() if standing != "missing"} == facts
    assert edges(tangled.graph()) >= {
        ("FIN-FORK-A", "supersedes", "FIN-FORK"),
        ("FIN-BROKEN", "supersedes", "CTX-CAFE"),
        ("FIN-TWICE", "merged-into", "FIN-CACHE"),
        ("RSK-LOST", "depends-on", "NOWHERE"),
    }


def test_one_entry_brings_its_premises_and_what_became_of_them(tangled):
    graph = tangled.graph("dec-eith")
    assert [node["id"] for node in graph["nodes"]] == ["DEC-EITHER", "DEF-100", "DEF-150", "DEF-200", "FIN-CACHE"]
    assert ("DEC-EITHER", "depends-on", "DEF-100", "FIN-CACHE") in edges(graph)
    assert re.search(r'n1 -->\|rests on\| (or\d)\(\("or"\)\)\n +\1 --> n2\n +\1 --> n5', graph["text"])
    assert ("DEC-BATCH", "depends-on", "DEF-100") in edges(tangled.graph("DEF-100"))
    with pytest.raises(StrataError, match="no entry"):
        tangled.graph("NOTHING")


def test_proposals_contradictions_and_cycles_are_drawn(store, write):
    write("risk/A.md", "---\ndepends-on: B\n---\n# One\n")
    write("risk/B.md", "---\ndepends-on: A\n---\n# Two\n")
    write("risk/C.md", "---\nstatus: open\nsupersedes: A\n---\n# Three\n")
    write("contradiction/D.md", "---\nrelated: [B]\n---\n# Four\n")
    assert edges(store.graph("A")) == {
        ("A", "depends-on", "B"),
        ("B", "depends-on", "A"),
        ("C", "proposes", "A"),
        ("D", "contradicts", "B"),
    }


@pytest.mark.parametrize("form", ["mermaid", "dot"])
def test_standing_is_in_words(tangled, cli, form):
    lines = cli("graph", "--format", form, "--store", tangled.root).out.split("\n")
    words = {"DEF-100": "DEAD", "DEF-200": "LIVE", "DEC-BATCH": "IN DOUBT", "DEC-IE": "NOT YET", "NOWHERE": "MISSING"}
    for name, word in words.items():
        assert word in next(line for line in lines if name in line)


def test_users_text_stays_text(store, write):
    write("risk/end.md", '# a"]; <b> \\N &lt; `x` direction TB\n')
    assert store.graph()["text"].split("\n")[1] == (
        '    n1["<b>end</b><br/>LIVE, assumed<br/>a#34;#93;#59; #60;b#62; #92;N #38;lt#59; #96;x#96; direction#32;TB"]'
    )
    assert r'label="end\nLIVE, assumed\na\"]; <b> \\N &amp;lt; `x` direction TB",' in store.graph(format="dot")["text"]
