from itertools import combinations

import pytest

from strata.core.claims import pairs_by_meaning


def finds_all_alike(items, threshold):
    return [(a, b, 0.95) for (a, _), (b, _) in combinations(items, 2)]


@pytest.mark.parametrize(
    ("a", "b", "kinds"),
    [
        ("Customers have 30 days to pay an invoice", "Invoices must be settled within 45 days", ["rival"]),
        ("Staff get 25 days of holiday", "Employees are entitled to 25 days of paid vacation", ["duplicate"]),
        ("Staff get 25 days of holiday", "Employees are not entitled to 25 days of paid vacation", []),
        ("Staff in Spain get 25 days of holiday", "Employees in Peru are entitled to 30 days of vacation", []),
        ("The upload limit is 10 MB", "The download limit is 50 MB", []),
    ],
)
def test_the_rules_say_what_a_likeness_means(a, b, kinds):
    assert [pair.kind for pair in pairs_by_meaning([("a", a), ("b", b)], finds_all_alike)] == kinds


def test_the_model_is_not_asked_about_claims_with_different_labels():
    asked = []
    items = [(str(n), f"Service {n} uses port {n}1") for n in range(50)]
    assert list(pairs_by_meaning(items, lambda block, _: asked.append(block) or [])) == asked == []
