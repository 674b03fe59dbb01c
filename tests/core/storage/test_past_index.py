"""A past index answers as one that is built from scratch out of the entries as they were known."""

import random
from contextlib import closing

import pytest

from strata.core.model.entry import Entry, Event
from strata.core.rules.timeline import Timeline
from strata.core.storage import database, rows
from strata.core.storage.index import Index
from strata.core.storage.past_index import PastIndex
from strata.services.search.ranking import find, neighbours

WORDS = [
    "invoice",
    "invoices",
    "invoicing",
    "refund",
    "refunded",
    "parcel",
    "ledger",
    "ledgers",
    "courier",
    "authentication",
    "author",
    "tenant",
]
DAYS = [f"2026-01-0{day}T12:00:00Z" for day in range(1, 8)]
NOW = DAYS[-2]


def entry(chance, n):
    """With amendments, burials and links, some of them since overwritten by hand, and now and then a twin."""

    def words(count):
        return " ".join(chance.choices(WORDS, k=count))

    born, *later = sorted(chance.sample(DAYS, chance.randint(1, 3)))
    keys, history = {"claim": words(4), "status": "assumed"}, []
    for at in later:
        ending = {"status": "disproven", "reason": words(2)}
        revival = {"status": "assumed", "reason": None}
        link = {"supersedes": (f"E-{chance.randrange(40)}",)}
        new = chance.choice(({"claim": words(3)}, {"topics": (words(1),)}, ending, revival, link))
        history.append(Event(at, "edit", None, {key: keys[key] for key in new if keys.get(key)}, new))
        keys |= new
    keys |= {"claim": words(5)} if chance.random() < 0.1 else {}
    name, recorded = f"E-{n - (chance.random() < 0.05)}", born if chance.random() < 0.9 else None
    category = chance.choice(("finding", "negative-knowledge"))
    return Entry(
        name, f"{n}.md", category=category, body=words(6), recorded_at=recorded, history=tuple(history), **keys
    )


def index_of(entries, folder):
    index = Index(database.in_memory(folder, seeded=False))
    rows.add(index.db, [rows.prepare(each, "") for each in entries])
    return closing(index)


def answers(index):
    queries = (*WORDS, "auth", "invocie", "refund parcel", "E-7 ledger")
    found = [(find(index, query, 10), neighbours(index, query, 5)) for query in queries]
    keys = [f"e-{n}" for n in range(40)]
    return index.size, found, index.warnings_among(keys), sorted(key for _, key, _ in index.packed())


@pytest.mark.parametrize("seed", range(3))
def test_it_answers_as_an_index_of_what_was_known(seed, tmp_path):
    chance = random.Random(seed)
    with index_of([entry(chance, n) for n in range(40)], tmp_path) as present:
        for moment in ("2025-01-01T00:00:00Z", *DAYS):
            then = Timeline(present, moment[:10], moment, NOW)
            past = PastIndex(present, moment, then.entry, database.in_memory(tmp_path, seeded=False))
            with closing(past), index_of(then.entries(), tmp_path) as built:
                assert answers(past) == answers(built)
