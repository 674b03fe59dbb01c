import pytest

KNOWN = {
    "CHECKLIST": "Before a release, update the docs and use the checklist for each job",
    "LOCKS": "Advisory locks are released when the connection closes",
    "API-1": "The billing service speaks gRPC",
    "API-2": "The billing service runs in Frankfurt",
    "API-3": "The billing service has one replica",
}


@pytest.mark.parametrize(
    ("claim", "suggested"),
    [
        ("Use an advisory lock for each job, and release it before the update", ["LOCKS"]),
        ("Each job takes a row lock, so no update is lost in a release", []),
        ("The billing service logs in JSON", []),
        ("Clients need HTTP/2 because of API-1", ["API-1"]),
    ],
)
def test_a_premise_is_suggested_only_when_named_or_when_it_has_the_same_subject(store, claim, suggested):
    known = [{"id": name, "claim": text} for name, text in KNOWN.items()]
    store.file_batch(known, defaults={"category": "finding", "source": "Docs", "topics": "ops"}, commit=False)
    result = store.file(claim, "decision", "Planning", topics="ops", dry_run=True)
    assert [each.id for each in result.suggested_premises] == suggested
