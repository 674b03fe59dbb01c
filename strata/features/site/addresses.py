"""Where an entry's page is. An ID can be any file's name, so only a plain one is used as it stands."""

from __future__ import annotations

import re
from hashlib import sha256
from urllib.parse import urlencode

from strata.core.model.entry import key_of
from strata.core.text.display import visible

_PLAIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}")
# Windows has devices of these names in every folder, and hosts serve `index` for the folder itself.
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|index", re.IGNORECASE)


def page_of(name: str) -> str:
    """Relative to the site. No plain ID holds a dot, so the two forms never meet, in any case of letters."""
    if _PLAIN.fullmatch(name) and not _RESERVED.fullmatch(name):
        return f"entry/{name}.html"
    return f"entry/{_file_name(name, key_of(name))}"


def source_page(path: str, line: int | None = None) -> str:
    """The page of a followed document."""
    return f"source-{_file_name(path, path)}" + (f"#L{line}" if line else "")


def _file_name(name: str, identity: str) -> str:
    words = "-".join(re.findall("[A-Za-z0-9]+", name))[:40]
    digest = sha256(identity.encode("utf-8", "surrogatepass")).hexdigest()[:16]
    return f"{words or 'entry'}-.{digest}.html"


def numbered(name: str, number: int) -> str:
    """One page of a long list."""
    return f"{name}.html" if number == 1 else f"{name}-{number}.html"


def chosen(page: str, name: str, value: str) -> str:
    """A page that its script opens on one choice, such as a topic."""
    return f"{page}#{urlencode({name: visible(value)})}"
