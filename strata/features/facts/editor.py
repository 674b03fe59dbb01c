"""`--edit`: an entry written in the user's editor."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from strata.core.format.document import plain_key
from strata.core.format.reader import read_document, read_entry, read_fields
from strata.core.format.writer import new_file
from strata.core.model.errors import FormatError, StrataError
from strata.core.model.results import WriteResult

_PLACEHOLDER = "The claim, in one sentence"
_GUIDE = b"# Fill this in and save. Any other key may be added. To give up, leave the claim as it is.\n"


def edited(
    claim: str | None, given: Mapping[str, Any], write: Callable[[str, dict[str, Any]], WriteResult]
) -> WriteResult:
    """Calls `write` with the claim and fields from the editor. If that is refused, the text is kept for another try."""
    fields = {
        "category": "",
        "source": "",
        "topics": [],
        **{plain_key(k): v for k, v in given.items() if v is not None},
    }
    body = str(fields.pop("body", ""))
    handle, name = tempfile.mkstemp(prefix="strata-", suffix=".md")
    start = (
        new_file(fields, claim or _PLACEHOLDER, body).replace(b': ""\n', b":\n").replace(b"---\n", b"---\n" + _GUIDE, 1)
    )
    with os.fdopen(handle, "wb") as file:
        file.write(start)
    try:
        click.edit(filename=name)
        data = Path(name).read_bytes()
        entry = read_entry("draft/draft.md", data)
        if entry.claim == _PLACEHOLDER:
            raise StrataError("no-claim", "No claim was written, so nothing was filed.", "Put it in the heading.")
        values = {key: value for key, value in read_fields(read_document(data)).items() if value and key != "history"}
        result = write(entry.claim, {**values, "body": entry.body})
    except (StrataError, click.ClickException) as error:
        if isinstance(error, click.ClickException):
            error = StrataError("editor", f"{error.format_message()}.", "Set $EDITOR or $VISUAL.")
        if Path(name).read_bytes() == start:
            os.unlink(name)
            raise error from None
        message = error.in_file(name).message if isinstance(error, FormatError) else error.message
        raise StrataError(error.code, message, f"{error.hint} Your text is kept in {name}.") from None
    os.unlink(name)
    return result
