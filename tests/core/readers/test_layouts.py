"""Records that share a file, arrive one at a time, or move between folders, and rules in odd layouts."""

from strata.core.readers.instructions import read_instructions

LOG = """
    # Decisions

    ## D-001: Mail

    **Status:** Accepted
    **Decision:** We send mail
    through our own relay.

    ---

    ## D-002: Hosted mail

    - Status: Accepted (supersedes [D-001](#d-001-mail))

    ### Decision

    We will use a hosted sender.
"""


def record(number, title, status="Accepted"):
    return f"# {number}. {title}\n\nDate: 2024-0{number}-01\n\n## Status\n\n{status}\n"


def statuses(store):
    return sorted((fact.origin, fact.status) for fact in store.list())


def test_a_decision_log_gives_an_entry_for_each_record(store, source):
    root = source({"DECISIONS.md": LOG, "0009-x.md": record(9, "Fonts")})
    store.import_adr(root / "DECISIONS.md")
    assert sorted((fact.origin, fact.status, fact.claim) for fact in store.list()) == [
        ("DECISIONS.md#D-001", "superseded", "We send mail through our own relay."),
        ("DECISIONS.md#D-002", "settled", "We will use a hosted sender."),
    ]
    assert store.import_adr(root / "DECISIONS.md").paths == ()
    assert store.import_adr(root / "0009-x.md").details["removed"] == []
    source({"DECISIONS.md": LOG.replace("D-002", "D-003")})
    assert [notice["origin"] for notice in store.import_adr(root).details["removed"]] == ["DECISIONS.md#D-002"]


def test_an_index_that_sums_up_records_is_no_log(store, source):
    store.import_adr(source({"README.md": LOG, "0001-a.md": record(1, "Mail"), "0002-b.md": record(2, "Hosted")}))
    assert statuses(store) == [("0001-a.md", "settled"), ("0002-b.md", "settled")]


def test_one_record_comes_with_its_chain_and_no_other(store, source):
    files = {"0001-a.md": record(1, "Fax"), "0002-b.md": record(2, "Mail", "Accepted. Supersedes ADR-1")}
    root = source(files | {"0003-c.md": record(3, "Fonts")})
    store.import_adr(root / "0001-a.md")
    assert statuses(store) == [("0001-a.md", "superseded"), ("0002-b.md", "settled")]


def test_a_record_moved_to_another_folder_keeps_its_entry(store, source):
    files = {"0001-a.md": record(1, "Fax"), "0002-b.md": record(2, "Mail", "Accepted. Supersedes ADR-1")}
    root = source(files | {"0003-c.md": record(3, "Fonts")})
    store.import_adr(root)
    ids = sorted(fact.id for fact in store.list())
    source({"old/0001-a.md": files["0001-a.md"], "old/0003-c.md": record(3, "Fonts", "Deprecated")})
    (root / "0001-a.md").unlink()
    (root / "0003-c.md").unlink()
    assert store.import_adr(root).details["removed"] == []
    assert statuses(store) == [("0002-b.md", "settled"), ("old/0001-a.md", "superseded"), ("old/0003-c.md", "retired")]
    assert sorted(fact.id for fact in store.list()) == ids
    assert store.import_adr(root).paths == ()


def test_a_renamed_file_is_never_offered_for_burial(store, source):
    root = source({"CLAUDE.md": "- Use tabs in makefiles\n"})
    store.import_agents(root)
    (root / "CLAUDE.md").rename(root / "AGENTS.md")
    for _ in range(2):
        (offer,) = store.import_agents(root).details["removed"]
        assert offer["command"].startswith("strata merge")


def test_a_typed_divider_is_a_heading_and_no_rule():
    file = read_instructions("AGENTS.md", "=== Shell ===\n\n- Quote every path\n\n=== Python ===\n\n- Pin versions\n")
    assert [(item.topics, item.claim) for item in file.items] == [
        (["shell"], "Quote every path"),
        (["python"], "Pin versions"),
    ]


def test_a_struck_rule_is_dead_and_its_correction_is_live(store, source):
    text = "- ~~Use yarn~~ Use pnpm\n- ~~Ship by hand~~ (the pipeline has done this since spring)\n"
    root = source({"AGENTS.md": text})
    store.import_agents(root)
    found = sorted((fact.claim, fact.status) for fact in store.list())
    assert found == [("Ship by hand", "retired"), ("Use pnpm", "assumed"), ("Use yarn", "retired")]
    assert store.import_agents(root).paths == ()


def test_a_memory_marked_as_dead_is_dead():
    heads = ("status: outdated", "description: SUPERSEDED by the new plan", "description: DEPRECATED flags to avoid")
    files = [read_instructions("memory/a.md", f"---\nname: a\n{head}\n---\nWe host at home.\n") for head in heads]
    assert [file.items[0].status for file in files] == ["retired", "superseded", "assumed"]


def test_a_table_below_a_list_stands_alone_and_keeps_its_warning():
    text = "- Pin versions\n- Sign tags\n\n| Do | Don't |\n|--|--|\n| rebase | merge |\n"
    claims = [item.claim for item in read_instructions("AGENTS.md", text).items]
    assert claims == ["Pin versions", "Sign tags", "Do: rebase, Don't: merge"]
