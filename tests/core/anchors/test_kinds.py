"""Paths, commands, dependencies and versions."""

import pytest

MODULE = "".join(f"line_{n} = {n}\n" for n in range(10))


def test_paths(project):
    before = {
        "src/billing/terms.py": MODULE,
        "src/billing/ledger.py": "balance = 0\n",
        "src/mailer.py": "sender = 1\n",
        "docs/api/index.md": "# API\n",
        "scripts/old/run.sh": "true\n",
        "db/migrations/001.sql": "select 1;\n",
    }
    after = {
        "src/billing/terms.py": None,
        "src/finance/terms.py": MODULE + "more = 1\n",
        "src/mailer.py": None,
        "docs/api/index.md": None,
        "manual/api/index.md": "# API\n",
        "scripts/old/run.sh": None,
        "db/migrations/001.sql": None,
    }
    claims = {
        "Terms are in `src/billing/terms.py`": "src/billing/terms.py moved src/finance/terms.py",
        "Due dates come from `terms.py`": None,
        "Balances are kept by src/billing/ledger.py": None,
        "Mail is sent by mailer.py": "mailer.py gone",
        "The reference is under `docs/api/`": "docs/api/ moved manual/api/",
        "Start it with `bash scripts/old/run.sh`": "scripts/old/run.sh gone",
        "The schema is built by `db/migrations/*.sql`": "db/migrations/*.sql gone",
    }
    project.expect(before, after, claims)


def test_a_path_that_moves_into_a_package_has_moved(project):
    after = {"src/app.py": None, "server/src/app.py": MODULE}
    project.expect({"src/app.py": MODULE}, after, {"It starts in `src/app.py`": "src/app.py moved server/src/app.py"})


def test_a_link_in_a_rule_is_asserted_whatever_the_sentence_says(followed):
    followed.commit({"docs/index.md": "# API\n"})
    followed.state("Do not guess at names without [the index](docs/index.md)")
    followed.edit({"docs/index.md": None})
    assert list(followed.alarms().values()) == ["docs/index.md gone"]


def test_commands(project):
    before = {
        "Makefile": "lint:\n\truff .\ntest-fast test:\n\tpytest\ndocs:\n\tmkdocs build\n",
        "justfile": "serve port='80':\n  run {{port}}\nseed:\n  load\n",
        "package.json": '{"scripts": {"build": "tsc", "test:unit": "vitest", "dev": "vite"}}',
        "pyproject.toml": '[project.scripts]\nacme = "cli:main"\n[tool.poe.tasks]\ntypes = "mypy"\n',
        "cli.py": 'commands.add_parser("sync")\ncommands.add_parser("purge")\n',
        "Cargo.toml": '[package]\nname = "core"\n[features]\nfast = []\n[[bin]]\nname = "importer"\n',
        "src/bin/exporter.rs": "fn main() {}\n",
    }
    after = {
        "Makefile": "include rules.mk\n# test-fast: merged\nlint:\n\truff check .\ntest:\n\tpytest\n",
        "rules.mk": "docs:\n\tmkdocs build\n",
        "justfile": "seed:\n  load\n",
        "package.json": '{"scripts": {"dev": "vite"}}',
        "pyproject.toml": '[project.scripts]\nacme = "cli:main"\n[tool.poe.tasks]\ncheck = "mypy"\n',
        "cli.py": 'commands.add_parser("sync")\n',
        "Cargo.toml": '[package]\nname = "core"\n',
        "src/bin/exporter.rs": None,
    }
    claims = {
        "Style is checked by `make lint`": None,
        "A quick run is `make test-fast`": "make test-fast gone",
        "Pages are built by `make docs`": None,
        "`just serve` will start the site": "just serve gone",
        "Preview with `just serve 8000`": "just serve gone",
        "Fill the database with `just seed`": None,
        "Compile with `npm run build`": "npm run build gone",
        "Unit tests: `pnpm test:unit`": "pnpm test:unit gone",
        "Develop with `yarn dev`": None,
        "Types are checked by `uv run poe types`": "poe types gone",
        "Load data by `cargo run --bin importer`": "cargo run --bin importer gone",
        "Dump data by `cargo run --bin exporter`": "cargo run --bin exporter gone",
        "Benchmarks take `cargo build --features fast`": "cargo build --features fast gone",
        "Empty the cache with `acme purge`": "acme purge gone",
        "Fetch with `acme sync`": None,
    }
    project.expect(before, after, claims)


def test_dependencies(project):
    before = {
        "pyproject.toml": '[project]\ndependencies = ["httpx>=0.27", "attrs"]\n[dependency-groups]\ndev = ["black"]\n',
        "requirements.txt": "celery==5.3\n",
        "web/package.json": '{"dependencies": {"axios": "^1.6.0", "lodash": "4", "@tanstack/query": "5"}}',
        "Cargo.toml": '[dependencies]\nanyhow = "1"\n',
        "go.mod": "module example.org/x\n\nrequire (\n\tgithub.com/spf13/cobra v1.8.0\n)\n",
        "pom.xml": "<project><dependency><artifactId>guava</artifactId></dependency></project>",
        "build.gradle": "dependencies { implementation 'org.projectlombok:lombok:1.18' }\n",
    }
    after = {
        "pyproject.toml": '[project]\ndependencies = ["httpx>=0.28"]\n[dependency-groups]\ndev = ["ruff"]\n',
        "uv.lock": '[[package]]\nname = "attrs"\n',
        "requirements.txt": "dramatiq\n",
        "web/package.json": '{"dependencies": {}}',
        "api/package.json": '{"dependencies": {"lodash": "4"}}',
        "Cargo.toml": '[dependencies]\neyre = "1"\n',
        "go.mod": "module example.org/x\n",
        "pom.xml": "<project><!-- <artifactId>guava</artifactId> --></project>",
        "build.gradle": "dependencies {}\n",
    }
    claims = {
        "Code is formatted with black": "black gone",
        "Requests go through `httpx`": None,
        "Records are built with attrs": None,
        "Background jobs run on Celery": "Celery gone",
        "The browser calls the API with `axios`": "axios gone",
        "Collections are handled by `lodash`": None,
        "Server state lives in `@tanstack/query`": "@tanstack/query gone",
        "Errors are wrapped by `anyhow`": "anyhow gone",
        "The command line is built with cobra": "cobra gone",
        "Caches come from Guava": "Guava gone",
        "Getters are generated by `lombok`": "lombok gone",
    }
    project.expect(before, after, claims)


def test_versions(project):
    before = {
        "pyproject.toml": '[project]\nrequires-python = ">=3.9"\n',
        "package.json": '{"engines": {"node": ">=18"}, "dependencies": {"react": "^18.2.0", "vite": "^5.0.1"}}',
        "go.mod": "module example.org/x\n\ngo 1.21\n",
        "Cargo.toml": '[package]\nrust-version = "1.70"\n',
        "pom.xml": "<project><properties><java.version>17</java.version></properties></project>",
    }
    after = {
        "pyproject.toml": ("3.9", "3.10"),
        "package.json": '{"engines": {"node": ">=22"}, "dependencies": {"react": "^19.0.0", "vite": "^5.4.0"}}',
        "go.mod": ("1.21", "1.23"),
        "Cargo.toml": ("1.70", "1.80"),
        "pom.xml": ("17", "21"),
    }
    claims = {
        "The library supports Python 3.9": "Python version value 3.10",
        "Wheels are built for Python 3.9-3.13": "Python version value 3.10",
        "The server needs Node 18": "Node version value 22",
        "The interface is React 18": "React version value 19",
        "Bundles are made by Vite 5": None,
        "Tools are written in Go 1.21": "Go version value 1.23",
        "The crate builds on Rust 1.70": "Rust version value 1.80",
        "The agent runs on Java 17": "Java version value 21",
    }
    project.expect(before, after, claims)


@pytest.mark.parametrize(
    ("claim", "corrected"),
    [
        ("`CACHE_TTL` is 5 minutes", "`CACHE_TTL` is 10 minutes"),
        ("Mail is in `src/mail.py`", "Mail is in `src/post/mail.py`"),
    ],
)
def test_a_new_value_or_path_comes_with_the_corrected_statement(project, claim, corrected):
    project.commit({"src/cache.py": "CACHE_TTL = 300\n", "src/mail.py": MODULE})
    project.state(claim)
    project.edit({"src/cache.py": ("300", "600"), "src/mail.py": None, "src/post/mail.py": MODULE})
    (fact,) = project.store.sweep()
    assert [each["corrected"] for each in fact.details["code"]] == [corrected]
    assert corrected in fact.details["command"]


def test_a_flag_given_to_a_script_of_the_project(project):
    script = "parser.add_argument('--rebuild')\nparser.add_argument('--quick')\n"
    claims = {
        "Start afresh by `python tools/sim.py --rebuild`": "--rebuild gone",
        "Or by `npm run sim -- --rebuild`": "--rebuild gone",
        "Save time by `python tools/sim.py --quick`": None,
        "Images are made by `docker build --rebuild tools/sim.py`": None,
    }
    project.expect({"tools/sim.py": script}, {"tools/sim.py": ("--rebuild", "--fresh")}, claims)


def test_a_module_that_became_a_package_has_moved(project):
    after = {"src/ast.rs": None, "src/ast/mod.rs": "mod expr;\n", "src/ast/expr.rs": "struct Call;\n"}
    claims = {"Nodes are in `src/ast.rs`": "src/ast.rs moved src/ast/"}
    project.expect({"src/ast.rs": "struct Node;\n"}, after, claims)


def test_a_qualifier_governs_only_its_own_phrase(project):
    claims = {
        "Earlier feedback is kept, cut to `MAX_FEEDBACK`": "MAX_FEEDBACK gone",
        "If a review is long, it is cut to `MAX_FEEDBACK`": "MAX_FEEDBACK gone",
        "Ignore the old `MAX_REVIEW`, `MAX_FEEDBACK` and so on": None,
    }
    project.expect({"a.py": "MAX_FEEDBACK = 9\n"}, {"a.py": "x = 1\n"}, claims)


def test_the_words_that_lead_into_a_list_belong_to_its_first_item(followed):
    rules = "# Rules\n\nAll output goes through `src/output.py`:\n\n- Errors are always red\n- Hints are always grey\n"
    followed.commit({"src/output.py": "x = 1\n", "AGENTS.md": rules})
    followed.store.follow(["AGENTS.md"])
    followed.commit({"src/output.py": None})
    [fact] = followed.store.sweep()
    assert "Errors" in fact.claim
    assert [(each["anchor"], each["line"]) for each in fact.details["code"]] == [("src/output.py", 3)]


def test_a_variable_or_setting_that_is_given_a_value_must_exist(project):
    claims = {
        "`FORCE_LOCAL=true` keeps calls on this machine": "FORCE_LOCAL gone",
        "Start it by `FORCE_LOCAL=1 python app.py`": "FORCE_LOCAL gone",
        "Start it by `RUST_LOG=debug python app.py`": None,
    }
    project.expect({"app.py": "os.environ.get('FORCE_LOCAL')\n"}, {"app.py": "pass\n"}, claims)


def test_a_term_holds_though_its_description_tells_of_the_past(project):
    claims = {
        "`list_gone()` - Lists all the files that were deleted": "list_gone() gone",
        "`list_gone()` - Removed in the next release": None,
        "`list_gone()` - Lists all the files, and is deprecated": None,
    }
    project.expect({"a.py": "def list_gone(): ...\n"}, {"a.py": "pass\n"}, claims)


def test_a_paragraph_in_json_keeps_no_name_alive(project):
    manifest = '{"description": "' + "Call list_gone for the files. " * 5 + '", "scripts": {"lint": "x"}}'
    before = {"a.py": "def list_gone(): ...\n", "package.json": manifest}
    claims = {"Files come from `list_gone()`": "list_gone() gone", "Check by `npm run lint`": "npm run lint gone"}
    project.expect(before, {"a.py": "pass\n", "package.json": ("lint", "style")}, claims)


def test_gradle_catalogues_maven_parents_and_cargo_profiles(project):
    catalogue = """
        [versions]
        spring-ai = "1.1.4"
        [libraries]
        log4j = "org.apache.logging.log4j:log4j:2.20"
        [plugins]
        kover = { id = "org.kotlinx.kover", version = "0.7" }
    """
    before = {
        "gradle/libs.versions.toml": catalogue,
        "pom.xml": "<parent><artifactId>spring-boot-starter-parent</artifactId><version>3.4.1</version></parent>",
        "Cargo.toml": '[profile.quick]\ninherits = "release"\n[profile.release]\nlto = true\n',
    }
    after = {
        "gradle/libs.versions.toml": '[versions]\nspring-ai = "1.2.0"\n[libraries]\nlog4j = "a.log4j:log4j:2.20"\n',
        "pom.xml": ("3.4.1", "3.5.0"),
        "Cargo.toml": "[package]\n",
    }
    claims = {
        "Models are called through Spring AI 1.1": "Spring-AI version value 1.2",
        "The server is built on Spring Boot 3.4": "Spring-Boot version value 3.5",
        "Logs go through Log4j 2.20": None,
        "Coverage comes from Kover": "Kover gone",
        "Try it by `cargo build --profile quick`": "cargo build --profile quick gone",
        "Ship it by `cargo build --profile release`": None,
    }
    project.expect(before, after, claims)


@pytest.mark.parametrize(
    ("lead", "doubts"), [("These have hints that the compiler does not find", 1), ("Types that we do not use", 0)]
)
def test_a_negation_above_a_list_may_be_about_something_else(followed, lead, doubts):
    rules = f"# Rules\n\n{lead}:\n\n- `FieldStats` counts the fields of an index\n"
    followed.commit({"a.py": "class FieldStats: ...\n", "AGENTS.md": rules})
    followed.store.follow(["AGENTS.md"])
    followed.commit({"a.py": "pass\n"})
    assert len(followed.alarms()) == doubts


def test_the_project_s_own_version_and_a_version_in_bold(filed):
    before = {"package.json": '{"version": "1.0.0"}', "go.mod": "module a.b/c\n\ngo 1.25.7\n"}
    claims = {
        "Current Version: 1.0.0": "project version value 1.1.0",
        "The modules target Go **1.25**": "Go version value 1.26",
        "Version 1.0.0 brought the cache": None,
        "This guide has version 1.0.0": None,
    }
    filed.expect(before, {"package.json": ("1.0.0", "1.1.0"), "go.mod": ("1.25.7", "1.26.0")}, claims)


@pytest.mark.parametrize(("was", "alarm"), [("2.4.1", "project version value 3.0.1"), ("1.0.0", None)])
def test_a_labelled_version_is_the_project_s_unless_it_may_agree_by_chance(filed, was, alarm):
    claims = {f"**Billing Version**: {was}": alarm, f"Version: v{was}": alarm, "API version: 2.4.0": None}
    filed.expect({"package.json": f'{{"version": "{was}"}}'}, {"package.json": (was, "3.0.1")}, claims)


def test_a_framework_goes_by_the_scope_of_its_core_package(filed):
    before = {"package.json": '{"dependencies": {"@angular/core": "^17.1.0"}}'}
    filed.expect(
        before, {"package.json": ("17.1", "18.0")}, {"The client is on Angular 17": "Angular version value 18"}
    )


def test_sibling_folders_with_the_same_file_names_each_move_to_their_own(filed):
    before = {f"old/{kind}/list.sql": f"select * from {kind}_table\n" for kind in ("group", "user")}
    after = dict.fromkeys(before) | {path.replace("old", "new"): text for path, text in before.items()}
    filed.expect(before, after, {"Queries are in `old/user/`": "old/user/ moved new/user/"})
