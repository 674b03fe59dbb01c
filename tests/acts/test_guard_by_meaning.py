"""With the semantic extra on, what the model finds alike reaches the guard and the rivals of `file`."""

import pytest

from strata import StrataError


class Agreeable:
    """A model that finds any two claims very alike, so that only the rules around it tell them apart."""

    def similar_pairs(self, items, threshold):
        return [(items[0][0], items[1][0], 0.95)]


@pytest.fixture(autouse=True)
def model(monkeypatch):
    monkeypatch.setattr("strata.acts.guard.semantic_of", lambda _: Agreeable())


def test_a_paraphrase_of_a_dead_claim_is_refused_and_its_denial_is_not(store):
    store.file("Staff get 25 days of holiday", "finding", "Handbook", id="A")
    store.bury("A", "Misread")
    with pytest.raises(StrataError, match="buried as A"):
        store.file("Employees enjoy 25 days of vacation", "finding", "Chat")
    assert store.file("Employees do not enjoy 25 days of vacation", "finding", "Chat").commit


def test_a_paraphrase_with_another_value_is_a_rival(store):
    store.file("Staff get 25 days of holiday", "finding", "Handbook", id="A")
    assert [rival.id for rival in store.file("Employees enjoy 30 days of vacation", "finding", "Chat").rivals] == ["A"]
