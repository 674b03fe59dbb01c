"""`applies-to` globs, read as `.gitignore` reads them: `*` stays in a folder, `**` crosses folders."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

_MOST_VARIANTS = 64


def covers(globs: Sequence[str], path: str) -> bool:
    """Whether a list of globs takes in `path`. One that starts with `!` excludes, and the last that matches wins."""
    for glob in reversed(globs):
        is_exclusion = glob.startswith("!")
        if applies(glob.removeprefix("!"), path, reaching=not is_exclusion):
            return not is_exclusion
    return bool(globs) and all(glob.startswith("!") for glob in globs)


def overlap(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two lists of globs plainly share a path: one list covers a glob of the other, taken as a path."""
    return any(covers(a, glob) for a, b in ((one, other), (other, one)) for glob in b if not glob.startswith("!"))


def applies(glob: str, path: str, *, reaching: bool = True) -> bool:
    """Whether the glob covers `path`, or a folder above it. With `reaching`, also if it reaches into that folder."""
    parts = _parts(path)
    for variant in _expanded(glob):
        pattern = _parts(variant)
        anywhere = "/" not in variant.replace("\\", "/").rstrip("/")
        if pattern and _matches(["**", *pattern] if anywhere else pattern, parts):
            return True
        if reaching and parts and pattern[: len(parts)] == parts:
            return True
    return False


def _parts(path: str) -> list[str]:
    return [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]


def _expanded(glob: str) -> list[str]:
    """`*.{ts,tsx}` is two globs."""
    variants = [glob]
    done: list[str] = []
    while variants and len(done) < _MOST_VARIANTS:
        variant = variants.pop()
        if found := re.search(r"\{([^{}]*,[^{}]*)\}", variant):
            variants += [
                variant[: found.start()] + each.strip() + variant[found.end() :] for each in found[1].split(",")
            ]
        else:
            done.append(variant)
    return done


def _matches(pattern: list[str], parts: list[str]) -> bool:
    reached = {0}
    for piece in pattern:
        if piece == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(parts) and (parts[n] == piece or fnmatchcase(parts[n], piece))}
        if not reached:
            return False
    return True
