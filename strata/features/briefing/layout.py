"""The template that lays a briefing out."""

from __future__ import annotations

import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from strata.core.model.errors import StrataError
from strata.core.text.decoding import read_text
from strata.core.text.display import visible
from strata.core.text.templates import shipped

NAME = "briefing.md.j2"
# Importing Jinja takes a fifth of a briefing's time, so the template with this checksum, which is Strata's own as it
# ships, is laid out by `_plain`. A test holds the two to the same bytes.
PLAIN_CHECKSUM = 0xD61F4ADD


def _plain(values: Mapping[str, Any]) -> str:
    sections = "".join(f"\n## {section.title}\n{section.text}\n" for section in values["sections"])
    return f"# Strata briefing\n{values['preface']}\n{sections}{values['notices']}\nEnd of Strata briefing."


class Layout:
    """The file given, else the store's `templates/briefing.md.j2`, else Strata's own."""

    def __init__(self, root: Path, given: Path | None) -> None:
        own = root / "templates" / NAME
        if given is None and os.path.isfile(own) and not own.resolve().is_relative_to(root):
            raise StrataError("outside-store", f"{own} is a link out of the store.", "Replace it with the file itself.")
        self._path = given or (own if os.path.isfile(own) else shipped(NAME))
        self._source = read_text(self._path)

    def render(self, values: Mapping[str, Any]) -> str:
        if zlib.crc32(self._source.encode()) == PLAIN_CHECKSUM:
            return visible(_plain(values)) + "\n"
        from strata.features.briefing.sandbox import render

        try:
            return visible(render(self._source, values)).strip("\n") + "\n"
        except Exception as error:  # A template can raise whatever an expression can.
            place = f"{self._path}:{line}" if (line := getattr(error, "lineno", None)) else self._path
            hint = f"Correct it, or start again from a copy of {shipped(NAME)}."
            raise StrataError("bad-template", f"{place}: the template fails: {str(error).rstrip('.')}.", hint) from None
