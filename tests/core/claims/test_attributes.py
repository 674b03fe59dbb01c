import pytest

from strata.core.claims import ClaimIndex


def rivals(*claims):
    return [pair[1:3] for pair in ClaimIndex((str(n), c) for n, c in enumerate(claims)).pairs() if pair.kind == "rival"]


WORDINGS = [
    "The author of {} is {}.",
    "{} was performed by {}.",
    "{} was founded in the city of {}.",
    "The studio that made {} is {}.",
    "{} is famous for {}.",
]
SUBJECTS = ["Never Let Me Go", "We Will Rock You", "This Is It", "60 Minutes", "Will Smith", "Can't Buy Me Love"]
VALUES = ["Elizabeth I", "50 Cent", "Newcastle upon Tyne", "The Who", "Ban Ki-moon", "Food and Drug Administration"]


@pytest.mark.parametrize("wording", WORDINGS)
def test_names_made_of_small_words_are_told_apart(wording):
    old = [wording.format(subject, value) for subject, value in zip(SUBJECTS, VALUES, strict=True)]
    new = [wording.format(subject, value) for subject, value in zip(SUBJECTS, VALUES[::-1], strict=True)]
    assert rivals(*old, *new) == [(str(n), str(n + len(old))) for n in range(len(old))]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Ada visited the city of Turin", "Ada visited the city of Milan"),
        ("The gateway checks the status of Billing", "The gateway checks the status of Search"),
        ("The owner of Billing is Dana in Europe", "The owner of Billing is Raj in Asia"),
        ("The owner of Billing is not Dana", "The owner of Billing is not Raj"),
        ("Billing was not built by Dana", "Billing was not built by Raj"),
        ("The cache is used by Billing", "The cache is used by Search"),
        ("The timeout of Billing is 60 seconds", "The timeout of Billing is one minute"),
        ("Ada's garden is tidy", "Ada's garden is small"),
        ("York is located in the continent of Europe", "New York is located in the continent of North America"),
        ("Ada is employed by Initech", "Ada worked in the city of Turin"),
    ],
)
def test_one_opening_is_not_always_one_attribute(a, b):
    assert rivals(a, b) == rivals(b, a) == []
