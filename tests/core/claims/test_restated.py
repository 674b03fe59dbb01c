import unicodedata

import pytest

from strata.core.claims import ClaimIndex, same_text


def cases(text):
    return [tuple(line.split(" | ")) for line in text.strip().splitlines()]


SAME = cases("""
An invoice is overdue 14 days after issue | invoices are OVERDUE 14 days after issue!
An invoice is overdue 14 days after issue | Fourteen days after issue, an invoice is overdue
An invoice is overdue 14 days after issue | Invoices become overdue two weeks after they are issued
An invoice is overdue 14 days after issue | 14 days after issue an invoice is overdue
An invoice is overdue 14 days after issue | An invoice is considered past due 14 days from issue
The gateway calls the ledger | The ledger is called by the gateway
Dana owns the billing service | The billing service is owned by Dana
Dana owns the billing service | The owner of the billing service is Dana
The capital of Peru is Lima | Lima is the capital of Peru
The capital of Peru is Lima | Peru's capital is Lima
We store sessions in Redis | Sessions are kept in Redis
We store sessions in Redis | Redis stores the sessions
We use Redis for caching | For caching, we use Redis
We use Redis for caching | Redis is used for caching
We use Redis for caching | Caching uses Redis
The API listens on port 8080 | The API's port is 8080
The API listens on port 8080 | The API runs on port 8080
The request timeout is 30 seconds | Requests time out after 30s
The request timeout is 30 seconds | The timeout for requests is currently set to thirty seconds
Uploads are limited to 10 MB | The maximum upload size is 10MB
Logs are retained for 90 days | We keep logs for ninety days
Logs are retained for 90 days | The log retention period is 90 days
The backup runs daily at 2am | Every day at 02:00 the backup runs
The API allows 1,000 requests per minute | The API permits one thousand requests a minute
The freeze starts on 1 March 2027 | The freeze begins on 2027-03-01
The freeze starts on 1 March 2027 | On March 1st, 2027, the freeze starts
Don't deploy on Fridays | Never deploy on a Friday
Tracing is disabled in production | In prod, tracing is not enabled
The plan costs $20 per month | The plan costs 20 dollars monthly
We support Linux, macOS and Windows | We support Windows, Linux and macOS
Retry the job if the lock is busy | If the lock is busy, retry the job
Copy the dump from staging to production | Copy the dump to production from staging
The main database is PostgreSQL 15 | Postgres 15 is our main DB
Pull requests need two approvals | A PR requires 2 approvals
The cache causes the flaky tests | The flaky tests are caused by the cache
Run migrations before the deploy | Prior to deployment, run the migrations
Use `pnpm` instead of npm | Use pnpm, not npm
Coverage must be at least 80% | Coverage has to be at least eighty percent
Tokens expire after one hour | Tokens expire in 60 minutes
Tokens expire after one hour | A token expires after an hour
The service is written in Rust | The service is implemented in Rust
Deploys happen every Tuesday | We deploy on Tuesdays
The payments API has a timeout of 30 seconds | The timeout of the payments API is thirty seconds
The maximum batch size is 500 | Batch size cannot exceed 500
Deadlocks are due to the nightly vacuum | The nightly vacuum causes deadlocks
A full disk leads to data loss | The root cause of data loss is a full disk
Node 18 is required to build the docs | Building the docs requires Node 18
Sessions are valid for 8 hours | Sessions expire after 8 hours
The oven runs at 200 degrees Fahrenheit | The oven runs at 200°F
Pull requests need two approvals | PRs need 2 approvals
Sessions are stored in Redis | Sessions Are Stored In The Redis
청구서는 발행 14일 후 연체된다 | 발행 14일 후에 청구서는 연체됩니다
청구서는 발행 14일 후 연체된다 | 청구서는 발행 2주 뒤 연체된다.
캐시는 Redis를 사용한다 | 캐시는 Redis를 이용합니다
請求書は発行の14日後に期限切れになる | 発行の14日後に、請求書は期限切れになります。
タイムアウトは30秒です | タイムアウトは３０秒である
发票在开具14天后逾期 | 开具十四天后，发票逾期。
网关调用账本 | 网关会调用账本
""")

DIFFERENT = cases("""
An invoice is overdue 14 days after issue | An invoice is overdue 30 days after issue
An invoice is overdue 14 days after issue | An invoice is overdue 14 weeks after issue
An invoice is overdue 14 days after issue | An invoice is overdue 14 business days after issue
An invoice is overdue 14 days after issue | An invoice is not overdue 14 days after issue
An invoice is overdue 14 days after issue | An invoice is overdue 14 days before issue
An invoice is overdue 14 days after issue | An export invoice is overdue 14 days after issue
The gateway calls the ledger | The ledger calls the gateway
The gateway calls the ledger | The gateway is called by the ledger
A calls B | B calls A
Service A calls service B | Service B calls service A
Billing uses auth | Auth uses billing
Billing depends on auth | Auth depends on billing
Copy the dump from staging to production | Copy the dump from production to staging
We migrate to AWS | We migrate from AWS
Run tests before the build | Run the build before tests
Run lint, then test | Run test, then lint
Rust is faster than Go | Go is faster than Rust
The minimum pool size is 5 | The maximum pool size is 5
The pool size is 5 | The pool size is at least 5
Reads take 5 ms and writes take 9 ms | Reads take 9 ms and writes take 5 ms
The cluster has 3 masters and 5 workers | The cluster has 5 masters and 3 workers
Use pnpm, not npm | Use npm, not pnpm
We require Python 3.1 | We require Python 3.10
The site uses HTTP | The site uses HTTPS
The core is in C | The core is in C++
The offset is 5 | The offset is -5
Latency is < 100 ms | Latency is > 100 ms
Tracing is enabled | Tracing is disabled
Tracing is on | Tracing is off
Admins must rotate keys | Admins may rotate keys
Admins can delete projects | Only admins can delete projects
Backups run in Dublin | Backups are stored in Dublin
The timeout is 30 seconds | The timeout is 30 seconds in staging
The limit was raised by 5 | The limit was raised to 5
Ship the report by Friday | Ship the report on Friday
The job runs with sudo | The job runs without sudo
Reviews need a test and a changelog | Reviews need a test or a changelog
The lead is Ann Robert | The lead is Ann Roberts
Retention is 1 month | Retention is 30 days
Push with --force | Push with --force-with-lease
Config lives in /etc/app | Config lives in /opt/app
The build is slow | The test is slow
The build fails on Mondays | The run fails on Mondays
The job retries if the lock is not free | The job does not retry if the lock is free
All tests pass | Not all tests pass
The timeout is 30 seconds | The timeout used to be 30 seconds
The write timeout is 5 s | The timeout is 5 s
The live database is in Dublin | The database is in Dublin
The worker writes to the queue | The worker uses the queue
Redis is a cache | Redis has a cache
The parent of Bo is Al | The parent of Al is Bo
Is the timeout 30 seconds? | The timeout is 30 seconds
The admin user is root | The root user is admin
We own the database | They own the database
The job runs in 5 minutes | The job runs for 5 minutes
Replace Flask with FastAPI | Replace FastAPI with Flask
Reads go to the cache and writes go to the database | Writes go to the cache and reads go to the database
Auth calls Billing and Billing calls Ledger | Billing calls Auth and Ledger calls Billing
The user group is locked | The group user is locked
The tool was built for Dana | The tool was built with Dana
The cache causes the leak | The cache may cause the leak
The experiment failed | The experience failed
Ann met Bea before Cy | Ann met Cy before Bea
청구서는 발행 14일 후 연체된다 | 청구서는 발행 30일 후 연체된다
캐시는 Redis를 사용한다 | 캐시는 Redis를 사용하지 않는다
게이트웨이가 원장을 호출한다 | 원장이 게이트웨이를 호출한다
タイムアウトは30秒です | タイムアウトは30秒ではありません
ゲートウェイが台帳を呼び出す | 台帳がゲートウェイを呼び出す
网关调用账本 | 账本调用网关
网关调用账本 | 网关不调用账本
从北京迁移到上海 | 从上海迁移到北京
""")


@pytest.mark.parametrize(("a", "b"), SAME)
def test_a_rewording_is_the_same_claim(a, b):
    assert ClaimIndex([("k", a)]).restated(b) == ["k"]
    assert ClaimIndex([("k", b)]).restated(a) == ["k"]
    assert ClaimIndex([("k", a)]).rivals(b) == []


@pytest.mark.parametrize(("a", "b"), DIFFERENT)
def test_a_change_of_meaning_is_another_claim(a, b):
    assert ClaimIndex([("k", a)]).restated(b) == []
    assert ClaimIndex([("k", b)]).restated(a) == []


def test_every_copy_is_named_in_order():
    index = ClaimIndex([("a", "The port is 80"), ("b", "The port is 81"), ("c", "Port: 80"), ("d", "the port is 80.")])
    assert index.restated("The port is 80") == ["a", "c", "d"]


def test_a_claim_without_words_matches_only_itself():
    index = ClaimIndex([("a", "???"), ("b", "It is")])
    assert [index.restated(claim) for claim in ("???", "!!!", "it is", "We do")] == [["a"], [], ["b"], []]


def test_exact_duplicates_differ_only_in_form():
    assert same_text("Café  opens at 9.", unicodedata.normalize("NFD", "café opens at 9"))
    assert not same_text("The area is 10²", "The area is 102")
    assert not same_text("It is done?", "It is done")
    assert not same_text("The port is 80", "Port is 80")
