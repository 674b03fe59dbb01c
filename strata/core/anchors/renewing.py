"""Renewing the verdicts that a change to the entries, the files or the history has put out of date."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from strata.core.anchors.cache import Row
from strata.core.anchors.checking import may_be_back
from strata.core.anchors.history import History
from strata.core.anchors.inspecting import bases, verdicts, want_held, without_lapsed
from strata.core.anchors.kinds import KINDS
from strata.core.anchors.model import Anchor, Basis, Held, Statement
from strata.core.anchors.patterns import pattern
from strata.core.anchors.signs import differing
from strata.core.anchors.statements import statements_of
from strata.core.anchors.trees import Code
from strata.core.model.entry import Entry
from strata.core.rules.doubts.code import Breakage

if TYPE_CHECKING:
    from strata.core.anchors.look import Look

_BY_KEY = ("broken", "missing", "provisional", "unfinished")
# Past this many, the index gives all its entries faster than it gives each.
_MANY = 200
_MAY_NAME_A_FILE = pattern(r"/|\.md\b")
# The same test, more loosely, on rows that are not unpacked. A followed entry's text is in its source.
_MAY_HAVE_ANCHORS = """
SELECT key FROM (
    SELECT key, data, json_extract(data, '$[1].claim', '$[1].body') AS text FROM entries CROSS JOIN files USING (n))
WHERE instr(text, '/') OR instr(text, '.md') OR instr(data, '"anchors":') OR instr(data, '"followed":')
"""


def renew(
    look: Look,
    state: dict[str, Any],
    stamps: dict[str, int],
    stale: set[str],
    digests: dict[str, str] | None,
    progress: Callable[[int, int], None] | None,
) -> dict[str, Any]:
    """Returns the new summary. `stale` are the keys whose files changed; `digests` is given if any entry did."""
    last, code = look.summary.data, look.code()
    has_moved = any(state[name] != last.get(name) for name in ("head", "depth"))
    cached = look.cache.digests() if digests is not None or has_moved else {}
    changed = {key for key, _ in digests.items() ^ cached.items()} if digests is not None else set()
    undated = _undated(last, state, code, set(cached)) | last.get("unfinished", {}).keys()
    # In a repository that has never had code, as one that holds only a store, a statement can name only documents.
    state["codeless"] = last.get("codeless", len(changed) > _MANY)
    if state["codeless"] and has_moved and _has_had_code(code, last.get("head"), state["head"]):
        state["codeless"], undated = False, set(cached)
    keys = (
        stale
        | changed
        | undated
        | _outdated_by_elsewhere(last, state, code, is_rewritten=has_moved and undated >= set(cached) > set())
    )
    rows = look.cache.rows(keys)
    look.cache.release()
    wanted = keys
    if state["codeless"] and len(keys) > _MANY:
        wanted = keys.intersection(key for (key,) in look.index.db.execute(_MAY_HAVE_ANCHORS))
    if len(wanted) > _MANY:
        look.index.entries()
    entries = [entry for key in sorted(wanted) if isinstance(entry := look.index.get(key), Entry)]
    statements = statements_of(entries, code.git.repository.prefix, code.working.read)
    if state["codeless"]:
        statements = [each for each in statements if each.recorded or _MAY_NAME_A_FILE.search(each.text)]
    history = History(code, state["head"]) if state["head"] else None
    known = {
        each.key: _basis(row.data)
        for each in statements
        if (row := rows.get(each.key)) and row.data.get("text") == _fingerprint(each)
    }
    want_held(code.working, known.values())
    kept = {each.key: without_lapsed(each, known[each.key], code.working) for each in statements if each.key in known}
    settled = {key for key, basis in kept.items() if basis == known[key] and key not in undated}
    unknown = [each for each in statements if each.key not in settled]
    held = kept | bases(unknown, code.working, history, kept, progress)
    found = verdicts(statements, held, code.working, history)

    data = state | {name: {k: v for k, v in last.get(name, {}).items() if k not in keys} for name in _BY_KEY}
    current = digests if digests is not None else {key: row.digest for key, row in rows.items()}
    saved: dict[str, Row | None] = {key: Row(current[key], {}) if key in current else None for key in keys}
    for statement in statements:
        key, basis, verdict = statement.key, held[statement.key], found[statement.key]
        watched = verdict.watched | ({statement.path} if statement.line else set())
        saved[key] = Row(current[key], {"text": _fingerprint(statement), "basis": basis}, watched)
        missing = [statement.folder, verdict.missing] if verdict.missing else None
        for name, value in zip(_BY_KEY, (verdict.breakages, missing, basis.provisional, basis.unfinished), strict=True):
            if value:
                data[name][key] = value
        new = list(watched - stamps.keys())
        stamps.update(zip(new, look.signs.stamps(new), strict=True))
    if data["missing"] and not last.get("missing"):
        data["uncommitted"] = look.signs.uncommitted()
    look.cache.save(data | ({} if data["missing"] else {"uncommitted": {}}), saved, stamps)
    if progress and unknown:
        progress(1, 1)
    return data


def _undated(last: dict[str, Any], state: dict[str, Any], code: Code, every: set[str]) -> set[str]:
    """The keys whose baselines must be found again: after new commits few, and after a checkout or a rebase all."""
    old, new = last.get("head"), state["head"]
    if not last or (old == new and last["depth"] == state["depth"]):
        return set()
    added = code.git.run("rev-list", "--first-parent", "--parents", f"{old}..{new}", "--") if old and new else None
    if added and added.splitlines()[-1].split()[1:2] == [str(old).encode()] and last["depth"] == state["depth"]:
        return set(last["provisional"])
    return every


def _has_had_code(code: Code, since: str | None, head: str | None) -> bool:
    others = (f":(top,exclude){pattern}" for pattern in ("*.md", "*strata.toml", "*.gitignore", "*.gitattributes"))
    return (
        bool(head) and code.git.run("rev-list", "-1", f"{since}..{head}" if since else f"{head}", "--", *others) != b""
    )


def _outdated_by_elsewhere(last: dict[str, Any], state: dict[str, Any], code: Code, is_rewritten: bool) -> set[str]:
    """The broken entries whose change is now committed, or whose missing anchors a changed file may have."""
    if not last or is_rewritten:
        return set()
    broken = {key: [Breakage(*fields) for fields in found] for key, found in last["broken"].items()}
    pending = {key: found for key, found in broken.items() if any(each.commit is None for each in found)}
    files = differing(state["uncommitted"], last["uncommitted"])
    keys: set[str] = set()
    if state["head"] != last["head"]:
        keys |= pending.keys()
        if last["missing"] and last["head"] and state["head"]:
            files.update(code.git.fields("diff-tree", "-r", "-z", "--name-only", last["head"], state["head"]) or ())
    if state["uncommitted"].keys() != last["uncommitted"].keys():
        keys |= {key for key, found in pending.items() if any(each.kind == "path" for each in found)}
    if files:
        missing = {key: (folder, [_held(each) for each in found]) for key, (folder, found) in last["missing"].items()}
        anchors = (each.anchor for _, found in missing.values() for each in found)
        code.scanner.want(token for anchor in anchors for token in KINDS[anchor.kind].tokens(anchor))
        changed = code.working.excerpt(files)
        keys |= {key for key, (folder, found) in missing.items() if may_be_back(folder, found, changed)}
    return keys


def _fingerprint(statement: Statement) -> int:
    """Of all that decides what once held. A statement that has only shifted in its file keeps it."""
    return zlib.crc32(ascii(statement._replace(line=0)).encode())


def _held(fields: list[Any]) -> Held:
    (kind, text, value, place, words), witnesses, offset, untraced = fields
    return Held(Anchor(kind, text, value, place, tuple(words)), tuple(witnesses), offset, untraced)


def _basis(data: dict[str, Any]) -> Basis:
    held, *rest = data["basis"]
    return Basis([_held(each) for each in held], *rest)
