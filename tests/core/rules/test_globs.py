import pytest

from strata.core.rules.globs import covers

API = ("api/**/*.py", "!api/migrations/**")


@pytest.mark.parametrize(
    ("globs", "path", "covered"),
    [
        (API, "api/views.py", True),
        (API, "api/migrations/m1.py", False),
        (API, "api/migrations", False),
        (API, "api", True),
        (API, "web/app.py", False),
        ((*API, "api/migrations/env.py"), "api/migrations/env.py", True),
        (("!*.lock",), "src/app.py", True),
        (("!*.lock",), "web/yarn.lock", False),
        ((), "app.py", False),
    ],
)
def test_a_glob_with_an_exclamation_mark_excludes(globs, path, covered):
    assert covers(globs, path) == covered


def test_lists_given_as_text_are_lists_and_globs_stay_globs(store, cli):
    store.file("Kilns are gas fired", "finding", "Shop", id="A")
    globs = ["--applies-to", "[ab]*.py", "--applies-to", "!old/**"]
    lists = ["-t", '["pottery", "safety"]', "-t", "[glaze, clay]", "-t", "heat,gas", "--depends-on", '["A"]']
    assert cli("file", "Kilns cool for two days", "-c", "risk", "-s", "Shop", "--id", "B", *lists, *globs).status == 0
    filed = store.show("B")
    assert (filed.topics, filed.depends_on) == (("pottery", "safety", "glaze", "clay", "heat", "gas"), ("A",))
    assert filed.details["fields"]["applies-to"] == ("[ab]*.py", "!old/**")
