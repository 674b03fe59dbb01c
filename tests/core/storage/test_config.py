import unicodedata

import pytest

from strata import Store, StrataError
from strata.core.storage.config import load

CLEAN = 'format = 1\ncommit = false\n[budgets]\nbrief = 1500\n[categories]\n"réunion" = "REU"\n'
SAVED = {
    "clean": CLEAN.encode(),
    "bom and crlf": ("\n" + CLEAN).replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed": unicodedata.normalize("NFD", CLEAN).encode(),
    "capitals": CLEAN.replace("commit", "Commit").replace("budgets]\nbrief", "Budgets]\nBRIEF").encode(),
    "tabs and no-break spaces": CLEAN.replace(" = ", "\t=\xa0").encode(),
    "quoted numbers": CLEAN.replace("1500", '"1500"').replace("= 1", '= "1"').encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_as_saved(tmp_path, name):
    (tmp_path / "strata.toml").write_bytes(SAVED[name])
    config = load(tmp_path)
    assert (config.commit, config.budget, config.categories["réunion"]) == (False, 1500, "REU")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("format = 1\ncommit = False", "strata.toml:2"),
        ('commit = "no"', "commit = false"),
        ("commit = true\nCommit = false", "twice"),
        ("[budgets]\nbrief = -1", "budgets.brief"),
        ("format = 1" + "0" * 400, "format is 1000"),
        ("format = 1" + "0" * 5000, "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("budgets = 3", "must be a table"),
        ('[categories]\n"../outside" = "OUT"', "cannot be the name"),
        ('[categories]\ninbox = "INB"', "cannot be the name"),
        ('[categories]\nincident = "../x"', "prefix"),
    ],
    ids=lambda value: value[:20],
)
def test_refused_with_the_cause(tmp_path, text, said):
    (tmp_path / "strata.toml").write_text(text)
    with pytest.raises(StrataError, match=said) as caught:
        Store(tmp_path)
    assert caught.value.code == "bad-config"
