import pytest

from strata.core.claims import ClaimIndex

INDEX = ClaimIndex(
    {
        "due": "An invoice is overdue 14 days after issue",
        "cache": "We use Redis for caching",
        "wait": "The API timeout is 30 seconds",
        "call": "The gateway calls the ledger",
        "friday": "Never deploy on Fridays",
        "lead": "The team lead is Dana Ortiz",
        "ko": "청구서는 발행 14일 후 연체된다",
        "zh": "缓存使用Redis",
    }.items()
)


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("due", "Because invoices are overdue two weeks after issue, send the reminder on day 15."),
        ("due", "Since invoices go overdue after 14 days, the job runs on day 15."),
        ("due", "Don't forget that an invoice is overdue 14 days after issue."),
        ("due", "- [ ] **Invoices** are _overdue_ `14 days` after [issue](https://example.com/terms)"),
        ("cache", "Add a Redis cache in front of the search service."),
        ("cache", "We don't need a CDN, because caching uses Redis."),
        ("wait", "Keep each batch under the API's 30-second timeout."),
        ("wait", "| API timeout | 30 s | set in the gateway |"),
        ("wait", "The retry delay is 5 seconds and the API timeout is 30 seconds."),
        ("wait", "The API timeout is 30 seconds, so do not wait longer."),
        ("wait", '{"prompt": "Be brief.\\nThe API timeout is 30 seconds."}'),
        ("call", "When the ledger is called by the gateway, log the request."),
        ("friday", "Remember: do not deploy on a Friday."),
        ("lead", "Ask Dana Ortiz, the team lead, for access."),
        ("ko", "청구서는 발행 14일 후 연체되므로 알림을 보낸다."),
        ("zh", "因为缓存使用Redis，所以需要监控内存。"),
    ],
)
def test_a_sentence_that_assumes_a_claim(key, text):
    assert [(mention.key, mention.line) for mention in INDEX.mentions(text)] == [(key, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "An invoice is overdue 30 days after issue.",
        "An invoice is overdue 30 days after issue, not 14 days.",
        "An invoice is overdue 14 days after delivery.",
        "Invoices are no longer overdue 14 days after issue.",
        "It is not true that an invoice is overdue 14 days after issue.",
        "Do not assume the API timeout is 30 seconds.",
        "Previously, the API timeout was 30 seconds.",
        "The API timeout used to be 30 seconds.",
        "The API timeout was 30 seconds until March.",
        "The API timeout was raised from 30 seconds to a minute.",
        "The API timeout is 60 seconds and the retry delay is 30 seconds.",
        "The API timeout is generous. Builds take 30 seconds.",
        "The database timeout is 30 seconds.",
        "~~The API timeout is 30 seconds~~",
        "The API timeout is 30 seconds (outdated).",
        "We use Memcached instead of Redis for caching.",
        "We no longer use Redis for caching.",
        "We stopped using Redis for caching.",
        "We use Redis for queues and Memcached for caching.",
        "The ledger calls the gateway.",
        "We deploy on Fridays.",
        "The team lead is Dana Chen.",
        "- API timeout\n- 30 seconds of silence",
        "청구서는 발행 30일 후 연체된다.",
        "缓存不再使用Redis。",
    ],
)
def test_a_sentence_that_differs_or_denies(text):
    assert INDEX.mentions(text) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_wrapped_text_is_reported_at_the_line_where_the_claim_starts(newline):
    lines = [
        "\ufeff# Plan",
        "",
        "First we read the terms. As far as we know, an invoice",
        "is overdue 14",
        "days after issue. Then we rest.",
        "",
        "> 1. The gateway calls",
        ">    the ledger",
        "```python",
        "# the API timeout is",
        "# thirty seconds",
        "```",
    ]
    found = INDEX.mentions(newline.join(lines))
    assert [(mention.key, mention.line) for mention in found] == [("due", 3), ("call", 7), ("wait", 10)]
    assert found[0].text == "As far as we know, an invoice is overdue 14 days after issue."


def test_lines_without_full_stops_are_told_apart():
    text = "Builds are not cached\nRedis is used for caching\nMemcached is gone\nAPI timeout is 30 seconds\nNo retries"
    assert [(mention.key, mention.line) for mention in INDEX.mentions(text)] == [("cache", 2), ("wait", 4)]


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("We use Redis", "Remove Redis from the compose file."),
        ("The build is slow", "If the build is slow, clear the cache."),
        ("The build is slow", "Slow tests block the build."),
        ("The retry limit is 3", "See section 3 for the retry limit."),
        ("Ann owns billing", "Bo owns billing and Ann owns search."),
        ("The Leeds office is in Leeds", "The Leeds office is in York."),
    ],
)
def test_words_that_merely_meet(claim, text):
    index = ClaimIndex([("k", claim)])
    assert index.mentions(text) == []
    assert len(index.mentions(f"As agreed, {claim}, so plan for it.")) == 1


def test_a_claim_of_two_sentences():
    index = ClaimIndex([("k", "Builds are cached. The cache lasts a week.")])
    assert [mention.line for mention in index.mentions("Read this.\nBuilds are cached. The cache\nlasts a week.")] == [
        2
    ]


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("The cache causes the leak", "We ruled out that the cache causes the leak."),
        ("The cache causes the leak", "There is no evidence that the cache causes the leak."),
        ("The cache causes the leak", "Find out whether the cache causes the leak."),
        ("The cache causes the leak", "We thought the cache causes the leak."),
        ("We use Jest for unit tests", "We dropped Jest for unit tests."),
        ("We use Jest for unit tests", "Jest is deprecated for unit tests."),
        ("We use Jest for unit tests", "Before 2024 we used Jest for unit tests."),
        ("The default branch is master", "We renamed the default branch from master to main."),
        ("The timeout is 30 seconds", "The old timeout was 30 seconds."),
        ("The timeout is 30 seconds", "Timeout: 30 seconds -> 60 seconds"),
        ("The timeout is 30 seconds", "The timeout is more than 30 seconds."),
        ("Access tokens expire after 15 minutes", "Refresh tokens expire after 15 minutes of access."),
    ],
)
def test_a_claim_that_is_doubted_dated_or_left_behind_passes(claim, text):
    index = ClaimIndex([("dead", claim)])
    assert index.mentions(text) == []
    assert [mention.key for mention in index.mentions(f"Remember: {claim}.")] == ["dead"]


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("The staging cluster runs in Dublin", "The staging search cluster runs in Dublin"),
        ("The API timeout is 30 seconds", "Keep the current timeout of 30 seconds for the API"),
        ("The timeout is 30 seconds", "No doubt the timeout is 30 seconds"),
        ("Invoices are overdue after 14 days", "Check whether each is paid: invoices are overdue after 14 days"),
        ("Never deploy on Fridays", "IMPORTANT Do not deploy on Fridays"),
    ],
)
def test_words_nearby_do_not_hide_a_claim(claim, text):
    assert [mention.key for mention in ClaimIndex([("dead", claim)]).mentions(text)] == ["dead"]


def test_a_denial_in_capitals_is_still_a_denial():
    assert ClaimIndex([("dead", "We deploy on Fridays")]).mentions("Please Do Not deploy on Fridays") == []
