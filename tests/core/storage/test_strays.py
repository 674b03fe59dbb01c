import pytest

from strata import Store

SUCCESSOR = "---\ncategory: finding\nsource: v2\nsupersedes: A\n---\n# Webhooks retry 5 times\n"


@pytest.mark.parametrize(
    "path", ["findings/B.md", "facts/B.md", "B.md", "finding/B.markdown", "findings/A.md", "findings/hooks/B.md"]
)
def test_an_entry_where_none_is_read_is_counted_and_what_it_replaces_is_in_doubt(store, write, cli, path):
    store.file("Webhooks retry 3 times", "finding", "Docs", id="A")
    write(path, SUCCESSOR)
    assert "1 file" in store.brief("webhooks").text
    assert [(each.id, each.claim) for each in store.sweep()] == [("A", "Webhooks retry 3 times")]
    assert [each["path"] for each in cli("check", "--json").json["problems"] if each["code"] == "stray-file"] == [path]


@pytest.mark.parametrize("path", ["learnings/B.md", "team/hooks/2026/B.md"])
def test_one_key_of_the_format_makes_a_file_an_entry(store, write, path):
    store.file("Webhooks retry 3 times", "finding", "Docs", id="A")
    write(path, "---\nsupersedes: A\n---\n# Webhooks retry 5 times\n")
    write("guides/Reviewing.md", "---\nstatus: draft\n---\n# How we review entries\n")
    assert "1 file" in store.brief("webhooks").text
    assert store.show("A").standing == "doubt"


def test_a_projects_own_documents_are_no_strays(repo):
    store = Store.init(repo)
    (repo / "decisions").mkdir()
    (repo / "decisions/0001.md").write_text("---\nstatus: accepted\n---\n# Use Postgres\n")
    (repo / "NOTES.md").write_text("---\ncategory: blog\nstatus: draft\n---\n# Notes\n")
    assert "Warning" not in store.brief().text
