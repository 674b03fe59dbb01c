from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strata.core.format.reader import read_entry
from strata.core.format.writer import new_file
from strata.features.procedures.graph import RELATIONS, Edge, Graph, Node
from strata.features.procedures.markdown import parse, written
from strata.features.procedures.mermaid import mermaid

PIECES = [
    *(
        "\n",
        "\n\n",
        " ",
        "  ",
        "\t",
        '"',
        "\\",
        "`",
        "```",
        "~~~",
        "#",
        "### x",
        "## Graph",
        "- ",
        "* ",
        "---",
        ":",
        ",",
    ),
    *(
        "leads to: a",
        "- condition: b",
        "type: c",
        "->",
        "<!--",
        "-->",
        "<<<<<<< HEAD",
        "**",
        "\u2028",
        "\u200b",
        "\x7f",
    ),
    *("\x1b[2J", "word", "Entries:", "배송", "😀", "_", "[[A]]", "\xa0", "1."),
]
texts = st.lists(st.sampled_from(PIECES), max_size=6).map(lambda parts: "".join(parts).strip())
names = texts.map(lambda text: " ".join(text.split())).filter(bool)


@st.composite
def graphs(draw):
    ids = draw(st.lists(names, min_size=1, max_size=3, unique_by=str.casefold))
    nodes = tuple(
        Node(name, draw(texts), draw(st.sampled_from([(), ("A", "b c"), ("x, y",)])), draw(texts)) for name in ids
    )
    ends = st.sampled_from(ids)
    edges = draw(st.lists(st.builds(Edge, ends, ends, st.sampled_from(RELATIONS), texts, texts, texts), max_size=3))
    return Graph(nodes, tuple(edges), draw(st.booleans())).tidied()


@settings(max_examples=300)
@given(graphs())
def test_any_text_in_any_field_comes_back_from_the_file(graph):
    data = new_file({"category": "procedure"}, "How to", written(graph, "Before.", "## Notes\n\nAfter."))
    back = parse(read_entry("procedure/P.md", data).body)
    assert (back.graph, back.slips, back.before, back.after) == (graph, (), "Before.", "## Notes\n\nAfter.")


def test_a_graph_reads_as_people_type_it():
    parsed = parse(
        dedent("""
        ## graph:
        Read this first.
        Cycles: Allowed
        ### `Build`
        Build the wheel
        from a clean tree.

        ```sh
        # not a heading
        - leads to: nowhere
        ```
        * **Entries:** [[DEC-A]], `DEC-B`
        * Leads_To:   test
            * Condition: it built,
              and nothing warned
            * pitfall: one
            * pitfalls: two
        <!-- - triggers: gone -->
        ### Test ###
        -> build
        """)
    )
    assert parsed.slips == ()
    assert parsed.graph.tidied() == Graph(
        (
            Node(
                "Build",
                "Build the wheel from a clean tree.\n```sh\n# not a heading\n- leads to: nowhere\n```",
                ("DEC-A", "DEC-B"),
            ),
            Node("Test"),
        ),
        (Edge("Build", "Test", condition="it built, and nothing warned", pitfalls="one\ntwo"), Edge("Test", "Build")),
        allow_cycles=True,
    )
    assert "Read this first." in parsed.before and "triggers: gone" in parsed.before


@pytest.mark.parametrize(
    "body", ["", "1. Build\n2. Upload", "## Graph\n\n```mermaid\na --> b\n```", "### Step one\n- do it"]
)
def test_prose_is_no_graph(body):
    assert (parse(body).graph, parse(body).slips) == (None, ())


@pytest.mark.parametrize(
    ("old", "new", "code", "named"),
    [
        ("- leads to: test", "- lead to: test", "bad-graph", "Did you mean leads to?"),
        ("- leads to: test", "- leads to: tset", "missing-endpoint", '"build" -> "tset"'),
        ("- triggers: announce", "- triggers: build", "cycle", '"upload" -> "build" -> "test" -> "upload"'),
        ("Tell the list", "- guidance: hurry", "bad-graph", "belongs to an edge"),
        ("Tell the list", "### BUILD", "duplicate-node", '"BUILD"'),
        ("Tell the list", "###later", "bad-graph", "with a space"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_check_names_a_broken_graph_and_its_line(store, release, cli, old, new, code, named, line_end):
    file = store.root / store.procedure_add(release, commit=False).entries[0].path
    lines = file.read_text().replace(old, new).split("\n")
    file.write_bytes(line_end.join(lines).encode("utf-8-sig"))
    checked = cli("check", "--json")
    problem = checked.json["problems"][0]
    assert (checked.status, problem["code"], problem["line"]) == (1, code, lines.index(new) + 1)
    assert named in problem["message"] + problem["hint"]


def test_a_broken_graph_gives_no_advice(store, release, cli):
    file = store.root / store.procedure_add(release).entries[0].path
    file.write_text(file.read_text().replace("leads to: upload", "leads to: uplaod"))
    ran = cli("procedure", "next", "PRO-RELEASE", "--at", "build")
    assert (ran.status, ran.out) == (1, "")
    assert "procedure/PRO-RELEASE.md:" in ran.err and "Did you mean upload?" in ran.err


def test_check_notices_a_lost_heading_and_a_missing_entry(store, release, cli):
    file = store.root / store.procedure_add(release).entries[0].path
    text = file.read_text()
    file.write_text(text.replace("## Graph", "## Grpah"))
    assert {problem["code"] for problem in cli("check", "--json").json["problems"]} == {"bad-graph"}
    file.write_text(text + "\n- entries: DEC-GONE\n")
    assert [problem["code"] for problem in cli("check", "--json").json["problems"]] == ["missing-stage-entry"]
    assert store.procedure_next("PRO-RELEASE", at="announce")["missing"] == ["DEC-GONE"]


def test_text_in_mermaid_stays_text():
    nasty = 'a"] --> x["<img src=x>\nclick n1 %%{init}%% `b` #35; |'
    lines = mermaid(Graph((Node("end", nasty), Node("b|c")), (Edge("end", "b|c", condition=nasty),))).split("\n")
    label = "a#34;#93; --#62; x#91;#34;#60;img src#61;x#62; click n1 "
    label += "#37;#37;#123;init#125;#37;#37; #96;b#96; #35;35#59; #124;"
    assert [line.strip() for line in lines] == [
        "flowchart TD",
        f'n1["<b>end</b><br/>{label}"]',
        'n2(["<b>b#124;c</b>"])',
        f'n1 -->|"when {label}"| n2',
    ]
