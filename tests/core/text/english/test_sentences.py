import pytest

from strata.core.text.english.sentences import sentence_spans, sentences
from strata.core.text.english.synonyms import loose_synonyms
from strata.core.text.terms import stem


@pytest.mark.parametrize(
    "marked",
    [
        "Use uv.| Never pip!| Why?| It is slow.",
        "Run `make a. b` first.| Then push.",
        "Pin it (it breaks. Often).| Then push.",
        "Use a cache, e.g. Redis, vs. a file.",
        '**Drafts save.**| He said "no."| Done.',
        "Ask J. K. Rowling or Dana B. Ortiz.| Use plan B.| Run it on Service A.| The end.",
        "See No. 5 for why.| The answer is no.| Stop.",
        "The delay is 500 ms.| Ask Ms. Lee.",
        "Python 3.11 reads a.txt.",
        "超时是5秒。|重试三次。",
    ],
)
def test_sentences(marked):
    text = marked.replace("|", "")
    assert sentences(text) == [part.strip() for part in marked.split("|")]
    assert "".join(text[start:end] for start, end in sentence_spans(text)) == text


def test_loose_synonyms_reach_through_exact_ones():
    table = loose_synonyms()
    assert table[stem("bumped")] == table[stem("longer")] != table[stem("reduced")]
