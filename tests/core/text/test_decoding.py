import codecs
import io
import sys

import pytest

from strata import StrataError
from strata.core.text.decoding import decode, read_input, read_text

TEXT = "A café costs €3 – “or so”\r\nand more\n"


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        *((b"", name) for name in ("utf-8", "utf-16-le", "utf-16-be", "cp1252")),
        *((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF8 * 2, "utf-8")),
        *(("\ufeff".encode(name), name) for name in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")),
    ],
)
def test_text_is_read_and_saved_again_the_same_way(bom, encoding):
    data = bom + TEXT.encode(encoding)
    decoded = decode(data)
    assert (decoded.text, decoded.encode(decoded.text)) == (TEXT, data)


@pytest.mark.parametrize(
    "second_line",
    ["청구서 마감".encode("cp949"), "счёт оплачен".encode("cp1251"), "청구서".encode()[:-1], b"a\0b"],
    ids=["korean code page", "russian code page", "cut inside a character", "nul"],
)
def test_what_a_guess_would_garble_is_refused_with_its_line(tmp_path, second_line):
    (tmp_path / "a.md").write_bytes(b"The first line\n" + second_line)
    with pytest.raises(StrataError, match=r"a\.md:2: .*UTF-8"):
        read_text(tmp_path / "a.md")


def test_standard_input_gets_plain_line_ends(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("é\r\nb\rc".encode("utf-16"))))
    assert read_input("-") == "é\nb\nc"


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(StrataError, match=r"Cannot read .*gone\.md"):
        read_input(tmp_path / "gone.md")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_a_probe_reads_a_file_as_an_entry_is_read(store, repo, encoding):
    (repo / "terms.txt").write_bytes("Café terms: net 30\r\n".encode(encoding))
    store.file(
        "Terms are net 30", "finding", "Me", fields={"probes": [{"file": "terms.txt", "contains": "Café terms"}]}
    )
    assert store.verify().details["matches"] == 1
