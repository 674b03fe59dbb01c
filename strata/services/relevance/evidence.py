"""How strongly entries are tied to a file, and with the prompt, which of them are worth showing."""

from __future__ import annotations

import json
import math
import os
import stat
from collections import defaultdict
from collections.abc import Iterable, Mapping

from strata.services.relevance.names import citations
from strata.services.relevance.ties import ANCHOR, LABEL, MENTION, SCOPE, WORD, Ties

Scores = dict[str, float]

# From the first score up an entry is always shown, from the second it gets its text, and from the third a line.
CERTAIN, STRONG, WEAK = 2.0, 0.95, 0.3
# The most that each kind of evidence adds. A scope, and a path or anchor in the claim, add 1 or more.
_CITED, _COMMITTED, _NEIGHBOURS, _WORDS = 0.8, 0.6, 0.4, 0.4
_PROMPTED, _ACTIVE = 1.0, 0.4
_MOST_BYTES = 400_000
_MOST_TIES = 300
# A word that more claims have names the project's field, not a file's subject.
_MOST_HOLDERS = 40
# One or two commits to other files of a folder say nothing about the folder.
_FEWEST_NEIGHBOURING = 3


def evidence(ties: Ties, top: str, path: str) -> Scores:
    """By key. `path` is a file or folder, relative to the repository `top`."""
    scores: Scores = defaultdict(float)
    mentioned, anchored = _mentioned(ties, top, path), _anchored(ties, path)
    named = {key: max(mentioned.get(key, 0), anchored.get(key, 0)) for key in mentioned.keys() | anchored.keys()}
    history = (_committed(ties, path), _neighbouring(ties, path))
    for found in (_scoped(ties, path), named, _cited(ties, top, path), *history, _worded(ties, path)):
        for key, score in found.items():
            scores[key] += score
    return scores


def combined(earlier: Mapping[str, float], more: Mapping[str, float]) -> Scores:
    """The evidence of several files. It adds up, but many slight ties do not make a strong one."""
    pairs = {key: (earlier.get(key, 0.0), more.get(key, 0.0)) for key in earlier.keys() | more.keys()}
    return {key: max(a, b, 1 - (1 - min(a, 1)) * (1 - min(b, 1))) for key, (a, b) in pairs.items()}


def ranked(ties: Ties, tied: Mapping[str, float], prompted: Mapping[str, float]) -> list[tuple[str, float]]:
    """Best first. `prompted` says, from 0 to 1, how well entries match the task at hand."""
    active = ties.fact("activity", {}) if tied else {}
    scores = {}
    for key, score in tied.items():
        # The prompt and recent work strengthen a tie to the file, and cannot stand in for one.
        more = min(1.0, score * 16) * (_PROMPTED * prompted.get(key, 0) + _ACTIVE * active.get(key, 0))
        scores[key] = round(score + more + 1 if score >= 1 else min(score + more, CERTAIN - 0.01), 4)
    return sorted(((key, score) for key, score in scores.items() if score >= WEAK), key=lambda x: (-x[1], x[0]))


def bar(shown: int, files: int) -> float:
    """The score that an entry needs once a turn has been shown so many, and has read so many other files.

    The more were shown, the surer it must be. A long turn earns one more for every two files past the first few.
    """
    shown -= max(0, files - 4) // 2
    return WEAK if shown < 6 else 0.5 if shown < 8 else CERTAIN


def _above(path: str) -> list[str]:
    """The folders that hold the path, outermost first, and the path itself."""
    parts = path.split("/")
    return ["/".join(parts[:n]) for n in range(1, len(parts) + 1)]


def _scoped(ties: Ties, path: str) -> Scores:
    """The narrower a scope, the more it says about the file."""
    found = ties.named(SCOPE, ("", *_above(path)))
    if not found:
        return {}
    from strata.core.rules.globs import covers

    globs = {each for each in {tie.detail for tie in found} if covers(each.split("\n"), path)}
    return {tie.key: 1.0 + 0.1 * len(_above(tie.name)) * bool(tie.name) for tie in found if tie.detail in globs}


def _mentioned(ties: Ties, top: str, path: str) -> Scores:
    scores: Scores = {}
    folders = [f"/{each}/" for each in _above(path)]
    for tie in ties.named(MENTION, path.split("/"), _MOST_TIES):
        written = f"/{tie.detail}"
        if tie.detail.endswith("/"):
            # A folder says less about a file the further above it lies.
            share = max((0.5**n for n, each in enumerate(reversed(folders[:-1])) if each.endswith(written)), default=0)
            share = 2.0 if folders[-1].endswith(written) else share if "/" in tie.detail[:-1] else share / 2
        elif f"/{path}".endswith(written):
            is_other = tie.detail != path and os.path.lexists(os.path.join(top, tie.detail))
            share = 0.0 if is_other else 1.0 if "/" in tie.detail or not _is_common(tie.name) else 0.2
        else:
            continue
        scores[tie.key] = max(scores.get(tie.key, 0.0), tie.weight * share)
    return _diluted(scores)


def _is_common(name: str) -> bool:
    """Whether languages give the name to a file in every folder."""
    return name.partition(".")[0].strip("_").lower() in ("init", "index", "main", "mod", "lib", "readme", "conftest")


def _anchored(ties: Ties, path: str) -> Scores:
    scores: Scores = {}
    for tie in ties.named(ANCHOR, (path, f"{path}/"), _MOST_TIES):
        scores[tie.key] = max(scores.get(tie.key, 0.0), tie.weight)
    return _diluted(scores)


def _diluted(scores: Scores) -> Scores:
    """Where many entries name a file in passing, none of them is about it."""
    passing = sum(0 < score < 1 for score in scores.values())
    return {key: score if score >= 1 else score / passing**0.3 for key, score in scores.items() if score}


def _cited(ties: Ties, top: str, path: str) -> Scores:
    counts = citations(_text_of(top, path), ties.fact("heads", ()))
    times: dict[str, int] = {}
    for tie in ties.named(LABEL, counts, _MOST_TIES) if counts else ():
        times[tie.key] = max(times.get(tie.key, 0), counts[tie.name])
    return {key: _CITED * n / (n + 0.5) / len(times) ** 0.5 for key, n in times.items()}


def _text_of(top: str, path: str) -> str:
    full = os.path.join(top, path)
    try:
        if not stat.S_ISREG(os.lstat(full).st_mode):
            return ""
        with open(full, "rb") as file:
            # Labels are ASCII, so no other decoding would find more. Without its zeros, so is UTF-16.
            return file.read(_MOST_BYTES).replace(b"\0", b"").decode("ascii", "replace")
    except (OSError, ValueError):
        return ""


def _committed(ties: Ties, path: str) -> Scores:
    sql = "SELECT names, files FROM changes JOIN commits USING (id) WHERE path = ? ORDER BY age LIMIT 60"
    return {key: _COMMITTED * share for key, share in _shares(ties, ties.rows(sql, path), 1).items()}


def _neighbouring(ties: Ties, path: str) -> Scores:
    """By the commits to the other files of its folder, which is all the history that a new file has."""
    sql = """
        SELECT names, files FROM commits WHERE id IN (
            SELECT id FROM changes WHERE path > ?1 || '/' AND path < ?1 || '0' AND path != ?2
            AND NOT instr(substr(path, length(?1) + 2), '/'))
        ORDER BY age LIMIT 60"""
    rows = ties.rows(sql, path.rpartition("/")[0], path)
    return {key: _NEIGHBOURS * share for key, share in _shares(ties, rows, _FEWEST_NEIGHBOURING).items()}


def _shares(ties: Ties, rows: Iterable[tuple[str, int]], fewest: int) -> Scores:
    """Of each entry that at least `fewest` of these commits cited or changed: the root of its share of them."""
    commits = [(json.loads(names), files) for names, files in rows]
    holders: dict[str, list[str]] = defaultdict(list)
    for tie in ties.named(LABEL, (label for names, _ in commits for label in names)) if commits else ():
        holders[tie.name].append(tie.key)
    parts: dict[str, list[float]] = defaultdict(list)
    for names, files in commits:
        weights = {key: weight for label, weight in sorted(names.items(), key=_weight) for key in holders[label]}
        for key, weight in weights.items():
            parts[key].append(weight / len(weights) / max(1, files / 8) ** 0.5)
    whole = math.fsum(part for each in parts.values() for part in each) + 1
    return {key: (math.fsum(each) / whole) ** 0.5 for key, each in parts.items() if len(each) >= fewest}


def _weight(item: tuple[str, float]) -> float:
    return item[1]


def _worded(ties: Ties, path: str) -> Scores:
    """The words of the file's name, and at half the weight those of its folder, in claims, titles and topics."""
    from strata.core.text.terms import terms

    *folders, name = path.split("/")
    weights = dict.fromkeys(terms(" ".join(folders[-1:])), 0.5) | dict.fromkeys(terms(os.path.splitext(name)[0]), 1.0)
    size = ties.fact("size", 0) + 20
    scores: Scores = defaultdict(float)
    for term in _telling(weights):
        holders = ties.named(WORD, [term], _MOST_HOLDERS + 1)
        for tie in holders if len(holders) <= _MOST_HOLDERS else ():
            scores[tie.key] += weights[term] * math.log(size / len(holders)) / math.log(size)
    return {key: _WORDS * min(1.0, score / 2) for key, score in scores.items()}


def _telling(words: Iterable[str]) -> list[str]:
    from strata.core.text.wordlists import GENERAL, STOP

    layout = ("src", "lib", "app", "pkg", "intern", "test", "index", "mod", "init", "util")
    return sorted(word for word in words if len(word) > 2 and word not in (*layout, *STOP, *GENERAL))
