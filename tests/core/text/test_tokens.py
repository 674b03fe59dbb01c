import random

import pytest

from strata.core.text.tokens import estimate


# Each count is the larger of o200k_base and cl100k_base, from js-tiktoken.
@pytest.mark.parametrize(
    ("text", "real"),
    [
        ("The reminder job runs every night and skips customers who have already paid or who asked for more time.", 20),
        (
            "def due_date(invoice: Invoice) -> date:\n"
            "    return invoice.issued_on + timedelta(days=TERMS[invoice.kind])\n",
            27,
        ),
        (
            "- DEF-OVERDUE-30 [settled definition] An invoice is overdue 30 days after issue\n"
            "  since 2026-03-01, recorded 2026-03-04, source: Payment terms",
            46,
        ),
        ("송장은 발행일로부터 30일이 지나면 연체로 처리되며, 고객에게 매주 알림을 보냅니다.", 46),
        ("发票开具三十天后即视为逾期，系统每周向客户发送一次提醒。", 29),
        ("請求書は発行から三十日を過ぎると延滞となり、毎週お客様に通知を送ります。", 46),
        ("Счёт считается просроченным через тридцать дней после выставления, и клиент получает напоминание.", 40),
        ("commit 9f2c41d7ab03e58c6d1f4a7b90e3c25d8a6f1b04", 35),
    ],
)
def test_the_estimate_is_near_a_real_count(text, real):
    assert 0.9 * real <= estimate(text) <= 1.45 * real


def test_nothing_costs_nothing():
    assert estimate("") == 0


def test_more_text_never_costs_less_and_lines_can_be_priced_apart():
    rng = random.Random(2)
    alphabet = [*"aeBCkz019  -.[\n\t\0é한字かяก😀\ud800", "aaaaaaa", "str", "DEF"]
    for _ in range(5000):
        a, b = ("".join(rng.choices(alphabet, k=rng.randint(0, 12))) for _ in range(2))
        assert estimate(a + b) >= max(estimate(a), estimate(b))
        assert estimate(a + "\n" + b) <= estimate(a) + estimate(b) + 1
