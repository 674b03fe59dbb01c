import re

import pytest

from strata.cli.table import COMMANDS


def listed(text):
    return re.findall(r"(?m)^  ([a-z]+)  +[A-Z]", text)


def test_help_shows_the_daily_commands_and_says_how_to_see_the_rest(cli):
    text = cli("--help").out
    assert "brief" in listed(text)
    assert len(listed(text)) <= 20
    assert not {"predict", "observe", "audit", "selftest", "skill", "procedure"} & set(listed(text))
    assert "--help-all" in text
    assert listed(cli("--help-all").out) == list(COMMANDS)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["breif"], "Did you mean brief?"),
        (["file", "x"], "--category"),
        (["list", "--nope"], "--nope"),
        (["bury", "X"], "--reason"),
    ],
)
def test_bad_usage_exits_2_also_as_json(store, cli, arguments, words):
    assert (cli(*arguments).status, words in cli(*arguments).err) == (2, True)
    assert words in cli(*arguments, "--json").json["error"]["message"]


def test_the_store_is_found_upward_or_named(store, cli, repo, tmp_path, monkeypatch):
    store.file("It holds", "finding", "Me", id="A")
    (repo / "src/deep").mkdir(parents=True)
    monkeypatch.chdir(repo / "src/deep")
    assert cli("show", "a").status == 0
    monkeypatch.chdir(tmp_path)
    assert "strata init" in cli("show", "a").err
    assert cli("--store", store.root, "--json", "show", "a").json == cli("show", "a", "--store", repo, "--json").json
    monkeypatch.setenv("STRATA_STORE", str(store.root))
    assert cli("show", "a").status == 0


def test_init_makes_a_repository_and_is_safe_to_repeat(cli, tmp_path, monkeypatch, git):
    monkeypatch.chdir(tmp_path)
    assert cli("init", "--dry-run").out == "would init store\n"
    assert list(tmp_path.iterdir()) == []
    assert cli("init").status == 0
    assert "nothing changed" in cli("init").out
    assert (git("log", "--format=%s"), git("status", "--porcelain")) == ("init store", "")


def test_an_entry_as_json_has_the_promised_fields(store, cli):
    store.file("It holds", "finding", "Me", id="A")
    fields = "id claim category status standing source valid_from valid_until recorded_at topics supersedes"
    fields = {*fields.split(), "superseded_by", "depends_on", "reason", "doubts", "origin", "path"}
    assert set(cli("show", "A", "--json").json) >= {*fields, "body", "history"}
    for arguments in (["list"], ["search", "holds"], ["brief", "holds"], ["confirm", "A"]):
        assert set(cli(*arguments, "--json").json["entries"][0]) >= fields
    assert set(cli("brief", "--json").json) >= {"text", "entries", "as_of", "known_at", "budget", "tokens", "omitted"}
    assert set(cli("confirm", "A", "--json").json) >= {"entries", "commit", "rivals", "warnings"}


def test_lists_say_that_a_file_could_not_be_read(store, write, cli):
    write("finding/broken.md", "---\nstatus: maybe\n---\n# Broken\n")
    for arguments in (["list"], ["search", "broken"]):
        assert "warning: 1 file could not be read" in cli(*arguments).err


def test_completion_offers_commands_and_ids(store, cli, monkeypatch):
    store.file("It holds", "finding", "Me", id="FIN-HOLDS")
    assert "_STRATA_COMPLETE" in cli("completion", "zsh").out

    def completions(*words):
        from click.shell_completion import ShellComplete

        from strata.cli.root import cli as root

        return [
            item.value for item in ShellComplete(root, {}, "strata", "_").get_completions(list(words[:-1]), words[-1])
        ]

    assert completions("sup") == ["supersede"]
    assert completions("bury", "fin") == ["FIN-HOLDS"]
    assert completions("file", "x", "-c", "ne") == ["negative-knowledge"]


@pytest.mark.parametrize("topic", [[], ["invoice"], ["due", "in 30 days"], ["nothing", "known"]])
def test_a_brief_without_options_prints_what_the_parsed_command_does(store, cli, topic):
    store.file("An invoice is due in 30 days", "definition", "Terms", core=True)
    plain, parsed = cli("brief", *topic), cli("brief", "--", *topic)
    assert "due in 30 days" in plain.out
    assert plain == parsed


def test_a_brief_without_options_fails_as_the_parsed_command_does(repo, cli):
    plain = cli("brief", "invoice")
    assert "strata init" in plain.err
    assert plain == cli("brief", "--", "invoice")
