"""Strata reads what PyYAML writes, and PyYAML and python-frontmatter read what Strata writes."""

import random
from datetime import date

import frontmatter
import pytest
import yaml

from strata.core.format.fields import as_text
from strata.core.format.reader import read_entry
from strata.core.format.writer import new_file

WORDS = (
    *(
        "invoice",
        "overdue",
        "payment",
        "café",
        "청구서",
        "😀",
        "PR",
        "#12",
        "#",
        "#tag",
        "status:",
        "retired",
        "note:",
        "-",
    ),
    *(
        "it's",
        "'",
        "''",
        '"',
        '"quoted"',
        "[a]",
        "[",
        "]",
        "{",
        "}",
        "a,",
        ",",
        ":",
        "?",
        "|",
        ">",
        "&x",
        "*x",
        "!x",
        "%",
    ),
    *("\\", "C:\\new", "\n", "\n\n", "\t", "---", "...", "NO", "null", "~", "0123", "1.10", "12:30", "(", "=", "<<"),
    *("2026-03-04", "2026-13-45", "https://example.com/#a", "説明：", "\u2028", "30\xa0days", "\x1b"),
)


def text(rng):
    return " ".join(rng.choices(WORDS, k=rng.choice((1, 1, 2, 5, 20)))).strip() or "x"


def tree(rng, depth=2):
    kind = rng.randrange(3) if depth else 0
    if kind == 0:
        return text(rng)
    if kind == 1:
        return [tree(rng, depth - 1) for _ in range(rng.randint(2, 3))]
    return {key: tree(rng, depth - 1) for key in rng.sample(("status", "a", "b c", "source"), 2)}


def fields(rng):
    evidence = list(dict.fromkeys(text(rng) for _ in range(3)))
    return {"source": text(rng), "evidence": evidence, "other": tree(rng), "reason": text(rng), "status": "settled"}


def held(entry, keys):
    return {key: as_text(entry.field(key)) for key in keys}


class Styled(yaml.SafeDumper):
    """Writes texts in the style asked for, where YAML allows it, and keys plainly."""

    style = None

    def represent_str(self, data):
        return self.represent_scalar("tag:yaml.org,2002:str", data, self.style if len(data) > 8 else None)


Styled.add_representer(str, Styled.represent_str)


@pytest.mark.parametrize("style", [None, "'", '"', "|", ">"])
def test_what_pyyaml_writes_is_read_as_pyyaml_reads_it(style, monkeypatch):
    monkeypatch.setattr(Styled, "style", style)
    rng = random.Random(str(style))
    for _ in range(200):
        given = fields(rng)
        options = {"width": rng.choice((20, 80)), "indent": rng.choice((2, 4)), "allow_unicode": rng.random() < 0.7}
        dumped = yaml.dump(given, Dumper=Styled, default_flow_style=rng.choice((False, None)), **options)
        if "\u2028" not in dumped:  # PyYAML breaks lines at it, as YAML 1.1 did and no editor does.
            assert held(read_entry("finding/A.md", f"---\n{dumped}---\n# Claim\n".encode()), given) == given, dumped


def test_what_strata_writes_is_read_alike_by_all():
    def untyped(value):
        if isinstance(value, dict):
            return {key: untyped(item) for key, item in value.items()}
        if isinstance(value, list):
            return [untyped(item) for item in value]
        return value.isoformat() if type(value) is date else value

    rng = random.Random(2)
    for _ in range(400):
        given = {**fields(rng), rng.choice(("on", "123", "null", "content")): text(rng)}
        claim = " ".join(text(rng).split())
        data = new_file(given, claim, "Detail\n\n---\n\nMore")
        entry = read_entry("finding/A.md", data)
        assert (held(entry, given), entry.claim, entry.body) == (given, claim, "Detail\n\n---\n\nMore"), data
        assert untyped(yaml.safe_load(data.decode().split("\n---\n")[0])) == given
        assert untyped(frontmatter.parse(data.decode())[0]) == given


def test_obsidian_properties():
    page = """\
---
aliases:
tags:
  - billing/terms
status: retired
valid-until: 2026-03-01
verified-at: 2026-02-01T09:30:00
superseded-by:
  - "[[DEF-B]]"
related: "[[DEF-C|the other one]]"
core: false
reason: |-
  Terms changed:
  # see the contract
cssclasses: []
---

# Claim
"""
    entry = read_entry("definition/A.md", page.encode())
    assert (entry.status, entry.valid_until, entry.verified_at) == ("retired", "2026-03-01", "2026-02-01T09:30:00Z")
    assert (entry.aliases, entry.superseded_by, entry.related, entry.core) == ((), ("DEF-B",), ("DEF-C",), False)
    assert entry.reason == "Terms changed:\n# see the contract"
    assert entry.extra == {"tags": ["billing/terms"], "cssclasses": []}
