"""Bytes to text, for files as editors really save them."""

from __future__ import annotations

import codecs
import os
import sys
from typing import NamedTuple

from strata.core.model.errors import FormatError, StrataError

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
LEGACY = "cp1252"


class Decoded(NamedTuple):
    """Text with its line ends untouched, and what it takes to save it the same way again."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding)


def decode(data: bytes) -> Decoded:
    """Reads UTF-8, UTF-16 and UTF-32, and as a last resort Windows-1252."""
    bom, encoding = next(((mark, name) for mark, name in _MARKS if data.startswith(mark)), (b"", ""))
    if bom and data.startswith(bom * 2):
        bom *= 2  # A tool that keeps the mark as text, and then saves with one.
    encoding = encoding or _unmarked(data)
    try:
        text = data[len(bom) :].decode(encoding)
    except UnicodeDecodeError as error:
        legacy = _legacy(data) if encoding == "utf-8" and not bom else None
        if legacy is None:
            line = data.count(b"\n", 0, error.start) + 1
            raise FormatError("encoding", f"This is not valid {encoding} text.", "Save it as UTF-8.", line) from None
        text, encoding = legacy, LEGACY
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FormatError("encoding", "This is not a text file: it holds NUL bytes.", "Save it as UTF-8 text.", line)
    return Decoded(text, encoding, bom)


def decode_lossy(data: bytes) -> str:
    """For a file that is only searched and never saved again: bytes that are no text do not stop the reading."""
    try:
        return decode(data).text
    except FormatError:
        return data.decode("utf-8-sig", "replace")


def _unmarked(data: bytes) -> str:
    head = data[:200]
    if b"\0" in head and len(data) % 2 == 0:
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) * 4 > len(head) and min(even, odd) * 8 < len(head):
            return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _legacy(data: bytes) -> str | None:
    # Western text is nearly all ASCII. Anything else is another code page or damaged UTF-8: a guess would garble it.
    salvaged = data.decode("utf-8", "ignore")
    runs = b"".join(b"x" if byte > 127 else b" " for byte in data[:20_000])
    if not salvaged.isascii() or b"xxxx" in runs:
        return None
    try:
        return data.decode(LEGACY)
    except UnicodeDecodeError:
        return None


def plain_lines(text: str) -> str:
    """The text with every line ending in a line feed alone."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: str | os.PathLike[str]) -> str:
    """A file that the user named, as text with plain line ends."""
    try:
        with open(path, "rb") as file:
            return plain_lines(decode(file.read()).text)
    except OSError as error:
        message = f"Cannot read {os.fspath(path)}: {error.strerror}."
        raise StrataError("unreadable-file", message, "Check the path and its permissions.") from None
    except FormatError as error:
        raise error.in_file(os.fspath(path)) from None


def read_input(path: str | os.PathLike[str]) -> str:
    """As `read_text`, with `-` for standard input."""
    if path != "-":
        return read_text(path)
    try:
        return plain_lines(decode(sys.stdin.buffer.read() if sys.stdin else b"").text)
    except FormatError as error:
        raise error.in_file("standard input") from None
