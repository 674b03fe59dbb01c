"""The credentials here are made up, and put together from parts so that no scanner takes them for real."""

import pytest

from strata import StrataError
from strata.core.text import secrets

NOISE = "a1B2c3D4e5" * 6
DASHES = "-" * 5


@pytest.mark.parametrize(
    ("secret", "name"),
    [
        (f"{DASHES}BEGIN RSA PRIVATE KEY{DASHES}\n{NOISE}\nab==\n{DASHES}END RSA PRIVATE KEY{DASHES}", "a private key"),
        (f"{DASHES}BEGIN PRIVATE KEY{DASHES}\\n{NOISE}", "a private key"),
        ("AKIA" + NOISE[:16].upper(), "an AWS access key"),
        ("SECRET_ACCESS_KEY=" + NOISE[:40], "an AWS secret key"),
        ("ghp_" + NOISE[:36], "a GitHub token"),
        ("glpat-" + NOISE[:20], "a GitLab token"),
        ("xoxb-" + "1234-" + NOISE[:20], "a Slack token"),
        ("sk_live_" + NOISE[:24], "a Stripe key"),
        ("sk-proj-" + NOISE, "a model API key"),
        ("AIza" + NOISE[:35], "a Google API key"),
        (f"eyJ{NOISE}.eyJ{NOISE}.{NOISE}", "a JSON web token"),
    ],
    ids=lambda value: value[:12],
)
def test_found_and_masked_whole(secret, name):
    text = f"First line\nUse {secret} here"
    assert secrets.find(text) == (name, 2)
    assert secrets.mask(text) == "First line\nUse [masked] here"


def test_a_password_in_a_url():
    assert secrets.mask(f"postgres://app:{NOISE}@db.example/x") == "postgres://[masked]@db.example/x"


@pytest.mark.parametrize(
    "text",
    [
        *("postgres://app:${PASSWORD}@db/x", "postgres://postgres:postgres@db/x", "https://user:password@example.com"),
        *("Tokens start with ghp_ or sk-", "task-" + NOISE, "The ASIA region", f"Fixed in commit {'0a1b' * 10}"),
    ],
)
def test_ordinary_text_passes(text):
    assert (secrets.find(text), secrets.mask(text)) == (None, text)


def test_likely_values_are_masked_but_not_refused():
    text = "password = hunter22, Bearer " + NOISE
    assert (secrets.find(text), secrets.mask(text, likely=False)) == (None, text)
    assert secrets.mask(text) == "password = [masked], Bearer [masked]"


@pytest.mark.parametrize("place", ["body", "evidence", "topics"])
def test_an_act_refuses_one_without_repeating_it(store, place):
    with pytest.raises(StrataError, match="GitHub token") as caught:
        store.file("The deploy token", "context", "Ops", **{place: "ghp_" + NOISE})
    assert NOISE not in str(caught.value)
    assert store.list() == []


@pytest.mark.parametrize("run", ["eyJ-", "://a:", "sk-", "token ", "BEGIN PRIVATE KEY" + DASHES * 2])
def test_a_line_of_near_misses_takes_linear_time(run):
    assert secrets.mask(run * (300_000 // len(run)) + " ghp_" + NOISE).endswith(" [masked]")
