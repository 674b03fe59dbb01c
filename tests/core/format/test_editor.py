"""A write changes only the lines it must: comments, order, quoting, line ends, encoding and body survive."""

import codecs
import random

import pytest

from strata.core.format.editor import edit
from strata.core.format.reader import read_entry, read_file
from strata.core.model.entry import Entry, Event
from strata.core.model.errors import FormatError

PATH = "finding/A.md"
EVENT = Event("2026-06-01T12:00:00Z", "bury", "Dana", {"status": "settled"}, {"status": "retired"})
LINE = "{at: 2026-06-01T12:00:00Z, act: bury, by: Dana, was: {status: settled}, set: {status: retired}}"
# Each key as someone might have typed it. A comment is `# cN`, so that none can go missing unseen.
TYPED = {
    "status": ("Status: Settled", "status:   'settled'  # c1", "status:settled", "status:\n  - settled # c2"),
    "source": ("source: PR #12", 'source: "a\n  #b c"', "source: >-  # c3\n  one\n  # two", 'source: "x" #c4'),
    "reason": ("reason:", "reason: Fix: it  # c5", "reason: one\n  two # c6\n  # c7", "reason: |\n  a\n\n  b"),
    "valid-until": ("valid_until: 4 March 2030", "Valid-Until: 2030/03/04 # c8", "valid-until: # c9"),
    "topics": (
        "topics: a, b",
        "topics: [ 'a',b ] # c10",
        "topics:\n- a # c11\n# c12\n- b",
        "topics: [\n  a, # c13\n  b\n]",
    ),
    "related": ("related: [[X]]", 'related:\n\t- "[[X]]"\n\t- Y # c14\n\t# c15', "related: []\n  # c16"),
    "history": (
        *("history: [] # c17", "history:\n- at: 2026-01-01\n  act: confirm\n  why: ours # c18"),
        *("history: [{at: 2026-01-01, why: ours}]", "history:\n    - {at: 2026-01-01}\n    # c19"),
    ),
    "owner": ("owner: Zoë", "owner:\n  status: retired\n  notes: |\n    # text", "owner: {a: 1,\n  b: 2}", "owner:"),
}
VALUES = {
    "status": ("retired", None),
    "source": ("PR #13: done", "plain", "청구서", None),
    "reason": ("two\nlines", "NO", None),
    "valid-until": ("2026-06-01", None),
    "topics": (("a", "b", "c"), ("b",), ("b", "a"), None),
    "related": (("X", "Z"), ("Z",), None),
    "evidence": (("a, b", "long " * 20 + "line"),),
}
SAVINGS = (
    *((b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (b"", "cp1252")),
    *((codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")),
)
BODY = "---\n\n##  Café claim ##\n\ntrailing  \n\tstatus: x\x0c\n---\nno line end"


def edited(text, values, events=()):
    return edit(text.encode(), values, events).decode()


@pytest.mark.parametrize(
    ("before", "values", "after"),
    [
        ("Status:  Settled  # why\n", {"status": "retired"}, "Status: retired  # why\n"),
        ("status: #retired\n", {"status": "settled"}, "status: settled\n"),
        ("status: open\nx: 1\n", {"valid-until": "2026-06-01"}, "status: open\nvalid-until: 2026-06-01\nx: 1\n"),
        ("topics: ['a', b] # why\n", {"topics": ("a", "c")}, "topics: ['a', c] # why\n"),
        ('related:\n- "[[A]]"\n- B # why\n', {"related": ("A", "C")}, 'related:\n- "[[A]]"\n# why\n- C\n'),
        ("reason: x # why\ncore: no\n", {"reason": None}, "# why\ncore: no\n"),
        ('source: "a\n  #b"\n', {"source": "c"}, "source: c\n"),
    ],
)
def test_one_key(before, values, after):
    assert edited(f"---\n{before}---\n# Claim\n", values) == f"---\n{after}---\n# Claim\n"


def test_a_bare_heading_gains_front_matter_in_its_own_line_ends():
    expected = f"---\nstatus: retired\nhistory:\n  - {LINE}\n---\n# Claim\nText".replace("\n", "\r\n")
    assert edited("# Claim\r\nText", {"status": "retired"}, [EVENT]) == expected


def test_history_on_one_line_keeps_keys_that_strata_does_not_know():
    after = edited("---\nhistory: [{at: 2026-01-01, why: ours}]\n---\n# Claim\n", {}, [EVENT])
    assert after == f"---\nhistory:\n  - {{at: 2026-01-01, why: ours}}\n  - {LINE}\n---\n# Claim\n"


def test_a_new_claim_leaves_the_body():
    assert edited("Before\r\n\r\n## Old\r\nAfter  ", {"claim": "New"}) == "Before\r\n\r\n## New\r\nAfter  "


def test_a_key_is_never_left_inside_another():
    with pytest.raises(FormatError, match="would disturb `owner`"):
        edited(
            "---\nowner:\nreason: x\n  status: retired\n---\n# Claim\n".replace("status", "note"),
            {"reason": None, "note": "y"},
        )


def typed_file(rng):
    chosen = {key: rng.choice(TYPED[key]) for key in rng.sample(list(TYPED), rng.randint(1, len(TYPED)))}
    gaps = ("", "", "\n", "# a comment of its own\n")
    return chosen, "---\n" + "".join(f"{rng.choice(gaps)}{text}\n" for text in chosen.values()) + BODY


def test_any_edit_of_any_typed_file_leaves_the_rest_byte_for_byte():
    rng = random.Random(1)
    for _ in range(1000):
        chosen, text = typed_file(rng)
        (bom, encoding), end = rng.choice(SAVINGS), rng.choice(("\n", "\r\n", "\r"))
        values = {key: rng.choice(VALUES[key]) for key in rng.sample(list(VALUES), rng.randint(1, 3))}
        data = bom + text.replace("\n", end).encode(encoding)
        written = edit(data, values, [EVENT])
        before, after = read_entry(PATH, data), read_entry(PATH, written)
        expected = {
            key.replace("-", "_"): value or Entry._field_defaults[key.replace("-", "_")]
            for key, value in values.items()
        }
        assert after == before._replace(**expected, history=(*before.history, EVENT)), (text, values)
        assert written.startswith(bom)
        new = written[len(bom) :].decode(encoding)
        assert not {"\r", "\n"} & set(new.replace(end, ""))
        new = new.replace(end, "\n")
        assert new.endswith(BODY)
        places = [new.index(f"\n{typed}\n") for key, typed in chosen.items() if key not in (*values, "history")]
        assert places == sorted(places)
        for comment in ("of its own", "why: ours", *(f"c{number}\n" for number in range(1, 20))):
            assert new.count(comment) == text.count(comment), (text, values, new)


def test_damaged_files_are_read_or_refused_and_an_edit_never_changes_another_key():
    rng = random.Random(2)
    scraps = (
        *"\n\r\t :#-[]{}\"'|>&*!,?\\\0\ufeff\u2028\x85é",
        "\n  ",
        "---\n",
        "\nstatus: retired\n",
        "!!",
        ": ",
        "- ",
    )
    outcomes = {"refused": 0, "edited": 0}
    for _ in range(3000):
        text = typed_file(rng)[1]
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice((*scraps, "", "")) + text[at + rng.choice((0, 0, 1, 5)) :]
        before = read_file(PATH, text.encode())
        key = rng.choice(list(VALUES))
        try:
            after = read_entry(PATH, edit(text.encode(), {key: rng.choice(VALUES[key])}, [EVENT]))
        except FormatError:
            outcomes["refused"] += 1
            continue
        if isinstance(before, Entry):
            outcomes["edited"] += 1
            name = key.replace("-", "_")
            assert after._replace(**{name: getattr(before, name)}, history=after.history[:-1]) == before, (text, key)
    assert min(outcomes.values()) > 500


@pytest.mark.parametrize(("bom", "encoding"), SAVINGS)
def test_real_acts_keep_a_typed_file_as_it_is(store, write, bom, encoding):
    kept = ["# ours", "Source:   'Café'  # who", "owner:", "  status: retired", "recorded_at: 4 March 2026"]
    text = "\n".join(("---", "Status: Settled # why", *kept, BODY)).replace("\n", "\r\n")
    file = write(PATH, bom + text.encode(encoding))
    store.confirm("A", evidence="PR #12", commit=False)
    store.bury("A", "청구서 said: no", commit=False)
    store.revive("A", "A mistake", commit=False)
    store.supersede("A", "Another claim", "Terms", id="B", commit=False)
    lines = file.read_bytes().removeprefix(bom).decode(encoding).split("\r\n")
    assert file.read_bytes().startswith(bom + "---\r\nStatus: superseded # why\r\n".encode(encoding))
    assert [line for line in lines if line in kept] == kept
    assert "\n".join(lines).endswith(BODY)
    assert [event["act"] for event in store.show("A").history] == ["confirm", "bury", "revive", "supersede"]
