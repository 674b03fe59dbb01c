"""What a step's action and target refer to, decided by code so that a spelling cannot pass for drift."""

from __future__ import annotations

import os
import posixpath
import re

from strata.core.checkout import relative_path
from strata.core.format.fields import tidy
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot


def same_action(first: str, second: str) -> bool:
    return re.findall(r"[^\W_]+", first.casefold()) == re.findall(r"[^\W_]+", second.casefold())


def resolved(snapshot: Snapshot, view: View, target: str, *, typed: bool = False) -> str:
    """An entry's ID, a path from the top of the repository, or else the text.

    A target that was `typed` just now may also be a path from the working directory.
    """
    text = tidy(target).strip("`")
    if entry := view.survivor(text.removeprefix("[[").removesuffix("]]")):
        return entry.id
    if "://" in text or "\0" in text or not text:
        return text
    path = text.replace("\\", "/")
    from_here = typed and os.path.exists(path) and not os.path.exists(snapshot.top / path)
    if os.path.isabs(path) or from_here:
        return relative_path(snapshot.top, path) or text
    return posixpath.normpath(path) if "/" in path else text


def same_target(snapshot: Snapshot, first: str, second: str) -> bool:
    """Of two resolved targets. Case is ignored, unless it tells two files apart."""
    if first == second or first.casefold() != second.casefold():
        return first == second
    paths = [snapshot.top / first, snapshot.top / second]
    return not all(map(os.path.exists, paths)) or os.path.samefile(*paths)


def is_an_id(snapshot: Snapshot, target: str) -> bool:
    """Whether a target is written like an entry's ID, and so must lead to one. A path may be yet to come."""
    prefix = re.fullmatch(r"([^\W_]+)-[\w+-]+", target)
    known = prefix is not None and prefix[1] in snapshot.config.categories.values()
    return target.startswith("[[") or (known and not os.path.exists(snapshot.top / target))
