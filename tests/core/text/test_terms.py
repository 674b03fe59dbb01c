import random
import unicodedata

import pytest

from strata.core.text.terms import MAX_TERM, terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Invoices", "invoice"),
        ("retrying", "retries"),
        ("paid", "pays"),
        ("children", "child"),
        ("APIs", "api"),
        ("statuses", "status"),
        ("serialisation", "serialize"),
        ("Café", "cafe"),
        (unicodedata.normalize("NFD", "résumé 송장 ガス"), "résumé 송장 ガス"),
        ("Straße Łódź", "STRASSE lodz"),
        ("ＡＰＩ ｶﾞｽ", "api ガス"),
        ("don’t", "don't"),
        ("Dana's", "dana"),
        ("l'école", "ecole"),
        ("1,000", "1000"),
        ("0007", "7"),
        ("soft\u00adware", "software"),
        ("посылки", "Посылка"),
        ("parseHTTPHeader", "parse_http_header"),
        ("**(late)**,", "late"),
    ],
)
def test_forms_of_one_word_have_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


def test_languages_and_versions_stay_apart():
    assert terms("C, C++ and C#. 3.11 or 3.1.") == ["c", "c++", "and", "c#", "3.11", "or", "3.1"]


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        ("max_retry_count", ["retry", "maxRetryCount", "maxretrycount"]),
        ("PostgreSQL", ["postgresql", "sql"]),
        ("JavaScript", ["javascript"]),
        ("src/billing/tax.py", ["billing", "tax"]),
        ("e-mail", ["email"]),
        ("python3.11", ["python", "3.11"]),
        ("API를", ["api"]),
        ("請求書はRedisに", ["redis", "請求", "書"]),
        ("돈을", ["돈"]),
    ],
)
def test_a_compound_has_its_parts_and_its_whole(text, inside):
    for word in inside:
        assert set(terms(word)) <= set(terms(text)), word


def test_vowel_signs_do_not_split_a_word():
    assert terms("हिन्दी भाषा") == ["हिन्दी", "भाषा"]


def test_any_text_gives_terms_that_fts_reads_as_one_token_each():
    rng = random.Random(1)
    alphabet = "aZ9_-.'+#\"*^:\0 é\u0301ßİ½한글을字かカーก\ud800😀\u200d"
    for _ in range(2000):
        for term in terms("".join(rng.choices(alphabet, k=rng.randint(1, 12))) + "x" * rng.choice([0, 200])):
            assert 0 < len(term) <= MAX_TERM
            assert all(c.isalnum() or c in "+#." or not c.isascii() for c in term), term
            term.encode()


def test_a_word_has_the_same_terms_whatever_script_stands_beside_it():
    for text in ("build→dist", "C++—C#", "Ошибка_сборки", "ok✅done"):
        assert terms(f"{text}。語")[:-1] == terms(text)
