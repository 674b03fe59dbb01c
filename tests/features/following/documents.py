"""Documents to follow, and ways to look at what comes of them."""

import shutil

RULES = """\
# Rules

## Build

- Install packages with pnpm.
- Never commit the `dist` folder.

## Tests

- Seed every random test.
"""


def record(number, title, decision, status="Accepted", day="2025-01-10"):
    return f"# {number}. {title}\n\nDate: {day}\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n"


RECORDS = {
    "docs/adr/0001-jobs.md": record(1, "Jobs", "We will run jobs with cron."),
    "docs/adr/0002-cache.md": record(2, "Cache", "We will cache pages for 60 seconds."),
}
TIMERS = record(3, "Timers", "We will use systemd timers.", "Accepted\n\nSupersedes [1](0001-jobs.md)", "2025-03-01")


def the(store, words):
    """The one entry whose claim has these words."""
    [fact] = [fact for fact in store.list() if words in fact.claim]
    return store.show(fact.id)


def answers(store):
    return [store.show(fact.id).to_dict(full=True) for fact in store.list()], store.check(), store.search("pnpm cron")


def assert_index_is_disposable(store):
    before = answers(store)
    shutil.rmtree(store.root / ".strata")
    assert answers(store) == before
