"""IDs: which names a new file may have, and making one up."""

from __future__ import annotations

import os
import re
import unicodedata

from strata.core.model.errors import StrataError
from strata.core.storage.files import is_ignored

_LETTERS = "23456789abcdefghjkmnpqrstvwxyz"
_SMALL_WORDS = (
    "a an and are as at be been by can do does each every for from has have in into is it its must of on or our "
    "should than that the their then there this to was we were when which will with"
)


def random_suffix(length: int = 4) -> str:
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in os.urandom(length))


def checked_id(name: str) -> str:
    """The ID, if it is a name that every system can give a file."""
    name = unicodedata.normalize("NFC", name.strip())
    hint = "Use letters, digits, `-`, `_` and `.`, such as DEF-OVERDUE-30."
    if "/" in name or "\\" in name or ".." in name or name.lower().endswith(".md"):
        raise StrataError("bad-id", f"{name[:120]!r} is a path, not an ID.", hint)
    plain = "".join(each for each in name if unicodedata.category(each)[0] != "M")
    if not re.fullmatch(r"[^\W_][\w.+-]*(?<!\.)", plain):
        raise StrataError("bad-id", f"{name[:120]!r} cannot be an ID.", hint)
    if len(name.encode()) > 150:
        raise StrataError("bad-id", f"The ID {name[:40]}… is longer than 150 bytes.", "Shorten it.")
    if re.fullmatch(r"(?i)(con|prn|aux|nul|none|null|com\d|lpt\d)(\..*)?", name) or is_ignored(f"{name}.md"):
        raise StrataError("bad-id", f"{name!r} is a reserved name.", "Choose another ID.")
    return name


def stem_of(prefix: str, claim: str) -> str:
    """The category's prefix and a few words of the claim."""
    bare = "".join(each for each in unicodedata.normalize("NFKD", claim) if not "\u0300" <= each <= "\u036f")
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", bare.replace("'", "")))
    telling = [word[:14].upper() for word in words if word.lower() not in _SMALL_WORDS.split()]
    return "-".join((prefix, *telling[:3]))
