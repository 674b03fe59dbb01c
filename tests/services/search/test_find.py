import random

import pytest

from strata.core.model.entry import Entry
from strata.services.search.ranking import find, neighbours


def shown(index, query):
    return [hit.key.upper() for hit in find(index, query, None) if hit.strong]


LATE = {"DEF-LATE-24", "DEF-LATE-48", "PRO-REFUND"}
PRICING = {"DEC-CENTS", "DEF-OVERSIZE", "DEF-ZONE"}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("late parcels", LATE),
        ("When is a parcel considered late?", LATE),
        ("pricing", PRICING),
        ("How does pricing work?", PRICING),
        ("kubernetes pricing", PRICING),
        ("pricing kafka", PRICING | {"DEC-KAFKA"}),
        ("refunds, privacy", {"PRO-REFUND", "PRO-LOST", "RSK-ADDRESS", "COM-ERASE"}),
        ("def-late-48", {"DEF-LATE-48"}),
        ("what about DEC-KAFKA and refunds?", {"DEC-KAFKA", "PRO-REFUND", "PRO-LOST"}),
        ("postgres version", {"DEC-POSTGRES"}),
        ("why not mongodb", {"DEC-POSTGRES"}),
        ("what timezone are timestamps in", {"CNV-UTC"}),
        ("auth", {"DEC-OIDC"}),
        ("configuration", {"CNV-RETRY"}),
        ("geocdoing", {"FIN-GEOCODE"}),
        ("c++", {"DEC-SOLVER"}),
        ("C#", {"DEC-HANDHELD"}),
        ("3.11", {"DEC-PYTHON"}),
        ("max_retry_count", {"CNV-RETRY"}),
        ("retryWithBackoff", {"CNV-RETRY"}),
        ("orleans", {"CTX-CAFE"}),
        *((query, {"DEF-KO"}) for query in ("배송", "고객을", "돈", "돈이", "지연된 배송은 어떻게 환불하나요?")),
        *((query, {"DEF-JA"}) for query in ("倉庫", "車", "車を", "バーコードが", "荷物はいつスキャンしますか")),
        *((query, {"DEF-ZH"}) for query in ("包裹", "税", "附加费", "超重的包裹怎么收费")),
        ("посылка", {"DEF-RU"}),
        (
            "Please add a nightly job that finds late parcels and emails the sender. Keep the existing tests green, "
            "follow the style of the surrounding code, and open a pull request when you are done.",
            LATE,
        ),
    ],
)
def test_a_briefing_gets_what_was_asked_for_and_no_more(parcels, query, expected):
    assert set(shown(parcels, query)) == expected


@pytest.mark.parametrize(
    "query",
    [
        "chocolate cake recipe",
        "What time is it in Tokyo?",
        "late night television",
        "How do I write a cover letter?",
        "security guard salary in London",
        "the",
        "what is it",
        "오늘 날씨 어때요?",
        "今天天气怎么样",
        "東京の天気はどうですか",
        "I am planning a trip to Japan next year with my family for ten days. What are the best places to visit, "
        "how much time should we spend in each, and what will it cost?",
    ],
)
def test_another_subject_has_no_strong_hit(parcels, query):
    assert shown(parcels, query) == []


def test_stop_words_alone_are_still_searched_for(parcels):
    assert [hit.key for hit in find(parcels, "should", 5)] == ["que-drones"]


@pytest.mark.parametrize(
    "query", ["", " \n", '"', "*", "kafka OR", "NEAR(a b)", "claim: x", "-", "^a", "a\0b", "\ud800", "😀", "x" * 99_999]
)
def test_no_query_is_syntax(parcels, query):
    assert "fin-locker" in [hit.key for hit in find(parcels, f"{query} lockers", 3)]
    assert len(find(parcels, query, 3)) <= 3
    assert len(neighbours(parcels, query, 3)) <= 3


@pytest.mark.parametrize("place", ["start", "end"])
def test_a_pasted_log_does_not_hide_the_request(parcels, place):
    log = "\n".join(f"worker{n} exited with trace{n * 7}" for n in range(2000))
    request = "Can we put Redis in front of this?"
    assert shown(parcels, f"{request}\n{log}" if place == "start" else f"{log}\n{request}") == ["NEG-REDIS"]


@pytest.mark.parametrize("size", [1, 3, 40, 6000])
def test_a_word_that_every_entry_has_is_still_a_subject(index_of, size):
    index = index_of(*(f"Billing job {n} runs nightly" for n in range(size)))
    assert len(shown(index, "billing")) == size
    assert len(shown(index, "How does billing work?")) == size
    assert shown(index, "How does gardening work?") == []


def test_an_empty_store_has_nothing(index_of):
    assert find(index_of(), "billing, taxes", 5) == []
    assert neighbours(index_of(), "billing", 5) == []


def test_a_large_topic_does_not_bury_a_small_one(index_of):
    index = index_of(*(f"Kafka broker {n} is up" for n in range(8)), *(f"Invoice {n} is due" for n in range(90)))
    first = [hit for hit in find(index, "kafka invoices", 9) if hit.strong]
    assert len(first) == 9
    assert any(int(hit.key[1:]) >= 8 for hit in first)


def test_every_field_is_searched_and_the_claim_counts_most(index_of):
    def entry(name, claim="Something else", **fields):
        return Entry(name, "", claim, "finding", **fields)

    index = index_of(
        entry("SOURCE", source="Ledger"),
        entry("BODY", body="The ledger"),
        entry("REASON", reason="The ledger"),
        entry("ALIAS", aliases=("ledger",)),
        entry("TOPIC", topics=("ledger",)),
        entry("CLAIM", "The ledger", body="Filler words. " * 2000),
        entry("ROUTE", extra={"attempted-route": ["The", {"step": "ledger"}]}),
        entry("UNKNOWN", extra={"owner": "ledger"}),
    )
    keys = [hit.key for hit in find(index, "ledger", None)]
    assert keys == ["claim", "topic", "route", "alias", "body", "reason", "source"]
    assert shown(index, "ledger") == [key.upper() for key in keys[:-1]]


def test_neighbours_go_by_claims_alone(parcels):
    assert neighbours(parcels, "A parcel is late 72 hours after its promised day", 2) == ["def-late-24", "def-late-48"]
    assert neighbours(parcels, "MongoDB", 5) == []


def test_an_edited_index_answers_like_a_new_one(index_of):
    rng = random.Random(4)
    words = ["tax", "taxes", "ledger", "refund", "kafka", "retry_count", "송장을", "late", "the"]

    def entry(n):
        claim, body = (" ".join(rng.choices(words, k=rng.randint(1, most))) for most in (3, 9))
        return Entry(f"E{n}", "", claim, "finding", body=body, topics=tuple(rng.sample(words, 1)))

    entries = [entry(n) for n in range(80)]
    edited = index_of(*rng.sample(entries, 80))
    for n in rng.choices(range(80), k=60):
        edited.remove([entries[n]])
        entries[n] = entry(n)
        edited.add([entries[n]])
    fresh = index_of(*entries)
    for _ in range(60):
        query, limit = " ".join(rng.sample(words, rng.randint(1, 4))), rng.randint(1, 12)
        assert find(edited, query, limit) == find(fresh, query, None)[:limit] != []
        assert neighbours(edited, query, limit) == neighbours(fresh, query, 80)[:limit]


def test_a_word_in_one_body_does_not_hide_the_other_claims_of_a_topic(index_of):
    bodies = ["The backend is Bleve. That backend is embedded, as a backend should be.", "", ""]
    entries = [Entry(f"S{n}", "", f"Search part {n}", "decision", body=body) for n, body in enumerate(bodies)]
    assert shown(index_of(*entries, "Tax is due", "Tax is paid"), "search backend") == ["S0", "S1", "S2"]


def test_two_files_with_one_id_are_one_hit(index_of):
    twins = [Entry("TWIN", f"{n}/TWIN.md", "Tax", "finding") for n in range(2)]
    index = index_of(*twins, "Tax is due", "Tax is due each quarter")
    assert [hit.key for hit in find(index, "tax", 2)] == ["twin", "e2"]
    assert neighbours(index, "tax", 9) == ["twin", "e2", "e3"]


def test_word_order_decides_between_claims_with_the_same_words(index_of):
    index = index_of("A limit on the tax rate", "A tax on the rate limit")
    assert find(index, "rate limit", 1)[0].key == "e1"
    assert find(index, "tax rate", 1)[0].key == "e0"


def test_a_claim_that_holds_one_sentence_whole_is_not_hidden_by_the_winner_of_another(index_of):
    winner = Entry("WIN", "", "Zebra ZPL printers smudge thermal labels", "finding", body="They jam at each depot.")
    index = index_of(winner, "The depot runs all year", "The depot has a canteen")
    assert shown(index, "Zebra ZPL printers smudge thermal labels. The depot runs all year.") == ["WIN", "E1"]
