import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strata.core.claims import ClaimIndex, rivalry


def cases(text):
    return [tuple(line.split(" | ")) for line in text.strip().splitlines()]


RIVALS = cases("""
An invoice is overdue 14 days after issue | An invoice is overdue 30 days after issue
An invoice is overdue 14 days after issue | Invoices become overdue after 30 days
The request timeout is 30 seconds | Requests time out after one minute
Sessions expire after 30 minutes | The session timeout is 2 hours
The API rate limit is 100 requests per minute | The API allows 250 requests per minute
Uploads are limited to 10 MB | The maximum file size for uploads is 25 MB
Logs are kept for 30 days | Log retention is now 90 days
The timeout is 30 seconds | The timeout was raised from 30 to 60 seconds
The billing service listens on port 8080 | The billing service's port is 9090
Service 12 uses port 456 | Service 12 uses port 457
We require Python 3.9 for the workers | We require Python 3.12 for the workers
The project targets Node 18 | The project targets Node 22
The launch is on 3 March 2027 | The launch has moved to 2027-04-12
The standup starts at 9:30 in room B | The standup starts at 10am in room B
We deploy on Tuesdays | Deploys happen every Thursday
Backups run daily | Backups run hourly
Backups run at 2am on Sunday | Backups run at 4am on Monday
Three replicas serve the search index | Five replicas serve the search index
A 30 second timeout applies to uploads | A 90 second timeout applies to uploads
Pull requests need two approvals before merge | Pull requests need one approval before merge
The Pro plan costs $20 per month | The price of the Pro plan is $25 a month
We use Redis for caching | We use Memcached for caching
Redis is used for caching | For caching we use Hazelcast
We use Jenkins for CI | CI runs on GitHub Actions
We use Jenkins for CI | We moved from Jenkins to Buildkite for CI
Sessions are stored in Redis | We keep sessions in Postgres
The orders service uses MySQL as its database | The orders database is PostgreSQL
Use tabs for indentation | Use spaces for indentation
The default branch is master | The default branch is main
The log level in production is info | The log level in production is warn
Dana owns the billing service | Priya owns the billing service
Dana owns the billing service | The billing service is owned by Priya Nair
The team lead is Dana Ortiz | Sam Lee is the team lead
The cluster runs in us-east-1 behind a proxy | The cluster runs in eu-west-2 behind a proxy
Config lives in /etc/app | Config lives in /opt/app
Releases use a canary strategy | Releases use a rolling strategy
Mia lives in Oslo | Mia lives in Buenos Aires
Mia works at Initech as a tester | Mia works at Globex as a tester
The head of the institute is Al Gray, Earl of Kent | The head of the institute is Bo Chen
Tracing is enabled in production | Tracing is disabled in production
The exporter supports CSV | The exporter does not support CSV
The importer is thread-safe | The importer is no longer thread safe
Passwords are hashed with bcrypt before storage | Passwords are hashed with argon2 before storage
The worker pool has 8 threads | The worker pool has 16 threads
Failed jobs are retried 3 times | We retry failed jobs five times
max_connections is 100 | max_connections = 250
Coverage must be at least 80% | The minimum coverage is 90%
The frontend is built with React | The frontend is built with Svelte
Refunds are accepted within 30 days of purchase | Customers can get a refund within 14 days of purchase
The office is on the 3rd floor | The office is on the 5th floor
We send alerts to PagerDuty | We send alerts to Opsgenie
Contact ops@example.com for access | Contact it@example.com for access
The staging server is hosted in Frankfurt | The staging server now runs in Dublin
The memory leak is caused by the image cache | The memory leak is caused by the logger
Code review requires 2 approvals | Code reviews need at least 1 approval
Passwords must be at least 12 characters | Passwords need a minimum of 16 characters
The app supports iOS 15 and later | The app supports iOS 16 and later
The cache TTL is 5 minutes | Cache entries expire after 10 minutes
The batch size for training is 32 | Training uses a batch size of 64
The learning rate is 3e-4 | The learning rate is 1e-3
The VAT rate of 19% applies to all orders | The VAT rate of 21% applies to all orders
Python code is formatted with black | We format Python code with ruff
Priya Nair is responsible for payments | Tom Berg is responsible for payments
The owner of the ledger is Dana | The ledger is owned by Priya
Each customer may create 5 projects | Each customer may create 10 projects
An invoice is overdue 14 days after issue | An invoice is overdue 14 days after delivery
The timeout is 30 s | Update: the timeout is 60 s because the upstream is slow
The queue is RabbitMQ, chosen for its routing | The queue is Kafka
We use Mocha for tests | We replaced Mocha with Vitest for tests
Nginx terminates TLS | Envoy terminates TLS
Alerts go to PagerDuty | Alerts go to Opsgenie
The deadline is 3 May 2027 | The deadline was pushed back to 9 June 2027
The feature flag is on | The feature flag is off
The user prefers dark mode | The user prefers light mode
청구서는 발행 14일 후 연체된다 | 청구서는 발행 30일 후 연체된다
캐시는 Redis를 사용한다 | 캐시는 Memcached를 사용한다
회사의 본사는 서울이다 | 회사의 본사는 부산이다
タイムアウトは30秒です | タイムアウトは60秒です
发票在开具14天后逾期 | 发票在开具30天后逾期
公司的总部是北京 | 公司的总部是上海
""")

QUIET = cases("""
Service A listens on 80 | Service B listens on 81
Service A listens on 80 | Service B listens on 80
Service 12 uses port 456 | Service 13 uses port 456
Service 12 uses port 456 | Service 13 uses port 457
The read timeout is 5 seconds | The write timeout is 9 seconds
The read timeout is 5 seconds | The write timeout is 5 seconds
The timeout is 30 s in staging | The timeout is 60 s in production
The timeout is 30 s in staging | The timeout is 30 s in production
The API timeout is 30 s | The API timeout is 300 s for uploads
The minimum pool size is 5 | The maximum pool size is 50
The backup starts at 2am | The backup ends at 4am
We use Redis for caching | We use Redis for queues
We use Redis for caching | We use Kafka for events
The orders service uses Postgres | The orders service uses Kafka
We store sessions in Redis | We store carts in Redis
The gateway calls Ledger | The gateway calls Search
Billing depends on Auth | Billing depends on Ledger
The exporter supports CSV | The exporter supports JSON
The build is slow | The build is flaky
Mia likes hiking | Mia likes jazz
Mia visited Rome | Mia visited Lisbon
Mia is a runner | Mia is a painter
Mia is planning a trip | Mia is planning a party
Mia was born in Oslo | Mia was born in 1990
Acme was founded by Al Gray | Acme was founded in Leeds
Acme was founded by Al Gray | Globex was founded by Al Gray
Dana owns the billing service | Dana owns the search service
We do not use Redis | We do not use Mongo
Revenue in 2024 was $5 million | Revenue in 2025 was $6 million
Revenue was $5 million in 2024 | Revenue was $6 million in 2025
The free plan allows 3 projects | The team plan allows 50 projects
The worker has 8 threads | The worker has 4 GB
The worker has 8 threads | The worker has 2 queues
Bug 101 is fixed | Bug 102 is fixed
Backups run in Dublin | Backups are stored in Frankfurt
The dump is copied from Oslo | The dump is copied to Bergen
Run the linter before committing | Run the tests before committing
Never commit secrets | Never commit binaries
Fact number 1 about caching | Fact number 2 about caching
The team limit is 5 | The project limit is 9
CI runs the linter | CI runs the tests
Tokens expire after 1 hour | Refresh tokens expire after 30 days
We tried caching in run 5 | We tried caching in run 6
The API returns 404 for missing users | The API returns 403 for banned users
The outage on 3 May lasted 2 hours | The outage on 9 June lasted 5 hours
The p50 latency is 20 ms | The p99 latency is 200 ms
Remove Flask | Remove Celery
The cache is invalidated on deploy | The cache is invalidated on logout
Tests are run before merge | Tests are run before release
Tried a pool of 20 and it made no difference | Tried a pool of 50 and it made no difference
Raising the timeout to 60 s did not fix the flake | Raising the timeout to 120 s did not fix the flake
The user prefers concise commits | The user prefers functional style
The plugin is compatible with Vim | The plugin is compatible with Emacs
The importer crashes on Windows | The importer crashes on Linux
The service uses Redis | The service also uses Memcached
Rust is faster than Python | Rust is faster than Ruby
Noor ran 5 km on Saturday | Noor ran 12 km on Sunday
Postgres stores JSON | MySQL stores JSON
서비스 A는 80 포트를 사용한다 | 서비스 B는 81 포트를 사용한다
读取超时是5秒 | 写入超时是9秒
""")


def index_of(*claims):
    return ClaimIndex((str(n), claim) for n, claim in enumerate(claims))


@pytest.mark.parametrize(("a", "b"), RIVALS)
def test_another_value_is_a_rival(a, b):
    assert [rival.key for rival in index_of(a).rivals(b)] == ["0"]
    assert [rival.key for rival in index_of(b).rivals(a)] == ["0"]
    assert [pair[:3] for pair in index_of(a, b).pairs()] == [("rival", "0", "1")]


@pytest.mark.parametrize(("a", "b"), QUIET)
def test_facts_that_can_both_hold_are_left_alone(a, b):
    assert index_of(a).rivals(b) == index_of(b).rivals(a) == list(index_of(a, b).pairs()) == []


def test_the_reason_quotes_both_values():
    (rival,) = index_of("Tokens last two weeks at most").rivals("Tokens last 30 days at most")
    assert rival.why == 'another value: "two weeks" against "30 days"'


def test_the_closest_wording_comes_first():
    index = index_of("The session timeout is 10 minutes", "The default session timeout is 20 minutes")
    assert [rival.key for rival in index.rivals("The session timeout is 1 hour")] == ["0", "1"]


def test_a_value_that_changed_twice_makes_a_chain():
    index = index_of("The quota is 1 GB", "The quota is 2 GB", "the quota is 2 gb.", "The quota is 3 GB")
    assert [pair[:3] for pair in index.pairs()] == [("rival", "0", "1"), ("duplicate", "1", "2"), ("rival", "2", "3")]


def test_a_value_that_came_back_rivals_the_one_between():
    index = index_of("The quota is 1 GB", "The quota is 2 GB", "The quota is 1 GB")
    assert [pair[:3] for pair in index.pairs()] == [("rival", "0", "1"), ("duplicate", "0", "2"), ("rival", "1", "2")]


def test_a_claim_added_later_is_found():
    index = index_of("The quota is 1 GB")
    assert index.rivals("The port is 80") == []
    index.add("new", "The port is 80")
    assert [rival.key for rival in index.rivals("The port is 81")] == ["new"]


@pytest.mark.parametrize("shape", ["Service {n} uses port {n}1", "The quota is {n} GB"])
def test_comparisons_per_claim_are_bounded(shape, monkeypatch):
    calls, score = [], rivalry.score
    monkeypatch.setattr(rivalry, "score", lambda *args: calls.append(1) or score(*args))
    index = index_of(*(shape.format(n=n) for n in range(600)), shape.format(n=7).replace("71", "9"))
    assert list(index.pairs())
    assert len(calls) < 10 * len(index)


WORDS = (
    "the a A is not of by to from and if , ( 's 5 1.2 $ % May days per used city Redis 는 은 14일 の が 是 不 十 天 -"
)
TEXT = st.one_of(st.text(max_size=30), st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(TEXT, TEXT)
def test_any_text_restates_itself_and_is_not_its_own_rival(a, b):
    index = index_of(a, b)
    assert "0" in index.restated(a)
    assert "0" not in [rival.key for rival in index.rivals(a)]
    assert all((pair.a, pair.b) == ("0", "1") for pair in index.pairs())
    assert all(mention.line >= 1 for mention in index.mentions(f"{b} {a}"))
